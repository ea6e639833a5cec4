"""Stored work is found by a scenario's fingerprint, so scenarios that can give different results must differ in it."""

import pytest

from tests.support import planned, run_one


def fingerprint(**scenario):
    return planned(game="bridge", **scenario).plan.fingerprint


def test_shapes_that_differ_only_in_blanks_are_measured_apart():
    measures = {"but_flat": "shape{north, xxxx:s>h - 4333}", "every_hand": "shape{north, xxxx:s>h-4333}"}
    means = run_one(game="bridge", method="exact", average=measures).averages.set_index("measure")["mean"]
    assert 0.38 < means["but_flat"] < 0.39
    assert means["every_hand"] == 1


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("shape{north, xxxx:s<4 + 4333}", "shape{north, xxxx:s<4+4333}", False),
        ("shape{north, 5+xxx}", "shape{south, 5+xxx}", False),
        ("shape{north, 5M(332)}", "shape{north, 5h(332) /* or */ + 5s(233)}", True),
        ("shape(north, any 4333 - 4xxx)", "shape(north,any4333-4xxx)", True),
    ],
)
def test_a_shape_goes_by_its_meaning(one, other, same):
    assert (fingerprint(condition=one) == fingerprint(condition=other)) == same


def test_whatever_changes_the_deals_or_the_counts_changes_the_fingerprint(write):
    hands = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
    scripts = ["", "pointcount", "pointcount 1", "altcount 0 1", "altcount 1 1", "altcount 1 2", "condition $0"]
    scenarios = [
        *({"file": write(script, f"{n}.dlr"), "params": {0: "clubs(west)"}} for n, script in enumerate(scripts)),
        {"file": write("condition $0", "other.dlr"), "params": {0: "clubs(east)"}},
        *({"predeal": text} for text in ("north SA", "north HA", "east SA", "spades(north) == 1", "clubs(west) == 1")),
        *({"deals": write(f"{seat}:{hands}", f"{seat}.txt")} for seat in "NE"),
        *({"predeal": text} for text in ("north Sx", "north Sxx", "east Sx")),
        {"direct": False},
    ]
    assert len({fingerprint(**scenario, average="tens(north)") for scenario in scenarios}) == len(scenarios)


@pytest.mark.parametrize(
    ("measure", "statement", "changes"),
    [
        ("par(NS)", "vulnerable NS", True),
        ("par(NS)", "dealer east", True),
        ("par(NS, ew)", "dealer east", True),
        ("par(NS)", "vulnerable none", False),
        ("par(NS, ew)", "vulnerable NS", False),
        ("tricks(north, spades)", "vulnerable NS dealer east", False),
    ],
)
def test_a_statement_changes_the_fingerprint_only_where_it_can_change_the_value(write, measure, statement, changes):
    assert (fingerprint(average=measure, file=write(statement, "s.dlr")) != fingerprint(average=measure)) == changes


@pytest.mark.parametrize(
    ("measure", "released"),
    [
        ("par(NS)", "21c7b2e66d4113ffaf83bd947410064c"),
        ("losers(north)", "74e4e411d0efe654414b21870a89f7b0"),
        ("cccc(north)", "ca27f8849ea817af7c508f1c73b50a24"),
        ("quality(north, spades)", "bf2d9148bb619c2828d3129758bfde1c"),
    ],
)
def test_work_that_the_release_stored_still_serves(measure, released):
    assert fingerprint(average=measure) == released
