"""The studies of decisions in `configs/bridge` run."""

import cardsim
from cardsim.study.reading import read_study
from tests.support import ROOT


def on_a_few_deals(name, count):
    study = read_study(ROOT / "configs" / "bridge" / f"{name}.yaml").source
    study["scenarios"][0]["produce"] = count
    return cardsim.run(study).comparisons


def test_the_opening_lead():
    rows = on_a_few_deals("opening_lead", 4)
    assert set(rows["scoring"]) == {"value", "difference", "matchpoints", "imps", "defeats", "tricks"}
    touching = rows.query("option == 'SQ' and against == 'SJ' and scoring == 'imps'")
    assert (rows["option"].nunique(), list(touching["mean"])) == (13, [0])


def test_pass_stayman_or_invite(solves):
    rows = on_a_few_deals("pass_stayman_or_invite", 12)
    assert set(rows["option"]) == {"pass", "stayman", "invite"}
    in_spades = [solve.holdings[0].bit_count() for solve in solves if solve.strain == 0]
    assert min(in_spades) >= 4
