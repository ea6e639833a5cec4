"""Stored work is found by what a question means, and not by how it is written."""

import hashlib
import itertools
import math

import pytest

from cardsim.games.poker.dealing import deal
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.variants import VARIANTS
from cardsim.query.compiling.graph import Graph
from cardsim.study.plain_entries import from_plain
from cardsim.text.located import Source, Text
from tests.support import assert_near, planned, run_one


def key(variant, condition):
    return planned(game="poker", variant=variant, players=["random", "random"], condition=condition).key(1)


@pytest.mark.parametrize(
    ("variant", "first", "second"),
    [
        ("holdem", "AA,KK", "KK, AA"),
        ("holdem", "QQ+", "AA:0.5 KK QQ:0.1 JJ:0"),
        ("omaha", "QQ\nJJ", "JJ@20, QQ"),
        ("stud", "AAK,QQ*", "QQ*@5,AAK"),
    ],
)
def test_ranges_with_the_same_hands_are_one_question(variant, first, second):
    assert key(variant, f"in_range(p1, {first})") == key(variant, f"in_range(p1, {second})")
    assert key(variant, f"in_range(p1, {first})") != key(variant, f"in_range(p2, {first})")


@pytest.mark.parametrize(
    ("variant", "first", "second"),
    [("omaha", "QQ\nJJ", "QQJJ"), ("stud", "AK\nQ", "AKQ"), ("stud", "AKQ", "AQK"), ("holdem", "AA,KK:0", "AA,KK:0.1")],
)
def test_ranges_with_other_hands_are_other_questions(variant, first, second):
    assert key(variant, f"in_range(p1, {first})") != key(variant, f"in_range(p1, {second})")


def test_measures_that_differ_by_a_line_break_have_their_own_tallies():
    average = {"either": "in_range(p1, QQ\nJJ)", "both": "in_range(p1, QQJJ)"}
    results = run_one(game="poker", variant="omaha", players=["random", "random"], trials=10**5, average=average)
    either, both = results.averages["mean"]
    assert_near(either, (2 * 6961 - 36) / math.comb(52, 4), 10**5)
    assert_near(both, 36 / math.comb(52, 4), 10**5)


def test_the_digest_of_a_range_is_as_stored_results_have_it():
    def membership(written, variant):
        return read_range(Text.of(Source(written, "range")), VARIANTS[variant]).membership

    def digest(content):
        return hashlib.sha256(content).hexdigest()[:32]

    aces = sorted(high + (low << 8) for low, high in itertools.combinations(range(48, 52), 2))
    assert membership("AA", "holdem") == digest(b"hands of 2:" + b"".join(n.to_bytes(8, "little") for n in aces))
    # The four aces are the last of the 270,725 sets: the fifth bit of the last byte.
    assert membership("AAAA", "omaha") == digest(b"sets of 4:" + bytes(270_725 // 8) + b"\x08")


@pytest.mark.parametrize(
    ("variant", "call", "corrected"),
    [
        ("holdem", "straight_draw(p1,turn)", True),
        ("short_deck", "straight_draw(p2,turn)", True),
        ("omaha_six", "straight_draw(p1,flop)", True),
        ("holdem", "straight_draw(p1,flop)", False),
        ("omaha", "straight_draw(p1,turn)", False),
        ("holdem", "flush_draw(p1,turn)", False),
        ("omaha", "in_range(p1,AA,$2G)", True),
        ("omaha", "in_range(p1,$1g,AA$ss)", False),
        ("omaha_five", "in_range(p1,AA$ss)", True),
        ("omaha", "in_range(p1,[Tc-]xx)", True),
        ("omaha", "in_range(p1,[As-Ts]s)", True),
        ("omaha", "in_range(p1,[As-Ts]KK)", False),
        ("omaha", "in_range(p1,[A-T]xx)", False),
    ],
)
def test_only_a_call_whose_result_was_corrected_has_a_new_spelling(variant, call, corrected):
    entries = from_plain({"variant": variant, "players": ["random", "random"]}).fields()
    function = deal(entries, Graph(), None).vocabulary.functions[call.partition("(")[0]]
    assert (function.respell(call) != call) == corrected
