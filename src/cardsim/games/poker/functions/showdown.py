"""Add the steps to a graph that rank each hand and compare them.

Functions do not use this directly. They go through `DealView`, which checks what they have declared.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardsim.games.poker.kernels.declarations import (
    AddCards,
    Classify,
    FindWinners,
    RankAceToFive,
    RankBadugi,
    RankEightOrBetter,
    RankHand,
    RankOmaha,
    RankOmahaLow,
    UnseenPair,
)
from cardsim.games.poker.notation.cards import Slot, card_code
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.model.kernel import Kernel
from cardsim.query.compiling.graph import Graph, Value

_RANKS = (0, 2**13 - 1)
_STRENGTH = {"major": (-(2**15), 2**15 - 1), "minor": _RANKS}
_LOW = (0, 255)
_NO_CARDS = (0, 0, 0, 0)


class Strength(NamedTuple):
    """A hand's strength: compare `major` first, and `minor` on a tie. The kernels' declarations give the encoding."""

    major: Value
    minor: Value


class Showdown:
    """The strengths of a table's hands, as values in a graph."""

    def __init__(self, graph: Graph, table: Table, cards: Sequence[Value] | Mapping[int, Value]) -> None:
        """`cards` are the dealt cards. An enumeration that sums over some hands lacks theirs."""
        self._graph, self._table, self._cards, self._variant = graph, table, cards, table.variant
        self._hands = [hand + board for board in table.boards for hand in table.hands]
        self._holders: dict[Slot, tuple[int, ...]] = {}  # the hands that have each dealt card

    def row(self, slot: Slot) -> Value:
        """The code of one card, whether it is known or dealt."""
        return self._graph.constant(card_code(slot)) if isinstance(slot, Card) else self._cards[slot]

    def as_set(self, slots: Sequence[Slot]) -> Sequence[Value]:
        """Some cards as a set: four values, each with a bit for every rank that is held in one suit."""
        return self._add_cards([self._graph.constant(0)] * 4, list(map(self.row, slots)))

    def ranking(self, strength: Strength) -> Value:
        """The ranking of a hand, numbered from 0 for the worst in this variant."""
        if self._variant.hand == "badugi":
            return self._graph.scale(strength.major, -1, 3)
        ranking: Value = self._graph.call(Classify, major=strength.major, ranking=(0, 8)).ranking
        return self._graph.scale(ranking, -1, 8) if self._variant.lowball else ranking

    def as_number(self, strength: Strength) -> Value:
        """One number of 29 bits that is greater for a better hand, in lowball too."""
        graph = self._graph
        number = graph.add(graph.scale(strength.major, 2**13, 2**28), strength.minor)
        return graph.scale(number, -1, 2**29 - 1) if self._variant.lowball else number

    def low(self, hand: Sequence[Slot]) -> Value:
        """The strength of the low of eight or better in some hole cards followed by a board; 0 if there is none."""
        if self._variant.is_omaha:
            ranked = self._graph.call(RankOmahaLow, **self._hole_and_board(hand), low=_LOW)
        else:
            ranked = self._graph.call(RankEightOrBetter, **self._dealt_and_known(hand), low=_LOW)
        low: Value = ranked.low
        return low

    def nuts(self, seat: int, board: Sequence[Slot], *, low: bool) -> Value:
        """Whether no two cards that a player cannot see would make a better hand on a board, or else a better low.

        The hand is compared with one rival for each pair of ranks. `UnseenPair` gives that rival its best suits.
        """
        graph, own, variant = self._graph, self._table.hands[seat], self._variant
        sets = {"seen": self.as_set([*own, *board, *self._table.dead]), "board": self.as_set(board)}

        def strength(cards: Sequence[Value]) -> Strength:
            if not variant.is_omaha:
                dealt = self._add_cards(sets["board"], cards)
                return self._rank(RankHand, dealt=dealt, known=_NO_CARDS, card_count=len(board) + 2, **variant.rules)
            hole = self._add_cards([graph.constant(0)] * 4, cards)
            hand = {"dealt_hole": hole, "known_hole": _NO_CARDS, "dealt_board": sets["board"], "known_board": _NO_CARDS}
            if low:
                return Strength(graph.call(RankOmahaLow, **hand, low=_LOW).low, graph.constant(0))
            return self._rank(RankOmaha, **hand)

        held = strength(list(map(self.row, own)))
        unbeaten = graph.truth(held.major) if low else graph.constant(1)
        ranks = [*range(7), 12] if low else range(variant.lowest_value - 2, 13)  # a low uses two to eight, and the ace
        outputs = {"first_card": (0, 51), "second_card": (0, 51), "possible": (0, 1)}
        for first, second in itertools.combinations_with_replacement(ranks, 2):
            rival = graph.call(UnseenPair, **sets, first_rank=first, second_rank=second, **outputs)
            holds_up, _ = self.find_winners([held, strength([rival.first_card, rival.second_card])])
            unbeaten = graph.both(unbeaten, graph.either(holds_up, graph.negation(rival.possible)))
        return unbeaten

    def find_winners(self, strengths: Sequence[Strength]) -> Sequence[Value]:
        """For each strength, how many share the greatest if it is among them, and otherwise 0."""
        majors, minors = zip(*strengths, strict=True)
        ranges = [(0, len(strengths))] * len(strengths)
        winners: Sequence[Value] = self._graph.call(FindWinners, majors=majors, minors=minors, winners=ranges).winners
        return winners

    def as_high_hand(self, hand: Sequence[Slot]) -> Strength:
        """The strength of some hole cards followed by a board, measured as a high hand: in lowball, less is better."""
        if self._variant.is_omaha:
            return self._rank(RankOmaha, **self._hole_and_board(hand))
        return self.of_any_cards(hand)

    def of_any_cards(self, cards: Sequence[Slot]) -> Strength:
        """The same where any of the cards may play, even in Omaha. There may be fewer than five."""
        variant, sets = self._variant, self._dealt_and_known(cards)
        if variant.hand == "badugi":
            ranked = self._graph.call(RankBadugi, **sets, major=(0, 3), minor=_RANKS)
            return Strength(ranked.major, ranked.minor)
        if variant.hand == "ace to five":
            return self._rank(RankAceToFive, **sets)
        return self._rank(RankHand, **sets, card_count=len(cards), **variant.rules)

    def _rank(self, kernel: type[Kernel], **given: Any) -> Strength:
        ranked = self._graph.call(kernel, **given, **_STRENGTH)
        return Strength(ranked.major, ranked.minor)

    def _hole_and_board(self, hand: Sequence[Slot]) -> dict[str, Any]:
        """The four sets that an Omaha kernel takes: the fields of `OmahaHand`."""
        parts = {"hole": hand[: self._variant.hole], "board": hand[self._variant.hole :]}
        return {
            f"{kind}_{part}": suits
            for part, slots in parts.items()
            for kind, suits in self._dealt_and_known(slots).items()
        }

    def _dealt_and_known(self, hand: Sequence[Slot]) -> dict[str, Any]:
        """The two sets that a ranking kernel takes: the hand's dealt cards, and its known ones.

        The cards that most hands share, such as the board, are added first. The graph then shares that step among them.
        """
        known = [0, 0, 0, 0]
        piles: dict[tuple[int, ...], list[int]] = {}
        for slot in hand:
            if isinstance(slot, Card):
                known[slot.suit] |= 1 << (slot.value - 2)
            else:
                if slot not in self._holders:
                    self._holders[slot] = tuple(n for n, other in enumerate(self._hands) if slot in other)
                piles.setdefault(self._holders[slot], []).append(slot)
        suits: Sequence[Value] = [self._graph.constant(0)] * 4
        for holders in sorted(piles, key=lambda holders: (-len(holders), holders)):
            suits = self._add_cards(suits, [self._cards[slot] for slot in sorted(piles[holders])])
        return {"dealt": suits, "known": known}

    def _add_cards(self, suits: Sequence[Value], cards: Sequence[Value]) -> Sequence[Value]:
        after: Sequence[Value] = self._graph.call(AddCards, before=suits, cards=cards, after=[_RANKS] * 4).after
        return after
