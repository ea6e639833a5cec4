import math
import subprocess
from pathlib import Path

import pytest
from endplay.evaluate import cccc
from endplay.types import Contract, Denom, Hand, Penalty, Player, Vul
from scipy import stats

from cardsim import InputError
from cardsim.games.bridge.functions.one_hand import COUNTS
from cardsim.games.bridge.functions.rich_shapes import read_rich_shapes
from cardsim.games.bridge.functions.shapes import read_shapes
from cardsim.text.located import Source, Text
from tests.oracles import bridge
from tests.support import assert_near, dealer, planned, run_one


def kept(measures, deals=3000, **keys):
    return run_one(game="bridge", average={text: text for text in measures}, keep=deals, trials=deals, **keys).deals(
        "it"
    )


@pytest.mark.parametrize("predeal", [None, "hearts(north) == 8"])
def test_hand_evaluators_agree_with_the_oracle(predeal):
    by_suit = {"losers": bridge.losers, "ltc": bridge.modern_losers, "quality": bridge.quality}
    ranks = ["", "AAK", "T", "J", "Q", "K", "A", "AK", "AKQ", "AKQJ", "AKQJT", "AAAAAAKKKKQQJ"]
    for names, worth in list(zip(COUNTS, ranks, strict=True))[1:]:
        by_suit |= dict.fromkeys(names.split(), lambda suit, worth=worth: sum(map(worth.count, suit)))
    oracles = {"cccc(north)": bridge.four_cs}
    for name, oracle in by_suit.items():
        oracles[f"{name}(north, hearts)"] = lambda hand, oracle=oracle: oracle(hand.split(".")[1])
        if name != "quality":
            oracles[f"{name}(north)"] = lambda hand, oracle=oracle: sum(map(oracle, hand.split(".")))
    deals = kept(oracles, predeal=predeal)
    for text, oracle in oracles.items():
        assert deals[text].tolist() == list(map(oracle, deals["north"])), text


@pytest.mark.parametrize(
    ("hand", "endplays", "debians"),
    [
        ("AKQJ.AKQ.AKQ.AKQ", 3560, 3560),  # the most that a hand can have
        ("8765.876.876.876", -50, -50),  # and the least
        ("AJT432.KT92.32.2", 1295, 1295),  # the article's example, "just under 13"
        ("AQ.Q2.65432.5432", 635, 685),
        ("T876543.32.32.32", 305, 270),
        ("AKQ92.432.432.32", 1075, 1050),
    ],
)
def test_cccc_is_debians_and_departs_from_endplays_as_the_manual_says(hand, endplays, debians):
    holdings = ",".join(map(str.__add__, "SHDC", hand.split(".")))
    script = f"predeal north {holdings} produce 1 action printes(cccc(north))"
    assert int(dealer(script, "-v")) == debians
    assert round(100 * cccc(Hand(hand))) == endplays


@pytest.mark.parametrize("vulnerable", ["nv", "vul"])
def test_every_score_agrees_with_endplay(vulnerable):
    contracts = [(level, strain, doubles) for level in range(1, 8) for strain in "SHDCN" for doubles in range(3)]
    tricks = "(hcp(north) % 14)"
    texts = [f"score({vulnerable}, z{level}{strain}{'x' * doubles}, {tricks})" for level, strain, doubles in contracts]
    deals = kept([tricks, *texts], 500).drop_duplicates(tricks)
    assert len(deals) == 14
    for text, (level, strain, doubles) in zip(texts, contracts, strict=True):
        for taken, score in zip(deals[tricks], deals[text], strict=True):
            contract = Contract(
                level=level, denom=Denom("SHDCN".index(strain)), declarer=Player.north,
                penalty=Penalty(2**doubles), result=taken - level - 6,
            )  # fmt: skip
            assert score == contract.score(Vul.both if vulnerable == "vul" else Vul.none)


def test_imps_follow_the_official_scale():
    # The least difference for 1 to 24 IMPs, from Law 78 of duplicate bridge.
    least = [20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600, 750, 900, 1100, 1300, 1500, 1750, 2000, 2250]
    least += [2500, 3000, 3500, 4000]
    difference = "(10 * ((hcp(north) * 997 + hcp(east) * 131 + hcp(south) * 17 + clubs(west)) % 1001) - 5000)"
    deals = kept([difference, f"imps{difference}", "imp(420)"], 30_000).drop_duplicates(difference)
    assert len(deals) == 1001
    expected = [math.copysign(sum(abs(points) >= step for step in least), points) for points in deals[difference]]
    assert (deals[f"imps{difference}"].tolist(), set(deals["imp(420)"])) == (expected, {9})


def test_rnd_is_uniform_and_drawn_anew_at_each_use():
    results = run_one(
        game="bridge", define={"r": "rnd(7)"}, condition="rnd(50) == 0", frequency={"pairs": ["r", "r"]},
        average={"down": "rnd(-3)", "none": "rnd(0)", "wide": "rnd(2000000000)"}, trials=5_000_000,
    )  # fmt: skip
    assert_near(results.scenarios["probability"][0], 1 / 50, 5_000_000)
    assert len(results.frequencies) == 49
    assert stats.chisquare(results.frequencies["count"]).pvalue > 1e-4
    assert results.averages[["min", "max"]].to_numpy()[:2].tolist() == [[-2, 0], [0, 0]]
    assert results.averages["mean"][2] == pytest.approx(1e9, rel=0.01)


def test_definitions_cannot_multiply_rnd_without_end():
    with pytest.raises(InputError, match="'rnd' is used more than"):
        doubling = {"d0": "rnd(2)"} | {f"d{n + 1}": f"d{n} + d{n}" for n in range(60)}
        planned(game="bridge", define=doubling, condition="d60")


@pytest.mark.parametrize(
    ("predeal", "condition"),
    [
        ("spades(north) == 5", "spades(north) == 5"),
        (
            "hearts(west) == 4 clubs(east) == 2 hearts(east) == 3",
            "hearts(west) == 4 and clubs(east) == 2 and hearts(east) == 3",
        ),
        ("spades(south) == 4 hearts(south) == 4 diamonds(south) == 3 clubs(south) == 2", "shape(south, 4432)"),
    ],
)
def test_predealt_lengths_have_the_distribution_that_a_condition_gives(predeal, condition):
    measures = [f"{suit}({seat})" for suit in bridge.SUITS for seat in bridge.SEATS] + [
        "hcp(north)",
        "hascard(east, 2S)",
    ]
    keys = {"game": "bridge", "produce": 200_000, "frequency": {text: text for text in measures}}
    cards = "north SA, H2 west HK "
    direct, filtered = (
        run_one(**keys, predeal=cards + predeal, condition=condition),
        run_one(**keys, predeal=cards, condition=condition),
    )
    assert direct.scenarios["deals"][0] == 200_000
    both = direct.frequencies.merge(filtered.frequencies, on=["measure", "value"], how="outer").fillna(
        {"count_x": 0, "count_y": 0}
    )
    for _, bins in both[both["count_x"] + both["count_y"] > 20].groupby("measure"):
        assert len(bins) == 1 or stats.chi2_contingency(bins[["count_x", "count_y"]]).pvalue > 1e-5


def test_a_rare_predealt_length_gives_its_closed_form():
    results = run_one(game="bridge", predeal="spades(north) == 12", average="hascard(east, AS)")
    assert_near(results.averages["mean"][0], 1 / 39, 10**6)


@pytest.mark.parametrize(
    "rich",
    [
        "5M(332)", "(5431)", "4M(3+3+2+)", "4+s4+h(xx):d>c,h+s==10", "[24-68]s[14]hxx", "5-x4+x", "4+m5-Mxx",
        "(55xx):d>c or h>s", "5s(431) + 44(xx)", "7+xxx:h<2 or m<2",
    ],
)  # fmt: skip
def test_rich_shapes_expand_as_by_debians_filter(rich):
    program = Path("/usr/games/dealer.dpp")
    if not program.exists():
        pytest.skip("Debian's dealer package is not installed")
    expanded = subprocess.check_output([program], input=f"shape{{north, {rich}}}", text=True)
    theirs = read_shapes(Text.of(Source(expanded.partition(",")[2].strip().rstrip(")"), "")))
    ours = read_rich_shapes(Text.of(Source(rich, "")))
    # The filter cannot write a length above nine.
    assert {shape for shape in ours if max(shape) < 10} == {shape for shape in theirs if max(shape) < 10} != set()


def test_rich_shapes_that_debians_filter_gets_wrong():
    def read(rich):
        return read_rich_shapes(Text.of(Source(rich, "")))

    assert read("1+xxx - (7+xxx)") == {shape for shape in read("xxxx") if shape[0] and max(shape) < 7}
    assert read("4+M6-m(xx):c<d,h+s>=10") == {(s, h, d, c) for s, h, d, c in read("xxxx") if c < d and h + s >= 10}


@pytest.mark.parametrize("test", ["rnd(1)==0", "h>x", "s()>1", "hcp(north)", "h/(s-4)", "h>"])
def test_the_test_of_a_shape_may_only_compare_lengths(test):
    with pytest.raises(InputError, match="after the colon, compare the lengths"):
        read_rich_shapes(Text.of(Source(f"xxxx:{test}", "file")))


def test_the_test_of_a_shape_may_divide_by_zero_where_it_is_not_reached():
    found = read_rich_shapes(Text.of(Source("xx44:s,h/s==4", "file")))
    assert found == {(1, 4, 4, 4)}
