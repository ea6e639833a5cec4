"""A poker table as values in a graph: its dealt cards, and the words that can be said about them."""

import functools
from collections.abc import Mapping, Sequence

from cardsim.games.poker.functions import Words
from cardsim.games.poker.notation import card_code, write_hands
from cardsim.games.poker.ranges import write_range
from cardsim.games.poker.showdown import Showdown
from cardsim.games.poker.table import Table, read_table
from cardsim.games.poker.variants import HOLDEM, VARIANTS
from cardsim.model.cards import Card
from cardsim.model.entry import Entry
from cardsim.model.errors import plural
from cardsim.query.game import Dealing, ReadFile
from cardsim.query.graph import Graph, Value


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a poker scenario."""
    table = read_table(entries, read_file)
    gone, given = sorted(map(card_code, table.known)), list[Value]()
    if table.ranges:
        from cardsim.games.poker.joint import deal_ranges  # it needs NumPy

        given += deal_ranges(
            graph, list(table.ranges.values()), sorted(set(range(52)) - set(gone)), entries["players"].at
        )
    gaps = _gaps(gone)
    args = (len(given), table.dealt, 52 - len(gone), len(gaps) // 2, *gaps)
    cards = graph.call("cardsim.games.poker.kernels.dealing:draw_cards", given, args, [(0, 51)] * table.dealt)
    showdown = Showdown(graph, table, cards)
    words = Words(graph, table, showdown)
    columns = dict(zip(words.players, table.hands, strict=True)) | ({"board": table.board} if table.board else {})
    return Dealing(
        identity=_identity(table),
        summary=_summary(table),
        cards=cards,
        notation=functools.partial(write_hands, columns, table.course),
        functions=words.functions(),
        words=words.players,
        constants={spell(name): place for spell in (str.upper, str.lower) for place, name in words.rankings.items()},
        claims=showdown.claims,
    )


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
    ranges = [[(combo, str(weight)) for combo, weight in weights.items()] for weights in table.ranges.values()]
    return ("poker", cards, *variant, *ranges)


def _summary(table: Table) -> str:
    parts = [plural(len(table.hands), "hand") if table.course else f"{table.variant.title}, {' v '.join(table.labels)}"]
    for what, slots in (("board", table.board), ("dead", table.dead)):
        if letters := [f"{slot:T}" for slot in slots if isinstance(slot, Card)]:
            parts.append(f"{what} {' '.join(letters)}")
    lines = [", ".join([*parts, f"{plural(table.dealt, 'card')} dealt from {52 - len(table.known)}"])]
    lines += [f"p{seat + 1} has {plural(len(one), 'combo')}: {write_range(one)}" for seat, one in table.ranges.items()]
    return "\n".join(lines)
