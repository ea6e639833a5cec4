"""Opening leads, against endplay's own functions."""

import pytest
from endplay.dds import solve_board
from endplay.types import Deal, Denom, Player

import cardsim
from cardsim.jit.answers import forget_answers
from tests.oracles.bridge import SEATS
from tests.support import dealer, planned, run_one

WEST = "west QJT3.A7652.84.T9"
CARDS = ["SQ", "SJ", "ST", "S3", "HA", "H7", "H6", "H5", "H2", "D8", "D4", "CT", "C9"]
SPOT = {"game": "bridge", "predeal": [WEST, "south SAK2, DAKQJ, CAK"], "trials": 6, "keep": 6}


def defenders_tricks(deal, strain):
    board = Deal("N:" + " ".join(deal[seat] for seat in SEATS), first=Player.west, trump=strain)
    return {f"{card.suit.name[0].upper()}{card.rank.abbr}": tricks for card, tricks in solve_board(board)}


@pytest.mark.parametrize(("contract", "strain"), [("3NT", Denom.nt), ("4Hx", Denom.hearts), ("5D", Denom.diamonds)])
def test_each_lead_equals_endplays_however_it_is_asked(solves, contract, strain):
    leads, needed = {"contract": contract, "declarer": "south"}, 8 - int(contract[0])
    full = run_one(**SPOT, leads=leads).deals("it").to_dict("records")
    forget_answers()
    quick = run_one(**SPOT, leads=leads | {"only": "defeats"}).deals("it").to_dict("records")
    assert {len(thresholds) for solve in solves[6:] for thresholds in solve.thresholds} == {1}
    forget_answers()
    single = {"jack": f"tricks(south, {contract}, SJ)", "low": f"tricks(south, {contract}, 2H) >= 10"}
    singles = run_one(**SPOT, average=single).deals("it").to_dict("records")
    for deal, defeats, one in zip(full, quick, singles, strict=True):
        expected = defenders_tricks(deal, strain)
        assert {card: deal[f"leads_{card}_tricks"] for card in CARDS} == expected
        assert {card: defeats[f"leads_{card}_defeats"] for card in CARDS} == {
            card: int(tricks >= needed) for card, tricks in expected.items()
        }
        assert (one["jack"], one["low"]) == (13 - expected["SJ"], expected["H2"] <= 3)


def test_the_rows_are_the_defenders_scores_defeats_and_tricks(tmp_path):
    study = {"seed": 1, "scenarios": [SPOT | {"name": "it", "leads": {"contract": "6D", "declarer": "south"}}]}
    study["scenarios"][0]["leads"]["vulnerable"] = True
    results = cardsim.run(study, tmp_path)
    rows = results.comparisons[results.comparisons["against"].isna()].set_index(["scoring", "option"])["mean"]
    tricks = results.deals("it")["leads_HA_tricks"]
    scores = [100 * (taken - 1) if taken > 1 else -1370 - 20 * (1 - taken) for taken in tricks]
    assert list(rows["value"].index) == CARDS
    assert rows["value", "HA"] == pytest.approx(sum(scores) / 6)
    assert (rows["tricks", "HA"], rows["defeats", "HA"]) == pytest.approx((tricks.mean(), (tricks > 1).mean()))
    lines = (tmp_path / "report.txt").read_text(encoding="utf-8").splitlines()
    table = [line.split() for line in lines if set(line.split()[:2]) & set(CARDS)]
    assert [row[0] for row in table if row[0] not in CARDS] == ["spades", "hearts", "diamonds", "clubs"]
    assert sum(row.count("best") for row in table) == 2
    assert "cannot be told" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_script_can_name_a_lead():
    script = f"predeal {WEST} produce 2 action printes(tricks(south, notrump, SQ) - tricks(south, x3N, JS), \\n)"
    assert dealer(script, "-v", "-s", 1).split() == ["0", "0"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"average": "tricks(south, notrump, SK)"}, "west is on lead, and may not have 'SK'"),
        ({"average": "tricks(north, notrump, SQ)"}, "east is on lead"),
        ({"average": "tricks(south, notrump, queen)"}, "'queen' is not a card"),
        ({"leads": {"contract": "3NT", "declarer": "north"}}, "needs all of east's 13 cards"),
        ({"leads": {"contract": "3NT"}}, "lacks 'declarer'"),
        ({"leads": {"contract": "8S", "declarer": "south"}}, "'8S' is not a contract"),
        ({"leads": {"contract": "3NT", "declarer": "south", "only": "tricks"}}, "defeats"),
        ({"leads": {"contract": "3NT", "declarer": "south"}, "compare": {"leads": {"a": 1, "b": 2}}}, "another label"),
    ],
)
def test_mistakes(keys, message):
    with pytest.raises(cardsim.InputError, match=message):
        planned(game="bridge", predeal=WEST, **keys)
