"""The deals of `game: arithmetic`. A deal is a hand and a target, which are either sampled or enumerated."""

import array
import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.errors import plural
from cardsim.games.arithmetic.functions import HAND, TARGET, ArithmeticFunctions
from cardsim.games.arithmetic.hands import BOUND, MOST_CARDS, MOST_PACK, MOST_VALUE, DistinctHands
from cardsim.games.arithmetic.kernels.declarations import DrawAnyHand, FindHands, ListHands, SortCards
from cardsim.games.arithmetic.keys import located, read_preset
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.games.arithmetic.rules.notation import LETTERS
from cardsim.games.arithmetic.rules.ruleset import DeckAndRules, Rules
from cardsim.query.compiling.graph import Graph, Value, digit_ranges, pack
from cardsim.query.game import (
    Dealing,
    DealSource,
    Description,
    Enumeration,
    Needs,
    NotEnumerableError,
    Optimiser,
    ReadFile,
    Vocabulary,
)
from cardsim.query.kernels.declarations import DrawCards, DrawNumbers
from cardsim.text.entry import Entry

_DEAL_SECONDS, _LISTING_SECONDS = 4e-9, 6e-9


class _ArithmeticSetup(NamedTuple):
    deck: Deck
    rules: Rules
    hands: DistinctHands
    distinct: bool
    """Whether every distinct hand is equally likely, and every target too, instead of following the deck."""


def read_game(entries: Mapping[str, Entry], *, spare: bool = False) -> DeckAndRules:
    """Read a scenario's deck and rules, and check that they are within the kernels' limits."""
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
    """The caveat to show with the results, if the kernels' bounds could have changed them."""
    if hands.may_be_bounded(rules):
        return f"solutions that need a number above {BOUND:,}, or more memory than the solver has, are left out"
    return None


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """Add the deals of an arithmetic scenario to the graph."""
    deck, rules = read_game(entries)
    distinct = "distinct" in entries and entries["distinct"].flag()
    setup = _ArithmeticSetup(deck, rules, DistinctHands.of(deck), distinct)
    dealing = _dealing(graph, setup, DealSource(_draw(graph, setup), deal_seconds=_DEAL_SECONDS))
    return dataclasses.replace(dealing, optimiser=Optimiser(enumerate=functools.partial(_plan_enumeration, setup)))


def _plan_enumeration(setup: _ArithmeticSetup, needs: Needs, worthwhile_seconds: float) -> Enumeration:
    """Plan to go through each distinct hand with each target. That is exact only if nothing else is looked at."""
    if others := sorted(aspect.name for aspect in needs.aspects - {HAND, TARGET}):
        raise NotEnumerableError(f"a function looks at {others[0]}, and only hands and targets can be enumerated")
    pairs = setup.hands.size * len(setup.hands.targets)
    return Enumeration(pairs, pairs * _LISTING_SECONDS, functools.partial(_enumerated, setup))


def _draw(graph: Graph, setup: _ArithmeticSetup) -> tuple[Value, Value]:
    """Add a random deal to the graph: the hand's row in the tables, and the target's column."""
    deck, _, hands, distinct = setup
    value_positions = [deck.values.index(card) for card in deck.pack]
    hand_size = 0 if deck.operands or distinct else deck.cards  # 0 if the hand is not drawn card by card
    target_is_card = deck.targets is None and not distinct

    # Draw the hand's cards and then the target. Cards come without replacement, unless the copies are unlimited.
    card_count, pack_size = hand_size + target_is_card, len(value_positions)
    drawn = list[Value]()
    bounds = [] if deck.copies else [pack_size] * card_count
    if deck.copies and card_count:
        ranges = [(0, pack_size - 1)] * card_count
        drawn += graph.call(DrawCards, given=(), pack_size=pack_size, gap_starts=(), gap_lengths=(), cards=ranges).cards
    if not target_is_card:
        bounds.append(len(hands.targets))
    if bounds:
        drawn += graph.call(DrawNumbers, bounds=bounds, numbers=[(0, bound - 1) for bound in bounds]).numbers

    column = graph.look_up(drawn[-1], pack(value_positions)) if target_is_card else drawn[-1]
    if not hand_size:
        return graph.call(DrawAnyHand, hand_count=hands.size, hand=(0, hands.size - 1)).hand, column
    return _find_hand(graph, hands, drawn[:hand_size], value_positions), column


def _find_hand(graph: Graph, hands: DistinctHands, cards: Sequence[Value], value_positions: Sequence[int]) -> Value:
    """The row of the hand that some cards make. Each card is given by its position in the pack."""
    ascending = graph.call(SortCards, cards=cards, ascending=[(0, len(value_positions) - 1)] * len(cards)).ascending
    terms = [array.array("i", (row[value] for value in value_positions)).tobytes() for row in hands.index_terms()]
    hand: Value = graph.call(
        FindHands, places=ascending, terms=terms, hand_of_index=hands.table("by_index"), hand=(0, hands.size - 1)
    ).hand
    return hand


def _enumerated(setup: _ArithmeticSetup, graph: Graph) -> Dealing:
    """Add every pair of a hand and a target to the graph, each weighted by the number of ways to deal it."""
    deck, _, hands, distinct = setup
    from_pack = deck.targets is None and deck.copies is not None and not distinct
    target_ways = [deck.pack.count(target) for target in hands.targets] if from_pack else []
    all_deals = math.comb(sum(hands.copies), hands.cards) if hands.copies else math.factorial(hands.cards)
    most_hand_ways = 1 if distinct else min(all_deals, max(hands.copies or [all_deals]) ** hands.cards)
    digits = digit_ranges(max(target_ways, default=1) * most_hand_ways)
    listed = graph.call(
        ListHands,
        hand_count=hands.size,
        hand_size=hands.cards,
        hand_cards=hands.table("cards"),
        hand_ways=hands.table("ways"),
        hands_have_weights=not distinct,
        targets=hands.targets,
        target_ways=target_ways,
        targets_share_pack=from_pack and not deck.operands,
        hand=(0, hands.size - 1),
        column=(0, len(hands.targets) - 1),
        weight_digits=digits,
    )
    cards, size = (listed.hand, listed.column), hands.size * len(hands.targets)
    return _dealing(graph, setup, DealSource(cards, size, deal_seconds=_LISTING_SECONDS, weights=listed.weight_digits))


def _dealing(graph: Graph, setup: _ArithmeticSetup, source: DealSource) -> Dealing:
    """Add the functions and the description, which are the same for sampled and enumerated deals."""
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
    """The columns `cards` and `target` of kept deals."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    from cardsim.jit.tables import table_of

    cards = (pa.array(column).cast(pa.string()) for column in table_of(hands.table("cards"))[values[0]].T)
    return {"cards": pc.binary_join_element_wise(*cards, " "), "target": pa.array(np.array(hands.targets)[values[1]])}
