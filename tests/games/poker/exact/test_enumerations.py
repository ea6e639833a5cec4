import collections
import itertools
import json
import math
from fractions import Fraction

import pytest

import cardsim
from cardsim import InputError
from cardsim.engine.shards import Shard
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study
from tests.oracles.poker import best_five, read_cards, showdown
from tests.support import ROOT, contents, planned, run_one

EXACT = json.loads((ROOT / "data" / "poker_exact.json").read_text())


def exactly(**keys):
    return run_one(game="poker", method="exact", **keys)


def fractions(results):
    return [
        table["exact"].tolist() for table in (results.scenarios, results.equity, results.averages, results.frequencies)
    ]


@pytest.mark.parametrize("row", EXACT, ids=lambda row: row["name"])
def test_each_fraction_is_the_one_that_other_programs_found(row):
    keys = {key: row[key] for key in ("variant", "players", "board", "dead")}
    for question in ({}, {"average": "rank(p1)"}):  # with a question about the cards, other methods are used
        players = exactly(**keys, **question).equity
        assert players["exact"].tolist() == row["equity"]
        assert players["win"].tolist() == [float(Fraction(win)) for win in row["win"]]
        assert (players["stderr"] == 0).all() and players["ci_low"].equals(players["equity"])


def test_course_hands_that_share_cards_at_will():
    hands = ["As Ks Qs ?0 ?1", "Ah Kh Qs ?1 ?2", "2c 2d 7h 8h ?0"]
    dead = [rank + suit for rank in "34569" for suit in "shdc"]
    pack = sorted(
        set(read_cards("".join(r + s for r in "278TJQKA" for s in "shdc"))) - set(read_cards(" ".join(hands)))
    )
    totals, deals = [0, 0, 0], list(itertools.permutations(pack, 3))
    for deal in deals:
        holes = [read_cards(hand) + [card for n, card in enumerate(deal) if f"?{n}" in hand] for hand in hands]
        totals = [total + share for total, share in zip(totals, showdown("holdem", holes, [])[1], strict=True)]
    assert exactly(hands=hands, dead=dead).equity["exact"].tolist() == [str(total / len(deals)) for total in totals]


def test_weighted_questions_agree_with_the_oracle():
    ranges = [{"AsAh": 10**9 + 7, "KsQs": 3, "AdKd": 10**12}, {"AhKh": 5 * 10**11, "7s7h": 1, "QsJs": 10**12}]
    board, groups, total = read_cards("Ks7d2s"), collections.defaultdict(collections.Counter), 0
    pack = [(value, suit) for value in (2, 7, 11, 12, 13, 14) for suit in "shdc"]
    for (first, weight), (second, other) in itertools.product(*(one.items() for one in ranges)):
        used = board + read_cards(first + second)
        for turn, river in itertools.permutations(set(pack) - set(used), 2) if len(set(used)) == 7 else ():
            total += weight * other
            if river[0] != 2:
                groups[best_five(read_cards(second) + board + [turn])[0]][best_five([*used[:5], turn, river])[0]] += (
                    weight * other
                )
    results = exactly(
        players=[",".join(f"{hand}:{weight / 10**12:.12f}" for hand, weight in one.items()) for one in ranges],
        board="Ks7d2s", dead=[rank + suit for rank in "345689T" for suit in "shdc"], condition="card(river) >= 4",
        by="rank(p2, turn)", average={"made": "rank(p1)", "wide": "rank(p1) * 1000000"}, frequency="rank(p1)",
    )  # fmt: skip
    overall = sum(groups.values(), collections.Counter())
    cells = [overall, *(counts for _, counts in sorted(groups.items()))]
    means = [Fraction(sum(rank * weight for rank, weight in counts.items()), counts.total()) for counts in cells]
    probability, _, averages, shares = fractions(results)
    assert probability == [str(Fraction(overall.total(), total))]
    assert averages == [str(mean * factor) for factor in (1, 10**6) for mean in means]
    assert shares == [str(Fraction(counts[rank], counts.total())) for counts in cells for rank in range(9)]
    variance = sum(weight * (rank - means[0]) ** 2 for rank, weight in overall.items()) / overall.total()
    assert results.averages["stddev"][0] == pytest.approx(math.sqrt(variance))
    assert results.scenarios["deals"].isna().all()  # it does not fit 64 bits


@pytest.mark.parametrize(
    "keys",
    [
        {"players": ["AKs,QQ", "random", "JJ"], "board": "7s7h7d7c", "by": "starting_hand(p1)"},
        {"players": ["AA,KQs:0.5", "KK"], "board": "2s2h", "average": "flush_draw(p1, flop)"},
        {"players": ["AA", "KQs"], "board": "2s2h2d", "condition": "on_board(Kh)", "frequency": "rank(p2)"},
        {"players": ["AA", "KQ"], "board": "2s2h2d", "by": "combo(p2)"},
        {"players": ["AA", "KQ"], "board": "2s2h2d", "by": "card(turn)"},
        {"players": ["AA", "KQ"], "board": "2s2h2d", "condition": "in_range(p2, KsQs,KhQd)"},
        {
            "players": ["AA", "KQs"],
            "board": "2s3s4s2h3h",
            "dead": "4h",
            "average": "flush_draw(p2, turn) + suits(flop)",
        },
        {"players": ["AAKK$ds", "QQJT$ss"], "variant": "omaha_hi_lo", "board": "2s2h2d", "average": "nuts(p1, turn)"},
        {"players": ["AA2s2h2d2c", "KK3s3h4s4h"], "variant": "stud", "average": "rank(p1, fifth)"},
    ],
)
def test_folding_suits_changes_no_answer(monkeypatch, keys):
    folded = exactly(**keys)
    monkeypatch.setattr(Symmetry, "of", lambda *_: Symmetry((-1,) * 4, 1))
    assert contents(exactly(**keys).folder) == contents(folded.folder)


@pytest.mark.parametrize(
    ("keys", "method"),
    [
        ({"trials": 1000}, "sample"),
        ({"trials": 1e8}, "exact"),
        ({"precision": 1e-5}, "exact"),
        ({"precision": 1e-2}, "sample"),
        ({"time": "1h"}, "exact"),
        ({"trials": 1e8, "keep": 1}, "sample"),
        ({"produce": 1e8}, "sample"),
        ({"trials": 1e8, "average": "rnd(2)"}, "sample"),
        ({"trials": 1e18, "players": ["random"] * 4}, "sample"),
    ],
)
def test_auto_takes_the_cheaper_method(keys, method):
    assert planned(**{"game": "poker", "players": ["AsAh", "KsKh"], "method": "auto"} | keys).method == method


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"players": ["AsKs", *["random"] * 5]}, r"it would go through 7.7e\+20 deals, in about [\d,]+ years"),
        ({"keep": 5}, "'keep' needs sampled deals"),
        ({"produce": 5}, "'produce' needs sampled deals"),
        ({"condition": "rnd(2)"}, "'rnd' needs sampled deals"),
    ],
)
def test_exact_is_refused_with_the_reason(keys, words):
    with pytest.raises(InputError, match=words):
        planned(**{"game": "poker", "players": ["AsAh", "KsKh"], "method": "exact"} | keys)


LONG = {"name": "it", "game": "poker", "method": "exact", "players": ["QQ+", "AK", "JJ"], "by": "rank(p1)"}


def test_an_unfinished_enumeration_gives_no_figures_and_goes_on_where_it_was(tmp_path, dealt):
    whole = cardsim.run({"seed": 1, "scenarios": [LONG]})
    places = sum(count for _, count in dealt)
    dealt.clear()
    part = cardsim.run({"seed": 2, "scenarios": [LONG | {"time": "20ms"}]}, tmp_path)
    assert (part.scenarios["stopped_by"][0], part.scenarios["deals"][0]) == ("time", 0)
    assert "% done" in part.scenarios["message"][0]
    assert part.equity["equity"].isna().all() and part.equity["exact"].isna().all()
    cardsim.run({"seed": 1, "scenarios": [LONG]}, tmp_path)  # nor does the seed play a part
    assert contents(tmp_path) == contents(whole.folder)
    assert sum(count for _, count in dealt) < 1.2 * places


def test_shards_share_an_enumeration(tmp_path):
    study = {"seed": 1, "scenarios": [LONG, {**LONG, "name": "summed", "players": ["10%", "20%"], "by": None}]}
    for number in range(3):
        if number == 2:
            merge(tmp_path, partial=True)
            assert cardsim.load(tmp_path).equity.query("scenario == 'it'")["equity"].isna().all()
        run_study(read_study(study), tmp_path, Options(shard=Shard(number, 3)))
    merge(tmp_path)
    assert contents(tmp_path) == contents(cardsim.run(study).folder)


def test_a_division_by_zero_leaves_no_figures():
    results = exactly(players=["AsAh", "KsKh"], board="2c7d9h", average="10 / wins(p1)")
    assert results.scenarios[["stopped_by", "message"]].values.tolist() == [
        ["error", "division by zero in '10 / wins(p1)'"]
    ]
    assert results.equity["equity"].isna().all()
