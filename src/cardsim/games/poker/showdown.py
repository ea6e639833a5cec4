"""Each hand's strength, and who takes the pot."""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from cardsim.games.poker.notation import Slot, card_code
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card, HandRanking
from cardsim.query.game import Claim
from cardsim.query.graph import Graph, Value

_KERNELS = "cardsim.games.poker.kernels"
_RANKS = (0, 2**13 - 1)
_STRENGTH = [(-(2**15), 2**15 - 1), _RANKS]
_MOVABLE = (HandRanking.THREE_OF_A_KIND, HandRanking.STRAIGHT, HandRanking.FLUSH, HandRanking.FULL_HOUSE)
"""The rankings whose order differs between variants."""


class Showdown:
    """A table's hands as values in a graph, given its dealt cards."""

    def __init__(self, graph: Graph, table: Table, cards: Sequence[Value]) -> None:
        self._graph, self._table, self._cards, self._variant = graph, table, cards, table.variant
        self._hands = [hand + table.board for hand in table.hands]

    def ranking(self, seat: int) -> Value:
        """A hand's place among the variant's rankings, from 0 for the worst."""
        (ranking,) = self._graph.call(f"{_KERNELS}.pots:classify", self._as_high_hand(seat)[:1], (), [(0, 8)])
        return self._graph.scale(ranking, -1, 8) if self._variant.lowball else ranking

    def claims(self) -> tuple[Claim, ...]:
        """Each player's outcome: among how many they split the pot, or each half of it."""
        graph, seats = self._graph, range(len(self._hands))
        strengths = list(map(self._as_high_hand, seats))
        if self._variant.lowball:
            strengths = [[graph.scale(value, -1, -1) for value in strength] for strength in strengths]
        outcomes = self._settle(strengths)
        shares = [Fraction(0), *(Fraction(1, seat + 1) for seat in seats)]
        if self._variant.split:
            lows = list(map(self._low, seats))
            any_low, low_outcomes = graph.sum(lows), self._settle([[low, graph.constant(0)] for low in lows])
            outcomes = [
                graph.add(graph.scale(high, len(shares)), graph.choose(any_low, low, high))  # or high takes both
                for high, low in zip(outcomes, low_outcomes, strict=True)
            ]
            shares = [(high + low) / 2 for high, low in itertools.product(shares, repeat=2)]
        return tuple(Claim(*claim, tuple(shares)) for claim in zip(self._table.labels, outcomes, strict=True))

    def _settle(self, strengths: Sequence[Sequence[Value]]) -> Sequence[Value]:
        players, rows = len(strengths), list(itertools.chain(*strengths))
        return self._graph.call(f"{_KERNELS}.pots:settle", rows, [players], [(0, players)] * players)

    def _as_high_hand(self, seat: int) -> Sequence[Value]:
        """The strength of the five cards that a seat plays. In lowball a lesser one is better."""
        variant = self._variant
        if variant.hand == "two and three":
            return self._omaha("rank_omaha", seat, _STRENGTH + [_RANKS] * len(self._hands[seat]))[:2]
        dealt, known = self._suits(seat)
        if variant.hand == "ace to five":
            return self._graph.call(f"{_KERNELS}.ranking:rank_ace_to_five", dealt, known, _STRENGTH)
        low_ace = 0 if variant.lowball else 1 << (variant.lowest_value - 2)
        args = [*known, len(self._hands[seat]), low_ace, *map(variant.class_of, _MOVABLE)]
        return self._graph.call(f"{_KERNELS}.ranking:rank_hand", dealt, args, _STRENGTH)

    def _low(self, seat: int) -> Value:
        if self._variant.hand == "two and three":
            return self._omaha("rank_omaha_low", seat, [(0, 255)])[0]
        return self._graph.call(f"{_KERNELS}.ranking:rank_eight_or_better", *self._suits(seat), [(0, 255)])[0]

    def _omaha(self, kernel: str, seat: int, results: Sequence[tuple[int, int]]) -> Sequence[Value]:
        def row(slot: Slot) -> Value:
            return self._graph.constant(card_code(slot)) if isinstance(slot, Card) else self._cards[slot]

        rows, counts = list(map(row, self._hands[seat])), [self._variant.hole, len(self._table.board)]
        return self._graph.call(f"{_KERNELS}.omaha:{kernel}", rows, counts, results)

    def _suits(self, seat: int) -> tuple[Sequence[Value], list[int]]:
        """A hand's dealt set and its known one. The most widely shared cards come first, to be added once."""
        known = [0, 0, 0, 0]
        piles: dict[tuple[int, ...], list[int]] = {}
        for slot in self._hands[seat]:
            if isinstance(slot, Card):
                known[slot.suit] |= 1 << (slot.value - 2)
            else:
                piles.setdefault(tuple(n for n, other in enumerate(self._hands) if slot in other), []).append(slot)
        suits: Sequence[Value] = [self._graph.constant(0)] * 4
        for holders in sorted(piles, key=lambda holders: (-len(holders), holders)):
            pile = [self._cards[number] for number in sorted(piles[holders])]
            suits = self._graph.call(f"{_KERNELS}.dealing:add_cards", [*suits, *pile], [len(pile)], [_RANKS] * 4)
        return suits, known
