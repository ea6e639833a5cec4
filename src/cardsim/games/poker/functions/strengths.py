"""Rank arrays of hands for `cardsim.evaluate`, with the same kernels that rank dealt hands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from cardsim.errors import InputError, plural
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.notation.arrays import Numbers
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import HOLDEM, Variant
from cardsim.model.cards import Card
from cardsim.query.compiling.evaluating import BATCH_ROWS, Evaluator, read_columns
from cardsim.query.compiling.graph import Graph


class Strengths(NamedTuple):
    """The results for an array of hands. In each array, a better hand has a greater number."""

    strength: npt.NDArray[np.int32]
    ranking: npt.NDArray[np.int8]
    """The position of each hand's ranking among the variant's."""
    low: npt.NDArray[np.int16] | None
    """The strength of each hand's low, or 0 if it has none. It is None unless the game is hi-lo."""


def rank_hands(hands: Numbers, boards: Numbers, variant: Variant) -> Strengths:
    """Rank each hand with its board, which may have no cards. A single hand or a single board is used for every row."""
    if len(hands) != len(boards) and 1 not in (len(hands), len(boards)):
        raise InputError(
            f"there are {plural(len(hands), 'hand')} and {plural(len(boards), 'board')}: "
            "give one board, or one for each hand"
        )
    count, own = len(boards) if len(hands) == 1 else len(hands), hands.shape[1]
    found = Strengths(
        np.empty(count, np.int32), np.empty(count, np.int8), np.empty(count, np.int16) if variant.split else None
    )
    if not count:
        return found
    _check_size(own, boards.shape[1], variant)
    parts = [np.broadcast_to(part, (count, part.shape[1])) for part in (hands, boards)]
    evaluator = _ranking_program(variant, own + boards.shape[1])
    for start in range(0, count, BATCH_ROWS):
        batch, here = [part[start : start + BATCH_ROWS] for part in parts], slice(start, start + BATCH_ROWS)
        cards = evaluator.inputs[:, : len(batch[0])]
        cards[:own], cards[own:] = batch[0].T, batch[1].T
        cards[:] = 4 * cards - 51 * (cards // 13)  # from 13 * suit + rank to 4 * rank + suit
        results = evaluator.run(len(batch[0]))
        _check_cards(results[-4:], batch, start, variant)
        found.strength[here], found.ranking[here] = results[:2]
        if found.low is not None:
            found.low[here] = results[2]
    return found


def _check_size(own: int, shared: int, variant: Variant) -> None:
    omaha, most = variant.is_omaha, 9 if variant == HOLDEM else variant.hole + variant.board
    least = variant.hole + 3 if omaha else min(most, 5)
    given = plural(own, "card") + (f" and a board of {shared}" if shared else "")
    if omaha and (not least <= own + shared <= most or (shared and own != variant.hole)):
        raise InputError(f"{variant.title} takes {variant.hole} hole cards and then a board of 3 to 5, not {given}")
    if not least <= own + shared <= most:
        raise InputError(f"{variant.title} ranks {f'{least} to ' * (least < most)}{most} cards, not {given}")


def _ranking_program(variant: Variant, size: int) -> Evaluator:
    """A program from a hand's cards to its strength, its ranking, its low in hi-lo, and the four suits of its set."""
    graph, slots = Graph(), tuple(range(size))
    cards, hole = read_columns(graph, [(0, 51)] * size), variant.hole if variant.is_omaha else size
    showdown = Showdown(graph, Table((slots[:hole],), ("",), slots[hole:], (), variant), cards)
    high, low = showdown.as_high_hand(slots), [showdown.low(slots)] if variant.split else []
    return Evaluator(graph, cards, [showdown.as_number(high), showdown.ranking(high), *low, *showdown.as_set(slots)])


def _check_cards(suits: npt.NDArray[np.int32], parts: Sequence[Numbers], start: int, variant: Variant) -> None:
    """Refuse a row that has a card twice, or one that the deck lacks. A repeated card leaves its set too small."""
    faulty = np.bitwise_count(suits.view(np.uint32)).sum(axis=0, dtype=np.uint8) != sum(part.shape[1] for part in parts)
    if variant.stripped:
        faulty |= (suits & (1 << variant.lowest_value - 2) - 1).any(axis=0)
    if faulty.any():
        row = int(faulty.argmax())
        cards = [Card.from_number(number) for part in parts for number in part[row]]
        card = next(card for card in cards if cards.count(card) > 1 or card in variant.stripped)
        fault = f", which {variant.title} leaves out" if card in variant.stripped else " twice"
        written = " ".join(f"{card:T}" for card in cards)
        raise InputError(f"row {start + row}: '{written}' has the {card.name}{fault}")
