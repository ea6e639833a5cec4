"""Direct sampling may change the time and the digits, and nothing else. `make test-scripts` tries every script."""

import collections
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cardsim
from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.engine.shards import Shard
from cardsim.games.bridge.direct import sampling, seat_choice
from cardsim.games.bridge.functions.shapes import SHAPES
from cardsim.model import program
from cardsim.query.compiling import direct_sampling
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study
from tests.games.bridge import sample_scripts
from tests.games.bridge.exact.test_exact import ENDING
from tests.support import contents, dealer, planned, run_one

EVERYTHING = bool(os.environ.get("ALL_SCRIPTS"))
SCRIPTS = sample_scripts.DIRECT_WITHOUT_SOLVER[:: 1 if EVERYTHING else 20]
POINTS = np.array(
    [
        sum(worth for worth, rank in zip((4, 3, 2, 1), (12, 11, 10, 9), strict=True) if holding >> rank & 1)
        for holding in range(8192)
    ]
)


def plan_of(**keys):
    return planned(game="bridge", method="sample", **{"trials": 1e18, "keep": 1} | keys).plan


def matches(a_program, deals, most):
    """The holdings of the first matches, and how many deals they took."""
    outcome = deal_chunk(Chunk(a_program, "a key", 0, deals, most, most))
    return outcome.kept[:, 1:17], outcome.tally.deals


def rate_p_value(found, deals, other_found, other_deals):
    return stats.binomtest(found, found + other_found, deals / (deals + other_deals)).pvalue


def p_values(plan, plain_deals, most):
    """Direct against plain deals: the rate of matches, each seat's points and lengths, and the seat of each card."""
    (plain, dealt), (drawn, spanned) = (
        matches(plan.program, plain_deals, most),
        matches(plan.direct_program, 50 * plain_deals, most),
    )
    assert len(plain) >= 200

    def columns(deals):
        hands = deals.reshape(-1, 4, 4)
        lengths = np.bitwise_count(hands).astype(int)
        seats = [
            ((hands[:, :, suit] >> rank & 1) * np.arange(4)).sum(axis=1) for suit in range(4) for rank in range(13)
        ]
        return [*POINTS[hands].sum(axis=2).T, *lengths.reshape(-1, 16).T, *(lengths @ [196, 14, 1, 0]).T, *seats]

    values = [rate_p_value(len(plain), dealt, len(drawn), spanned)]
    for ours, theirs in zip(columns(plain), columns(drawn), strict=True):
        table = np.array([np.bincount(column, minlength=14**3) for column in (ours, theirs)])
        common = table.sum(axis=0) * min(len(plain), len(drawn)) >= 10 * table.sum()
        table = np.column_stack([table[:, common], table[:, ~common].sum(axis=1)])
        values.append(stats.chi2_contingency(table[:, table.sum(axis=0) > 0]).pvalue)
    return values


def assert_agrees(plan, plain_deals, most, comparisons):
    values = p_values(plan, plain_deals, most)
    assert min(values) > 0.01 / len(values) / comparisons


CONDITIONS = {
    "shape(north, any 4333 + any 4423) and hcp(north) >= 19": "north",
    "spades(north) >= 6 and spades(south) >= 4": "then south by shape|then north by shape",
    "hcp(east) >= 17 and hcp(west) >= 15": "by points",
    "hcp(north) + hcp(south) >= 30": "by points",
    "hearts(east) + hearts(west) >= 10": "by shape",
    "hcp(north) - hcp(east) >= 17 and spades(north) > 2": "by points",
    "losers(south) <= 5 and hcp(north) >= 16": "south, then north by points",
    "hcp(north) >= 21 or spades(east) >= 7 or controls(south) >= 9 and hearts(west) > 1": "north or east or south",
    "losers(west) <= 4 and hascard(west, 2C) and top3(west, spades) == 2 and rnd(3)": "west",
}


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize(
    "keys", [{}, {"predeal": "north S5,HA,D32 south C9 east SJ", "pointcount": "5 3 2 1"}], ids=["", "predealt"]
)
def test_each_way_to_draw_agrees_with_plain_dealing(monkeypatch, condition, keys):
    monkeypatch.setattr(seat_choice, "MOST_SHARE", 0.3)
    plan = plan_of(condition=condition, **keys)
    assert keys or any(way in plan.approach for way in CONDITIONS[condition].split("|"))
    assert_agrees(plan, 3 * 10**7, 30_000, 2 * len(CONDITIONS))


FIFTHS = "4 2.8 1.8 1 0.4"
FINE_STEPS = [
    {"pointcount": FIFTHS, "condition": "hcp(north) >= 21"},
    {"pointcount": FIFTHS, "condition": "hcp(north) == 1.2 or hcp(east) > 22.5"},
    {"pointcount": FIFTHS, "condition": "between(hcp(north), 18.2, 19) and spades(south) >= 6", "predeal": "north ST"},
    {"condition": "hcp(north) + 0.01 * tens(north) - 0.3 * jacks(north) >= 21"},
]


@pytest.mark.parametrize("keys", FINE_STEPS)
def test_points_with_fine_steps_are_drawn_directly_and_agree_with_plain_dealing(keys):
    plan = plan_of(**keys)
    assert "draws north" in plan.approach or "then north" in plan.approach
    assert_agrees(plan, 2 * 10**7, 30_000, len(FINE_STEPS))


def test_rounded_points_lose_no_hand_and_draw_few_others():
    keys = {"pointcount": FIFTHS, "condition": "hcp(north) >= 28"}
    exact = run_one(game="bridge", method="exact", **keys).scenarios["probability"][0]
    plan = plan_of(**keys)
    found, deals = matches(plan.direct_program, 10**11, 50_000)
    assert stats.binomtest(len(found), deals, exact).pvalue > 0.001
    assert int(plan.approach.split()[-1].replace(",", "")) > 0.2 / exact


def test_points_are_not_rounded_in_a_condition_of_whole_numbers():
    """That would change the deals which its seed has always given. A fraction in a measure makes no difference."""
    assert not plan_of(condition="10 * hcp(north) + tens(north) >= 280", average="0.5 * hcp(north)").plain_deals


@pytest.mark.parametrize("name", sample_scripts.DIRECT)
def test_a_real_script_is_still_drawn_directly(name):
    assert plan_of(file=sample_scripts.path_of(name)).plain_deals


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_real_script_agrees_with_plain_dealing(name):
    plan = plan_of(file=sample_scripts.path_of(name))
    _, deals_for_enough_matches = matches(plan.direct_program, 2 * 10**9, 350)
    assert_agrees(plan, max(deals_for_enough_matches, 10**8 if EVERYTHING else 2 * 10**7), 20_000, len(SCRIPTS))


@pytest.mark.parametrize(
    "condition", ["spades(north) >= 6 and spades(south) >= 4", "hcp(east) >= 17 and hcp(west) >= 15"]
)
def test_the_comparison_catches_a_second_seat_that_forgets_the_first(monkeypatch, condition):
    honest = seat_choice.second_seats

    def forgetful(*arguments):
        for way in honest(*arguments):
            # Every first hand is accepted, however few second hands it leaves.
            usual = way.fit_chances.mean()
            yield way._replace(ceilings=(way.ceilings > 0) * usual, take_ceilings=way.fit_chances)

    monkeypatch.setattr(seat_choice, "second_seats", forgetful)
    monkeypatch.setattr(seat_choice, "_REQUIRED_SHARE_RATIO", 1)
    plan = plan_of(condition=condition)
    assert "then" in plan.approach
    assert min(p_values(plan, 3 * 10**7, 30_000)[1:]) < 1e-12  # whatever the rate


@pytest.mark.parametrize(
    ("condition", "way"),
    [
        ("hcp(north) >= 9", "north"),
        ("hcp(north) >= 9 and hcp(south) >= 6", "points"),
        ("hcp(north) + hcp(south) >= 15", "points"),
        ("spades(north) >= 4 and spades(east) >= 4 and clubs(north) == 0", "shape"),
        ("spades(north) + spades(east) >= 9", "shape"),
        ("hcp(north) >= 10 or spades(east) == 5 or hascard(south, AH) and hascard(south, KC)", " or "),
    ],
)
def test_where_all_deals_can_be_listed_it_is_uniform_over_the_matches(monkeypatch, condition, way):
    monkeypatch.setattr(seat_choice, "MOST_SHARE", 2 if way == " or " else 1)
    monkeypatch.setattr(seat_choice, "_REQUIRED_SHARE_RATIO", 1)
    monkeypatch.setattr(sampling, "_DRAWN_IN_A_BLOCK", 512)
    plan = plan_of(condition=condition, predeal=ENDING)
    assert way in plan.approach
    listed = set(map(bytes, matches(plan.program, 60_000, 60_000)[0]))
    drawn, deals = matches(plan.direct_program, 10**6, 10**6)
    seen = collections.Counter(map(bytes, drawn))
    assert seen.keys() == listed
    assert stats.chisquare(list(seen.values())).pvalue > 1e-3
    assert stats.binomtest(len(drawn), deals, len(listed) / 2520).pvalue > 1e-3


def conditions():
    seats, suits = st.sampled_from(["north", "south", "east"]), st.sampled_from(["spades", "hearts"])
    forms = [
        "hcp({0})",
        "hcp({0}, {1})",
        "{1}({0})",
        "losers({0})",
        "controls({0})",
        "hascard({0}, AS)",
        "cccc({0}) / 100",
        "shape({0}, any 5xxx)",
        "rnd(4)",
    ]
    leaves = st.builds(str.format, st.sampled_from(forms), seats, suits) | st.integers(-2, 15).map(str)
    signs = st.sampled_from(["+", "-", "*", "<", ">", ">=", "==", "!=", "and", "or"])

    def larger(parts):
        return (
            st.builds("({} {} {})".format, parts, signs, parts)
            | st.builds(
                "({} {} {})".format, parts, st.sampled_from(["/", "%", "*"]), st.sampled_from([-3, 2, 1000000007])
            )
            | st.builds("(not {})".format, parts)
            | st.builds("({} ? {} : {})".format, parts, parts, parts)
        )

    tests = st.builds(
        "{} {} {}".format,
        st.recursive(leaves, larger, max_leaves=5),
        st.sampled_from([">", "==", "<"]),
        st.integers(0, 12),
    )
    return st.lists(tests, min_size=1, max_size=3).map(" and ".join)


@settings(max_examples=150)
@given(conditions())
def test_what_is_derived_for_a_seat_excludes_no_matching_deal(condition):
    found = []

    class Watched(seat_choice.SeatConstraints):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            found.append(self)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(seat_choice, "SeatConstraints", Watched)
        patch.setattr(direct_sampling, "_possible", set())
        deals, _ = matches(plan_of(condition=condition, trials=1).program, 20_000, 20_000)
    assert found[0].possible or not len(deals)
    shapes = np.zeros((14, 14, 14), int)
    shapes[tuple(np.array(SHAPES).T[:3])] = range(len(SHAPES))
    for hands in found[0].seats:
        own = deals[:, 4 * hands.seat :][:, :4]
        assert hands.holdings[range(4), own].all()
        assert hands.allowed[shapes[tuple(np.bitwise_count(own).T[:3])], hands.points[range(4), own].sum(axis=1)].all()


def test_a_very_rare_rate_is_the_exact_one():
    keys = {"game": "bridge", "condition": "hcp(north) >= 35"}
    sampled, exact = (run_one(**keys, method=method, trials=1e15).scenarios.iloc[0] for method in ("sample", "exact"))
    assert abs(sampled["probability"] - exact["probability"]) < 4 * sampled["stderr"] < 0.01 * exact["probability"]


RARE = {"name": "it", "game": "bridge", "method": "sample", "condition": "hcp(north) >= 26 and spades(south) >= 6"}
RARE |= {"average": "hcp(east) + rnd(3)", "keep": 3000}


def test_limits_cut_one_sequence_and_workers_shards_and_resuming_change_nothing(tmp_path):
    def study(**limits):
        return {"seed": 1, "scenarios": [RARE | limits]}

    produced = cardsim.run(study(produce=20_000), workers=1)
    deals, kept = int(produced.scenarios["deals"][0]), produced.deals("it")
    assert program.PLAIN_DEALS < kept["deal"].iloc[-1] < deals and kept["deal"].is_monotonic_increasing
    assert cardsim.run(study(trials=deals - 1)).scenarios["matches"][0] == 19_999
    whole = cardsim.run(study(trials=deals), workers=3)
    assert whole.averages.equals(produced.averages) and whole.deals("it").equals(kept)
    for trials in (10**6, 10**8 + 1, deals):
        cardsim.run(study(trials=trials), tmp_path / "extended")
    for number in range(3):
        run_study(read_study(study(trials=deals)), tmp_path / "shards", Options(shard=Shard(number, 3)))
    merge(tmp_path / "shards")
    assert contents(tmp_path / "extended") == contents(tmp_path / "shards") == contents(whole.folder)


@pytest.mark.parametrize(
    "keys",
    [
        {"direct": False},
        {"condition": "hcp(north) > 11"},
        {"condition": "100 / (hcp(north) - 30) > 9"},
        {"predeal": "spades(east) == 2"},
    ],
)
def test_every_deal_is_dealt_where_it_is_asked_for_or_does_not_pay(keys):
    assert plan_of(**{"condition": "hcp(north) > 25"} | keys).direct_program is None


def test_the_dealer_command_draws_directly_unless_told_not_to(dealt):
    script = "generate 1000000000000 produce 100 hcp(north) >= 33 action printoneline"
    assert "Produced 100 hands" in dealer(script, "-s", 1)
    for flags in (["--no-direct"], ["--classic"]):
        assert "Generated 1000 hands" in dealer(script, "-g", 1000, *flags)
    assert dealer(script, "-s", 1, "-p", 3, "-v", "-R", 1) == "".join(
        dealer(script, "-s", 1, "-v").splitlines(True)[:3]
    )


@pytest.mark.parametrize(
    ("condition", "clash"),
    [
        ("hcp(north) > 37", "'hcp(north) > 37'"),
        (
            "spades(north) == 7 and hcp(east) > 3 and spades(south) == 7",
            "'spades(north) == 7' together with 'spades(south) == 7'",
        ),
        ("hcp(north) > 20 and hcp(west) >= 20", "'hcp(north) > 20' together with 'hcp(west) >= 20'"),
        (
            "hascard(north, AS) and clubs(west) and hascard(east, AS)",
            "'hascard(north, AS)' together with 'hascard(east, AS)'",
        ),
        ("shape(north, 4333) and hearts(north) > 3", "'shape(north, 4333)' together with 'hearts(north) > 3'"),
    ],
)
def test_an_impossible_condition_is_told_at_once_with_the_parts_that_clash(caplog, condition, clash):
    row = run_one(game="bridge", condition=condition, trials=1e18, keep=5).scenarios.iloc[0]
    assert (row["deals"], row["ci_high"], row["message"]) == (10**18, 0, f"no deal can meet {clash}")
    assert clash in caplog.text
    with pytest.raises(InputError, match="would never end"):
        planned(game="bridge", condition=condition, produce=1)
