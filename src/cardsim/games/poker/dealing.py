"""From a poker scenario to its `Dealing`: the dealt cards, the functions of them, and a way to enumerate them."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence

from cardsim.errors import plural
from cardsim.games.poker.exact.choosing import possible_enumerations
from cardsim.games.poker.exact.enumeration import TableEnumeration
from cardsim.games.poker.functions.arguments import player_names
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.functions.hole_cards import RangeArguments
from cardsim.games.poker.functions.registry import PokerFunctions
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.notation.cards import write_hands
from cardsim.games.poker.table import Table, read_table
from cardsim.games.poker.variants import HOLDEM, VARIANTS, Variant
from cardsim.model.cards import Card, HandRanking
from cardsim.model.version import OLDEST_STREAM_VERSION
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.game import (
    Dealing,
    DealSource,
    Description,
    Enumeration,
    Needs,
    Optimiser,
    OtherEnumeration,
    ReadFile,
    Vocabulary,
)
from cardsim.query.kernels.declarations import DrawCards
from cardsim.text.entry import Entry

_CARD_SECONDS = 0.2e-9
"""Roughly the time to deal one card."""
_RANGES_STREAM = 4
"""The version of the deal stream that last changed how hands are drawn from ranges."""
_OTHER_RANKING_NAMES = {
    "no_pair": HandRanking.NOTHING,
    "one_pair": HandRanking.PAIR,
    "two_pairs": HandRanking.TWO_PAIR,
    "trips": HandRanking.THREE_OF_A_KIND,
    "boat": HandRanking.FULL_HOUSE,
    "quads": HandRanking.FOUR_OF_A_KIND,
}


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The sampled deals of a poker scenario. The ranges draw their hands first, and the other cards are then dealt."""
    table = read_table(entries, read_file)
    from_ranges: Sequence[Value] = ()
    seconds, clash_free_share = 0.0, 1.0
    if table.ranges:
        from cardsim.games.poker.sampling.joint import deal_ranges  # it needs NumPy

        ranges = list(table.ranges.values())
        from_ranges, seconds, clash_free_share = deal_ranges(graph, ranges, table.removed, entries["players"].at)
    cards = _draw_cards(graph, table, from_ranges)
    seconds += showdown_seconds(table)

    def find_enumeration(needs: Needs, _seconds: float) -> Enumeration:
        found, *slower = possible_enumerations(table, needs, clash_free_share)
        others = [OtherEnumeration((_identity(table), other.identity), other.positions) for other in slower]
        return Enumeration(
            found.outcomes, found.seconds, functools.partial(_enumerated, table, read_file, found), others
        )

    stream = _RANGES_STREAM if table.ranges else OLDEST_STREAM_VERSION
    source = DealSource(tuple(cards), deal_seconds=seconds, stream=stream)
    dealing = _dealing(graph, table, read_file, source, Showdown(graph, table, cards))
    return dataclasses.replace(dealing, optimiser=Optimiser(enumerate=find_enumeration))


def showdown_seconds(table: Table) -> float:
    """Roughly the time to deal a table's cards and rank its hands, apart from drawing hands from ranges."""
    return table.dealt * _CARD_SECONDS + len(table.hands) * table.variant.hand_seconds


def least_deal_seconds(variant: Variant, board_cards: int) -> float:
    """The least that `deal` expects a sampled deal of two hold'em hands to take, if it deals so many board cards."""
    return (board_cards + 4) * _CARD_SECONDS + 2 * variant.hand_seconds


def _draw_cards(graph: Graph, table: Table, from_ranges: Sequence[Value]) -> Sequence[Value]:
    """All the dealt cards, starting with those that the ranges have drawn."""
    gaps = _gaps([card for card in range(52) if table.removed >> card & 1])
    cards: Sequence[Value] = graph.call(
        DrawCards,
        given=from_ranges,
        pack_size=52 - table.removed.bit_count(),
        gap_starts=gaps,
        gap_lengths=gaps.values(),
        cards=[(0, 51)] * table.dealt,
    ).cards
    return cards


def _gaps(removed: Sequence[int]) -> dict[int, int]:
    """The runs of consecutive cards that the pack lacks, as a mapping from each run's first card to its length."""
    gaps, start = dict[int, int](), -1
    for card in removed:
        start = start if card - 1 in removed else card
        gaps[start] = card - start + 1
    return gaps


def _enumerated(table: Table, read_file: ReadFile, enumeration: TableEnumeration, graph: Graph) -> Dealing:
    """The same scenario with enumerated deals in place of sampled ones."""
    cards, winners, weights = enumeration.build(graph)
    source = DealSource(
        (*cards.values(), *winners),
        enumeration.positions,
        deal_seconds=enumeration.position_seconds,
        weights=tuple(weights),
    )
    dealing = _dealing(graph, table, read_file, source, Showdown(graph, table, cards, winners))
    return dealing.distinguished_by(enumeration.identity)


def _dealing(graph: Graph, table: Table, read_file: ReadFile, source: DealSource, showdown: Showdown) -> Dealing:
    """All that sampled and enumerated deals have in common."""
    players, range_arguments = player_names(table), RangeArguments(table.variant, read_file)
    functions, view = PokerFunctions(table, range_arguments), functools.partial(DealView, graph, table, showdown)
    columns = dict(zip(players, table.hands, strict=True)) | ({"board": table.board} if table.board else {})
    return Dealing(
        identity=_identity(table),
        source=source,
        vocabulary=Vocabulary(functions, players, _ranking_constants(table.variant), view),
        description=Description(
            _summary(table),
            functools.partial(write_hands, columns, table.course),
            functools.partial(_describe_ranges, table, range_arguments),
        ),
        claims=showdown.claims,
    )


@functools.cache
def _ranking_constants(variant: Variant) -> dict[str, int]:
    """The names that an expression can compare with `rank(p1)`, in upper and in lower case."""
    numbers = {ranking.name: number for number, ranking in enumerate(variant.rankings)}
    numbers |= {name: numbers[ranking.name] for name, ranking in _OTHER_RANKING_NAMES.items()}
    return {spell(name): number for spell in (str.upper, str.lower) for name, number in numbers.items()}


def _identity(table: Table) -> object:
    """What stored work is found by. It names a variant and ranges only where there are any, and must never change."""
    cards = [list(map(str, slots)) for slots in (*table.hands, table.board, sorted(table.dead))]
    variant = [name for name, variant in VARIANTS.items() if variant == table.variant != HOLDEM]
    return ("poker", cards, *variant, *(hands.digest for hands in table.ranges.values()))


def _summary(table: Table) -> str:
    parts = [plural(len(table.hands), "hand") if table.course else f"{table.variant.title}, {' v '.join(table.labels)}"]
    for what, slots in (("board", table.board), ("dead", table.dead)):
        if letters := " ".join(f"{slot:T}" if isinstance(slot, Card) else "??" for slot in slots).rstrip("? "):
            parts.append(f"{what} {letters}")
    return ", ".join([*parts, f"{plural(table.dealt, 'card')} dealt from {52 - table.removed.bit_count()}"])


def _describe_ranges(table: Table, range_arguments: RangeArguments) -> list[str]:
    """A line for each player's range and each range in `in_range`, for `cardsim check`."""
    asked = range_arguments.distinct()
    if not (table.ranges or asked):
        return []
    from cardsim.games.poker.ranges import describe_range  # it needs NumPy

    lines = [f"p{seat + 1} has {describe_range(hands, table.removed)}" for seat, hands in table.ranges.items()]
    return lines + [f"in_range asks after {describe_range(hands, 0)}" for hands in asked]
