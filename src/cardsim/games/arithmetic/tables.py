"""Make the tables that `Hands` has recipes for. Each hand is solved once, and deals then only look it up."""

import itertools
import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.games.arithmetic.hands import BOUND, Hands
from cardsim.games.arithmetic.rules import OPERATIONS, Rules
from cardsim.lanes.block import BLOCK_RECORD
from cardsim.lanes.cache import kernel_address
from cardsim.lanes.hosting import KERNEL
from cardsim.lanes.tables import table_of

Making = Iterator[npt.NDArray[Any] | None]

_ROOM = 16_000_000
"""Words for the lists of what the parts of hands make. Half of them serve the largest hand of six cards."""
_MOST_SLOTS = 1 << 23
_PAUSE_SECONDS = 0.05


def listing(hands: Hands) -> Making:
    """For each hand, in the order of their numbers: the ways to deal it, its cards' values, and their places."""
    copies = np.array(hands.copies or [hands.cards] * len(hands.values))
    places = np.arange(len(hands.values))[:, None]
    ways, repeats = (copies if hands.copies else np.ones_like(copies)), np.ones(len(places), np.int64)
    for size in range(2, hands.cards + 1):
        higher, lower = np.nonzero(np.arange(len(hands.values))[:, None] >= places[:, -1])
        repeats = np.where(higher == places[lower, -1], repeats[lower] + 1, 1)
        ways = ways[lower] * (copies[higher] - repeats + 1 if hands.copies else size) // repeats
        kept = repeats <= copies[higher]
        places, ways, repeats = np.column_stack([places[lower], higher])[kept], ways[kept], repeats[kept]
    yield np.ascontiguousarray(np.column_stack([ways, np.array(hands.values)[places], places]), np.int64)


def cards(hands: Hands) -> Making:
    """Each hand's values, in 32 bits."""
    yield np.ascontiguousarray(table_of(hands.table("listing"))[:, 1 : 1 + hands.cards], np.int32)


def by_number(hands: Hands) -> Making:
    """Each number's hand."""
    places, rows = table_of(hands.table("listing"))[:, 1 + hands.cards :], np.zeros(hands.numbers, np.int32)
    rows[np.array(hands.numbering())[np.arange(hands.cards), places].sum(axis=1)] = np.arange(len(places))
    yield rows


def answers(hands: Hands, rules: Rules, counted: bool) -> Making:
    """The rows that `solve_hands` writes."""
    found = np.zeros((hands.size, len(hands.targets) + 2), np.int32)
    # Parts of each size are numbered after all those that are smaller.
    firsts = [0, *itertools.accumulate(math.comb(len(hands.values) + k - 1, k) for k in range(hands.cards))]
    terms = [*itertools.chain(*hands.numbering()), *firsts]
    span = hands.targets[-1] - hands.targets[0] + 1
    parts: list[npt.NDArray[Any]] = [table_of(hands.table("listing")), np.array(terms), np.array(hands.targets), found]
    parts += [np.zeros(words, np.int64) for words in (8, 2**hands.cards, 3 * firsts[-1], _ROOM, _MOST_SLOTS, span)]
    data = np.array([part.ctypes.data for part in parts], np.int64)
    operations = sum(1 << OPERATIONS.index(name) for name in rules.operations)
    least = 1 if rules.intermediates == "positive_integers" else -BOUND
    counts = (hands.cards, len(hands.values), len(hands.targets))
    habits = (operations, rules.intermediates != "fractions", least, rules.use == "some", 3 if counted else 1)
    args = np.array([*counts, *habits, _ROOM, _MOST_SLOTS], np.int64)
    solve = KERNEL(kernel_address("cardsim.games.arithmetic.kernels.solving:solve_hands"))
    block, batch = np.zeros((), BLOCK_RECORD), 1
    while (start := int(block["stop"])) < hands.size:
        block["start"], block["stop"], began = start, min(start + batch, hands.size), time.monotonic()
        solve(None, None, args.ctypes.data, data.ctypes.data, block.ctypes.data)
        batch = 2 * batch if time.monotonic() - began < _PAUSE_SECONDS else (batch + 1) // 2
        yield None
    yield found
