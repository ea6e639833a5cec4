"""Draw hands from ranges that overlap so much that independent draws would nearly always clash.

The ranks that the ranges most often hold are called *contested*. The hands of a range that hold as many cards of each
contested rank, and have the same weight, form a *group*. The seats choose their groups in turn, so that no rank is
needed more than four times. Each then draws a hand of its group, in whichever of two *ways* has fewer outcomes:

- It takes any hand of the group, and fails if that clashes.
- It is dealt its contested cards from the suits that are left, and takes one of the hands that have those cards. So
  that all hands stay equally likely, it fails more often where there are fewer of them.

Either way, every hand of the group that fits is one outcome, and all outcomes are equally likely. For the deals to be
unbiased, a seat must then choose each group in proportion to the weight of its outcomes, times the weight of all the
outcomes that the later seats still have. That is worked out by dynamic programming:

1. Going forward, find the *states* that each seat may meet. A state says how many cards of each contested rank have
   been used, leaving out those that no later seat could hold.
2. Going backward, add up the weight of all the ways to finish from each state.
3. Write each state's choices as an alias table.

Ranges that name suits may do better if a state is the set of the contested cards that have been used. There are then
far more states, but no draw fails for a contested card. With no contested card, the draws are independent.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.kernels.ranges.declarations import STATE
from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.sampling.alias import alias_tables
from cardsim.games.poker.sampling.groups import Contest, Groups, find_groups, groups_by_weight

_MAX_PAIRINGS = 20_000_000
"""Counting gives up if one seat's states times its groups come to more than this."""
_MAX_CHOICES = 1_500_000
"""It also gives up if the tables would have more choices than this."""


class Turn(NamedTuple):
    """One seat's choices, sorted by state. In choice `i`, a seat in `state[i]` draws by `way[i]`.

    The next seat is then in `next_state[i]`. Each seat's states are numbered from 0.
    """

    groups: Groups
    state_count: int
    state: Array
    way: Array
    next_state: Array
    weight: Array
    """The weight of the way's outcomes. After step 2 it includes the later seats."""

    @property
    def way_bits(self) -> int:
        """How many bits the number of a way takes."""
        return len(self.groups.way_chances).bit_length()

    def tables(self) -> tuple[bytes, bytes]:
        """Step 3: the kernel's `states` and `columns`."""
        usable = self.weight > 0
        counts = np.bincount(self.state[usable], minlength=self.state_count)
        entries = (self.way | self.next_state << self.way_bits)[usable]
        states = STATE.pack(first_column=counts.cumsum() - counts, columns=counts)
        return states, alias_tables(entries, self.weight[usable], self.state[usable])


class Counted(NamedTuple):
    """How the ranges that draw from their lists choose their hands."""

    turns: list[Turn]
    weight: float
    """The weight of all the outcomes, where independent draws have 1. The less it is, the fewer attempts fail."""
    never_fails: bool

    @property
    def choices(self) -> int:
        """How many choices its tables have."""
        return sum(len(turn.state) for turn in self.turns)


def independent_choices(ranges: Sequence[Range]) -> Counted:
    """The choices with no contested card. A range then has one group for each of its weights."""
    turns = _find_turns(list(map(groups_by_weight, ranges)), Contest(0, by_rank=False), 0)
    assert turns is not None  # each turn has one state
    return Counted(*_weigh_turns(turns), never_fails=False)


def counted_choices(ranges: Sequence[Range], removed: int, *, by_rank: bool) -> Iterator[Counted]:
    """The choices with one rank contested, then two, and so on, until the tables would grow too large.

    The ranks that are most in demand come first.
    """
    demand = [math.fsum(hands.demand[rank] for hands in ranges) for rank in range(13)]
    # The rounding keeps the order the same on every machine.
    ranks = sorted((rank for rank in range(13) if demand[rank]), key=lambda rank: -round(demand[rank], 6))
    contest = Contest(0, by_rank)
    for rank in ranks:
        contest = Contest(contest.cards | 15 << 4 * rank, by_rank)
        grouped = {hands: find_groups(hands, contest) for hands in dict.fromkeys(ranges)}
        if (turns := _find_turns([grouped[hands] for hands in ranges], contest, removed)) is None:
            return
        never_fails = rank == ranks[-1] and all(_has_every_suiting(one, contest, removed) for one in grouped.values())
        yield Counted(*_weigh_turns(turns), never_fails)


def _has_every_suiting(groups: Groups, contest: Contest, removed: int) -> bool:
    """Whether each group has equally many hands for every way to meet its demand."""
    if not contest.by_rank:
        return True
    return np.array_equal(
        groups.sizes, contest.suitings(contest.demand(removed), groups.demands) * groups.largest_parts
    )


def _find_turns(seats: Sequence[Groups], contest: Contest, removed: int) -> list[Turn] | None:
    """Step 1: find the states that each seat may meet, and its choices in each. Returns None if there are too many."""
    states, turns, choices = np.array([contest.demand(removed)]), list[Turn](), 0
    for number, seat in enumerate(seats):
        if len(states) * len(seat.demands) > _MAX_PAIRINGS:
            return None
        state, group = np.nonzero(contest.fits(states[:, None], seat.demands))
        if (choices := choices + len(state)) > _MAX_CHOICES:
            return None
        used, demands, outcomes, way = states[state], seat.demands[group], seat.sizes[group], 2 * group
        if contest.by_rank:
            if_dealt = contest.suitings(used, demands) * seat.largest_parts[group]
            is_dealt = (if_dealt > 0) & (if_dealt < outcomes)
            outcomes, way = np.where(is_dealt, if_dealt, outcomes), way + is_dealt
        next_states, next_state = np.unique(
            (used + demands) & _wanted(seats[number + 1 :], contest), return_inverse=True
        )
        weight = outcomes * seat.shares[group] / seat.way_chances[way]
        turns.append(Turn(seat, len(states), state, way, next_state, weight))
        states = next_states
    return turns


def _wanted(later_seats: Sequence[Groups], contest: Contest) -> int:
    """The bits of a state that matter to some seats. States that differ only in the others are merged."""
    bits = int(np.bitwise_or.reduce(np.concatenate([[0], *(seat.demands for seat in later_seats)])))
    return 15 * ((bits | bits >> 1 | bits >> 2) & SPADES) if contest.by_rank else bits


def _weigh_turns(turns: Sequence[Turn]) -> tuple[list[Turn], float]:
    """Step 2: the turns with the later seats' weights included, and the weight of all the outcomes."""
    weighed = list[Turn]()
    later: Array = np.ones(1)
    for turn in reversed(turns):
        weighed.append(turn._replace(weight=turn.weight * later[turn.next_state]))
        later = np.bincount(turn.state, weighed[-1].weight, turn.state_count)
    return weighed[::-1], float(later[0])
