"""Pilots: short runs in the calling thread that measure what a program costs. Their deals count towards no result.

Each takes a budget of processor time, which it may pass by one step. Processor time is what they measure too, so other
work on the machine does not disturb them.
"""

import bisect
import dataclasses
import itertools
import pkgutil
import random
import statistics
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.engine.chunk import MAX_CHUNK_DEALS, Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.jit.machine import Machine
from cardsim.jit.tables import find_table
from cardsim.model.program import BLOCK_DEALS, Program, SlowTable
from cardsim.model.tally import Tally
from cardsim.query.kernels.declarations import CountMatches

_clock = time.perf_counter if sys.platform == "win32" else time.thread_time  # Windows counts that in steps of 16 ms

_KEY = "pilot"
_ENOUGH_BLOCKS, _ENOUGH_MATCHES = 1000, 400
_MOST_SOLVED_DEALS = 200
_FEWEST_PROBES, _MOST_PROBES = 16, 1024
_TABLE_PROBES = 8
_QUICK_TABLE_SECONDS = 0.3


class Pilot(NamedTuple):
    """What a pilot dealt, and how quickly."""

    tally: Tally
    deal_seconds: float


def pilot_sample(program: Program, most_deals: int, budget: float, *, wants_matches: bool = True) -> Pilot:
    """Deal ever longer ranges, until they have shown the program's speed and its share of matches."""
    block = max(program.block_deals, BLOCK_DEALS)
    tally, size, spent, deal_seconds = Tally(), block, 0.0, 0.0
    deal_chunk(Chunk(program, _KEY, 0, 1, None, 0))  # this loads the kernels and the tables
    while tally.deals < most_deals and spent < budget:
        began = _clock()
        dealt = deal_chunk(Chunk(program, _KEY, tally.deals, min(tally.deals + size, most_deals), None, 0))
        seconds = _clock() - began
        tally, spent, deal_seconds = tally + dealt.tally, spent + seconds, seconds / max(dealt.tally.deals, 1)
        has_matches = tally.matches >= _ENOUGH_MATCHES or not wants_matches
        if dealt.fault or (tally.deals >= _ENOUGH_BLOCKS * block and has_matches):
            break
        growth = 4 if 4 * seconds < budget else 2
        size = min(size * growth, MAX_CHUNK_DEALS // BLOCK_DEALS // 2 * block)
    return Pilot(tally, deal_seconds)


def before_solver(program: Program) -> Program:
    """The part of a program that comes before its first slow kernel. Its matches are the deals that reach that."""
    steps = tuple(itertools.takewhile(lambda step: not step.kernel.slow, program.instructions))
    counting = tuple(step for step in program.instructions[len(steps) :] if step.kernel is CountMatches)
    return dataclasses.replace(program, instructions=steps + counting, tallies=(), kept_values=0)


def pilot_solver(program: Program, most_deals: int, budget: float) -> Pilot:
    """Run a slow program on those of the first deals that reach its solver, one at a time.

    The solver works in another process, so this goes by the wall clock.
    """
    cheap, tally, spent, start = before_solver(program), Tally(), 0.0, 0
    while start < most_deals and spent < budget and tally.deals < _MOST_SOLVED_DEALS:
        found = deal_chunk(Chunk(cheap, _KEY, start, most_deals, 1, 0)).tally
        if not found.matches:
            break
        start, began = start + found.deals, time.perf_counter()
        dealt = deal_chunk(Chunk(program, _KEY, start - 1, start, None, 0))
        tally, spent = tally + dealt.tally, spent + time.perf_counter() - began
        if dealt.fault:
            break
    return Pilot(tally, spent / max(tally.deals, 1))


class CostProfile(NamedTuple):
    """How the cost of an enumeration is spread over its positions. Between two edges it is taken to be even."""

    edges: Sequence[int]
    seconds_to: Sequence[float]
    """For each edge, the processor time of all the positions before it."""

    def seconds(self, start: int, stop: int) -> float:
        """The processor time of the positions from `start` up to `stop`."""
        return self._seconds_before(stop) - self._seconds_before(start)

    def _seconds_before(self, position: int) -> float:
        after = min(bisect.bisect_right(self.edges, position), len(self.edges) - 1)
        (start, stop), (low, high) = self.edges[after - 1 : after + 1], self.seconds_to[after - 1 : after + 1]
        return low + (high - low) * (position - start) / (stop - start)


def profile_enumeration(program: Program, positions: int, budget: float) -> CostProfile:
    """Cut an enumeration into equal parts, and time a short range at a random place in each.

    Most positions may be skipped at almost no cost, and the rest lie close together. So the ranges must be many, and
    they are lengthened until together they take much longer than the calls that time them.
    """
    machine, places, blocks = Machine(program), random.Random(0), -(-positions // BLOCK_DEALS)
    call_seconds = statistics.median(_time_positions(machine, 0, 0)[0] for _ in range(9))
    affordable = int(budget / 2 / (call_seconds + BLOCK_DEALS * program.deal_seconds))
    parts = min(max(affordable, _FEWEST_PROBES), _MOST_PROBES, blocks)
    first_blocks = [blocks * part // parts for part in range(parts + 1)]
    edges, length = [min(first * BLOCK_DEALS, positions) for first in first_blocks], 1
    while True:
        costs, spent = [], 0.0
        for part, (first, end) in enumerate(itertools.pairwise(first_blocks)):
            start = places.randint(first, max(first, end - length)) * BLOCK_DEALS
            seconds, covered = _time_positions(machine, start, min(start + length * BLOCK_DEALS, edges[part + 1]))
            seconds = max(seconds - call_seconds, 1e-9)
            costs.append(seconds / max(covered, 1) * (edges[part + 1] - edges[part]))
            spent += seconds
        if spent > budget / 4 or length * parts >= blocks or length * BLOCK_DEALS >= MAX_CHUNK_DEALS:
            return CostProfile(edges, [0.0, *itertools.accumulate(costs)])
        length = min(length * min(int(budget / 2 / spent), 32), MAX_CHUNK_DEALS // BLOCK_DEALS)


def _time_positions(machine: Machine, start: int, stop: int) -> tuple[float, int]:
    """Run a range without reading its tallies. Return the time, and how many positions were covered."""
    block = machine.block
    block["produce"], block["matches"], block["fault"] = 2**62, 0, 0
    began = _clock()
    machine.run(start, stop)
    return _clock() - began, int(block["stop"]) - start


def has_tables_at_hand(program: Program) -> bool:
    """Whether each slow table that a program needs is in memory, or is solved in a moment."""
    return all(
        table.rows * table.row_seconds < _QUICK_TABLE_SECONDS or find_table(table) is not None
        for table in program.slow_tables
    )


def pilot_table(table: SlowTable, budget: float) -> float:
    """Estimate the processor time to solve a table, from some rows at each of a few evenly spread places."""
    if table.rows * table.row_seconds < _QUICK_TABLE_SECONDS or table.row_seconds * _TABLE_PROBES > budget:
        return table.rows * table.row_seconds
    solve, seconds = pkgutil.resolve_name(table.function)(*table.args), 0.0
    size = max(1, min(int(budget / table.row_seconds), table.rows) // (2 * _TABLE_PROBES))
    for probe in range(_TABLE_PROBES):
        middle = min(max(table.rows * (2 * probe + 1) // (2 * _TABLE_PROBES), size), table.rows - size)
        solve(middle - size, middle)  # a solver reuses what the rows just before have in common with the next
        began = _clock()
        solve(middle, middle + size)
        seconds += _clock() - began
    return seconds * table.rows / (size * _TABLE_PROBES)
