"""From a poker scenario to its `Dealing`: the dealt cards, the functions of them, and a way to enumerate them."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence

from cardsim.games.poker.description import describe_ranges, named_boards, summarise
from cardsim.games.poker.exact.choosing import possible_enumerations
from cardsim.games.poker.exact.enumeration import TableEnumeration
from cardsim.games.poker.functions.arguments import player_names, ranking_names
from cardsim.games.poker.functions.deal_view import DealView
from cardsim.games.poker.functions.hole_cards import RangeArguments
from cardsim.games.poker.functions.registry import PokerFunctions
from cardsim.games.poker.functions.settlement import Settlement
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.likelihood import weigh
from cardsim.games.poker.notation.cards import write_hands
from cardsim.games.poker.table import Table, read_table
from cardsim.games.poker.variants import HOLDEM, VARIANTS, Variant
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
from cardsim.query.questions import Binned, Measure, Preset, Questions
from cardsim.text.entry import Entry
from cardsim.text.located import Text

_CARD_SECONDS = 0.2e-9
"""Roughly the time to deal one card."""
_RANGES_STREAM = 4
"""The version of the deal stream that last changed how hands are drawn from ranges."""


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The sampled deals of a poker scenario. The ranges draw their hands first, and the other cards are then dealt."""
    table = read_table(entries, read_file)
    from_ranges: Sequence[Value] = ()
    seconds, clash_free_share = 0.0, 1.0
    if ranges := table.drawn_ranges:
        from cardsim.games.poker.sampling.joint import deal_ranges  # it needs NumPy

        at = entries["players" if table.ranges else "board"].at
        from_ranges, seconds, clash_free_share = deal_ranges(graph, ranges, table.removed, at)
    cards = _draw_cards(graph, table, from_ranges)
    seconds += showdown_seconds(table)

    def find_enumeration(needs: Needs, _seconds: float) -> Enumeration:
        found, *slower = possible_enumerations(table, needs, clash_free_share)
        others = [OtherEnumeration((_identity(table), other.identity), other.positions) for other in slower]
        return Enumeration(
            found.outcomes, found.seconds, functools.partial(_enumerated, table, read_file, found), others
        )

    stream = _RANGES_STREAM if ranges else OLDEST_STREAM_VERSION
    source = DealSource(tuple(cards), deal_seconds=seconds, stream=stream)
    dealing = _dealing(graph, table, read_file, source, cards)
    preset = _chips_averages(player_names(table), entries["stacks"].at) if table.stakes else None
    optimiser = Optimiser(enumerate=find_enumeration)
    return dataclasses.replace(dealing, optimiser=optimiser, preset=preset, weigh=functools.partial(weigh, table))


def showdown_seconds(table: Table) -> float:
    """Roughly the time to deal a table's cards and rank its hands, apart from drawing hands from ranges."""
    return table.dealt * _CARD_SECONDS + table.ranking_seconds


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
    # A lone player's board may be cut short. No question depends on the cards that it then lacks.
    unseen = {} if table.has_pot else dict.fromkeys(range(table.dealt), graph.constant(0))
    dealing = _dealing(graph, table, read_file, source, {**unseen, **cards}, winners)
    return dealing.distinguished_by(enumeration.identity)


def _dealing(
    graph: Graph,
    table: Table,
    read_file: ReadFile,
    source: DealSource,
    cards: Sequence[Value] | Mapping[int, Value],
    winners: Sequence[Value] = (),
) -> Dealing:
    """All that sampled and enumerated deals have in common."""
    players, range_arguments = player_names(table), RangeArguments(table, read_file)
    settlement = Settlement(graph, table, showdown := Showdown(graph, table, cards), winners)
    functions = PokerFunctions(table, range_arguments)
    view = functools.partial(DealView, graph, table, showdown, settlement)
    columns = dict(zip(players, table.hands, strict=True)) | {name: one for name, one in named_boards(table) if one}
    return Dealing(
        identity=_identity(table),
        source=source,
        vocabulary=Vocabulary(
            functions, players, ranking_names(table.variant), view, players=players, why_lacking=functions.why_lacking
        ),
        description=Description(
            summarise(table),
            functools.partial(write_hands, columns, table.course),
            functools.partial(describe_ranges, table, range_arguments),
        ),
        claims=settlement.claims,
    )


def _chips_averages(players: Iterable[str], at: Text) -> Preset:
    """Each player's mean net win, which a scenario with `stacks` reports unasked."""
    calls = (at.replaced_by(f"chips({name})") for name in players)
    averages = [Measure("average", call.value, (Binned(call),), is_unasked=True) for call in calls]
    return Preset(Questions({}, [], averages), None, 0)


def _identity(table: Table) -> object:
    """What stored work is found by. It names a variant and ranges only where there are any, and must never change."""
    cards = [list(map(str, slots)) for slots in (*table.hands, table.board, sorted(table.dead))]
    variant = [name for name, variant in VARIANTS.items() if variant == table.variant != HOLDEM]
    boards = [list(map(str, board)) for board in table.other_boards]
    return ("poker", cards, *variant, *(hands.digest for hands in table.drawn_ranges), *boards)
