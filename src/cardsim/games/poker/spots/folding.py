"""Merge, or *fold*, the spots that have the same answer, so that only one of them is enumerated.

Here a spot is a row of sets of cards: one for each player, then the board's, and then the dead cards'.
"""

import itertools
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from cardsim.games.poker.notation.cards import SPADES

Sets: TypeAlias = npt.NDArray[np.uint64]
Places: TypeAlias = npt.NDArray[np.integer]


class Folded(NamedTuple):
    """Some spots, as fewer spots that stand for them."""

    spots: Sets
    spot_of: Places
    """For each of the original spots, which of `spots` stands for it."""
    seats: Places
    """For each original spot, and each player of the one that stands for it, that player's original seat."""


def distinct_rows(rows: npt.NDArray[np.integer]) -> tuple[Places, Places]:
    """One position of each distinct row of an array, in the order of first appearance; and each row's number there."""
    rows = np.ascontiguousarray(rows)
    kind = pa.binary(rows.shape[1] * rows.itemsize)
    encoded = pa.Array.from_buffers(kind, len(rows), [None, pa.py_buffer(rows.reshape(-1))]).dictionary_encode()
    numbers, examples = encoded.indices.to_numpy(), np.empty(len(encoded.dictionary), np.int64)
    examples[numbers] = np.arange(len(rows))
    return examples, numbers


def order_players(hands: Sets, is_absent: npt.NDArray[np.bool_] | bool = False) -> Places:
    """For each spot, its seats in a standard order: by the number of cards, then by the cards, and the absent last."""
    sizes = np.where(is_absent, 63, np.bitwise_count(hands)).astype(np.uint64)
    return np.argsort(sizes << 52 | hands, axis=1, kind="stable").astype(np.int8)


def fold(spots: Sets, *, by_suits: bool) -> Folded:
    """Fold equal spots, whose players are in the standard order, and if asked those that differ only by suits."""
    examples, spot_of = distinct_rows(spots)
    spots, players = spots[examples], spots.shape[1] - 2
    seats: Places = np.broadcast_to(np.arange(players, dtype=np.int8), (len(spots), players))
    if not by_suits:
        return Folded(spots, spot_of, seats[spot_of])
    least, seats = _least_by_suits(spots)
    examples, numbers = distinct_rows(least)
    return Folded(least[examples], numbers[spot_of], seats[spot_of])


def _least_by_suits(spots: Sets) -> tuple[Sets, Places]:
    """Of the 24 spots that each becomes when suits are exchanged, the one that sorts first; and its players' seats."""
    holdings = [spots >> np.uint64(suit) & np.uint64(SPADES) for suit in range(4)]
    least, seats, everyone = spots.copy(), order_players(spots[:, :-2]), np.arange(len(spots))
    for suits in itertools.permutations(range(4)):
        other: Sets = np.bitwise_or.reduce([holding << suit for holding, suit in zip(holdings, suits, strict=True)])
        order = order_players(other[:, :-2])
        other[:, :-2] = np.take_along_axis(other, order, axis=1)
        first_difference = (other != least).argmax(axis=1)
        is_less = other[everyone, first_difference] < least[everyone, first_difference]
        least[is_less], seats[is_less] = other[is_less], order[is_less]
    return least, seats
