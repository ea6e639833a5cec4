"""Each test is run on both games' dealers, and on a dealer with the very fault that it is there to find.

A deal is given as the seat, 0 to 3, of each of the 52 cards. For poker, the seats are four runs of 13 draws.
"""

import functools

import numpy as np
import pytest
from scipy import stats

from tests.support import raw_deals

DEALS = 200_000
FALSE_ALARM = 1e-4


@functools.cache
def bridge():
    holdings = raw_deals(DEALS, game="bridge").astype(np.int16).reshape(DEALS, 4, 4, 1)
    held = (holdings >> np.arange(13, dtype=np.int16) & 1).reshape(DEALS, 4, 52)
    assert (held.sum(axis=1) == 1).all()
    return held.argmax(axis=1).astype(np.int8)


@functools.cache
def poker():
    hands = [" ".join(f"?{card % 52}" for card in range(first, first + 9)) for first in range(0, 52, 9)]
    cards = raw_deals(DEALS, game="poker", hands=hands)
    assert (np.sort(cards) == np.arange(52)).all()
    return (np.argsort(cards) // 13).astype(np.int8)


def unshuffled():
    return np.tile(np.arange(52, dtype=np.int8) // 13, (DEALS, 1))


@functools.cache
def fair():
    return np.random.default_rng(1).permuted(unshuffled(), axis=1)


def modulo_of_a_byte():
    seats, rows, random = unshuffled(), np.arange(DEALS), np.random.default_rng(2)
    for last in range(51, 0, -1):
        other = random.integers(256, size=DEALS) % (last + 1)
        seats[rows, last], seats[rows, other] = seats[rows, other], seats[rows, last]
    return seats


def sometimes_only_cut():
    seats = fair().copy()
    seats[::50] = (np.arange(52) + np.random.default_rng(3).integers(52, size=(DEALS // 50, 1))) % 52 // 13
    return seats


def sometimes_echoing(lag):
    seats = fair().copy()
    echoes = np.arange(lag, DEALS, 97)
    seats[echoes] = seats[echoes - lag]
    return seats


def chance(hits, tries, share):
    """How likely the worst of many binomial counts is, allowing for their number."""
    worst = np.abs(hits - tries * share).max() / np.sqrt(tries * share * (1 - share))
    return 2 * stats.norm.sf(worst) * hits.size


def same_seat(seats, others):
    """For each card of a deal and each card of its partner among the others, how often they are in one seat."""
    counts = np.zeros((52, 52))
    for start in range(0, len(seats), 2000):  # a part that fits the processor's cache
        ours, theirs = seats[start : start + 2000], others[start : start + 2000]
        counts += sum((ours == seat).astype(np.float32).T @ (theirs == seat).astype(np.float32) for seat in range(4))
    return counts


def card_by_seat(seats):
    return chance(np.array([(seats == seat).sum(axis=0) for seat in range(4)]), len(seats), 1 / 4)


def pairs_of_cards(seats):
    return chance(same_seat(seats, seats)[np.triu_indices(52, 1)], len(seats), 12 / 51)


def neighbours(seats, lag):
    """Whether any card is in the seat that any card had, so many deals before."""
    return chance(same_seat(seats[lag:], seats[:-lag]), len(seats) - lag, 1 / 4)


@pytest.mark.parametrize(
    ("test", "biased"),
    [
        pytest.param(card_by_seat, modulo_of_a_byte, id="card by seat"),
        pytest.param(pairs_of_cards, sometimes_only_cut, id="pairs of cards"),
        *(
            pytest.param(functools.partial(neighbours, lag=lag), functools.partial(sometimes_echoing, lag), id=name)
            for name, lag in [("next lane", 1), ("next stream", 4), ("a lane's next deal", 32), ("next block", 1024)]
        ),
    ],
)
def test_deals_are_uniform(test, biased):
    assert test(bridge()) > FALSE_ALARM
    assert test(poker()) > FALSE_ALARM
    assert test(fair()) > FALSE_ALARM
    assert test(biased()) < FALSE_ALARM
