import itertools
import math

import pytest

from cardsim.jit.batches import BATCH_DRAWS, group_bounds
from tests.oracles import streams
from tests.support import raw_deals


def test_the_oracle_has_the_published_generators():
    # The first outputs of Blackman and Vigna's reference code, for the state 1, 2, 3, 4 and the seed 0.
    assert list(itertools.islice(streams.xoshiro256_plus_plus([1, 2, 3, 4]), 3)) == [
        41943041,
        58720359,
        3588806011781223,
    ]
    assert streams.split_mix(0, 1) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("bound", [1, 3, 13, 47, 52, 52 * 45 * 28])
def test_the_draws_that_stand_are_spread_exactly_evenly(bound):
    draws = [bits * bound // 65536 for bits in range(65536) if bits * bound % 65536 >= 65536 % bound]
    assert draws == sorted(list(range(bound)) * (65536 // bound))


@pytest.mark.parametrize("bounds", [(), (1,), (*range(13, 0, -1), *range(26, 0, -1)), tuple(range(52, 0, -1))])
def test_each_draw_is_in_one_batch_that_sixteen_bits_can_serve(bounds):
    batches = group_bounds(bounds)
    assert sorted(itertools.chain(*batches)) == list(range(len(bounds)))
    assert all(len(batch) <= BATCH_DRAWS and math.prod(bounds[n] for n in batch) < 65536 for batch in batches)


def test_bridge_deals_are_those_of_the_plain_dealer():
    lanes = streams.Lanes("a key", 2048)
    assert raw_deals(3072, game="bridge")[2048:].tolist() == streams.bridge_block(
        lanes, group_bounds(tuple(range(52, 0, -1)))
    )
    assert lanes.redraws > 0


def test_poker_deals_are_those_of_the_plain_dealer():
    lanes = streams.Lanes("a key", 1024)
    deals = raw_deals(2048, game="poker", players=["AcAs", "2s7h", *["random"] * 7], dead="7d Td")
    pack = sorted(set(range(52)) - {51, 48, 0, 21, 22, 34})
    assert deals[1024:].tolist() == streams.poker_block(lanes, pack, 19)
    assert lanes.redraws > 0
