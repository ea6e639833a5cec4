"""Each hand's strength, and who takes the pot."""

import functools
import itertools
from collections.abc import Sequence
from fractions import Fraction

from cardsim.games.poker.notation import Slot, card_code
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.query.game import Claim
from cardsim.query.graph import Graph, Value

_KERNELS = "cardsim.games.poker.kernels"
_OMAHA_HIGH, _OMAHA_LOW = f"{_KERNELS}.omaha:rank_omaha", f"{_KERNELS}.omaha:rank_omaha_low"
_RANKS = (0, 2**13 - 1)
_STRENGTH = [(-(2**15), 2**15 - 1), _RANKS]


class Showdown:
    """A table's hands as values in a graph, given its dealt cards."""

    def __init__(self, graph: Graph, table: Table, cards: Sequence[Value], winners: Sequence[Value] = ()) -> None:
        """An enumeration that sums over the cards gives none, and the `winners` in their place."""
        self._graph, self._table, self._cards, self._variant = graph, table, cards, table.variant
        self._hands = [hand + table.board for hand in table.hands]
        self._winners = winners

    def row(self, slot: Slot) -> Value:
        """A card, known or dealt."""
        return self._graph.constant(card_code(slot)) if isinstance(slot, Card) else self._cards[slot]

    def as_set(self, slots: Sequence[Slot]) -> Sequence[Value]:
        """Some cards, known or dealt, as a set."""
        return self._add_cards([self._graph.constant(0)] * 4, list(map(self.row, slots)))

    def ranking(self, hand: Sequence[Slot]) -> Value:
        """The place among the variant's rankings, from 0 for the worst, of hole cards followed by a board."""
        (ranking,) = self._graph.call(f"{_KERNELS}.pots:classify", self._as_high_hand(hand)[:1], (), [(0, 8)])
        return self._graph.scale(ranking, -1, 8) if self._variant.lowball else ranking

    def low(self, seat: int) -> Value:
        """The strength of a seat's low of eight or better; 0 if it has none."""
        hand = self._hands[seat]
        if self._variant.hand == "two and three":
            return self._graph.call(_OMAHA_LOW, *self._hole_and_board(hand), [(0, 255)])[0]
        return self._graph.call(f"{_KERNELS}.ranking:rank_eight_or_better", *self._suits(hand), [(0, 255)])[0]

    def nuts(self, seat: int, board: Sequence[Slot], *, low: bool) -> Value:
        """Whether no two cards that a player cannot see would make a better hand with a board, or a better low."""
        graph, own, variant = self._graph, self._table.hands[seat], self._variant
        seen = [*self.as_set([*own, *board, *self._table.dead]), *self.as_set(board)]

        def strength(cards: Sequence[Value]) -> Sequence[Value]:
            if variant.hand != "two and three":
                suits = self._add_cards(self.as_set(board), cards)
                return graph.call(f"{_KERNELS}.ranking:rank_hand", suits, [0] * 4 + [7, *variant.rules], _STRENGTH)
            sets = [*self._add_cards([graph.constant(0)] * 4, cards), *self.as_set(board)], [0] * 8
            if low:
                return [*graph.call(_OMAHA_LOW, *sets, [(0, 255)]), graph.constant(0)]
            return graph.call(_OMAHA_HIGH, *sets, _STRENGTH)

        held = strength(list(map(self.row, own)))
        unbeaten = graph.truth(held[0]) if low else graph.constant(1)
        ranks = [*range(7), 12] if low else range(variant.lowest_value - 2, 13)
        for pair in itertools.combinations_with_replacement(ranks, 2):
            *cards, possible = graph.call(f"{_KERNELS}.features:unseen_pair", seen, pair, [(0, 51), (0, 51), (0, 1)])
            stands, _ = self._settle([held, strength(cards)])
            unbeaten = graph.both(unbeaten, graph.either(stands, graph.negation(possible)))
        return unbeaten

    @functools.cached_property
    def winners(self) -> Sequence[Value]:
        """For each seat, how many have the best hand if it does, or else 0. In a split game that is the high hand."""
        if self._winners:
            return self._winners
        strengths = list(map(self._as_high_hand, self._hands))
        if self._variant.lowball:
            strengths = [[self._graph.scale(value, -1, -1) for value in strength] for strength in strengths]
        return self._settle(strengths)

    @functools.cached_property
    def claims(self) -> tuple[Claim, ...]:
        """Each player's outcome: among how many they split the pot, or each half of it."""
        graph, seats, outcomes = self._graph, range(len(self._hands)), self.winners
        shares = [Fraction(0), *(Fraction(1, seat + 1) for seat in seats)]
        if self._variant.split:
            lows = list(map(self.low, seats))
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

    def _as_high_hand(self, hand: Sequence[Slot]) -> Sequence[Value]:
        """The strength of the five cards that a hand plays. In lowball a lesser one is better."""
        variant = self._variant
        if variant.hand == "two and three":
            return self._graph.call(_OMAHA_HIGH, *self._hole_and_board(hand), _STRENGTH)
        dealt, known = self._suits(hand)
        if variant.hand == "ace to five":
            return self._graph.call(f"{_KERNELS}.ranking:rank_ace_to_five", dealt, known, _STRENGTH)
        args = [*known, len(hand), *variant.rules]
        return self._graph.call(f"{_KERNELS}.ranking:rank_hand", dealt, args, _STRENGTH)

    def _hole_and_board(self, hand: Sequence[Slot]) -> tuple[Sequence[Value], list[int]]:
        (own, own_known), (board, board_known) = map(
            self._suits, (hand[: self._variant.hole], hand[self._variant.hole :])
        )
        return [*own, *board], own_known + board_known

    def _suits(self, hand: Sequence[Slot]) -> tuple[Sequence[Value], list[int]]:
        """A hand's dealt set and its known one. The most widely shared cards come first, to be added once."""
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
        return suits, known

    def _add_cards(self, suits: Sequence[Value], cards: Sequence[Value]) -> Sequence[Value]:
        return self._graph.call(f"{_KERNELS}.sets:add_cards", [*suits, *cards], [len(cards)], [_RANKS] * 4)
