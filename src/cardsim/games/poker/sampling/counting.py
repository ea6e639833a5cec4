"""Draw hands from ranges that overlap so much that independent draws would nearly always clash.

The cards that the ranges most often hold are called *contested*. The hands of a range that hold the same contested
cards, and have the same weight, form a *group*. The seats choose their groups in turn, so that no two share a contested
card, and each then draws a hand from its group. Only the other cards can still clash.

For the deals to stay unbiased, a seat must choose each group in proportion to the group's weight times the weight of
all the ways in which the later seats can still choose. That is worked out by dynamic programming:

1. Going forward, find the *states* that each seat may meet. A state is the set of contested cards used so far, leaving
   out those that no later seat could hold.
2. Going backward, add up the weight of all the ways to finish from each state.
3. Write each state's choices with their cumulative share of that weight, as thresholds for the kernel's random number.

With no contested card, the draws are independent. With all cards contested, no draw is ever rejected.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.kernels.declarations import GROUP_CHOICE
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array

_MAX_PAIRINGS = 20_000_000
"""Counting gives up if one seat's states times its groups come to more than this."""
_MAX_CHOICES = 1_500_000
"""It also gives up if the table would have more choices than this."""


class GroupChoices(NamedTuple):
    """What `DrawHands` needs for the ranges that draw from their lists."""

    table: bytes
    """A `GROUP_CHOICE` for each group that each seat can choose in each of its states."""
    first_seat_choices: int
    """The first seat has only one state, and this many choices at the start of the table."""
    listings: list[bytes]
    """Each range's hands, group by group."""
    clash_free_share: float
    """The share of independent draws that would have no clash on the contested cards."""
    complete: bool
    """True if every card that the ranges hold is contested, so that no clash is left."""


class _Groups(NamedTuple):
    """A range's groups. Each array has an entry for each group."""

    cards: Array
    """The set of contested cards that its hands hold."""
    shares: Array
    """Its share of the range's weight."""
    starts: Array
    """Where its hands start in the range's list."""
    sizes: Array


class _Turn(NamedTuple):
    """One seat's choices, sorted by state. In choice `i`, a seat in `state[i]` takes `group[i]`.

    The next seat is then in `next_state[i]`. Each seat's states are numbered from 0.
    """

    state_count: int
    state: Array
    group: Array
    next_state: Array

    @property
    def choice_counts(self) -> Array:
        """How many choices each state has."""
        return np.bincount(self.state, minlength=self.state_count)


def independent_choices(ranges: Sequence[Range]) -> GroupChoices:
    """The choices with no contested card. A range then has one group for each of its weights."""
    groups = []
    for hands in ranges:
        sizes, weights = np.array(hands.sizes), [weight / hands.total_weight for weight in hands.whole_weights]
        columns = (np.zeros_like(sizes), sizes * weights, sizes.cumsum() - sizes, sizes)
        groups.append(_Groups(*(column[sizes > 0] for column in columns)))
    turns = _find_turns(groups, 0)
    assert turns is not None  # each turn has one state
    return _as_choices(groups, turns, [hands.listing or b"" for hands in ranges], complete=False)


def counted_choices(ranges: Sequence[Range], removed: int) -> Iterator[GroupChoices]:
    """The choices with one rank contested, then two, and so on, until the tables would grow too large.

    The ranks that are most in demand come first.
    """
    demand = [math.fsum(hands.demand[rank] for hands in ranges) for rank in range(13)]
    # The rounding keeps the order the same on every machine.
    ranks = sorted((rank for rank in range(13) if demand[rank]), key=lambda rank: -round(demand[rank], 6))
    contested = 0
    for rank in ranks:
        contested |= 15 << 4 * rank
        grouped = {hands: _group(hands, contested) for hands in ranges}
        seats = [grouped[hands][0] for hands in ranges]
        if (turns := _find_turns(seats, removed)) is None:
            return
        yield _as_choices(seats, turns, [grouped[hands][1] for hands in ranges], complete=rank == ranks[-1])


def _group(hands: Range, contested: int) -> tuple[_Groups, bytes]:
    """A range's groups, and its list of hands sorted so that each group's hands are together."""
    order = np.lexsort((hands.levels, hands.sets & contested))
    cards, levels = hands.sets[order] & contested, hands.levels[order]
    starts = np.flatnonzero(np.append(True, (cards[1:] != cards[:-1]) | (levels[1:] != levels[:-1])))
    sizes = np.diff(starts, append=len(order))
    return _Groups(cards[starts], hands.shares[order[starts]] * sizes, starts, sizes), hands.hands[order].tobytes()


def _find_turns(seats: Sequence[_Groups], removed: int) -> list[_Turn] | None:
    """Step 1: find the states that each seat may meet, and its choices in each. Returns None if there are too many."""
    states, turns, choices = np.array([removed]), list[_Turn](), 0
    for number, seat in enumerate(seats):
        if len(states) * len(seat.cards) > _MAX_PAIRINGS:
            return None
        # A seat can choose any group whose contested cards are all unused.
        state, group = np.nonzero(states[:, None] & seat.cards == 0)
        if (choices := choices + len(state)) > _MAX_CHOICES:
            return None
        # States that differ only in cards that no later seat can hold are merged.
        still_wanted = np.bitwise_or.reduce(np.concatenate([[0], *(later.cards for later in seats[number + 1 :])]))
        next_states, next_state = np.unique((states[state] | seat.cards[group]) & still_wanted, return_inverse=True)
        turns.append(_Turn(len(states), state, group, next_state))
        states = next_states
    return turns


def _weigh_turn(seat: _Groups, turn: _Turn, later_weights: Array) -> tuple[Array, Array]:
    """Step 2, for one seat: each choice's cumulative weight within its state, and each state's total weight.

    `later_weights` has the total weight of each of the next seat's states.
    """
    counts = turn.choice_counts
    firsts = counts.cumsum() - counts
    cumulative = seat.shares[turn.group] * later_weights[turn.next_state]
    # Each state is summed on its own. One sum over all of them would lose the small weights in rounding.
    for offset in range(1, counts.max(initial=0)):
        at = firsts[counts > offset] + offset
        cumulative[at] += cumulative[at - 1]
    weights = np.zeros(turn.state_count)
    weights[counts > 0] = cumulative[(firsts + counts - 1)[counts > 0]]
    return cumulative, weights


def _as_choices(
    seats: Sequence[_Groups], turns: Sequence[_Turn], listings: list[bytes], *, complete: bool
) -> GroupChoices:
    """Step 3: write the kernel's table. It is made from the last seat backward, as step 2 requires.

    Each choice records where in the table the choices of the state that it leads to start, and how many there are.
    """
    parts, first = list[bytes](), sum(len(turn.state) for turn in turns)
    weights, later_firsts, later_counts = np.ones(1), np.zeros(1, np.int64), np.zeros(1, np.int64)
    for seat, turn in zip(reversed(seats), reversed(turns), strict=True):
        cumulative, weights = _weigh_turn(seat, turn, weights)
        part = GROUP_CHOICE.pack(
            threshold=cumulative / np.maximum(weights[turn.state], np.finfo(float).tiny) * 2**62,
            first_hand=seat.starts[turn.group],
            hands=seat.sizes[turn.group],
            first_next_choice=later_firsts[turn.next_state],
            next_choices=later_counts[turn.next_state],
        )
        parts.append(part)
        first, later_counts = first - len(turn.state), turn.choice_counts
        later_firsts = first + later_counts.cumsum() - later_counts
    return GroupChoices(b"".join(reversed(parts)), int(later_counts[0]), listings, float(weights[0]), complete)
