"""A poker table as values in a graph: its dealt cards, and the words that can be said about them."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence

from cardsim.errors import plural
from cardsim.games.poker.exact.by_deals import EnumerationMethod, enumerate_deals
from cardsim.games.poker.functions import PokerFunctions, Scrutiny
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.notation.cards import write_hands
from cardsim.games.poker.table import Table, read_table
from cardsim.games.poker.variants import HOLDEM, VARIANTS, Variant
from cardsim.model.cards import Card, HandRanking
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.game import (
    Dealing,
    DealSource,
    Description,
    Enumeration,
    NotEnumerableError,
    Optimiser,
    ReadFile,
    Vocabulary,
)
from cardsim.query.kernels.declarations import DrawCards
from cardsim.text.entry import Entry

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
        from cardsim.games.poker.sampling.joint import deal_ranges  # it needs NumPy

        given, seconds, sound_share = deal_ranges(graph, list(table.ranges.values()), table.gone, entries["players"].at)
    gaps, pack_size = _gaps([card for card in range(52) if table.gone >> card & 1]), 52 - table.gone.bit_count()
    ranges = [(0, 51)] * table.dealt
    cards = graph.call(
        DrawCards, given=given, pack_size=pack_size, gap_starts=gaps, gap_lengths=gaps.values(), cards=ranges
    ).cards
    dealing, scrutiny = _dealing(graph, table, read_file, cards)
    seconds += table.dealt * _CARD_SECONDS + len(table.hands) * table.variant.hand_seconds
    optimiser = Optimiser(enumerate=lambda *_: _enumerate(table, read_file, scrutiny, sound_share))
    return dataclasses.replace(dealing, source=DealSource(tuple(cards), deal_seconds=seconds), optimiser=optimiser)


def _dealing(
    graph: Graph, table: Table, read_file: ReadFile, cards: Sequence[Value], winners: Sequence[Value] = ()
) -> tuple[Dealing, Scrutiny]:
    showdown = Showdown(graph, table, cards, winners)
    words = PokerFunctions(graph, table, showdown, read_file)
    columns = dict(zip(words.players, table.hands, strict=True)) | ({"board": table.board} if table.board else {})
    dealing = Dealing(
        identity=_identity(table),
        source=DealSource((*cards, *winners)),
        vocabulary=Vocabulary(words.functions(), words.players, _constants(table.variant)),
        description=Description(
            _summary(table),
            functools.partial(write_hands, columns, table.course),
            functools.partial(_details, table, words.scrutiny),
        ),
        claims=showdown.claims,
    )
    return dealing, words.scrutiny


def _enumerate(table: Table, read_file: ReadFile, scrutiny: Scrutiny, sound_share: float) -> Enumeration:
    """The quicker of the two enumerations, where both will do."""
    best = enumerate_deals(table, scrutiny, sound_share)
    unknown = any(isinstance(slot, int) for hand in table.hands for slot in hand)
    if unknown and len(table.hands) == table.variant.hole == 2 and not (table.course or scrutiny.cards):
        from cardsim.games.poker.exact.by_boards import enumerate_boards  # it needs NumPy

        by_boards = enumerate_boards(table)
        if by_boards and (isinstance(best, str) or by_boards.seconds < best.seconds):
            best = by_boards
    if isinstance(best, str):
        raise NotEnumerableError(best)
    return Enumeration(best.outcomes, best.seconds, functools.partial(_listed, table, read_file, best))


def _listed(table: Table, read_file: ReadFile, enumeration: EnumerationMethod, graph: Graph) -> Dealing:
    cards, winners, weights = enumeration.build(graph)
    dealing, _ = _dealing(graph, table, read_file, cards, winners)
    source = DealSource(
        dealing.source.cards, enumeration.places, deal_seconds=enumeration.place_seconds, weights=tuple(weights)
    )
    return dataclasses.replace(dealing, source=source).distinguished_by(enumeration.order)


@functools.cache
def _constants(variant: Variant) -> dict[str, int]:
    places = {ranking.name: place for place, ranking in enumerate(variant.rankings)}
    places |= {name: places[ranking.name] for name, ranking in _OTHER_RANKING_NAMES.items()}
    return {spell(name): place for spell in (str.upper, str.lower) for name, place in places.items()}


def _gaps(gone: Sequence[int]) -> dict[int, int]:
    """From the first card of each run of cards that the pack lacks to the run's length."""
    gaps, start = dict[int, int](), -1
    for card in gone:
        start = start if card - 1 in gone else card
        gaps[start] = card - start + 1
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
