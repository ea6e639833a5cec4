"""Several ranges are dealt together with the right joint distribution, by each of the methods."""

import collections
import itertools
import math
import re

import numpy as np
import pytest
from scipy import stats

from cardsim import InputError
from cardsim.games.poker.kernels.ranges.declarations import ALIAS_BITS
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.sampling import groups, joint, two_cards
from cardsim.games.poker.sampling.alias import alias_tables
from cardsim.games.poker.sampling.counting import counted_choices
from cardsim.games.poker.variants import VARIANTS
from cardsim.text.located import Source, Text
from tests.support import assert_near, planned, run_one


def counting(*, by_rank, ranks):
    """The settings that make the planner count so many ranks, or as many as it can."""

    def choices(ranges, removed, **_):
        return list(itertools.islice(counted_choices(ranges, removed, by_rank=by_rank), ranks))[-1:]

    return {"_FAIR_CHANCE": 2, "_COUNTED_SECONDS": 0, "counted_choices": choices}


WAYS = {
    "by vectors": {"_FAIR_CHANCE": 0},
    "from the lists": {"_FAIR_CHANCE": 2, "_COUNTED_SECONDS": 1},
    "counting one rank": counting(by_rank=True, ranks=1),
    "counting all ranks": counting(by_rank=True, ranks=13),
    "counting the cards of one rank": counting(by_rank=False, ranks=1),
    "counting all cards": counting(by_rank=False, ranks=13),
    "dealing and testing": {"_FAIR_CHANCE": 2, "_MAX_COUNTED": 0, "_FROM_PACK_SECONDS": 1e-14},
}


def assert_joint_distribution(variant, ranges, deals):
    """Seats 1, 3 and on hold ranges. The jack of hearts is seat 2's, and that of spades is on the board or dead."""
    rules, players = VARIANTS[variant], [ranges[0], "Jh", *ranges[1:]]
    known = {"board" if rules.board else "dead": "Js"}
    kept = run_one(game="poker", variant=variant, players=players, **known, trials=deals, keep=deals).deals("it")
    letters = [kept[column].to_numpy().astype("S") for column in kept.columns.drop("deal")]
    cards = np.sort(np.hstack([column.view(np.uint16).reshape(deals, -1) for column in letters]))  # two letters each
    assert (cards[:, 1:] > cards[:, :-1]).all()

    parsed, expected = [read_range(Text.of(Source(written, "range")), rules) for written in ranges], {}
    seats = [kept[f"p{seat}"].str[: 2 * one.cards].tolist() for seat, one in zip((1, 3, 4), parsed, strict=False)]
    seen = collections.Counter(zip(*seats, strict=True))
    listed = [
        [(one.write(hand), share) for hand, share in zip(one.hands.tolist(), one.shares, strict=True)] for one in parsed
    ]
    for choice in itertools.product(*listed):
        used = [*re.findall("..", "".join(hand for hand, _ in choice)), "Js", "Jh"]
        if len(set(used)) == len(used):
            expected[tuple(hand for hand, _ in choice)] = math.prod(share for _, share in choice)
    assert seen.keys() == expected.keys()
    scale = deals / sum(expected.values())
    assert stats.chisquare([seen[hands] for hands in expected], [scale * w for w in expected.values()]).pvalue > 1e-4


@pytest.mark.parametrize("way", WAYS)
def test_ranges_have_their_true_joint_distribution(monkeypatch, way):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(joint, name, value)
    ranges = ["AA:0.3,KsKh,AsKs:0.05", "AKs,QsQh", "AsQs,AhQh:0.7,KdKc,Js2s"]
    if way == "dealing and testing":  # it would take too long to hit upon three narrow ranges
        ranges = ["AA:0.3,KK,AQ:0.2,KJs", "AK,QQ:0.5,KQo"]
    joint._counted_plan.cache_clear()
    assert_joint_distribution("holdem", ranges, 25_000)


@pytest.mark.parametrize("way", list(WAYS)[1:6])
@pytest.mark.parametrize(
    ("variant", "ranges"),
    [("omaha", ["AAKK$ds@30,AKQJ:xxxx", "AxKxQyJy,QQJJ@50"]), ("stud", ["AsAhK@40,QxJxAx", "AK:xx", "KK,JJ@20"])],
)
def test_so_do_ranges_of_more_cards(monkeypatch, way, variant, ranges):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(joint, name, value)
    joint._counted_plan.cache_clear()
    assert_joint_distribution(variant, ranges, 20_000)


CROWDED = {"holdem": ["AA,AKs,KQo,AdQc", "AK,KK,AQs", "AA,KQs,AKo"], "omaha": ["AAK2$ds,AKQ2:xxxy", "AAKK,AxKxQy2y"]}
"""The later seats have few suits left, so they are dealt their suits; and some suitings have more hands than others."""


@pytest.mark.parametrize("ranks", [2, 13])
@pytest.mark.parametrize("variant", CROWDED)
def test_so_do_ranges_whose_suits_are_dealt(monkeypatch, variant, ranks):
    for name, value in counting(by_rank=True, ranks=ranks).items():
        monkeypatch.setattr(joint, name, value)
    joint._counted_plan.cache_clear()
    assert_joint_distribution(variant, CROWDED[variant], 150_000)


def test_that_check_catches_a_seat_that_ignores_how_many_suits_are_left(monkeypatch):
    for name, value in counting(by_rank=True, ranks=13).items():
        monkeypatch.setattr(joint, name, value)
    suitings = groups.Contest.suitings
    monkeypatch.setattr(groups.Contest, "suitings", lambda *given: np.maximum(suitings(*given), 2))
    joint._counted_plan.cache_clear()
    with pytest.raises(AssertionError, match="pvalue"):
        assert_joint_distribution("holdem", CROWDED["holdem"], 150_000)
    joint._counted_plan.cache_clear()


@pytest.mark.parametrize("most_pairs", [0, 10**6])
def test_so_do_seats_that_are_drawn_alone_or_joined(monkeypatch, most_pairs):
    monkeypatch.setattr(two_cards, "_MOST_PAIRS", most_pairs)
    monkeypatch.setattr(joint, "_FAIR_CHANCE", 0)
    assert_joint_distribution("holdem", CROWDED["holdem"], 150_000)


def test_alias_tables_give_each_entry_its_share():
    rng = np.random.default_rng(1)
    table_of = np.repeat([0, 1, 3, 4], [1, 40, 6, 500])
    weights = np.where(table_of == 3, 1, rng.random(len(table_of)) ** 8)
    columns = np.frombuffer(alias_tables(np.arange(len(weights)), weights, table_of), np.int64).reshape(-1, 2)
    (thresholds, entries), full = columns.T, 2**ALIAS_BITS
    assert ((thresholds >= 0) & (thresholds <= full)).all()
    heights = np.bincount(entries & 0xFFFFFFFF, thresholds) + np.bincount(
        entries >> 32, full - thresholds, len(weights)
    )
    expected = weights / np.bincount(table_of, weights)[table_of] * np.bincount(table_of)[table_of]
    assert heights / full == pytest.approx(expected, abs=1e-10)


def test_nine_omaha_players_on_one_range_are_dealt_hands_from_it():
    average = {"within": "in_range(p1, 15%) + in_range(p9, 15%)"}
    results = run_one(game="poker", variant="omaha", players=["15%"] * 9, trials=10, average=average)
    assert results.averages["mean"][0] == 2


def test_a_six_card_range_that_is_too_long_to_list_is_dealt_with_its_weights():
    players = ["*@10,A", "random"]
    results = run_one(game="poker", variant="omaha_six", players=players, trials=20_000, average="in_range(p1, A)")
    without = math.comb(48, 6)
    assert_near(results.averages["mean"][0], 1 - without / 10 / (math.comb(52, 6) - 0.9 * without), 20_000)


@pytest.mark.parametrize(
    "players", [["QQ+,AK"] * 6, ["AA,KK"] * 4, ["22+"] * 10, ["5%"] * 9, ["AA,KK", "AA", "AA", "QQ+"]]
)
def test_ranges_that_nearly_always_clash_are_still_dealt(players):
    equities = run_one(game="poker", players=players, trials=50_000).equity["equity"]
    assert abs(equities[1] - equities[2]) < 0.01


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"players": ["AA"] * 3}, "cannot be dealt together"),
        ({"players": ["AA", "AA", "AK"]}, "cannot be dealt together"),
        ({"players": ["A2+"] * 5}, "they need 5 cards of rank A, and the deck has 4"),
        ({"players": ["AsKs,AhKh", "AsKh,AhKs"]}, "every choice of hands would use a card twice"),
        ({"players": ["AA"] * 3, "variant": "omaha"}, "they need 6 cards of rank A"),
        ({"players": ["50%"] * 22}, "clash too much to deal"),
        ({"players": ["AA", "KK"], "board": "AsAhAd"}, "no hand of the range 'AA' is left"),
    ],
)
def test_ranges_that_cannot_be_dealt_are_an_error_at_once(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", **keys)
