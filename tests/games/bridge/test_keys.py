"""The study keys that stand for a script's statements."""

import pytest

import cardsim
from cardsim import InputError
from tests.support import cli, planned, run_one

SLAM_FOR_NORTH = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


def test_the_keys_mean_what_the_statements_do(write):
    asked = {"game": "bridge", "deals": SLAM_FOR_NORTH, "keep": 1}
    asked["average"] = {"par": "par(NS)", "three": "pt3(north)", "zero": "pt0(east)"}
    keys = {"dealer": "East", "vulnerable": "NS", "altcount": {3: [6, 4, 2, 1], 0: "1 1"}}
    script = write("dealer east vulnerable NS altcount 3 6 4 2 1 altcount 0 1 1", "s.dlr")
    assert planned(**asked, **keys).key(1) == planned(**asked, file=script).key(1)
    results = run_one(**asked, **keys)
    assert list(results.averages["mean"]) == [2210, 13, 2]
    assert '[Dealer "E"]\n[Vulnerable "NS"]' in cli("export", results.folder, "--format", "pbn").stdout


def test_a_key_replaces_the_statement_for_its_own_scenario_only(write):
    write("vulnerable all", "s.dlr")
    scenario = "game: bridge, file: s.dlr, trials: 1, keep: 1"
    results = cardsim.run(
        study := write(f"scenarios:\n- {{name: a, {scenario}, vulnerable: None}}\n- {{name: b, {scenario}}}\n"),
        study.parent / "out",
    )
    assert [results.deals(name)["vulnerable"][0] for name in "ab"] == ["None", "All"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"dealer": "nort"}, "north"), ({"vulnerable": "yes"}, "unknown vulnerable"), ({"altcount": {10: 1}}, "10")],
)
def test_a_wrong_value_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        planned(game="bridge", **keys)
