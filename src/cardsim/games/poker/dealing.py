"""A poker table as values in a graph: its dealt cards, and the words that can be said about them."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence

from cardsim.games.poker.enumeration import Enumeration, enumerate_deals
from cardsim.games.poker.functions import Scrutiny, Words
from cardsim.games.poker.notation import write_hands
from cardsim.games.poker.showdown import Showdown
from cardsim.games.poker.table import Table, read_table
from cardsim.games.poker.variants import HOLDEM, VARIANTS, Variant
from cardsim.model.cards import Card, HandRanking
from cardsim.model.entry import Entry
from cardsim.model.errors import plural
from cardsim.query.game import Census, Dealing, ReadFile
from cardsim.query.graph import Graph, Value

_CARD_SECONDS = 0.2e-9
"""Roughly the time to deal one card."""
_OTHER_RANKING_NAMES = {
    "no_pair": HandRanking.NOTHING,
    "one_pair": HandRanking.PAIR,
    "two_pairs": HandRanking.TWO_PAIR,
    "trips": HandRanking.THREE_OF_A_KIND,
    "boat": HandRanking.FULL_HOUSE,
    "quads": HandRanking.FOUR_OF_A_KIND,
}


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a poker scenario."""
    table = read_table(entries, read_file)
    given: Sequence[Value] = ()
    seconds, sound_share = 0.0, 1.0
    if table.ranges:
        from cardsim.games.poker.joint import deal_ranges  # it needs NumPy

        given, seconds, sound_share = deal_ranges(graph, list(table.ranges.values()), table.gone, entries["players"].at)
    gaps = _gaps([card for card in range(52) if table.gone >> card & 1])
    args = (len(given), table.dealt, 52 - table.gone.bit_count(), len(gaps) // 2, *gaps)
    cards = graph.call("cardsim.query.kernels.drawing:draw_cards", given, args, [(0, 51)] * table.dealt)
    dealing, scrutiny = _dealing(graph, table, read_file, cards)
    seconds += table.dealt * _CARD_SECONDS + len(table.hands) * table.variant.hand_seconds
    return dataclasses.replace(
        dealing, deal_seconds=seconds, census=lambda *_: _census(table, read_file, scrutiny, sound_share)
    )


def _dealing(
    graph: Graph, table: Table, read_file: ReadFile, cards: Sequence[Value], winners: Sequence[Value] = ()
) -> tuple[Dealing, Scrutiny]:
    showdown = Showdown(graph, table, cards, winners)
    words = Words(graph, table, showdown, read_file)
    columns = dict(zip(words.players, table.hands, strict=True)) | ({"board": table.board} if table.board else {})
    dealing = Dealing(
        identity=_identity(table),
        summary=_summary(table),
        details=functools.partial(_details, table, words.scrutiny),
        cards=(*cards, *winners),
        notation=functools.partial(write_hands, columns, table.course),
        functions=words.functions(),
        words=words.players,
        constants=_constants(table.variant),
        claims=showdown.claims,
    )
    return dealing, words.scrutiny


def _census(table: Table, read_file: ReadFile, scrutiny: Scrutiny, sound_share: float) -> Census | str:
    """The quicker of the two enumerations, where both will do."""
    best = enumerate_deals(table, scrutiny, sound_share)
    unknown = any(isinstance(slot, int) for hand in table.hands for slot in hand)
    if unknown and len(table.hands) == table.variant.hole == 2 and not (table.course or scrutiny.cards):
        from cardsim.games.poker.heads_up import enumerate_boards  # it needs NumPy

        by_boards = enumerate_boards(table)
        if by_boards and (isinstance(best, str) or by_boards.seconds < best.seconds):
            best = by_boards
    return (
        best
        if isinstance(best, str)
        else Census(best.outcomes, best.seconds, functools.partial(_listed, table, read_file, best))
    )


def _listed(table: Table, read_file: ReadFile, enumeration: Enumeration, graph: Graph) -> Dealing:
    cards, winners, weights = enumeration.build(graph)
    dealing, _ = _dealing(graph, table, read_file, cards, winners)
    return dataclasses.replace(
        dealing,
        identity=(dealing.identity, enumeration.order),
        size=enumeration.places,
        deal_seconds=enumeration.place_seconds,
        weights=tuple(weights),
    )


@functools.cache
def _constants(variant: Variant) -> dict[str, int]:
    places = {ranking.name: place for place, ranking in enumerate(variant.rankings)}
    places |= {name: places[ranking.name] for name, ranking in _OTHER_RANKING_NAMES.items()}
    return {spell(name): place for spell in (str.upper, str.lower) for name, place in places.items()}


def _gaps(gone: Sequence[int]) -> list[int]:
    """The first code and the length of each run of cards that the pack lacks."""
    gaps: list[int] = []
    for code in gone:
        if gaps and gaps[-2] + gaps[-1] == code:
            gaps[-1] += 1
        else:
            gaps += [code, 1]
    return gaps


def _identity(table: Table) -> object:
    """What is not there is left out, so that the identity of a plain scenario never changes."""
    cards = [list(map(str, slots)) for slots in (*table.hands, table.board, sorted(table.dead))]
    variant = [name for name, variant in VARIANTS.items() if variant == table.variant != HOLDEM]
    return ("poker", cards, *variant, *(hands.digest for hands in table.ranges.values()))


def _summary(table: Table) -> str:
    parts = [plural(len(table.hands), "hand") if table.course else f"{table.variant.title}, {' v '.join(table.labels)}"]
    for what, slots in (("board", table.board), ("dead", table.dead)):
        if letters := " ".join(f"{slot:T}" if isinstance(slot, Card) else "??" for slot in slots).rstrip("? "):
            parts.append(f"{what} {letters}")
    return ", ".join([*parts, f"{plural(table.dealt, 'card')} dealt from {52 - table.gone.bit_count()}"])


def _details(table: Table, scrutiny: Scrutiny) -> list[str]:
    if not (table.ranges or scrutiny.ranges):
        return []
    from cardsim.games.poker.ranges import describe_range  # it needs NumPy

    lines = [f"p{seat + 1} has {describe_range(hands, table.gone)}" for seat, hands in table.ranges.items()]
    return lines + [f"in_range asks after {describe_range(hands, 0)}" for hands in scrutiny.ranges.values()]
