"""Add the steps to a graph that find the winners and divide the pot: by halves, by boards and by side pots."""

import functools
import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from cardsim.games.poker.functions.showdown import Showdown, Strength
from cardsim.games.poker.notation.cards import Slot
from cardsim.games.poker.table import Table
from cardsim.model.plan import EqualParts, Halves
from cardsim.query.compiling import fractional
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.game import Claim


@functools.cache
def pot_outcomes(players: int, *, split: bool) -> tuple[tuple[Fraction, ...], tuple[Halves | None, ...]]:
    """For each outcome of a claim on one board: the part of the pot that it stands for, and in hi-lo its halves.

    The outcome is the number of winners, or 0 for a player who is not among them. In hi-lo it combines two of those,
    and has a further case for deals with no low. Folders of format 1 lack that case: their outcomes come first.
    """
    shares = (Fraction(0), *(Fraction(1, winners + 1) for winners in range(players)))
    if not split:
        return shares, ()
    counts, no_low = range(players + 1), players + 1
    earlier = [((high + low) / 2, None) for high, low in itertools.product(shares, repeat=2)]
    current = [
        (shares[high], Halves(high, 0)) if low == no_low else ((shares[high] + shares[low]) / 2, Halves(high, low))
        for high, low in itertools.product(counts, [*counts, no_low])
    ]
    return tuple(share for share, _ in earlier + current), tuple(halves for _, halves in earlier + current)


def parts_in_pot(players: int, *, split: bool) -> int:
    """The fewest equal parts into which a pot must be cut, so that every share of it is whole."""
    return math.lcm(*range(1, players + 1)) * (2 if split else 1)


class Settlement:
    """Who wins at a table and what they take, as values in a graph."""

    def __init__(self, graph: Graph, table: Table, showdown: Showdown, winners: Sequence[Value] = ()) -> None:
        """An enumeration that sums over some hands lacks their cards, and gives the `winners` of the whole pot."""
        self._graph, self._table, self._showdown, self._given_winners = graph, table, showdown, winners
        self._everyone = tuple(range(len(table.hands)))
        # Each player's chips ask for the winners of each side pot on each board.
        self._highs: dict[object, Sequence[Value]] = {}
        self._lows: dict[object, tuple[Value, Sequence[Value]]] = {}

    def winners(self, street: int | None = None) -> Sequence[Value]:
        """For each seat, how many share the best hand on the first board if it is among them, and otherwise 0.

        In hi-lo this is about the high hand.
        """
        return self._high_winners(self._everyone, self._table.board, street)

    def low_winners(self, street: int | None = None) -> Sequence[Value]:
        """The same for the low half. All have 0 if nobody has a low."""
        any_low, winners = self._low_winners(self._everyone, self._table.board, street)
        return [self._graph.choose(any_low, count, self._graph.constant(0)) for count in winners]

    @functools.cached_property
    def claims(self) -> tuple[Claim, ...]:
        """Each player's part of the main pot. A lone player has none."""
        graph, table, players = self._graph, self._table, len(self._everyone)
        if not table.has_pot:
            return ()
        if table.other_boards:
            shares = [self.share(seat) for seat in self._everyone]
            parts = EqualParts(shares[0].unit.denominator)
            return tuple(Claim(label, share.value, parts) for label, share in zip(table.labels, shares, strict=True))
        outcomes = self.winners()
        if table.variant.split:
            any_low, lows = self._low_winners(self._everyone, table.board, None)
            outcomes = [
                graph.add(
                    graph.scale(high, players + 2, (players + 1) ** 2),
                    graph.choose(any_low, low, graph.constant(players + 1)),
                )
                for high, low in zip(outcomes, lows, strict=True)
            ]
        meanings = pot_outcomes(players, split=table.variant.split)
        return tuple(Claim(*claim, *meanings) for claim in zip(table.labels, outcomes, strict=True))

    def share(self, seat: int, seats: Sequence[int] = ()) -> Scaled:
        """A player's part of the pot that some seats contest. By default that is the main pot."""
        graph, table, seats = self._graph.exact, self._table, seats or self._everyone
        half, place = parts_in_pot(len(seats), split=False), seats.index(seat)

        def taken(winners: Value) -> Value:
            return graph.choose(winners, graph.divide(graph.constant(half), winners), graph.constant(0))

        parts = []
        for board in table.boards:
            parts.append(high := taken(self._high_winners(seats, board, None)[place]))
            if table.variant.split:
                any_low, lows = self._low_winners(seats, board, None)
                parts.append(graph.choose(any_low, taken(lows[place]), high))
        return Scaled(graph.sum(parts), Fraction(1, half * len(parts)))

    def chips(self, seat: int) -> Scaled:
        """What a player takes from all the pots, less their stack."""
        graph, stakes = self._graph, self._table.stakes
        assert stakes
        returned = sum(pot.chips for pot in stakes.pots if pot.seats == (seat,))
        net = fractional.constant(graph, returned - stakes.stacks[seat])
        for pot in stakes.pots:
            if seat in pot.seats and len(pot.seats) > 1:
                parts, unit = self.share(seat, pot.seats)
                net = fractional.combine(graph, Graph.add, [net, Scaled(parts, unit * pot.chips)])
        return net

    def _high_winners(self, seats: Sequence[int], board: Sequence[Slot], street: int | None) -> Sequence[Value]:
        if self._given_winners:
            return self._given_winners
        if (key := (tuple(seats), tuple(board), street)) not in self._highs:
            strengths = [self._showdown.as_high_hand(self._table.on_street(seat, street, board)) for seat in seats]
            if self._table.variant.lowball:
                strengths = [Strength(*(self._graph.scale(value, -1, -1) for value in one)) for one in strengths]
            self._highs[key] = self._showdown.find_winners(strengths)
        return self._highs[key]

    def _low_winners(
        self, seats: Sequence[int], board: Sequence[Slot], street: int | None
    ) -> tuple[Value, Sequence[Value]]:
        """A value that is 0 if none of the seats has a low, and otherwise the winners of the low."""
        graph, showdown = self._graph, self._showdown
        if (key := (tuple(seats), tuple(board), street)) not in self._lows:
            lows = [showdown.low(self._table.on_street(seat, street, board)) for seat in seats]
            self._lows[key] = graph.sum(lows), showdown.find_winners([Strength(low, graph.constant(0)) for low in lows])
        return self._lows[key]
