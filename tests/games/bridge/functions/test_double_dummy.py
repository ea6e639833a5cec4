import pytest
from endplay.dds import calc_dd_table, par
from endplay.types import Deal, Denom, Player, Vul

import cardsim
from tests.oracles.bridge import SEATS, SUITS
from tests.support import cli, dealer, planned, run_one

STRAINS = (*SUITS, "notrump")
# With few cards left to chance, and long running suits, a deal is quick to solve.
EASY = "north SAKQJT98 east HAKQJT98 south DAKQJT98 west CAKQJT98"
GRAND_SLAM = "predeal north SAKQJT98765432 east HAKQJT98765432 south DAKQJT98765432 produce 1"


def table_of(hands):
    return calc_dd_table(Deal("N:" + " ".join(hands)))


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


def test_many_workers_give_the_result_of_one():
    script = f"predeal {EASY} produce 250 action average tricks(south,notrump)"
    outputs = {dealer(script, "-s", 1, "-v", "-R", 1), cli("dealer", "-s", 1, "-v", "-R", 12, input=script).stdout}
    assert len(outputs) == 1
    assert 0 <= float(outputs.pop()) <= 13


@pytest.mark.parametrize(
    "condition",
    [
        "tricks(north, spades) > 0 and rare",
        "(rare and tricks(north, spades) > 0) or (tricks(south, spades) > 13 - 14 and rare)",
        "not (not rare or tricks(north, spades) < 1)",
        "rare ? tricks(north, spades) : 0",
        "between(tricks(north, spades), 1, 13) and rare",
        "outcome == makes",
        "outcome > common and outcome != other",
    ],
)
def test_only_deals_that_pass_the_rest_are_solved_and_once_for_each_strain(solves, condition):
    define = {"rare": "spades(north) == 12", "outcome": {"common": "not rare", "makes": "tricks(north, spades) > 0"}}
    results = run_one(
        game="bridge", predeal=EASY, define=define, condition=condition, trials=5000,
        average={"south": "tricks(south, spades)", "again": "dds(north, spade)"},
    )  # fmt: skip
    assert 0 < len(solves) == len(set(solves)) == results.scenarios["matches"][0] < 50
    assert {(solve.strain, solve.declarers) for solve in solves} == {(0, (0, 2))}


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


@pytest.mark.parametrize(
    ("script", "row"),
    [
        ("action printrpt(par(NS), par(EW), parcontract)", "1510,-1510,' 7S  by NS none'"),
        ("action printrpt(par(NS), par(EW), parcontract) vulnerable NS", "2210,-2210,' 7S  by NS ns'"),
        ("vulnerable EW action printrpt(par(NS), parcontract)", "1510,' 7S  by NS ew'"),
        ("vulnerable all action printrpt(par(NS, none), parcontract(ew))", "1510,' 7S  by NS ew'"),
    ],
)
def test_par_has_the_scripts_vulnerability_unless_it_names_one(script, row):
    assert dealer(f"{GRAND_SLAM} {script}", "-v").strip() == row


def test_par_follows_the_script_of_a_study(write):
    results = run_one(game="bridge", file=write(f"{GRAND_SLAM} vulnerable both", "slam.dlr"), average="par(NS)")
    assert results.averages["mean"][0] == 2210


@pytest.mark.parametrize(("statement", "row"), [("", "90,' 1N  by NS none'"), ("dealer west", "-90,' 1N  by EW none'")])
def test_where_every_seat_makes_one_notrump_the_dealer_bids_it(write, statement, row):
    file = write("N:A732.QT54.J96.K8 QT54.J96.K8.A732 J96.K8.A732.QT54 K8.A732.QT54.J96", "deal.txt")
    assert dealer(f"{statement} action printrpt(par(NS), parcontract)", "--input-deals", file, "-v").strip() == row


def test_without_endplay_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(cardsim.InputError, match=r"pip install '\.\[dds\]'"):
        planned(game="bridge", average="tricks(south, notrump)")
