"""Draw hands from ranges that overlap so much that free draws would nearly always clash.

The cards that the ranges most want are called *contested*. A range's hands that hold the same contested cards, and
have one weight, form a *group*. The seats choose their groups in turn, so that no two share a contested card, and each
then draws a hand from its group. Only the other cards can still clash.

For the deals to stay fair, a seat must choose each group in proportion to the group's weight times the weight of all
the ways in which the later seats can still choose. That is worked out by dynamic programming:

1. Going forward, find the *states* that each seat may meet: the cards used so far, of those that anyone still wants.
2. Going backward, add up the weight of the ways to finish from each state.
3. Write each state's choices with their running share of that weight, as thresholds for the kernel.

With no contested card this is a free draw. With all cards contested, it is a draw that cannot fail.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.kernels.declarations import GROUP_CHOICE
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array

_MOST_PAIRINGS = 20_000_000
_MOST_CHOICES = 1_500_000
"""Counting gives up past so many states times groups for one seat, or so many choices in all."""


class Choices(NamedTuple):
    """What `DrawHands` needs for the ranges that draw from their lists."""

    table: bytes
    first_seat_choices: int
    listings: list[bytes]
    """Each range's hands, group by group."""
    share: float
    """Of free draws, how many have no clash on the contested cards."""
    complete: bool
    """No other card can clash."""


class _Groups(NamedTuple):
    """For each group of a range: its contested cards, its share of the weight, and its stretch of the list."""

    cards: Array
    shares: Array
    starts: Array
    sizes: Array


class _Turn(NamedTuple):
    """One seat's choices, in the order of their states."""

    state_count: int
    state: Array
    group: Array
    next_state: Array

    @property
    def choice_counts(self) -> Array:
        """How many choices each state has."""
        return np.bincount(self.state, minlength=self.state_count)


def free_choices(ranges: Sequence[Range]) -> Choices:
    """Choices that heed only the weights."""
    groups = []
    for hands in ranges:
        sizes, weights = np.array(hands.sizes), [weight / hands.total_weight for weight in hands.whole_weights]
        columns = (np.zeros_like(sizes), sizes * weights, sizes.cumsum() - sizes, sizes)
        groups.append(_Groups(*(column[sizes > 0] for column in columns)))
    turns = _find_turns(groups, 0)
    assert turns is not None  # each turn has one state
    return _as_choices(groups, turns, [hands.listing or b"" for hands in ranges], complete=False)


def counted_choices(ranges: Sequence[Range], gone: int) -> Iterator[Choices]:
    """Choices that heed ever more ranks, the most wanted first, for as long as they can be counted."""
    demand = [math.fsum(hands.demand[rank] for hands in ranges) for rank in range(13)]
    ranks, contested = [rank for rank in sorted(range(13), key=lambda rank: -round(demand[rank], 6)) if demand[rank]], 0
    for rank in ranks:
        contested |= 15 << 4 * rank
        grouped = {hands: _group(hands, contested) for hands in ranges}
        seats = [grouped[hands][0] for hands in ranges]
        if (turns := _find_turns(seats, gone)) is None:
            return
        yield _as_choices(seats, turns, [grouped[hands][1] for hands in ranges], complete=rank == ranks[-1])


def _group(hands: Range, contested: int) -> tuple[_Groups, bytes]:
    """A range's groups, and its list of hands in their order."""
    order = np.lexsort((hands.levels, hands.sets & contested))
    cards, levels = hands.sets[order] & contested, hands.levels[order]
    starts = np.flatnonzero(np.append(True, (cards[1:] != cards[:-1]) | (levels[1:] != levels[:-1])))
    sizes = np.diff(starts, append=len(order))
    return _Groups(cards[starts], hands.shares[order[starts]] * sizes, starts, sizes), hands.hands[order].tobytes()


def _find_turns(seats: Sequence[_Groups], gone: int) -> list[_Turn] | None:
    """Step 1: each seat's choices in each state that it may meet. None if there are too many."""
    states, turns, choices = np.array([gone]), list[_Turn](), 0
    for number, seat in enumerate(seats):
        if len(states) * len(seat.cards) > _MOST_PAIRINGS:
            return None
        state, group = np.nonzero(states[:, None] & seat.cards == 0)
        if (choices := choices + len(state)) > _MOST_CHOICES:
            return None
        still_wanted = np.bitwise_or.reduce(np.concatenate([[0], *(later.cards for later in seats[number + 1 :])]))
        next_states, next_state = np.unique((states[state] | seat.cards[group]) & still_wanted, return_inverse=True)
        turns.append(_Turn(len(states), state, group, next_state))
        states = next_states
    return turns


def _weigh_turn(seat: _Groups, turn: _Turn, later_weights: Array) -> tuple[Array, Array]:
    """Step 2: the running weight of the choices within each state, and each state's whole weight."""
    counts = turn.choice_counts
    firsts = counts.cumsum() - counts
    running = seat.shares[turn.group] * later_weights[turn.next_state]
    for place in range(1, counts.max(initial=0)):
        at = firsts[counts > place] + place
        running[at] += running[at - 1]
    weights = np.zeros(turn.state_count)
    weights[counts > 0] = running[(firsts + counts - 1)[counts > 0]]
    return running, weights


def _as_choices(seats: Sequence[_Groups], turns: Sequence[_Turn], listings: list[bytes], *, complete: bool) -> Choices:
    """Step 3: the table of all the turns' choices, which is made from the last turn back."""
    parts, first = list[bytes](), sum(len(turn.state) for turn in turns)
    weights, later_firsts, later_counts = np.ones(1), np.zeros(1, np.int64), np.zeros(1, np.int64)
    for seat, turn in zip(reversed(seats), reversed(turns), strict=True):
        running, weights = _weigh_turn(seat, turn, weights)
        part = GROUP_CHOICE.pack(
            threshold=running / np.maximum(weights[turn.state], np.finfo(float).tiny) * 2**62,
            first_hand=seat.starts[turn.group],
            hands=seat.sizes[turn.group],
            first_next_choice=later_firsts[turn.next_state],
            next_choices=later_counts[turn.next_state],
        )
        parts.append(part)
        first, later_counts = first - len(turn.state), turn.choice_counts
        later_firsts = first + later_counts.cumsum() - later_counts
    return Choices(b"".join(reversed(parts)), int(later_counts[0]), listings, float(weights[0]), complete)
