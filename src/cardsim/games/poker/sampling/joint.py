"""Deal several ranges at once, so that each way to do it has a chance in proportion to the product of its weights.

The method is rejection sampling: each seat draws a hand, and on any clash they all draw again. (If only the later seat
drew again, the deals would be biased.) A pilot run says how often that would succeed, and so which way to take:

1. Ranges of two cards that clash little use `DrawCombos`, which has the quickest attempts.
2. All others use `DrawHands`, which drops an attempt at its first clash.
3. If most attempts would fail, `DrawHands` gets tables from `counting`, which rule out most clashes on the cards that
   are most in demand.
"""

import array
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import NoDealError
from cardsim.games.poker.kernels.ranges.declarations import SUIT_DIGITS, DrawHands
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.sampling.clashes import SeatedRange, acceptance_rates, count_accepted, find_shortage
from cardsim.games.poker.sampling.counting import Counted, counted_choices, independent_choices
from cardsim.games.poker.sampling.two_cards import draw_combos
from cardsim.model.program import BLOCK_DEALS, LANES
from cardsim.query.compiling.graph import Graph, Value
from cardsim.text.located import Text

_FAIR_CHANCE = 0.015
"""If a smaller share of independent draws is accepted, counting is the quicker way."""
_GOOD_CHANCE = 0.5
"""Once this share is accepted, counting further ranks would only make the tables larger."""
_MAX_COUNTED = 1_000_000
"""A range with more hands than this is not counted."""
_MAX_SECONDS = 1e-3
"""Ranges that would take longer than this for each deal are refused."""
_WEIGHING_DRAWS = 10_000
"""The draws of the pilot run that finds how likely a scenario of a sweep is."""

# Roughly the time of one seat's draw.
_COMBO_SECONDS = 1e-9
_FROM_LIST_SECONDS = 10e-9
_COUNTED_SECONDS = 12e-9
_FROM_PACK_SECONDS = 40e-9

_UNUSED_SUITS = bytes(
    free[digit * len(free) // SUIT_DIGITS] if free and digit < SUIT_DIGITS else 0
    for free in ([suit for suit in range(4) if not used >> suit & 1] for used in range(16))
    for digit in range(16)
)


class DealtRanges(NamedTuple):
    """The cards that the ranges draw, and what was learnt in planning that."""

    positions: Sequence[Value]
    """The position in the pack of each card, range by range."""
    seconds: float
    """Roughly the time of one deal."""
    clash_free_share: float
    """About what share of the ways to take a hand from each range has no clash."""


class _DrawPlan(NamedTuple):
    """One way to call `DrawHands`, and roughly its time for one deal."""

    seconds: float
    chance: float
    """The chance that an attempt succeeds."""
    seats: Sequence[SeatedRange]
    counted: Counted


def deal_ranges(graph: Graph, ranges: Sequence[Range], removed: int, at: Text) -> DealtRanges:
    """A hand from each range, clashing neither with the known cards nor with one another. Errors point to `at`."""
    seats = _seat_ranges(ranges, removed, always_listed=0)
    rates = acceptance_rates(seats, removed)
    chance = math.prod(rates)
    clash_free_share = chance * math.prod(seat.list_advantage for seat in seats)
    if clash_free_share >= _FAIR_CHANCE and all(hands.cards == 2 for hands in ranges):
        seconds = len(ranges) * _COMBO_SECONDS / clash_free_share
        return DealtRanges(draw_combos(graph, ranges, removed), seconds, clash_free_share)

    plan = _independent_plan(seats, rates)
    if chance < _FAIR_CHANCE:
        if shortage := find_shortage(ranges, removed):
            raise _impossible(at, f"they need {shortage.needed} {shortage.kind}, and the deck has {shortage.left}")
        if counted := _counted_plan(tuple(ranges), removed, clash_free_share):
            if not counted.counted.weight:
                raise _impossible(at, "every choice of hands would use a card twice")
            if counted.counted.never_fails and len(counted.counted.turns) == len(ranges):
                clash_free_share = counted.counted.weight  # this one is exact, unlike the pilot's
            if counted.seconds < plan.seconds:
                plan = counted
    if plan.seconds > _MAX_SECONDS:
        rarity = f"about one draw in {1 / clash_free_share:.0e} gives" if clash_free_share else "no trial draw gave"
        raise at.error(f"these ranges clash too much to deal: {rarity} distinct cards. Widen them, or seat fewer")
    return DealtRanges(_draw_hands(graph, plan, removed), plan.seconds, clash_free_share)


def estimate_clash_free_share(ranges: Sequence[Range], removed: int, seed: int) -> tuple[float, float]:
    """`DealtRanges.clash_free_share` from a longer pilot run, with its relative standard error."""
    seats = _seat_ranges(ranges, removed, always_listed=0)
    rates = [max(count, 1) / _WEIGHING_DRAWS for count in count_accepted(seats, removed, _WEIGHING_DRAWS, seed)]
    share = math.prod(rates) * math.prod(seat.list_advantage for seat in seats)
    return share, math.sqrt(math.fsum((1 - rate) / rate for rate in rates) / _WEIGHING_DRAWS)


def _impossible(at: Text, cause: str) -> NoDealError:
    return NoDealError(at.place, f"these ranges cannot be dealt together: {cause}")


def _seat_ranges(ranges: Sequence[Range], removed: int, always_listed: int) -> list[SeatedRange]:
    """Put the ranges in their order of drawing, the narrowest first, and choose how each draws.

    A range is dealt from the pack if it has no list, or if that is quicker and it has over `always_listed` hands.
    """
    first_cards = itertools.accumulate((hands.cards for hands in ranges), initial=0)
    numbered = zip(ranges, first_cards, strict=False)
    seats, cards_left = [], 52 - removed.bit_count()
    for hands, first_card in sorted(numbered, key=lambda pair: sum(pair[0].sizes) / math.comb(52, pair[0].cards)):
        list_advantage = math.comb(cards_left, hands.cards) * max(hands.whole_weights) / hands.total_weight
        quicker = sum(hands.sizes) > always_listed and list_advantage < _FROM_LIST_SECONDS / _FROM_PACK_SECONDS
        from_pack = bool(hands.table) and (quicker or not hands.listed)
        seats.append(SeatedRange(hands, first_card, from_pack, list_advantage if from_pack else 1))
        cards_left -= hands.cards
    return seats


def _independent_plan(seats: Sequence[SeatedRange], rates: Sequence[float]) -> _DrawPlan:
    """The plan in which each seat draws without regard to the others. It draws only if all before it were accepted."""
    costs = [_FROM_PACK_SECONDS if seat.from_pack else _FROM_LIST_SECONDS for seat in seats]
    attempt_seconds = math.fsum(cost * math.prod(rates[:turn]) for turn, cost in enumerate(costs))
    seconds = attempt_seconds / chance if (chance := math.prod(rates)) else math.inf
    return _DrawPlan(seconds, chance, seats, independent_choices([seat.hands for seat in seats if not seat.from_pack]))


@functools.lru_cache(maxsize=1)
def _counted_plan(ranges: tuple[Range, ...], removed: int, clash_free_share: float) -> _DrawPlan | None:
    """The quickest plan that counts some ranks, or None if the ranges are too large to count any."""
    seats, best = _seat_ranges(ranges, removed, always_listed=_MAX_COUNTED), None
    if any(len(seat.hands.hands) > _MAX_COUNTED for seat in seats if not seat.from_pack):
        return None
    for plan in _counted_plans(seats, removed, clash_free_share):
        if not plan.counted.weight or plan.chance >= _GOOD_CHANCE:
            return plan
        best = plan if not best or plan.seconds < best.seconds else best
    return best


def _counted_plans(seats: Sequence[SeatedRange], removed: int, clash_free_share: float) -> Iterator[_DrawPlan]:
    listed = [seat.hands for seat in seats if not seat.from_pack]
    independent_chance = clash_free_share / math.prod(seat.list_advantage for seat in seats)
    for by_rank in (True, False):
        for counted in counted_choices(listed, removed, by_rank=by_rank):
            # The clashes that counting rules out no longer cause rejections.
            chance = min(independent_chance / (counted.weight or 1), 1)
            chance = 1 if counted.never_fails and len(listed) == len(seats) else chance
            # An attempt that fails does so about half way round the table.
            seconds = len(seats) * _COUNTED_SECONDS * (1 + 1 / chance) / 2 if chance else math.inf
            yield _DrawPlan(seconds, chance, seats, counted)


def _draw_hands(graph: Graph, plan: _DrawPlan, removed: int) -> Sequence[Value]:
    seats, turns = plan.seats, plan.counted.turns
    tables = [turn.tables() for turn in turns]

    def if_listed(values: Sequence[object], otherwise: object = b"") -> list[object]:
        remaining = iter(values)
        return [otherwise if seat.from_pack else next(remaining) for seat in seats]

    positions: Sequence[Value] = graph.call(
        DrawHands,
        known_cards=removed,
        attempts_per_vector=min(math.ceil(LANES / plan.chance), LANES * BLOCK_DEALS),
        first_cards=[seat.first_card for seat in seats],
        hand_sizes=[seat.hands.cards for seat in seats],
        from_pack=[seat.from_pack for seat in seats],
        hand_lists=if_listed([turn.groups.listing for turn in turns]),
        states=if_listed([states for states, _ in tables]),
        columns=if_listed([columns for _, columns in tables]),
        way_bits=if_listed([turn.way_bits for turn in turns], 0),
        ways=if_listed([turn.groups.ways for turn in turns]),
        dealt_suits=if_listed([turn.groups.dealt_suits for turn in turns], 0),
        parts=if_listed([turn.groups.parts for turn in turns]),
        unused_suits=_UNUSED_SUITS,
        level_tables=[seat.hands.table if seat.from_pack else b"" for seat in seats],
        level_chances=[_level_chances(seat.hands) if seat.from_pack else b"" for seat in seats],
        binomials=BINOMIAL_TABLE,
        positions=[(0, 51 - removed.bit_count())] * sum(seat.hands.cards for seat in seats),
        hands=len(seats),
    ).positions
    return positions


def _level_chances(hands: Range) -> bytes:
    """For each level of weight, the chance that a hand dealt from the pack is accepted, where 2**62 is certainty."""
    return array.array("q", (2**62 * weight // max(hands.whole_weights) for weight in hands.whole_weights)).tobytes()
