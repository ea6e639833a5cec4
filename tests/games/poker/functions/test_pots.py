"""Equities within a deal, side pots, several boards and the halves of hi-lo."""

import itertools
from fractions import Fraction

import pokerkit
import pytest

import cardsim
from cardsim.games.poker.functions import run_outs
from cardsim.games.poker.kernels.run_outs.declarations import EquityOfHands
from cardsim.model.columns import HI_LO_COLUMNS
from cardsim.query.kernels.declarations import Filter
from tests.games.poker.functions.dealt import STREETS, dead_cards, deals_with
from tests.oracles import poker
from tests.oracles.poker import read_cards
from tests.support import planned, run_one


def exact(**keys):
    return run_one(game="poker", method="exact", **keys)


@pytest.mark.parametrize(
    ("variant", "ranks", "players"),
    [
        ("holdem", "A2345K", 2),
        ("holdem", "AKQJT", 4),
        ("short_deck", "A6789", 3),
        ("omaha", "A234K", 2),
        ("omaha_hi_lo", "A2358K", 3),
    ],
)
def test_equity_on_each_street_is_the_mean_over_the_run_outs(variant, ranks, players):
    dead = dead_cards(variant, ranks)
    measures = {street: [f"equity(p{seat + 1}, {street})" for seat in range(players)] for street in STREETS}
    for holes, board, row in deals_with(itertools.chain(*measures.values()), 8, variant, dead, players):
        for street, cards in STREETS.items():
            expected = poker.equities(variant, holes, board[:cards], read_cards("".join(dead)))
            assert [row[text] for text in measures[street]] == list(map(float, expected))


@pytest.mark.parametrize(
    "keys",
    [
        {"players": ["AhKh", "QsQd"], "dead": "".join(rank + suit for rank in "234567" for suit in "shdc")},
        {"players": ["AKs,77:0.5", "QQ+", "Tc9c"], "board": "Qh8c"},
        {"players": ["As2sKdQd", "Ah2h9c9d"], "board": "3c", "variant": "omaha_hi_lo"},
    ],
)
def test_the_mean_equity_on_a_street_is_the_overall_equity_as_a_fraction(keys):
    found = exact(**keys, average={street: f"equity(p1, {street})" for street in STREETS})
    assert set(found.averages["exact"]) == {found.equity["exact"][0]}


def test_a_cache_that_is_too_small_changes_nothing(monkeypatch):
    keys = {"players": ["AK", "QQ"], "board": "2c7d", "average": "equity(p1, flop) * equity(p2, turn)"}
    roomy = exact(**keys).averages["exact"][0]
    monkeypatch.setattr(run_outs, "_MOST_CACHE_WORDS", 64)
    assert exact(**keys).averages["exact"][0] == roomy


@pytest.mark.parametrize("street", STREETS)
@pytest.mark.parametrize(("variant", "ranks"), [("holdem", "AKQ2"), ("short_deck", "AKQ6")])
def test_range_equity_goes_over_the_combos_that_the_player_does_not_block(variant, ranks, street):
    dead, call = dead_cards(variant, ranks), f"range_equity(p2, {street})"
    weights = {"AsAh": 1, "AdAc": 1, "KsQs": Fraction(1, 4), "KhQd": Fraction(1, 2), "AsQc": 1}
    players = [",".join(f"{hand}:{float(weight)}" for hand, weight in weights.items()), "random"]
    for (_, own), board, row in deals_with([call], 12, variant, dead, players):
        board, gone = board[: STREETS[street]], read_cards("".join(dead))
        left = {hand: weight for hand, weight in weights.items() if not {*read_cards(hand)} & {*own, *board}}
        total = sum(
            weight * poker.equities(variant, [own, read_cards(hand)], board, gone)[0] for hand, weight in left.items()
        )
        assert row[call] == int(total / sum(left.values()) * 10**9) / 10**9


def test_range_equity_on_a_known_flop_is_each_combos_equity():
    found = exact(
        players=["AQs+,77,65s", "TT+,KQ,AhJh:0.5"], board="Kh7h2c", by="combo(p1)", average="range_equity(p1, flop)"
    )
    equities = found.equity.query("player == 1")["equity"]
    assert found.averages["mean"].tolist() == pytest.approx(equities.tolist(), abs=1e-9)
    assert found.averages["exact"].isna().all()


def test_equity_is_worked_out_last_and_the_planner_knows_its_cost():
    table = {"game": "poker", "players": ["random"] * 2}
    plan = planned(**table, condition="equity(p1, flop) > 0.9 and set(p2, flop)").plan
    kernels = [step.kernel for step in plan.program.instructions]
    assert kernels.index(Filter) < kernels.index(EquityOfHands)
    assert plan.program.deal_seconds > 100 * planned(**table).plan.program.deal_seconds
    hands = {"game": "poker", "players": ["AhKh", "QsQd"], "method": "auto", "trials": 1e6}
    assert [planned(**hands, average=one).exact for one in ("wins(p1, flop)", "equity(p1, flop)")] == [False, True]


@pytest.mark.parametrize(("variant", "street", "cards"), [("omaha_hi_lo", "turn", 4), ("stud_hi_lo", "sixth", 6)])
def test_who_leads_on_a_street_and_who_takes_the_low(variant, street, cards):
    measures = [f"{name}(p2{on})" for on in (f", {street}", "") for name in ("wins", "ties", "wins_low", "ties_low")]
    totals = [0] * len(measures)
    for holes, board, row in deals_with(measures, 100, variant, dead_cards(variant, "A2345K"), 3):
        expected = []
        for count in (cards, None):
            hands = [poker.made_hands(variant, hole if board else hole[:count], board[:count]) for hole in holes]
            for half, least in zip(zip(*hands, strict=True), ((0, []), poker.EIGHT_LOW), strict=True):
                winners = half.count(half[1]) * (half[1] == max(half) >= least)
                expected += [winners == 1, winners > 1]
        assert [row[text] for text in measures] == expected
        totals = [total + one for total, one in zip(totals, expected, strict=True)]
    assert all(totals[4:])


@pytest.mark.parametrize(
    ("variant", "ranks", "stacks", "keys"),
    [
        ("holdem", "AKQJ", ["20", "50", "100", "50"], {}),
        ("holdem", "AKQJT9", ["7.5", "0.25", "30"], {"boards": 3, "board": "?? ??"}),
        ("omaha_hi_lo", "A23458K", ["30", "10", "20"], {"boards": ["As", "Kh Kd"]}),
        ("razz", "A234567", ["3", "2", "1"], {}),
    ],
)
def test_chips_follow_the_rules_and_sum_to_the_dead_money(variant, ranks, stacks, keys):
    calls = [f"chips(p{seat + 1})" for seat in range(len(stacks))]
    keys = {"stacks": stacks, "pot": "1.5", "condition": f"{' + '.join(calls)} == 1.5"} | keys
    for holes, board, row in deals_with(["equity(p1)"], 100, variant, dead_cards(variant, ranks), len(stacks), **keys):
        boards = [board, *(read_cards(row[name]) for name in ("board2", "board3") if name in row)]
        expected = poker.chips(variant, holes, boards, list(map(Fraction, stacks)), Fraction(3, 2))
        assert [row[call] for call in calls] == list(map(float, expected))
        assert row["equity(p1)"] == float(
            sum(poker.showdown(variant, holes, one)[1][0] for one in boards) / len(boards)
        )


def test_side_pots_agree_with_pokerkit():
    stacks, calls = [1200, 3600, 6000, 2400], [f"chips(p{seat})" for seat in (1, 2, 3, 4)]
    manual = (pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING, pokerkit.Automation.CARD_BURNING)
    automations = tuple(one for one in pokerkit.Automation if one not in manual)
    for _, _, row in deals_with([], 40, "holdem", dead_cards("holdem", "AKQJ"), 4, stacks=stacks, average=None):
        state = pokerkit.NoLimitTexasHoldem.create_state(automations, True, 0, (1, 2), 2, stacks, 4)
        for seat in (1, 2, 3, 4):
            state.deal_hole(row[f"p{seat}"])
        state.complete_bet_or_raise_to(6000)
        while state.actor_index is not None:
            state.check_or_call()
        for cards in (row["board"][:6], row["board"][6:8], row["board"][8:]):
            state.burn_card("??")
            state.deal_board(cards)
        assert [row[call] for call in calls] == state.payoffs


def test_expected_chips_are_reported_unasked_and_the_stacks_change_no_deal():
    table = {"game": "poker", "players": ["AsAh", "KK", "QhJh"], "board": "Ts9h2h"}
    found = exact(**{key: table[key] for key in ("players", "board")}, stacks=[20, 50, 100], pot=1.5)
    assert found.averages["measure"].tolist() == ["chips(p1)", "chips(p2)", "chips(p3)"]
    assert sum(map(Fraction, found.averages["exact"])) == Fraction(3, 2)
    assert Fraction(found.averages["exact"][0]) == Fraction(found.equity["exact"][0]) * Fraction(123, 2) - 20
    scenarios = [planned(**table, stacks=stacks) for stacks in (10, [10, 10, 11])]
    assert len({one.key(1) for one in scenarios}) == 2
    assert len({one.deals_key(1) for one in scenarios}) == 1


def test_running_it_twice_has_the_known_counts():
    found = exact(players=["AsAh", "KdQd"], board="Jd7d2c", boards=2, frequency="equity(p1)", average="scoops(p1)")
    assert (
        dict(zip(found.frequencies["value"], found.frequencies["count"], strict=True)).items()
        >= {0: 120_030, 0.5: 435_384, 1: 338_556}.items()
    )
    assert found.scenarios["deals"][0] == 893_970
    assert found.equity["win"][0] == found.averages["mean"][0] == 338_556 / 893_970
    assert found.equity["exact"][0] == cardsim.equity("AsAh", "KdQd", board="Jd7d2c")["exact"][0]


def test_a_full_table_can_run_it_many_times():
    found = run_one(game="poker", seats=21, board="AsKsQsJsTs", boards=40, stacks=list(range(1, 22)), trials=10)
    assert found.equity["equity"].tolist() == [1 / 21] * 21
    assert not found.averages["mean"].any()


def test_hi_lo_has_columns_for_scoops_and_each_half(tmp_path):
    calls = ["scoops(p1)", "wins(p1)", "ties(p1)", "wins_low(p1)", "ties_low(p1)"]
    split = {"name": "split", "variant": "plo8", "players": ["As2sKdQd", "Ah2hKcJd"], "board": "3c9d"}
    split["average"] = {call: call for call in calls}
    high = {"name": "high", "players": ["AsAh", "KsKh"]}
    found = cardsim.run({"defaults": {"game": "poker", "method": "exact"}, "scenarios": [high, split]}, tmp_path)
    assert found.equity.loc[2, list(HI_LO_COLUMNS)].tolist() == found.averages["mean"].tolist()
    assert found.equity.loc[:1, list(HI_LO_COLUMNS)].isna().all(axis=None)
    assert "scoop  win high  tie high  win low  tie low" in (tmp_path / "report.txt").read_text()
    assert "scoop" not in exact(players=high["players"]).equity


def test_a_sweep_keeps_its_column_if_it_has_the_name_of_a_hi_lo_one():
    found = exact(
        variant="plo8", players=["As2sKdQd", "Ah2hKcJd"], board="${scoop}", sweep={"scoop": ["3c9d4h", "KhJh2c"]}
    )
    assert found.equity["scoop"].tolist() == ["3c9d4h"] * 2 + ["KhJh2c"] * 2
    assert found.equity["scoop_2"].equals(found.equity["win"])
