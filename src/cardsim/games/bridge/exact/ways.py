"""Ways to deal some cards, and how the ways for two sets of cards combine."""

from typing import NamedTuple

import numpy as np

from cardsim.games.bridge.features import Array
from cardsim.query.game import NotEnumerableError

_SECONDS_PER_PAIR = 1.5e-7
"""Roughly the time that combining takes for each pair of ways."""
_OVERHEAD_PAIRS = 2000
"""The fixed cost of combining, as a number of pairs."""
_MOST_PAIRS = 6_000_000
_MOST_STATE_ENTRIES = 100_000_000
"""With `_MOST_PAIRS`, this bounds the memory: the most numbers in the states of all the pairs."""


class Ways(NamedTuple):
    """Ways to deal some cards to the seats that are asked about. Each array has a row for each way."""

    states: Array
    """What tells the ways apart: each seat's number of cards, and then what the cards add to each feature."""
    holdings: Array
    """An example of the way: four holdings for each seat."""
    weights: Array
    """How many distributions of the cards the way stands for."""

    @classmethod
    def of_no_cards(cls, seats: int, features: int, weight_type: type = np.int64) -> "Ways":
        """The one way to deal nothing, from which combining starts."""
        states = np.zeros((1, seats + features), np.int32)
        return cls(states, np.zeros((1, 4 * seats), np.int16), np.ones(1, weight_type))

    def where(self, wanted: Array) -> "Ways":
        """The ways for which a mask is true."""
        return Ways(self.states[wanted], self.holdings[wanted], self.weights[wanted])


class WayCombiner:
    """Combines ways, and gives up once that would take too much time or memory."""

    def __init__(self, rooms: Array, most_seconds: float) -> None:
        self._rooms = rooms
        self._most_work = most_seconds / _SECONDS_PER_PAIR
        self._work = 0

    @property
    def seconds(self) -> float:
        """An estimate of the time taken so far. It comes from fixed figures, so what it decides never varies."""
        return self._work * _SECONDS_PER_PAIR

    def combine(self, a: Ways, b: Ways, least_cards: int = 0) -> Ways:
        """The ways to deal two sets of cards, so that no seat overflows and the seats get `least_cards` in all."""
        pairs = len(a.weights) * len(b.weights)
        self._work += pairs + _OVERHEAD_PAIRS
        if pairs > min(_MOST_PAIRS, _MOST_STATE_ENTRIES // a.states.shape[1]) or self._work > self._most_work:
            raise NotEnumerableError("the questions tell too many kinds of deal apart")

        seats = len(self._rooms)
        cards = a.states[:, None, :seats] + b.states[None, :, :seats]
        i, j = np.nonzero((cards <= self._rooms).all(axis=2) & (cards.sum(axis=2) >= least_cards))
        states = a.states[i] + b.states[j]
        # Only a way that was just left out can have a weight beyond 64 bits, so capping those changes nothing.
        b_weights = b.weights if a.weights.dtype == object else np.minimum(b.weights, 2**63 - 1).astype(np.int64)
        examples, weights = merge_equal_states(states, a.weights[i] * b_weights[j])
        return Ways(states[examples], a.holdings[i[examples]] | b.holdings[j[examples]], weights)


def merge_equal_states(states: Array, weights: Array) -> tuple[Array, Array]:
    """For each distinct state, in sorted order: the index of its first row, and the total weight of its rows."""
    # Pack each row into one integer, column by column. Before that would overflow, renumber the keys so far.
    keys, key_limit = np.zeros(len(states), np.int64), 1
    for column in states.T:
        width = int(column.max()) - int(column.min()) + 1
        if key_limit * width >= 2**62:
            keys, key_limit = np.unique(keys, return_inverse=True)[1], len(states)
        keys, key_limit = keys * width + (column.astype(np.int64) - column.min()), key_limit * width
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return order[starts], np.add.reduceat(weights[order], starts)
