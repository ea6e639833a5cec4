import pytest
from endplay.dds import calc_dd_table, par
from endplay.types import Deal, Denom, Player, Vul

import cardsim
from cardsim.games.bridge import solver
from tests.oracles.bridge import SEATS, SUITS
from tests.support import dealer, planned, run_one

STRAINS = (*SUITS, "notrump")
# With few cards left to chance, and long running suits, a deal is quick to solve.
EASY = "north SAKQJT98 east HAKQJT98 south DAKQJT98 west CAKQJT98"


def table_of(hands):
    return calc_dd_table(Deal("N:" + " ".join(hands)))


@pytest.fixture
def solves(monkeypatch):
    """A list that gains each deal, strain and set of declarers that is asked of the solver."""
    calls, solve = [], solver._declarers_tricks.__wrapped__
    monkeypatch.setattr(solver, "_declarers_tricks", lambda *call: calls.append(call) or solve(*call))
    return calls


def test_tricks_and_par_agree_with_endplay():
    measures = [f"dds({seat}, {strain})" for seat in SEATS for strain in STRAINS] + [
        "par(NS)",
        "par(EW, ew)",
        "par(NS, ns)",
    ]
    results = run_one(game="bridge", average={text: text for text in measures}, trials=8, keep=8)
    for deal in results.deals("it").to_dict("records"):
        table = table_of(deal[seat] for seat in SEATS)
        assert [deal[text] for text in measures[:20]] == [table[strain, seat] for seat in Player for strain in Denom]
        scores = [par(table, vul, Player.north).score for vul in (Vul.none, Vul.ew, Vul.ns)]
        assert [deal[text] for text in measures[20:]] == [scores[0], -scores[1], scores[2]]


def test_more_deals_than_a_batch_of_the_solver_on_more_workers_than_it_has_threads():
    script = f"predeal {EASY} produce 250 action average tricks(south,notrump)"
    outputs = {dealer(script, "-s", 1, "-v", "-R", workers) for workers in (1, 40)}
    assert len(outputs) == 1
    assert 0 <= float(outputs.pop()) <= 13


@pytest.mark.parametrize(
    "condition",
    [
        "tricks(north, spades) > 0 and rare",
        "(rare and tricks(north, spades) > 0) or (tricks(south, spades) > 13 - 14 and rare)",
        "not (not rare or tricks(north, spades) < 1)",
        "rare ? tricks(north, spades) : 0",
    ],
)
def test_only_deals_that_pass_the_rest_are_solved_and_once_for_each_strain(solves, condition):
    results = run_one(
        game="bridge", predeal=EASY, define={"rare": "spades(north) == 12"}, condition=condition, trials=5000,
        average={"south": "tricks(south, spades)", "again": "dds(north, spade)"},
    )  # fmt: skip
    assert 0 < len(solves) == len(set(solves)) == results.scenarios["matches"][0] < 50
    assert {call[1:] for call in solves} == {(0, (0, 2))}


def test_reports_and_contracts_follow_from_the_tricks():
    script = "produce 1 action printrpt(deal, trix(deal), parcontract(both)), evalcontract(EW, z2Hx, vul), evalcontract"
    row, _, contract, _, *grid = dealer(script, "-s", 3, "-v").splitlines()
    hands, *tricks, par_contract = row.split(",")
    table = table_of(hands.split()[1::2])
    assert list(map(int, tricks)) == [table[Denom(strain), seat] for seat in Player for strain in (3, 2, 1, 0, 4)]
    best = next(iter(par(table, Vul.both, Player.north)))
    assert par_contract.startswith(f"' {best.level}{'SHDCN'[best.denom]}")
    down = 8 - table[Denom.hearts, Player.west]
    assert f"Avg Result ={670 - 200 * down if down <= 0 else 100 - 300 * down: 8.2f}" in contract
    over = [table[Denom.clubs, seat] - 7 for seat in (Player.north, Player.south)]
    assert grid[2].split()[1] == "/".join(str(70 + 20 * n if n >= 0 else 50 * n) for n in over)


def test_without_endplay_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(cardsim.InputError, match=r"pip install '\.\[dds\]'"):
        planned(game="bridge", average="tricks(south, notrump)")


def test_a_failure_in_the_solver_ends_the_run_with_its_message(monkeypatch):
    monkeypatch.setattr(solver, "_declarers_tricks", lambda *_: solver._check(-2))
    with pytest.raises(cardsim.RunError, match="solver failed: Zero cards"):
        run_one(game="bridge", average="tricks(south, notrump)")
