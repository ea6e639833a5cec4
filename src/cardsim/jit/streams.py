"""Random streams and exactly uniform draws.

Each block of deals has eight xoshiro256++ streams of its own. SplitMix64 seeds them from the scenario's key
and the block's place, so any block can be dealt without those before it. One step of the eight gives 16 bits
to each of 32 lanes.
"""

from typing import TypeAlias

import numpy as np

from cardsim.jit.batches import BATCH_DRAWS, BatchedDraws
from cardsim.jit.intrinsics import as_vectors, cast, lane_numbers, lane_of, mask_bits, reinterpret, splat, where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row

Streams: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]

_FIRST_PURPOSE = -1 << 62
"""A kernel that makes any number of draws for a deal counts its purposes up from here, far from those of `rnd`."""


@inline
def _split_mix(key: int, counter: Lanes) -> Lanes:
    word = counter * 0x9E3779B97F4A7C15 + key
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB
    mixed: Lanes = word ^ (word >> 31)
    return mixed


@inline
def open_streams(block: Block, purpose: int) -> Streams:
    """Seed the current block's streams. Kernels that must not share random bits give different purposes, 0 to 3."""
    # Every fourth lane number, 0 to 28, tells the eight streams apart; blocks start far further apart.
    counter = (reinterpret(lane_numbers(np.uint16), np.uint64) & 0xFFFF) + block.first + purpose
    key = block.key
    return (
        _split_mix(key[0], counter),
        _split_mix(key[1], counter),
        _split_mix(key[2], counter),
        _split_mix(key[3], counter),
    )


@inline
def bits_of_deal(block: Block, place: int, purpose: int) -> int:
    """63 random bits that depend only on the key, one deal's number and a number that says what they are for."""
    return bits_at(block, _seed_of_deal(block, place) + purpose)


@inline
def first_counter(block: Block, place: int) -> int:
    """The start of one deal's own random stream. Each draw from it uses a counter, and the next uses a higher one."""
    return _seed_of_deal(block, place) + _FIRST_PURPOSE


@inline
def _seed_of_deal(block: Block, place: int) -> int:
    return int(lane_of(_split_mix(block.key[0] ^ block.key[1], splat(block.first + place, np.uint64)), 0))


@inline
def bits_at(block: Block, counter: int) -> int:
    """The 63 random bits at a counter."""
    return int(lane_of(_split_mix(block.key[2], splat(counter, np.uint64)) >> 1, 0))


@inline
def number_below(block: Block, counter: int, bound: int) -> tuple[int, int]:
    """As `draw_below`, for one deal and a bound of up to 31 bits. Return the next unused counter, and the draw."""
    while True:
        counter, product = counter + 1, (bits_at(block, counter) >> 31) * bound
        if product & 0xFFFFFFFF >= bound or product & 0xFFFFFFFF >= 2**32 % bound:
            return counter, product >> 32


@inline
def next_bits(streams: Streams) -> tuple[Streams, Lanes]:
    """Step the streams once: their new state, and 16 random bits for each lane."""
    a, b, c, d = streams
    both = a + d
    word = ((both << 23) | (both >> 41)) + a
    c, d = c ^ a, d ^ b
    return (a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19)), reinterpret(word, np.uint16)


@inline
def fill_with_bits(streams: Streams, row: Row, steps: int) -> Streams:
    """Fill the start of a row of any width with random bits, 64 bytes for each step."""
    for step in range(steps):
        streams, as_vectors(row, np.uint16)[step] = next_bits(streams)
    return streams


@inline
def draw_below(streams: Streams, bound: int, surplus: int) -> tuple[Streams, Lanes]:
    """An exactly uniform draw from 0 up to `bound` in each lane. `surplus` is `65536 % bound`.

    This is Lemire's method: the high half of bits times bound is the draw, and the low half shows the few
    values that would favour some draws. Those lanes draw again.
    """
    streams, bits = _fair_bits(streams, bound, surplus)
    return streams, cast(_high_half(bits, bound), np.int16)


@inline
def draw_batches(streams: Streams, call: BatchedDraws, draws: Row) -> Streams:
    """Make the draws that `cardsim.jit.batches` has laid out, as bytes.

    A batch is one draw below the product of its bounds. Each bound in turn takes its digit from the high half of a
    multiplication, and leaves the low half to the next.
    """
    for batch in range(len(call.batch_products)):
        streams, bits = _fair_bits(streams, call.batch_products[batch], call.batch_surpluses[batch])
        for turn in range(BATCH_DRAWS):
            bound = call.batch_bounds[BATCH_DRAWS * batch + turn]
            draws[call.batch_draws[BATCH_DRAWS * batch + turn]] = cast(_high_half(bits, bound), np.int8)
            bits *= bound
    return streams


@inline
def _fair_bits(streams: Streams, bound: int, surplus: int) -> tuple[Streams, Lanes]:
    streams, bits = next_bits(streams)
    while mask_bits(bits * bound < surplus):
        streams, fresh = next_bits(streams)
        bits = where(bits * bound < surplus, fresh, bits)
    return streams, bits


@inline
def _high_half(bits: Lanes, bound: int) -> Lanes:
    high: Lanes = cast((cast(bits, np.uint32) * cast(splat(bound, np.uint16), np.uint32)) >> 16, np.uint16)
    return high
