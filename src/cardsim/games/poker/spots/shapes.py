"""The program for spots of one shape. Its deals are positions: each run-out of the first spot, then of the second."""

import dataclasses
import functools
import hashlib
import itertools
import math

import numpy as np

from cardsim.games.poker.aspects import ALL_SUITS, POT, Distinctions
from cardsim.games.poker.dealing import showdown_seconds
from cardsim.games.poker.exact.by_deals import enumerate_deals
from cardsim.games.poker.functions.settlement import Settlement, pot_outcomes
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.kernels.exact.declarations import ListRunOuts
from cardsim.games.poker.notation.cards import BINOMIAL_TABLE, Slot, card_set
from cardsim.games.poker.spots.folding import Places, Sets
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import Variant
from cardsim.model.batch import Pots
from cardsim.model.cards import Card, Suit
from cardsim.model.digest import digest
from cardsim.model.plan import Plan
from cardsim.model.program import LANES, NARROW_CELLS
from cardsim.model.tally import Tally
from cardsim.model.tally_arrays import count_arrays
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.graph import Graph

_MOST_TABLED_CARDS = 3
"""So many cards of a run-out come from a table of combinations. With four, it would not fit the processor's cache."""


class Shape:
    """A variant, and the number of known cards of each player, of the board, and among the dead cards."""

    def __init__(self, variant: Variant, known: tuple[int, ...]) -> None:
        self.variant, self.known, self.players = variant, known, len(known) - 2
        self._sizes = [*[variant.hole] * self.players, variant.board]
        self._unknown = [size - count for size, count in zip(self._sizes, known, strict=False)]
        self.dealt, self.pack_size = sum(self._unknown), 52 - len(variant.stripped) - sum(known)
        # The unknown cards of each holder form a pile. The largest goes last, where it is listed a vector at a time.
        self._piles = sorted((at for at, count in enumerate(self._unknown) if count), key=self._unknown.__getitem__)
        self._choices, left = [], self.pack_size
        for count in map(self._unknown.__getitem__, self._piles):
            self._choices.append(math.comb(max(left, 0), count))
            left -= count
        self.run_outs = math.prod(self._choices)
        self._shares, self._halves = pot_outcomes(self.players, split=variant.split)
        self.unit = math.lcm(*(share.denominator for share in self._shares))
        """Every share of the pot is a whole number of parts, of which the pot has this many."""
        self.most_spots = NARROW_CELLS // len(self._shares)
        """With no more spots than this in a program, a player's tally by spot and outcome has 16-bit cell numbers."""

    @functools.cached_property
    def seconds(self) -> tuple[float, float]:
        """For one spot as a scenario of its own: the longest time to enumerate it, and the time of a sampled deal."""
        pack = (Card(value, suit) for value in range(self.variant.lowest_value, 15) for suit in Suit)
        dealt = itertools.count()
        *hands, board = (
            tuple[Slot, ...]([*itertools.islice(pack, known), *itertools.islice(dealt, unknown)])
            for known, unknown in zip(self.known, self._unknown, strict=False)
        )
        table = Table(tuple(hands), (), board, tuple(itertools.islice(pack, self.known[-1])), self.variant)
        unfolded = enumerate_deals(table, Distinctions.of([POT, *ALL_SUITS]), 1.0)
        return unfolded.seconds, showdown_seconds(table)

    def plan(self, spots: Sets) -> Plan:
        """Count each player's outcomes in each of these spots. The key of a count is the spot and the outcome."""
        graph, packed = Graph(), spots.astype("<u8").tobytes()
        last_pile = self._unknown[self._piles[-1]] if self._piles else 0
        tabled = min(last_pile, _MOST_TABLED_CARDS)
        listed = graph.call(
            ListRunOuts,
            spots=packed,
            spot_count=len(spots),
            sets_per_spot=len(self.known),
            stripped=card_set(self.variant.stripped),
            run_outs=self.run_outs,
            pile_cards=[self._unknown[holder] for holder in self._piles],
            pile_choices=self._choices,
            combinations=_combinations(tabled, self.pack_size),
            binomials=BINOMIAL_TABLE,
            spot=(0, len(spots) - 1),
            cards=[(0, 51)] * sum(self._sizes),
            current_cards=sum(self._sizes),
        )
        assembler = Assembler(graph, [listed.spot, *listed.cards])
        assembler.count_matches()
        table = self._table()
        for seat, claim in enumerate(Settlement(graph, table, Showdown(graph, table, listed.cards)).claims):
            assembler.tally(f"p{seat + 1}", [listed.spot, claim.outcome])
        fingerprint = digest("poker spots", self.variant.title, self.known, hashlib.sha256(packed).hexdigest())
        return dataclasses.replace(
            Plan.empty(),
            fingerprint=fingerprint,
            deals_fingerprint=fingerprint,
            summary=f"{self.variant.title}, {len(spots):,} spots of {self.players} players",
            program=assembler.finish(deal_seconds=self.seconds[0] / self.run_outs),
            always=True,
            size=len(spots) * self.run_outs,
        )

    def read_pots(self, spots: int, spot_of: Places, tally: Tally) -> Pots:
        """What each player takes in some spots, from the tally of a plan for so many."""
        parts = np.array([int(share * self.unit) for share in self._shares])
        counts = np.zeros((spots, self.players, len(parts)), np.int64)
        for seat in range(self.players):
            table = count_arrays(tally.counts[f"p{seat + 1}"], parts=2)
            spot, outcome = table.key_parts
            counts[spot, seat, outcome] = table.counts
        wins, ties = counts @ (parts == self.unit), counts @ ((parts > 0) & (parts < self.unit))
        in_halves = [halves.tests if halves else (False,) * 4 for halves in self._halves]
        by_halves = (counts @ np.array(in_halves))[spot_of] if in_halves else None
        return Pots(wins[spot_of], ties[spot_of], (counts @ parts)[spot_of], self.unit, by_halves)

    def _table(self) -> Table:
        """A table in which every card is dealt, numbered in the order in which `ListRunOuts` gives the cards."""
        numbers = itertools.count()
        slots = [list(itertools.islice(numbers, count)) for count in self.known[:-1]]
        for holder in self._piles:
            slots[holder] += itertools.islice(numbers, self._unknown[holder])
        *hands, board = map(tuple, slots)
        return Table(tuple(hands), ("",) * self.players, board, (), self.variant)


@functools.cache
def _combinations(count: int, pack_size: int) -> tuple[bytes, ...]:
    """The table `ListRunOuts.combinations`."""
    falling = list(itertools.combinations(reversed(range(pack_size)), count))[::-1]
    padded = np.array([*falling, *falling[:1] * LANES], np.int16)
    return tuple(column.tobytes() for column in padded.T)
