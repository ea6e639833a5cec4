"""The methods that sum over ranges on each board give the very tables of the one that lists every deal."""

import random

import pytest

import cardsim
from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.engine.shards import Shard
from cardsim.games.poker import batching
from cardsim.games.poker.exact import choosing, heads_up, multiway
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.tally import Tally
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study
from tests.support import contents, planned, run_one

LOW_CARDS = [rank + suit for rank in "3456789" for suit in "shdc"]
HANDS = ["AA", "KK", "QQ", "TT", "AKs", "AKo", "AQs", "KQ", "JTs", "A2s", "AsQh", "KhJh", "Ts2d"]


def choose_method(monkeypatch, *, by_boards):
    enumerate_deals = choosing.enumerate_deals
    monkeypatch.setattr(choosing, "enumerate_deals", lambda *given: enumerate_deals(*given)._replace(seconds=1e4))
    if not by_boards:
        monkeypatch.setattr(choosing, "_by_boards", lambda *_: None)


@pytest.fixture(params=["SumOverOneRange", "SumOverTwoRanges"])
def multiway_kernel(request, monkeypatch):
    other = "_summing_two" if request.param == "SumOverOneRange" else "_summing_one"
    loop = getattr(multiway, other)
    monkeypatch.setattr(multiway, other, lambda *given: loop(*given)._replace(seconds=1e9))
    return request.param


def assert_same_tables(monkeypatch, kernel, **keys):
    keys = {"game": "poker", "method": "exact", **keys}
    choose_method(monkeypatch, by_boards=True)
    assert kernel in [one.__name__ for one in planned(**keys).plan.program.kernels]
    summed = run_one(**keys)
    choose_method(monkeypatch, by_boards=False)
    listed = run_one(**keys)
    assert contents(summed.folder) == contents(listed.folder)
    return summed


def random_table(seed, players):
    """Narrow ranges that overlap, in a pack with few ranks, so that clashes and ties are common."""
    rng = random.Random(seed)
    weights = rng.choice([[""], ["", ":0.5", ":0.25"], [":0.123457", ":0.9", ""]])
    hands = HANDS if rng.random() < 0.5 else HANDS[:10]  # half of the tables have interchangeable suits
    while True:
        ranges = [
            ",".join(hand + rng.choice(weights) for hand in rng.sample(hands, rng.randint(2, 3 if players > 3 else 5)))
            for _ in range(players)
        ]
        board = rng.choice(["", "2c2d2h", "AcKdQc", "JsTs2s", "Jc2cTd2s", "AdKdQdJdTd", "2s2h"][players > 3 :])
        keys = {"players": ranges, "board": board, "dead": LOW_CARDS + rng.choice([[], ["Jh"]])}
        try:
            planned(game="poker", **keys)
        except InputError:
            continue
        return keys


@pytest.mark.parametrize(("seed", "players"), [(seed, 3 + seed % 5 // 2) for seed in range(15)])
def test_several_ranges_on_random_tables(monkeypatch, multiway_kernel, seed, players):
    by = [f"share(p{seat + 1})" for seat in range(players)]
    assert_same_tables(monkeypatch, multiway_kernel, **random_table(seed, players), by=by)


@pytest.mark.parametrize(
    "keys",
    [
        {"players": ["AsAh", "KsKh", "22+"], "dead": LOW_CARDS[8:]},
        {"players": ["As", "random", "KK,AK"], "board": "Ks7s2s5d", "condition": "not wins(p2)"},
        {"players": ["AK", "AK", "AK,QQ", "AQs"], "variant": "short_deck", "board": "6s7h"},
        {
            "players": ["AsAh", "AdAc", "KsKh", "KdKc", "QsJs", "QhJh", "QdJd", "TT+,QJ", "9s9h", "88+"],
            "board": "Tc2s3h",
        },
    ],
)
def test_several_players_with_known_cards(monkeypatch, multiway_kernel, keys):
    results = assert_same_tables(monkeypatch, multiway_kernel, **keys)
    assert results.equity["tie"].max() > 0


def test_the_tuples_may_be_shared_among_blocks(monkeypatch, multiway_kernel):
    monkeypatch.setattr(multiway, "_BLOCK_SECONDS", 1e-4)
    assert_same_tables(monkeypatch, multiway_kernel, **random_table(2, 4))


QUESTIONS = [
    {"by": "combo(p1)"},
    {"by": "starting_hand(p2)", "average": "share(p1)"},
    {"by": "card(turn)"},
    {"by": ["combo(p2)", "card(river)"]},
    {"average": "top_pair(p1, flop)"},
    {"condition": "flush_draw(p2, turn) and wins(p1)", "frequency": "rank(p2, flop)"},
    {"condition": "on_board(Ah) or paired(flop)", "by": "suits(river)"},
    {"by": "in_range(p1, AsKs,QQ)", "frequency": "rank(p1)"},
    {"by": "high_card(flop)"},
]


@pytest.mark.parametrize("seed", range(3 * len(QUESTIONS)))
def test_questions_about_one_player_on_random_tables(monkeypatch, seed):
    table = random_table(seed, 2)
    if seed < len(QUESTIONS):  # all four suits are interchangeable
        table = {"players": ["AA,AKs:0.5,KQo", "KK+,AK,JTs"], "dead": [*LOW_CARDS, "2s2h2d2c"]}
    assert_same_tables(monkeypatch, "CompareEachCombo", **table, **QUESTIONS[seed % len(QUESTIONS)])


@pytest.mark.parametrize(
    "keys",
    [
        {"players": ["Ks", "QQ+,AK"], "board": "Ts2h", "by": "combo(p1)", "average": "rank(p1, flop)"},
        {"players": ["AsKs", "random"], "board": "Ts2h2d", "average": "rank(p1) > rank(p2, turn)"},
        {"players": ["random", "random"], "board": "Kh8h7c2d", "by": "combo(p1)", "frequency": "rank(p1)"},
        {"players": ["AA,KQs", "AK,QQ"], "board": "?? ?? ?? 2s 2h", "dead": LOW_CARDS, "by": "high_card(flop)"},
        {"players": ["AK,99", "AQ,JTs"], "variant": "short_deck", "board": "6s", "average": "nuts(p1, flop)"},
    ],
)
def test_questions_about_one_player_with_known_cards(monkeypatch, keys):
    assert_same_tables(monkeypatch, "CompareEachCombo", **keys)


@pytest.mark.parametrize("kernel", ["CompareKinds", "SweepCombos"])
@pytest.mark.parametrize(
    "keys",
    [
        {"players": ["22+,AK,A5s,76s", "random"], "board": "Ks7s2s"},
        {"players": ["As", "30%"], "board": "5h4h", "dead": [rank + suit for rank in "789TJ" for suit in "shdc"]},
        {"players": ["AK,QQ", "AQ,KK,JTs"], "variant": "short_deck_trips_beat_straight"},
        {"players": ["random", "random"], "board": "AsKsQsJsTs", "by": "wins(p1)", "average": "100 / share(p1)"},
    ],
)
def test_two_ranges(monkeypatch, kernel, keys):
    monkeypatch.setattr(heads_up, "PAIR_SECONDS" if kernel == "CompareKinds" else "_SWEEP_SECONDS", -1)
    assert_same_tables(monkeypatch, kernel, **keys)


@pytest.mark.parametrize("question", [{"by": "combo(p1)"}, {"by": "card(turn)", "average": "rank(p1)"}])
def test_a_chunk_may_start_within_a_span_of_boards(monkeypatch, question):
    choose_method(monkeypatch, by_boards=True)
    plan = planned(game="poker", method="exact", players=["TT+,AK", "QQ+,KQs"], board="2s7s9s", **question).plan
    cuts = range(0, plan.size + 7 * BLOCK_DEALS, 7 * BLOCK_DEALS)
    parts = (deal_chunk(Chunk(plan.program, "", start, min(start + cuts.step, plan.size), 0, 0)) for start in cuts[:-1])
    whole, summed = (
        deal_chunk(Chunk(plan.program, "", 0, plan.size, 0, 0)).tally,
        sum((one.tally for one in parts), Tally()),
    )
    assert {name: dict(table) for name, table in summed.counts.items()} == {
        name: dict(table) for name, table in whole.counts.items()
    }


def test_work_that_a_slower_method_finished_is_not_done_again(monkeypatch, tmp_path, dealt):
    study = {"scenarios": [{"game": "poker", "method": "exact", "players": ["QQ+", "AK", "JJ+"], "board": "2s7h9d"}]}
    with monkeypatch.context() as patch:
        choose_method(patch, by_boards=False)
        listed = contents(cardsim.run(study, tmp_path).folder)
    dealt.clear()
    assert contents(cardsim.run(study, tmp_path).folder) == listed
    assert not dealt
    cardsim.run(study)
    assert dealt


RANGES = ["AA", "AKs", "KQo", "JJ+,AQs:0.5", "random", "AsKs,AhKh", "AsKs,AsKh", "2s2h,AA", "AsQs", "T9s,JTs"]


@pytest.mark.parametrize(
    "keys",
    [
        {"method": "exact", "dead": LOW_CARDS[4:]},
        {"method": "exact", "variant": "short_deck", "board": "Js8s8h"},
        {"trials": 1e4, "board": "Kd7h3c"},
    ],
)
def test_scenarios_that_share_a_walk_have_their_own_tables(monkeypatch, keys):
    """With `trials`, some are quicker to sample. Those, and those with known cards, are in no batch."""
    ranges = [one for one in RANGES if "2" not in one or "variant" not in keys]
    sweep = {"a": ranges, "b": ["KK", "QQ+,AK", "random", "KcQc,JTs", "Qd"], "c": list(range(5))}
    study = {"seed": 1, "scenarios": [{"game": "poker", "players": ["${a}", "${b}"], "sweep": sweep, **keys}]}
    alone = cardsim.run(study)
    monkeypatch.setattr(batching, "_FEWEST_MATCHUPS", 10)
    (batch,) = read_study(study).items[0].batches.values()
    assert 10 < len(batch.rows) < 5 * 5 * len(ranges)
    together = cardsim.run(study)
    assert contents(together.folder) == contents(alone.folder)


def test_shards_share_a_walk(tmp_path):
    sweep = {"a": "starting_hands", "b": "starting_hands"}
    keys = {"variant": "short_deck", "method": "exact", "players": ["${a}", "${b}"], "board": "6s6h"}
    study = {"seed": 1, "scenarios": [{"game": "poker", **keys, "sweep": sweep}]}
    for number in range(2):
        run_study(read_study(study), tmp_path, Options(shard=Shard(number, 2)))
    merge(tmp_path)
    equity = cardsim.load(tmp_path).equity.query("player == 1").set_index(["a", "b"])["exact"]
    alone = run_one(game="poker", **keys | {"players": ["AKs", "99"]})
    assert len(equity) == 81 * 81 - 33  # beside 66, no other hand can have a six
    assert equity["AKs", "99"] == alone.equity["exact"][0]
