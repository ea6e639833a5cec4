"""`game: arithmetic`: a hand and a target, sampled or enumerated."""

import array
import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.errors import plural
from cardsim.games.arithmetic.functions import ArithmeticFunctions
from cardsim.games.arithmetic.hands import BOUND, MOST_CARDS, MOST_PACK, MOST_VALUE, DistinctHands
from cardsim.games.arithmetic.kernels.declarations import DrawAnyHand, FindHands, ListHands, SortCards
from cardsim.games.arithmetic.keys import located, read_preset
from cardsim.games.arithmetic.rules import Deck, Preset, Rules
from cardsim.games.arithmetic.rules.notation import LETTERS
from cardsim.query.compiling.graph import Graph, Value, digit_ranges, pack
from cardsim.query.game import Dealing, DealSource, Description, Enumeration, Optimiser, ReadFile, Vocabulary
from cardsim.query.kernels.declarations import DrawCards, DrawNumbers
from cardsim.text.entry import Entry

_DEAL_SECONDS, _LISTING_SECONDS = 4e-9, 6e-9


class _Setup(NamedTuple):
    deck: Deck
    rules: Rules
    hands: DistinctHands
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


def caveat(hands: DistinctHands, rules: Rules) -> str | None:
    """What to say of results that the kernels' bounds could have changed."""
    if hands.may_be_bounded(rules):
        return f"solutions that pass {BOUND:.0e} on the way, or that fill a search's room, are left out"
    return None


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of an arithmetic scenario."""
    deck, rules = read_game(entries)
    distinct = "distinct" in entries and entries["distinct"].flag()
    setup = _Setup(deck, rules, DistinctHands.of(deck), distinct)
    places = setup.hands.size * len(setup.hands.targets)
    enumeration = Enumeration(places, places * _LISTING_SECONDS, functools.partial(_enumerated, setup))
    dealing = _dealing(graph, setup, DealSource(_draw(graph, setup), deal_seconds=_DEAL_SECONDS))
    # Functions are given only the hand and the target, and the enumeration goes through every pair of those.
    return dataclasses.replace(dealing, optimiser=Optimiser(enumerate=lambda *_: enumeration))


def _draw(graph: Graph, setup: _Setup) -> tuple[Value, Value]:
    """The hand, and the target's column."""
    deck, _, hands, distinct = setup
    places = [deck.values.index(card) for card in deck.pack]
    cards, free_target = 0 if deck.operands or distinct else deck.cards, distinct or deck.targets is not None
    bounds = [len(places)] * (cards + (not free_target))
    drawn = list[Value]()
    if deck.copies and bounds:
        ranges = [(0, len(places) - 1)] * len(bounds)
        drawn += graph.call(
            DrawCards, given=(), pack_size=len(places), gap_starts=(), gap_lengths=(), cards=ranges
        ).cards
        bounds = []
    if bounds := bounds + [len(hands.targets)] * free_target:
        drawn += graph.call(DrawNumbers, bounds=bounds, numbers=[(0, bound - 1) for bound in bounds]).numbers
    column, any_hand = drawn[-1] if free_target else graph.look_up(drawn[-1], pack(places)), (0, hands.size - 1)
    if not cards:
        return graph.call(DrawAnyHand, hand_count=hands.size, hand=any_hand).hand, column
    rising = graph.call(SortCards, cards=drawn[:cards], rising=[(0, len(places) - 1)] * cards).rising
    terms = [array.array("i", (row[place] for place in places)).tobytes() for row in hands.numbering()]
    found = graph.call(FindHands, places=rising, terms=terms, hand_of_number=hands.table("by_number"), hand=any_hand)
    return found.hand, column


def _enumerated(setup: _Setup, graph: Graph) -> Dealing:
    deck, _, hands, distinct = setup
    from_pack = deck.targets is None and deck.copies is not None and not distinct
    ways = [deck.pack.count(target) if from_pack else 1 for target in hands.targets]
    most = math.comb(sum(hands.copies), hands.cards) if hands.copies else math.factorial(hands.cards)
    digits = digit_ranges(max(ways) * (1 if distinct else min(most, max(hands.copies or [most]) ** hands.cards)))
    listed = graph.call(
        ListHands,
        hand_count=hands.size,
        hand_size=hands.cards,
        hand_cards=hands.table("cards"),
        hand_ways=hands.table("ways"),
        hands_have_weights=not distinct,
        targets=hands.targets,
        target_ways=ways,
        targets_share_pack=from_pack and not deck.operands,
        hand=(0, hands.size - 1),
        column=(0, len(hands.targets) - 1),
        weight_digits=digits,
    )
    cards, size = (listed.hand, listed.column), hands.size * len(hands.targets)
    return _dealing(graph, setup, DealSource(cards, size, deal_seconds=_LISTING_SECONDS, weights=listed.weight_digits))


def _dealing(graph: Graph, setup: _Setup, source: DealSource) -> Dealing:
    deck, rules, hands, distinct = setup
    functions, warning = ArithmeticFunctions(graph, hands, rules, *source.cards), caveat(hands, rules)
    counting = f"{plural(hands.size, 'different hand')}{', all equally likely' * distinct}"
    return Dealing(
        identity=("arithmetic", str(deck), deck.copies, str(rules), distinct),
        source=source,
        vocabulary=Vocabulary(functions.functions(), functions.needs, LETTERS),
        description=Description(
            f"{deck}; {rules}; {counting}",
            functools.partial(_write_deals, hands),
            caveat=warning and f"{warning}; 'bounded' tells for which hands, and 'solutions_bounded' for a count",
        ),
    )


def _write_deals(hands: DistinctHands, values: Sequence[Any], deals: int) -> dict[str, Any]:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    from cardsim.jit.tables import table_of

    cards = (pa.array(column).cast(pa.string()) for column in table_of(hands.table("cards"))[values[0]].T)
    return {"cards": pc.binary_join_element_wise(*cards, " "), "target": pa.array(np.array(hands.targets)[values[1]])}
