"""Spans of numbers in a sweep."""

import itertools
import tracemalloc

import pytest

from cardsim import InputError
from cardsim.study.reading import read_study
from cardsim.study.spans import common_numbers


def study_of(values, /, **keys):
    return read_study({"scenarios": [{"name": "s", "game": "bridge", "sweep": {"k": values}} | keys]})


def values_of(study):
    return [one.sweep_columns["k"] for one in study.scenarios]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("10..14", [10, 11, 12, 13, 14]),
        ("10..30 step 5", [10, 15, 20, 25, 30]),
        ("10 .. 19 STEP 5", [10, 15]),
        ("-2..1", [-2, -1, 0, 1]),
        ("3..1", [3, 2, 1]),
        ("-1..-5 step 2", [-1, -3, -5]),
        ("4..0 step -2", [4, 2, 0]),
        ("7..7", [7]),
        ("1e3..3,000 step 1k", [1000, 2000, 3000]),
        ("\u22121\u20261", [-1, 0, 1]),
        ([0, "5..7", 9, "20..10 step 10"], [0, 5, 6, 7, 9, 20, 10]),
        (["1..2", "any"], ["1", "2", "any"]),
        (["1..10"], ["1..10"]),
        ({"few": "1..10"}, ["few"]),
    ],
)
def test_its_values(written, values):
    assert values_of(study_of(written)) == values


def test_it_gives_the_scenarios_of_the_list_of_its_numbers():
    condition = "hcp(north) - ${k} > 12"
    assert study_of("-1..2", condition=condition).identity == study_of([-1, 0, 1, 2], condition=condition).identity


@pytest.mark.parametrize(
    ("keys", "written", "values"),
    [
        ({"values": "${k}"}, "1..5", ["1..5"]),
        ({"target": "${k}"}, ["1..5", "6..9"], ["1..5", "6..9"]),
        ({"values": ["${k}", 25]}, "1..5", ["1..5"]),
        ({"target": "${k}"}, "1..3 step 1", [1, 2, 3]),
        ({"values": "1-${k}"}, "4..5", [4, 5]),
    ],
)
def test_a_key_that_reads_spans_itself_gets_one_whole(keys, written, values):
    assert values_of(study_of(written, game="arithmetic", cards=2, **keys)) == values


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("1..5 step 0", "never gets from 1 to 5"),
        ("1..5 step -1", "never gets from 1 to 5"),
        ("0.5..2", "must be a whole number"),
        ("1..5 step 0.5", "must be a whole number"),
        ("1..1e16", "must be at most"),
        ("1..1e9", "more than 10,000,000 scenarios"),
        (["1..5", 3], "the value '3' twice"),
        (["0..20 step 4", "30..10 step 3"], "the value '12' twice"),
    ],
)
def test_a_mistake_is_explained(written, words):
    with pytest.raises(InputError, match=words):
        study_of(written)


def test_a_dash_gets_a_warning_that_shows_the_span():
    (warning,) = study_of("10-14").warnings
    assert "write that as 10..14" in warning


def test_common_numbers_against_sets():
    spans = [range(first, last, step) for first, last in [(-7, 20), (3, 31), (25, -9)] for step in (1, 4, 6, -3, -10)]
    for one, other in itertools.product(filter(None, spans), repeat=2):
        assert list(common_numbers(one, other)) == sorted({*one} & {*other})


def large(name, span):
    return {"name": name, "game": "bridge", "replicate": "${k}", "sweep": {"k": span}}


def test_long_spans_take_no_memory():
    scenarios = [large("s", "1..2e6"), large("s", "2000001..4e6"), large("t${k}", "1..2e6"), large("s", "0..0")]
    read_study({"scenarios": scenarios[3:]})
    tracemalloc.start()
    study = read_study({"scenarios": scenarios})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000
    assert (study.size, study.items[1].plan(1_999_999).name) == (6_000_001, "s[k=4000000]")


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (large("s", "3e6..1e6 step 7"), "s[k=1000002]"),
        (large("s", [0, 77_777]), "s[k=77777]"),
        ({"name": "s[k=1999999]", "game": "bridge"}, "s[k=1999999]"),
    ],
)
def test_a_name_that_a_long_span_also_gives_is_refused(other, name):
    with pytest.raises(InputError) as caught:
        read_study({"scenarios": [large("s", "1..2e6"), other]})
    assert f"two scenarios are named '{name}'" in str(caught.value)
