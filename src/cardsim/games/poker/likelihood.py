"""How likely each scenario of a sweep over all flops or all starting hands is, card removal included.

A scenario's *ways* are the number of its deals, where each counts for the product of its hands' weights. A flop stands
for all those that differ from it only by an exchange of suits, so its ways are multiplied by their number.
"""

import functools
import math
import zlib
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from cardsim.errors import NotCombinableError
from cardsim.games.poker.aspects import Distinctions, board_depth
from cardsim.games.poker.exact.by_deals import count_choices
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.notation.cards import CARD_LETTERS, card_set
from cardsim.games.poker.table import Table
from cardsim.model.scenario import Likelihood
from cardsim.query.functions import Aspect
from cardsim.text.entry import Entry
from cardsim.text.located import Text

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

ALL_FLOPS, STARTING_HANDS = "all_flops", "starting_hands"


def check_lists(entries: Mapping[str, Entry], lists: Mapping[str, str]) -> None:
    """Raise `NotCombinableError` unless the sweeps over lists, given by their names, divide up one scenario's deals."""

    def texts(key: str) -> list[str]:
        items = entries[key].items() if key in entries else ()
        return [item.content.value.strip() if isinstance(item.content, Text) else "" for item in items]

    for name, listed in lists.items():
        reference = f"${{{name}}}"
        if listed == STARTING_HANDS and reference not in texts("players"):
            raise NotCombinableError(f"{reference} is not one of the players, so its values have no known chances")
        if listed == ALL_FLOPS and not "".join(texts("board")).startswith(reference):
            raise NotCombinableError(f"{reference} is not the board's flop, so its values have no known chances")


def weigh(table: Table, calls: Sequence[Collection[Aspect]], cases: Mapping[str, int], deals: int | None) -> Likelihood:
    """The ways of one scenario. See `Dealing.weigh`."""
    distinctions, factor = Distinctions.of({aspect for aspects in calls for aspect in aspects}), Fraction(1)
    if ALL_FLOPS in cases:
        flop = card_set(table.board[:3])
        known = [card_set(slots) & ~flop for slots in (*table.boards, table.dead, *table.hands, table.board[:4])]
        symmetry = Symmetry.of(known, [*table.ranges_as_read, *distinctions.ranges], distinctions.suits)
        _check_flop(flop, symmetry, cases[ALL_FLOPS])
        factor = cases[ALL_FLOPS] * math.prod(map(unit_of_weight, table.drawn_ranges), start=factor)
    if deals is not None:
        return Likelihood(factor * deals)
    if not table.has_pot:
        table = table.up_to(board_depth(calls, len(table.board)))
    ranges = table.drawn_ranges
    other_cards = count_choices(table, distinctions) // math.prod(sum(hands.sizes) for hands in ranges)
    ways, error = _ways_to_deal(ranges, table.removed)
    return Likelihood(factor * other_cards * ways, error)


def count_flops(flops: Mapping[str, int], board: str, known: Sequence[int], ranges: "Sequence[Range]" = ()) -> int:
    """How many flops a row of a batch stands for. It may raise `NotCombinableError`.

    Args:
        flops: The list `all_flops`.
        board: The letters of the row's board, which starts with a flop of that list.
        known: Its sets of known cards.
        ranges: Its ranges, before those cards block any hand.
    """
    flop = sum(1 << CARD_LETTERS.index(board[place : place + 2]) for place in (0, 2, 4))
    _check_flop(flop, Symmetry.of([cards & ~flop for cards in known], ranges), flops[board[:6]])
    return flops[board[:6]]


@functools.lru_cache(maxsize=2**15)
def _check_flop(flop: int, symmetry: Symmetry, listed: int) -> None:
    """Raise `NotCombinableError` unless a scenario's symmetry turns its flop into as many as the list says."""
    cards = [card for card in range(52) if flop >> card & 1]
    if len({frozenset(card - card % 4 + order[card % 4] for card in cards) for order in symmetry.exchanges}) != listed:
        raise NotCombinableError(
            "each of its flops stands for others with the suits exchanged, but an expression or a swept value "
            "tells those suits apart. For overall figures, run the scenario with no board"
        )


def unit_of_weight(hands: "Range") -> Fraction:
    """The weight, as it was written, that 1 stands for in `whole_weights`.

    Deals are counted in each range's smallest whole weights, and those depend on the hands that a flop blocks.
    """
    return next(weight / whole for weight, whole in zip(hands.weights, hands.whole_weights, strict=True) if whole)


def _ways_to_deal(ranges: "Sequence[Range]", removed: int) -> tuple[int, float]:
    """The total whole weight of the ways to take a hand from each range with no clash, and its relative error."""
    if not ranges:
        return 1, 0.0
    if len(ranges) <= 2 and all(hands.cards == 2 for hands in ranges):
        return _ways_of_combos(ranges), 0.0
    from cardsim.games.poker.sampling.joint import estimate_clash_free_share

    seed = zlib.crc32(repr([removed, *(hands.digest for hands in ranges)]).encode())
    share, error = estimate_clash_free_share(ranges, removed, seed)
    return round(Fraction(share) * math.prod(hands.total_weight for hands in ranges)), error


def _ways_of_combos(ranges: "Sequence[Range]") -> int:
    """That total, exactly, for one or two ranges of two cards. No known card may block any of their combos."""
    if len(ranges) == 1:
        return ranges[0].total_weight
    weights, by_card = [hands.whole_weight_by_hand() for hands in ranges], [[0] * 52, [0] * 52]
    for by_hand, totals in zip(weights, by_card, strict=True):
        for hand, weight in by_hand.items():
            totals[hand & 63] += weight
            totals[hand >> 8] += weight
    # Take away the pairs of combos that share each card. Those that share both have then been taken away twice.
    sharing = sum(first * second for first, second in zip(*by_card, strict=True))
    equal = sum(weight * weights[1].get(hand, 0) for hand, weight in weights[0].items())
    return ranges[0].total_weight * ranges[1].total_weight - sharing + equal
