from collections import Counter
from fractions import Fraction

import pytest

from cardsim import HandRanking
from tests.oracles.poker import best_five, read_cards
from tests.support import assert_near, run_one, samples

# The sample files of Duke's "Introduction to Programming in C": all their outcomes, and each hand's outright
# wins. Two of phevaluator, eval7, poker-equity and poker-eval agreed on each.
COURSE = {
    "test01.txt": (44, [42, 2]),
    "test02.txt": (44, [6, 38]),
    "test03.txt": (1712304, [1174770, 530268]),
    "test04.txt": (1712304, [1083784, 615578]),
    "test05.txt": (990, [263, 723]),
    "test06.txt": (44, [9, 35]),
    "test07.txt": (1, [1, 0]),
    "test08.txt": (1712304, [12653, 12653]),
    "test09.txt": (990, [0, 36]),
    "test10.txt": (44, [0, 8]),
    "test11.txt": (1712304, [700364, 988617]),
    "test12.txt": (990, [833, 157]),
    "test13.txt": (44, [34, 10]),
    "test14.txt": (4669920, [0, 0, 1429812]),
    "test15.txt": (903, [19, 121, 763]),
    "test16.txt": (797448960, [36052450, 37553769, 99891281, 62250333, 462866071, 97714010]),
}


@pytest.mark.parametrize("name", COURSE)
def test_the_course_files_give_their_exact_shares(name):
    outcomes, wins = COURSE[name]
    results = run_one(game="poker", file=samples("course-poker") / name, trials=5_000_000)
    for win, exact in zip(results.equity["win"], wins, strict=True):
        assert_near(win, exact / outcomes, 5_000_000)
    if outcomes < 10**7:
        results = run_one(game="poker", file=samples("course-poker") / name, method="exact")
        assert results.equity["win"].tolist() == [exact / outcomes for exact in wins]


@pytest.mark.parametrize(
    ("players", "board", "equity"),
    [  # Enumerated by poker-eval 138 and poker-equity 0.1.1.
        (["AsAh", "KsKh"], "", 707495 / 856152),
        (["7c6h", "7h6c"], "", 1 / 2),
        (["AsKs", "QdQc", "7h6h"], "", 5233 / 13846),
        (["5s4h", "random"], "KsJhTh8h8c", 259 / 1980),
        (["random"] * 10, "", 1 / 10),
    ],
)
def test_holdem_equities(players, board, equity):
    results = run_one(game="poker", players=players, board=board, trials=5_000_000)
    assert_near(results.equity["equity"][0], equity, 5_000_000)
    assert results.equity["equity"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "table",
    [
        {"players": ["AsKs", "random", "AdKd", "random"], "board": "Qs Js 2d", "dead": "Ts 9s"},
        {"players": ["2c3d", "2d3c", "random"], "board": "As Ks Qs Js 9h"},
        {"players": ["2c3d", "2d3c"], "board": "As Ks Qs Js 9h"},
        {"hands": "As Ah ?7 ?3 ?40\n?3 ?40 ?1 ?2 As 0d\n?1 ?7 ?8 ?9 Kc Qc 2h 2d ?3\nAs Ah ?7 ?3 ?40", "dead": "Ac"},
    ],
)
def test_each_showdown_is_settled_as_by_the_oracle(table):
    results = run_one(game="poker", **table, trials=400, keep=400, average={"second": "rank(p2)"})
    players, dead = len(results.equity), set(read_cards(table.get("dead", "")))
    shares = [Counter() for _ in range(players)]
    for deal in results.deals("it").to_dict("records"):
        hands = [read_cards(deal[f"p{n + 1}"] + deal.get("board", "")) for n in range(players)]
        assert all(len(set(hand) - dead) == len(hand) for hand in hands)
        values = list(map(best_five, hands))
        assert deal["second"] == values[1][0]
        for counter, value in zip(shares, values, strict=True):
            counter[Fraction(value == max(values), values.count(max(values)))] += 1
    for row, counter in zip(results.equity.itertuples(), shares, strict=True):
        assert (row.win, row.tie) == (counter[1] / 400, (400 - counter[0] - counter[1]) / 400)
        assert row.equity == float(sum(share * count for share, count in counter.items()) / 400)


def test_placeholders_are_shared_by_number():
    deals = run_one(game="poker", hands="As Ks ?5 ?9 ?2\n?2 Qh Jh ?5 ?0", keep=200, trials=200).deals("it")
    for first, second in zip(deals["p1"].str.split(), deals["p2"].str.split(), strict=True):
        assert (first[2], first[4]) == (second[3], second[0])
        assert len({*first, *second}) == 8


def test_rankings_have_names_in_conditions_groups_and_histograms():
    results = run_one(
        game="poker", players=["AsKs", "random"], condition="rank(p1) >= flush", by="rank(p1)",
        frequency={"made": "rank(p1)"}, trials=200_000,
    )  # fmt: skip
    overall = results.frequencies[results.frequencies["group"].isna()]
    assert overall["label"].tolist() == [ranking.name for ranking in reversed(HandRanking)]
    assert (overall["count"] > 0).tolist() == [False] * 5 + [True] * 4
    assert results.equity["group"].tolist()[1:5] == ["FLUSH", "FULL_HOUSE", "FOUR_OF_A_KIND", "STRAIGHT_FLUSH"]
    assert results.equity["matches"].tolist()[1:5] == overall["count"].tolist()[5:]
