"""Add the steps to a graph that rank each hand and settle the pot.

Functions do not use this directly. They go through `DealView`, which checks what they have declared.
"""

import functools
import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from cardsim.games.poker.kernels.declarations import (
    AddCards,
    Classify,
    FindWinners,
    RankAceToFive,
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
from cardsim.query.game import Claim

_RANKS = (0, 2**13 - 1)
_STRENGTH = {"major": (-(2**15), 2**15 - 1), "minor": _RANKS}
_LOW = (0, 255)
_NO_CARDS = (0, 0, 0, 0)


class Strength(NamedTuple):
    """A hand's strength: compare `major` first, and `minor` on a tie. The kernels' declarations give the encoding."""

    major: Value
    minor: Value


def pot_shares(players: int, *, split: bool) -> tuple[Fraction, ...]:
    """The part of the pot that each outcome of `Showdown.claims` stands for."""
    shares = (Fraction(0), *(Fraction(1, winners + 1) for winners in range(players)))
    return tuple((high + low) / 2 for high, low in itertools.product(shares, repeat=2)) if split else shares


class Showdown:
    """The strengths of a table's hands and their shares of the pot, as values in a graph."""

    def __init__(
        self, graph: Graph, table: Table, cards: Sequence[Value] | Mapping[int, Value], winners: Sequence[Value] = ()
    ) -> None:
        """`cards` are the dealt cards. An enumeration that sums over some hands lacks theirs, and gives `winners`."""
        self._graph, self._table, self._cards, self._variant = graph, table, cards, table.variant
        self._hands = [hand + table.board for hand in table.hands]
        self._winners = winners

    def row(self, slot: Slot) -> Value:
        """The code of one card, whether it is known or dealt."""
        return self._graph.constant(card_code(slot)) if isinstance(slot, Card) else self._cards[slot]

    def as_set(self, slots: Sequence[Slot]) -> Sequence[Value]:
        """Some cards as a set: four values, each with a bit for every rank that is held in one suit."""
        return self._add_cards([self._graph.constant(0)] * 4, list(map(self.row, slots)))

    def ranking(self, hand: Sequence[Slot]) -> Value:
        """The ranking of some hole cards followed by a board, numbered from 0 for the worst in this variant."""
        ranking: Value = self._graph.call(Classify, major=self._as_high_hand(hand).major, ranking=(0, 8)).ranking
        return self._graph.scale(ranking, -1, 8) if self._variant.lowball else ranking

    def strength(self, hand: Sequence[Slot]) -> Value:
        """One number of 29 bits that is greater for a better hand, in lowball too."""
        graph, (major, minor) = self._graph, self._as_high_hand(hand)
        strength = graph.add(graph.scale(major, 2**13, 2**28), minor)
        return graph.scale(strength, -1, 2**29 - 1) if self._variant.lowball else strength

    def low(self, seat: int) -> Value:
        """The strength of a seat's low of eight or better; 0 if it has none."""
        is_omaha, hand = self._variant.hand == "two and three", self._hands[seat]
        kernel, sets = (
            (RankOmahaLow, self._hole_and_board(hand)) if is_omaha else (RankEightOrBetter, self._dealt_and_known(hand))
        )
        low: Value = self._graph.call(kernel, **sets, low=_LOW).low
        return low

    def nuts(self, seat: int, board: Sequence[Slot], *, low: bool) -> Value:
        """Whether no two cards that a player cannot see would make a better hand on a board, or else a better low.

        The hand is compared with one rival for each pair of ranks. `UnseenPair` gives that rival its best suits.
        """
        graph, own, variant = self._graph, self._table.hands[seat], self._variant
        sets = {"seen": self.as_set([*own, *board, *self._table.dead]), "board": self.as_set(board)}

        def strength(cards: Sequence[Value]) -> Strength:
            if variant.hand != "two and three":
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
            holds_up, _ = self._find_winners([held, strength([rival.first_card, rival.second_card])])
            unbeaten = graph.both(unbeaten, graph.either(holds_up, graph.negation(rival.possible)))
        return unbeaten

    @functools.cached_property
    def winners(self) -> Sequence[Value]:
        """For each seat, how many players share the best hand if it is among them, and otherwise 0.

        In hi-lo this is about the high hand.
        """
        if self._winners:
            return self._winners
        strengths = list(map(self._as_high_hand, self._hands))
        if self._variant.lowball:
            strengths = [Strength(*(self._graph.scale(value, -1, -1) for value in one)) for one in strengths]
        return self._find_winners(strengths)

    @functools.cached_property
    def claims(self) -> tuple[Claim, ...]:
        """Each player's part of the pot, as an outcome and a table from outcomes to shares.

        The outcome is the player's value in `winners`. In hi-lo it combines two of those, one for each half of the pot.
        """
        graph, seats, outcomes = self._graph, range(len(self._hands)), self.winners
        if self._variant.split:
            lows = list(map(self.low, seats))
            any_low, low_outcomes = (
                graph.sum(lows),
                self._find_winners([Strength(low, graph.constant(0)) for low in lows]),
            )
            outcomes = [
                graph.add(graph.scale(high, len(seats) + 1), graph.choose(any_low, low, high))  # no low: high scoops
                for high, low in zip(outcomes, low_outcomes, strict=True)
            ]
        shares = pot_shares(len(seats), split=self._variant.split)
        return tuple(Claim(*claim, shares) for claim in zip(self._table.labels, outcomes, strict=True))

    def _find_winners(self, strengths: Sequence[Strength]) -> Sequence[Value]:
        majors, minors = zip(*strengths, strict=True)
        ranges = [(0, len(strengths))] * len(strengths)
        winners: Sequence[Value] = self._graph.call(FindWinners, majors=majors, minors=minors, winners=ranges).winners
        return winners

    def _as_high_hand(self, hand: Sequence[Slot]) -> Strength:
        """The strength of the five cards that a hand plays, measured as a high hand. So in lowball, less is better."""
        variant = self._variant
        if variant.hand == "two and three":
            return self._rank(RankOmaha, **self._hole_and_board(hand))
        if variant.hand == "ace to five":
            return self._rank(RankAceToFive, **self._dealt_and_known(hand))
        return self._rank(RankHand, **self._dealt_and_known(hand), card_count=len(hand), **variant.rules)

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
                piles.setdefault(tuple(n for n, other in enumerate(self._hands) if slot in other), []).append(slot)
        suits: Sequence[Value] = [self._graph.constant(0)] * 4
        for holders in sorted(piles, key=lambda holders: (-len(holders), holders)):
            suits = self._add_cards(suits, [self._cards[slot] for slot in sorted(piles[holders])])
        return {"dealt": suits, "known": known}

    def _add_cards(self, suits: Sequence[Value], cards: Sequence[Value]) -> Sequence[Value]:
        after: Sequence[Value] = self._graph.call(AddCards, before=suits, cards=cards, after=[_RANKS] * 4).after
        return after
