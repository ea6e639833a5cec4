"""Tables that are held as arrays must behave as the dicts do."""

import json
import pickle
import random

import numpy as np
import pytest

from cardsim.model.estimates import by_group, overall_moments
from cardsim.model.tally import Moments, Tally
from cardsim.model.tally_arrays import CountArrays, MomentArrays, count_arrays
from cardsim.results.tally_encoding import decode_tally, encode_tally

SIZES = [100, 2**62, 2**63 - 1, 10**40]
KEY_VALUES = [range(-3, 9), [-(2**62) + 1, -1, 0, 5, 2**40, 2**62 - 1]]


def random_tally(rng, cells, size, key_values, parts=3):
    def keys():
        return [tuple(rng.choice(key_values) for _ in range(parts)) for _ in range(cells)]

    def moments():
        ends = sorted(rng.randint(-(2**62), 2**62) for _ in range(2))
        return Moments(rng.randint(1, size), rng.randint(-size, size), rng.randint(0, size), *ends)

    return Tally(9, 7, {"c": {key: rng.randint(1, size) for key in keys()}}, {"m": {key: moments() for key in keys()}})


def as_arrays(tally, parts=3):
    counts, moments = count_arrays(tally.counts["c"], parts), MomentArrays.of(tally.moments["m"], parts)
    return Tally(tally.deals, tally.matches, {"c": counts}, {"m": moments})


@pytest.mark.parametrize("key_values", KEY_VALUES)
@pytest.mark.parametrize("size", SIZES)
def test_arrays_add_as_dicts_do(size, key_values):
    rng = random.Random(1)
    for parts, cells, other_cells in [(3, 300, 300), (3, 300, 5), (3, 0, 40), (1, 300, 4), (0, 1, 1), (2, 0, 0)]:
        a, b = random_tally(rng, cells, size, key_values, parts), random_tally(rng, other_cells, 99, key_values, parts)
        x, y = as_arrays(a, parts), as_arrays(b, parts)
        assert x + y == y + x == x + b == a + y == a + b
        assert x + x + x + y == a + a + a + b
        assert (x, y) == (a, b)
        assert list((x + y).counts["c"].items()) == sorted((a + b).counts["c"].items())


@pytest.mark.parametrize("key_values", KEY_VALUES)
@pytest.mark.parametrize("size", SIZES)
def test_groups_are_split_and_added_as_in_dicts(size, key_values):
    plain = random_tally(random.Random(2), 400, size, key_values)
    counts, moments = as_arrays(plain).counts["c"], as_arrays(plain).moments["m"]
    assert overall_moments(moments) == overall_moments(plain.moments["m"])
    for parts in range(4):
        groups = by_group(plain.counts["c"], parts)
        assert list(by_group(counts, parts).items()) == list(groups.items())
        if parts:
            del groups[None]
            assert counts.group_totals(parts) == {group: sum(cells.values()) for group, cells in groups.items()}


def test_a_table_is_a_mapping_of_plain_integers():
    plain = random_tally(random.Random(3), 200, 100, range(8)).moments["m"]
    table = pickle.loads(pickle.dumps(MomentArrays.of(plain, 3)))
    keys = [(a, b, c) for a in range(-1, 9) for b in range(9) for c in range(9)] + [(), (1,), (1, 1, 1, 1)]
    assert [table.get(key) for key in keys] == [plain.get(key) for key in keys]
    assert {type(number) for key, cell in table.items() for number in (*key, *cell)} == {int}
    assert table != MomentArrays.of(dict(list(plain.items())[1:]), 3)


def test_weighted_values_become_moments():
    table = count_arrays({(1, -(2**40)): 2**30, (1, 3): 5, (2, 7): 1}, 2).as_moments()
    assert table == {(1,): Moments(2**30 + 5, 15 - 2**70, 2**110 + 45, -(2**40), 3), (2,): Moments(1, 7, 49, 7, 7)}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("cells", [0, 50, 4000])
def test_a_tally_survives_a_checkpoint(cells, size):
    plain = random_tally(random.Random(4), cells, size, [*range(-20, 20), -(2**63), 2**63 - 1])
    for tally in (plain, as_arrays(plain)):
        assert decode_tally(json.loads(json.dumps(encode_tally(tally)))) == plain


def test_a_large_table_takes_few_bytes_for_a_cell():
    counts = np.random.default_rng(5).integers(1, 60_000, 90_000)
    tally = Tally(1, 1, {"c": CountArrays(np.divmod(np.arange(90_000), 300), [counts])})
    assert len(json.dumps(encode_tally(tally))) < 3 * 90_000
