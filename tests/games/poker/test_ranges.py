import collections
import itertools
import json
import math
import re

import pytest
from scipy import stats

import cardsim
from cardsim import InputError
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.ranges.combos import write_combos
from cardsim.games.poker.sampling import joint
from cardsim.games.poker.variants import HOLDEM, VARIANTS
from cardsim.text.located import Source, Text
from tests.support import assert_near, cli, planned, run_one


def read(written):
    return read_range(Text.of(Source(written, "range")), HOLDEM)


@pytest.mark.parametrize(
    ("written", "combos", "expansion"),
    [
        ("KdAh", 1, "AhKd"),
        ("AK", 16, "AKs,AKo"),
        ("tt+", 30, "AA,KK,QQ,JJ,TT"),
        ("A9s+", 20, "AKs,AQs,AJs,ATs,A9s"),
        ("T7o+", 36, "T9o,T8o,T7o"),
        ("66-88", 18, "88,77,66"),
        ("A5s - A3s", 12, "A5s,A4s,A3s"),
        ("76s-98s", 12, "98s,87s,76s"),
        ("AA,AA, AsAh\n22", 12, "AA,22"),
        ("KAs:0.5 QQ@25,JJ:0", 10, "AKs:0.5,QQ:0.25"),
        ("AA,[50]KK,A10s[/50],[2.5]22[/2.5]", 22, "AA,ATs:0.5,KK:0.5,22:0.025"),
        ("QhQs-TsTh", 3, "QhQs,JhJs,ThTs"),
        ("Ad Jd - Ad 9d", 3, "AdJd,AdTd,Ad9d"),
        ("8c7d-Tc9d", 3, "Tc9d,9c8d,8c7d"),
        ("KsKd+, AhJc+", 5, "AdAs,AhKc,AhQc,AhJc,KdKs"),
        ("JJ+!AA", 18, "KK,QQ,JJ"),
        ("JJ+ ! (AA, QQ) ! KsKh", 11, "KdKs,KdKh,KcKs,KcKh,KcKd,JJ"),
        ("TT+:QQ-55", 18, "QQ,JJ,TT"),
        ("22+:(55),AK:Axs:0.5", 10, "AKs:0.5,55"),
        ("QQ+,AA:0.5", 18, "AA:0.5,KK,QQ"),
        ("AA:0.5,QQ+", 18, "AA:0.5,KK,QQ"),
        ("QQ+:0.2,KK+:0.4,AA", 18, "AA,KK:0.4,QQ:0.2"),
        ("QQ+,KK:0", 12, "AA,QQ"),
        ("{AA-KK, AKs}", 16, "AA,AKs,KK"),
        ("[KK+, AKs:0.5]", 16, "AA,AKs:0.5,KK"),
        ("[99]", 6, "99"),
        ("[Ah Qh] [9s 9d]", 2, "AhQh,9d9s"),
        ("AA,[50](KK,QQ:0.5)[/50],{JJ,TT}@10", 30, "AA,KK:0.5,QQ:0.25,JJ:0.1,TT:0.1"),
    ],
)
def test_notation(written, combos, expansion):
    assert (len(read(written).hands), write_combos(read(written))) == (combos, expansion)


@pytest.mark.parametrize(
    ("percent", "published"),
    [
        ("5%", "88+,AJs+,KQs,AKo"),
        ("top 10%", "77+,A9s+,KTs+,QTs+,AJo+,KQo"),
        ("15 %", "77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo"),
        ("20%", "66+,A4s+,K8s+,Q9s+,J9s+,T9s,A9o+,KTo+,QTo+,JTo"),
        ("5%-10%", "77,ATs-A9s,KJs-KTs,QTs+,AQo-AJo,KQo"),
        ("5-10%:0.5, AA", "AA,[50]77,ATs-A9s,KJs-KTs,QTs+,AQo-AJo,KQo[/50]"),
        ("100%", "random"),
    ],
)
def test_top_percentages_are_those_of_pokerstoves_slider(percent, published):
    assert write_combos(read(percent)) == write_combos(read(published))


@pytest.mark.parametrize(
    ("written", "holds"),
    [
        *((written, lambda hand: "K" in hand) for written in ("Kx", "K?", "k*", "K? ")),
        *((written, lambda hand: "Kd" in hand) for written in ("Kd??", "Kd x", "Kd..")),
        ("Kxs", lambda hand: "K" in hand and hand[1] == hand[3]),
        ("KXo", lambda hand: "K" in hand and hand[1] != hand[3]),
        ("Kdxd", lambda hand: "Kd" in hand and hand[1] == hand[3]),
        ("*h*h", lambda hand: hand[1] == hand[3] == "h"),
        ("K?Q?", lambda hand: hand[::2] == "KQ"),
        ("??", lambda hand: True),
        ("any!Ax", lambda hand: "A" not in hand),
    ],
)
def test_a_mark_stands_for_any_card(written, holds):
    every, found = read("random"), read(written)
    assert set(map(found.write, found.hands.tolist())) == set(filter(holds, map(every.write, every.hands.tolist())))


def test_one_top_share_less_another_is_a_band():
    assert read("15%!5%").digest == read("5%-15%").digest
    assert len(read("22+!AA").hands) == 72


def test_items_that_overlap_in_part_may_not_differ_in_weight():
    with pytest.raises(InputError, match=r"give K.K. different weights, and neither is the narrower"):
        read("KK+:0.5,KK-QQ")


def test_a_connector_with_a_plus_gets_a_warning(caplog):
    assert (len(read("AKs+").hands), caplog.text) == (4, "")
    assert len(read("T9s+").hands) == 4
    assert "T9s-AKs would climb" in caplog.text


@pytest.mark.parametrize(
    "item",
    [
        "AKx",
        "AAs",
        "A",
        "AsAs",
        "A5s-A2o",
        "AKs-T8s",
        "AA-A2",
        "KK:2",
        "KK:",
        "KK@x",
        "[50]",
        "[/50]",
        "QQ:0.5",
        "KK--22",
        "0%",
        "120%",
        "15%6h",
        "JhJs-9h9d",
        "AxKx",
        "!AA",
        "22+!",
        "TT+:55",
        "x",
    ],
)
def test_a_faulty_item_is_named(item):
    with pytest.raises(InputError, match=re.escape(f"'{item}'")):
        read(f"QQ, {item}, 32o")


WAYS = {
    "by vectors": {"_FAIR_CHANCE": 0},
    "from the lists": {"_FAIR_CHANCE": 2, "_COUNTED_SECONDS": 1},
    "counting one rank": {"_FAIR_CHANCE": 2, "_COUNTED_SECONDS": 0, "_GOOD_CHANCE": 0},
    "counting all": {"_FAIR_CHANCE": 2, "_COUNTED_SECONDS": 0, "_GOOD_CHANCE": 2},
    "dealing and testing": {"_FAIR_CHANCE": 2, "_MOST_COUNTED": 0, "_WIDE_SECONDS": 1e-14},
}


def assert_joint_distribution(variant, ranges, deals):
    """Seats 1, 3 and on hold ranges. The jack of hearts is seat 2's, and that of spades is on the board or dead."""
    rules, players = VARIANTS[variant], [ranges[0], "Jh", *ranges[1:]]
    known = {"board" if rules.board else "dead": "Js"}
    kept = run_one(game="poker", variant=variant, players=players, **known, trials=deals, keep=deals).deals("it")
    cards = kept.drop(columns="deal").sum(axis=1).str.findall("..")
    assert cards.map(lambda dealt: len(set(dealt)) == len(dealt)).all()

    parsed, expected = [read_range(Text.of(Source(written, "range")), rules) for written in ranges], {}
    seats = [kept[f"p{seat}"].str[: 2 * one.cards] for seat, one in zip((1, 3, 4), parsed, strict=False)]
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
    joint._counted_way.cache_clear()
    assert_joint_distribution("holdem", ranges, 25_000)


@pytest.mark.parametrize("way", list(WAYS)[1:4])
@pytest.mark.parametrize(
    ("variant", "ranges"),
    [("omaha", ["AAKK$ds@30,AKQJ:xxxx", "AxKxQyJy,QQJJ@50"]), ("stud", ["AsAhK@40,QxJxAx", "AK:xx", "KK,JJ@20"])],
)
def test_so_do_ranges_of_more_cards(monkeypatch, way, variant, ranges):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(joint, name, value)
    joint._counted_way.cache_clear()
    assert_joint_distribution(variant, ranges, 20_000)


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
        ({"players": ["A2+"] * 5}, "they need 5 cards of rank A, and the pack has 4"),
        ({"players": ["AsKs,AhKh", "AsKh,AhKs"]}, "every choice of hands would use a card twice"),
        ({"players": ["AA"] * 3, "variant": "omaha"}, "they need 6 cards of rank A"),
        ({"players": ["50%"] * 22}, "clash too much to deal"),
        ({"players": ["AA", "KK"], "board": "AsAhAd"}, "no hand of the range 'AA' is left"),
    ],
)
def test_ranges_that_cannot_be_dealt_are_an_error_at_once(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", **keys)


def test_the_cases_on_which_other_calculators_went_wrong():
    def first(*players, **keys):
        return run_one(game="poker", method="auto", players=players, **keys).equity.drop(columns="hand").iloc[0]

    assert first("AA,AA,22", "KK").equals(first("AA,22", "KK"))
    assert 0 < first("AA,72o", "KK,QQ:0.7", board="Kc7d2h")["equity"] < 1
    chopping = first("5s4h", "random", board="KsJhTh8h8c")
    assert (chopping["win"], chopping["tie"], chopping["exact"]) == (0, 259 / 990, "259/1980")


def test_intervals_cover_the_exact_equity_19_times_in_20():
    scenario = {
        "game": "poker",
        "players": ["AsAh", "KsKh"],
        "trials": 2000,
        "method": "sample",
        "replicate": "${n}",
        "sweep": {"n": range(1000)},
    }
    aces = cardsim.run({"seed": 1, "scenarios": [scenario]}).equity.query("player == 1")
    assert 0.93 < ((aces["ci_low"] < 707495 / 856152) & (aces["ci_high"] > 707495 / 856152)).mean() < 0.97


def test_the_equity_command_gives_the_rows_of_a_study():
    printed = json.loads(
        cli("equity", "AsAh", "QQ+,AKs", "--board", "Kc7d2h", "--trials", "1e3", "--seed", 1, "--json").stdout
    )
    table = run_one(game="poker", method="auto", players=["AsAh", "QQ+,AKs"], board="Kc7d2h", trials=1000).equity
    assert [list(row) for row in printed["players"]] == [list(table.columns)] * 2
    assert [row["equity"] for row in printed["players"]] == table["equity"].tolist()
    assert "± 0.0" in cli("equity", "As2s3d4d", "random", "--variant", "omaha_hi_lo").stdout
    assert "707495/856152" in cli("equity", "AsAh", "KsKh").stdout
    wrong = cli("equity", "AsAh", "QQ+,AKx")
    assert (wrong.returncode, wrong.stderr.startswith("player 2: 'AKx' is not")) == (2, True)


def test_check_shows_each_expansion(write):
    study = write("scenarios: [{game: poker, players: [AsAh, 'KK+, AKs:0.5']}]")
    assert "p2 has 9 combos: AcAd,AdKd:0.5,AcKc:0.5,KK" in cli("check", study).stdout
