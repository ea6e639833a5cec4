"""`keep` with a number for each group."""

import collections
import math
import random

import pytest

import cardsim
from cardsim.engine.shards import Shard
from cardsim.errors import InputError, RunError
from cardsim.results.folder import Folder
from cardsim.results.mixing import mixed_order
from cardsim.runs import dealing
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.runs.status import StoredWork
from cardsim.study import quotas
from cardsim.study.reading import read_study
from tests.support import assert_near, contents, planned, run_one

BAND = {"weak": "hcp(north) < 10", "medium": "hcp(north) < 20", "strong": "else"}
LESSON = {"game": "bridge", "define": {"band": BAND}, "by": "band"}


def points(hand):
    return sum(worth * hand.count(rank) for worth, rank in enumerate("JQKA", 1))


def study(**keys):
    lesson = LESSON | {"keep": {"each": 40, "strong": 300}, "average": "hcp(south)"} | keys
    poker = {"game": "poker", "players": ["AsKs", "random"], "by": "rank(p1)", "keep": {"flush": 3, "PAIR": 2}}
    return {"seed": 3, "scenarios": [lesson, poker]}


def test_quotas_are_exact_and_mixed_and_the_tables_claim_no_probability():
    results = run_one(**LESSON, keep={"weak": 2, "strong": 6}, average="hcp(north)")
    deals, row = results.deals("it"), results.scenarios.iloc[0]
    for half in (deals[:4], deals[4:]):
        assert collections.Counter(half["band"]) == {"weak": 1, "strong": 3}
    for hand, band in zip(deals["north"], deals["band"], strict=True):
        assert points(hand) < 10 if band == "weak" else points(hand) >= 20
    assert (row["matches"], row["stopped_by"]) == (8, "keep")
    assert math.isnan(row["probability"])
    assert "not for random deals" in row["message"]
    assert results.averages["mean"][0] == sum(map(points, deals["north"])) / 8


def test_within_a_group_the_deals_are_uniform():
    length = {"short": "spades(north) < 7", "long": "else"}  # the first is waited for, and the second drawn directly
    deals = run_one(game="bridge", define={"length": length}, by="length", keep={"each": 20_000}).deals("it")
    seen = collections.Counter(hand.index(".") for hand in deals["north"])
    for lengths in (range(7), range(7, 14)):
        ways = {n: math.comb(13, n) * math.comb(39, 13 - n) for n in lengths}
        for n in list(lengths)[:4]:
            assert_near(seen[n] / 20_000, ways[n] / sum(ways.values()), 20_000)


def test_a_rare_group_is_drawn_directly_and_an_unnamed_by_gives_a_column():
    deals = run_one(game="bridge", by="spades(north)", keep={13: 3, 4: 1}).deals("it")
    assert sorted(deals["group"]) == ["13", "13", "13", "4"]
    assert [hand.index(".") for hand in deals["north"]] == list(map(int, deals["group"]))


def test_with_a_limit_the_tables_are_those_of_the_ordinary_run():
    keys = LESSON | {"trials": 5000, "average": "hcp(south)"}
    with_quotas, plain = run_one(**keys, keep={"each": 100}), run_one(**keys)
    assert with_quotas.averages.equals(plain.averages)
    assert with_quotas.scenarios.equals(plain.scenarios)
    assert len(with_quotas.deals("it")) == 300


def test_trials_that_leave_a_group_short_are_reported():
    results = run_one(game="poker", players=["AsAh", "random"], by="rank(p1)", keep={"flush": 50}, trials=100)
    assert f"'FLUSH' has {len(results.deals('it'))} of 50" in results.scenarios["message"][0]


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ({"by": "spades(north)", "condition": "hearts(north) == 11"}, ["0", "1", "2"]),
        ({"by": "0.5 * aces(north)", "keep": {"each": 1, "0.5": 0}}, ["0", "1", "1.5", "2"]),
        ({"by": ["band", "hcp(north) > 25"]}, ["weak, 0", "medium, 0", "strong, 0", "strong, 1"]),
        ({"by": ["band", "spades(north)"], "keep": {"strong, 5": 1}}, ["strong, 5"]),
        ({"define": {"band": {"a": "aces(north) > 1", "b": "aces(north) < 2"}}}, ["a", "b"]),
        ({"define": {"band": {"each": "aces(north) > 1", "b": "else"}}}, ["each"]),
        ({"define": {"band": {"2": "aces(north) > 1", "0": "else"}}, "keep": {0: 1}}, ["0"]),
    ],
)
def test_which_groups_are_wanted(keys, labels):
    assert [one.label for one in planned(**LESSON | {"keep": {"each": 1}} | keys).quotas.groups] == labels


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"condition": "hcp(north) > 12"},
            "the group 'weak' cannot occur: no deal can meet 'hcp.north. > 12' together",
        ),
        ({"by": "hcp(north)", "keep": {38: 1}}, "the group '38' cannot occur"),
        ({"by": "hcp(north)", "keep": {"2.5": 1}}, "the group '2.5' cannot occur"),
        ({"by": "hcp(north)", "keep": {"weak": 1}}, "must be a number"),
        ({"keep": {"week": 1}}, "'week' is not a label.*'weak'"),
        ({"keep": {"weak": 1, "WEAK": 2}}, "the same group"),
        ({"keep": {"weak": -1}}, "at least 0"),
        ({"keep": {"each": 0}}, "asks for no deal"),
        ({"keep": {"each": 1e6}}, "1,000,000 is the most"),
        ({"by": None}, "add 'by'"),
        ({"by": "rnd(3)"}, "cannot have quotas"),
        ({"by": "cccc(north)"}, "500 at most"),
        ({"by": ["band", "aces(north)"], "keep": {"weak": 1}}, "needs 2 values"),
    ],
)
def test_mistakes(keys, message):
    with pytest.raises(InputError, match=message):
        planned(**LESSON | {"keep": {"each": 1}} | keys)


def test_a_group_that_never_turns_up_is_an_error_if_named_and_else_left_out(monkeypatch):
    monkeypatch.setattr(quotas, "PATIENCE", 100_000)
    keys = {"game": "poker", "players": ["AsAh", "random"], "by": "rank(p1)"}
    row = run_one(**keys, keep={"nothing": 1, "pair": 1}).scenarios.iloc[0]
    assert row["stopped_by"] == "error"
    assert "the group 'NOTHING' did not turn up in 100,000 deals" in row["message"]
    results = run_one(**keys, keep={"each": 40})  # straight flushes take more than the patience to fill
    assert "left out, since no deal turned up for them: 'NOTHING'" in results.scenarios["message"][0]
    assert list(results.deals("it")["group"].value_counts()) == [40] * 8


def test_a_file_of_deals_gives_each_group_its_first_deals(tmp_path):
    hands = run_one(**LESSON, keep={"each": 3}).deals("it")
    path = tmp_path / "deals.txt"
    path.write_text("".join(f"N:{one.north} {one.east} {one.south} {one.west}\n" for one in hands.itertuples()))
    results = run_one(**LESSON, deals=str(path), keep={"weak": 2, "strong": 4})
    wanted = [*hands[hands["band"] == "weak"]["north"][:2], *hands[hands["band"] == "strong"]["north"]]
    assert sorted(results.deals("it")["north"]) == sorted(wanted)
    assert "'strong' has 3 of 4" in results.scenarios["message"][0]


@pytest.mark.parametrize("limit", [{}, {"trials": 3e6, "method": "sample"}, {"method": "exact"}])
def test_threads_shards_and_resuming_give_one_result(tmp_path, limit, dealt):
    written = study(**limit)
    wanted = contents(cardsim.run(written, out=tmp_path / "whole", workers=1).folder)

    for number in (2, 1, 0):
        run_study(read_study(written), tmp_path / "shards", Options(1, shard=Shard(number, 3)))
        if number == 2:
            with pytest.raises(RunError, match="missing or unfinished: 0"):
                merge(tmp_path / "shards")
    assert merge(tmp_path / "shards").finished
    assert contents(tmp_path / "shards") == wanted

    out = tmp_path / "resumed"
    assert not run_study(read_study(written), out, Options(2, seconds=0)).finished
    assert not StoredWork(Folder(out)).finished
    run_study(read_study(study(**limit, keep={"each": 7, "weak": 90})), out, Options(3))
    run_study(read_study(written), out, Options(2))
    assert contents(out) == wanted
    assert StoredWork(Folder(out)).finished
    dealt.clear()
    run_study(read_study(written), out, Options(2))
    assert not dealt

    for part in Folder(out).kept.glob("*/*"):
        part.unlink()
    run_study(read_study(written), out, Options(2))
    assert contents(out) == wanted


def test_a_scenario_waits_for_all_its_groups_when_it_is_set_aside(tmp_path, monkeypatch):
    written = study(keep={"weak": 1, "strong": 100_000})
    wanted = contents(cardsim.run(written, out=tmp_path / "whole").folder)
    monkeypatch.setattr(dealing, "MAX_CACHED_PLANS", 1)
    for name, value in (("_FIRST_TURN_SECONDS", 0.005), ("_SHORTEST_TURN_SECONDS", 0), ("_TURN_PER_PLANNING", 0)):
        monkeypatch.setattr(dealing, name, value)
    assert run_study(read_study(written), tmp_path / "turns", Options(1)).finished
    assert contents(tmp_path / "turns") == wanted


def test_the_mixed_order_is_a_permutation_that_follows_its_key():
    orders = [tuple(mixed_order([1, 0, 1, 1], str(key))) for key in range(600)]
    assert {tuple(sorted(order)) for order in orders} == {(0, 1, 2)}
    counts = collections.Counter(orders)
    assert len(counts) == 6
    for count in counts.values():
        assert_near(count / 600, 1 / 6, 600)


def test_a_dask_cluster_gives_the_same_deals(tmp_path):
    from distributed import Client

    pages = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    options = {"processes": False, "n_workers": 1, "threads_per_worker": 2, "set_as_default": False}
    with Client(host="127.0.0.1", protocol="tcp://", **options, **pages) as client:
        cardsim.run(study(), tmp_path / "dask", client)
    assert contents(tmp_path / "dask") == contents(cardsim.run(study(), tmp_path / "threads").folder)


def test_any_keep_is_planned_or_refused_with_a_message():
    chance, outcomes = random.Random(1), collections.Counter()
    words = ["each", "weak", "1", "-1", "0.5", "1e30", "", " ", '"', "weak, 1", "1,1", ",", "other", "\0", "${x}", "AA"]
    counts = [1, 1, 1, 2, 0, None, "x", [1], {"a": 1}, 1e19]
    groups = ["band", "aces(north)", ["band", "aces(north) > 1"], "1", "0.5 * aces(north)", "1 / aces(north)"]
    for _ in range(300):
        keep = {chance.choice(words): chance.choice(counts) for _ in range(chance.randrange(3))}
        try:
            outcomes[bool(planned(**LESSON | {"by": chance.choice(groups), "keep": keep}).quotas)] += 1
        except InputError:
            outcomes["refused"] += 1
    assert outcomes.keys() == {True, "refused"}
