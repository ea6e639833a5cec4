"""`game: arithmetic`: a hand and a target, sampled or enumerated."""

import array
import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.games.arithmetic.functions import Words
from cardsim.games.arithmetic.hands import BOUND, MOST_CARDS, MOST_PACK, MOST_VALUE, Hands, words
from cardsim.games.arithmetic.keys import located, read_preset
from cardsim.games.arithmetic.notation import LETTERS
from cardsim.games.arithmetic.rules import Deck, Preset, Rules
from cardsim.model.entry import Entry
from cardsim.model.errors import plural
from cardsim.query.game import Census, Dealing, ReadFile
from cardsim.query.graph import Graph, Value, digit_ranges, pack

_KERNELS = "cardsim.games.arithmetic.kernels.dealing"
_DRAWING = "cardsim.query.kernels.drawing"
_DEAL_SECONDS, _LISTING_SECONDS = 4e-9, 6e-9


class _Table(NamedTuple):
    deck: Deck
    rules: Rules
    hands: Hands
    distinct: bool
    """Each different hand is as likely as any other, and so is each target."""


def read_game(entries: Mapping[str, Entry], *, spare: bool = False) -> Preset:
    """A scenario's deck and rules, within what the kernels can do."""
    preset = read_preset(entries, MOST_CARDS - spare, MOST_VALUE)
    at = next(entries[key] for key in ("copies", "values", "cards", "game") if key in entries).at
    with located(at):
        preset.deck.check(spare=spare)
    if len(preset.deck.pack) > MOST_PACK:
        raise at.error(f"a deck may have {MOST_PACK:,} cards; for more, write 'copies: unlimited'")
    if len(preset.deck.targets or ()) > MOST_VALUE:
        raise entries["target"].error(f"there may be {MOST_VALUE:,} targets, and this has more")
    return preset


def caveat(hands: Hands, rules: Rules) -> str | None:
    """What to say of results that the kernels' bounds could have changed."""
    if hands.may_be_bounded(rules):
        return f"solutions that pass {BOUND:.0e} on the way, or that fill a search's room, are left out"
    return None


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of an arithmetic scenario."""
    deck, rules = read_game(entries)
    distinct = "distinct" in entries and entries["distinct"].flag()
    table = _Table(deck, rules, Hands.of(deck), distinct)
    places = table.hands.size * len(table.hands.targets)
    census = Census(places, places * _LISTING_SECONDS, functools.partial(_enumerated, table))
    return dataclasses.replace(
        _dealing(graph, table, *_draw(graph, table)), deal_seconds=_DEAL_SECONDS, census=lambda *_: census
    )


def _draw(graph: Graph, table: _Table) -> tuple[Value, Value]:
    """The hand, and the target's column."""
    deck, _, hands, distinct = table
    places = [deck.values.index(card) for card in deck.pack]
    cards, free_target = 0 if deck.operands or distinct else deck.cards, distinct or deck.targets is not None
    bounds = [len(places)] * (cards + (not free_target))
    drawn = list[Value]()
    if deck.copies and bounds:
        drawn += graph.call(
            f"{_DRAWING}:draw_cards", (), (0, len(bounds), bounds[0], 0), [(0, bounds[0] - 1)] * len(bounds)
        )
        bounds = []
    if bounds := bounds + [len(hands.targets)] * free_target:
        drawn += graph.call(
            f"{_DRAWING}:draw_numbers", (), (len(bounds), *bounds), [(0, bound - 1) for bound in bounds]
        )
    column, rows = drawn[-1] if free_target else graph.look_up(drawn[-1], pack(places)), [(0, hands.size - 1)]
    if not cards:
        return graph.call(f"{_KERNELS}:draw_any_hand", (), [hands.size], rows, wide=True)[0], column
    rising = graph.call(f"{_KERNELS}:sort_cards", drawn[:cards], [cards], [(0, len(places) - 1)] * cards)
    terms = array.array("i", (row[place] for row in hands.numbering() for place in places)).tobytes()
    data = (terms, hands.table("by_number"))
    return graph.call(f"{_KERNELS}:find_hands", rising, [cards, len(places)], rows, data=data, wide=True)[0], column


def _enumerated(table: _Table, graph: Graph) -> Dealing:
    deck, _, hands, distinct = table
    from_pack = deck.targets is None and deck.copies is not None and not distinct
    ways = [deck.pack.count(target) if from_pack else 1 for target in hands.targets]
    most = math.comb(sum(hands.copies), hands.cards) if hands.copies else math.factorial(hands.cards)
    digits = digit_ranges(max(ways) * (1 if distinct else min(most, max(hands.copies or [most]) ** hands.cards)))
    args = (hands.size, hands.cards, len(hands.targets), len(digits), not distinct, from_pack and not deck.operands)
    results, data = (
        [(0, hands.size - 1), (0, len(hands.targets) - 1), *digits],
        (hands.table("listing"), words(hands.targets), words(ways)),
    )
    hand, *rows = graph.call(f"{_KERNELS}:list_deals", graph.lanes()[:1], args, results, data=data, wide=True)
    column, *weights = (graph.with_width(row, wide=False) for row in rows)
    dealing = _dealing(graph, table, hand, column)
    return dataclasses.replace(
        dealing, size=hands.size * len(hands.targets), deal_seconds=_LISTING_SECONDS, weights=tuple(weights)
    )


def _dealing(graph: Graph, table: _Table, hand: Value, column: Value) -> Dealing:
    deck, rules, hands, distinct = table
    vocabulary, warning = Words(graph, hands, rules, hand, column), caveat(hands, rules)
    counting = f"{plural(hands.size, 'different hand')}{', all equally likely' * distinct}"
    return Dealing(
        identity=("arithmetic", str(deck), deck.copies, str(rules), distinct),
        summary=f"{deck}; {rules}; {counting}",
        cards=(hand, column),
        notation=functools.partial(_write_deals, hands),
        functions=vocabulary.functions(),
        words=vocabulary.needs,
        constants=LETTERS,
        caveat=warning and f"{warning}; 'bounded' tells for which hands, and 'solutions_bounded' for a count",
    )


def _write_deals(hands: Hands, values: Sequence[Any], deals: int) -> dict[str, Any]:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    from cardsim.lanes.tables import table_of

    cards = (pa.array(column).cast(pa.string()) for column in table_of(hands.table("cards"))[values[0]].T)
    return {"cards": pc.binary_join_element_wise(*cards, " "), "target": pa.array(np.array(hands.targets)[values[1]])}
