import json

import pytest

import cardsim
from cardsim import InputError
from cardsim.results.folder import Folder
from cardsim.runs.reporting import remake_reports
from cardsim.study.reading import read_study

SWEPT = {
    "name": "fit",
    "game": "bridge",
    "method": "sample",
    "trials": 500,
    "average": {"long": "spades(north) >= ${least}"},
    "sweep": {"least": [4, 5]},
}
PREFACE = {"title": "Long  <b>suits</b>", "note": "First line\nSecond \x1b[31m line"}


def report(results):
    return (results.folder / "report.txt").read_text(encoding="utf-8")


def test_a_title_and_notes_reach_the_report_and_change_no_result(tmp_path):
    plain, noted = {"seed": 1, "scenarios": [SWEPT]}, {"seed": 1, "scenarios": [SWEPT | {"note": "${least} or more"}]}
    assert read_study(plain).identity == read_study(noted | PREFACE).identity
    assert read_study(plain).items[0].written == read_study(noted | PREFACE).items[0].written
    before, after = cardsim.run(plain), cardsim.run(noted | PREFACE, tmp_path)
    assert after.scenarios.equals(before.scenarios)
    assert after.averages.equals(before.averages)
    assert (after.title, after.note) == ("Long <b>suits</b>", PREFACE["note"])
    text = report(after)
    assert text.startswith("Long <b>suits</b>\n#################\nFirst line\nSecond \\x1b[31m line\n")
    assert "fit[least=5]\n============\n5 or more\n" in text
    study = json.loads((tmp_path / "manifest.json").read_text(encoding="utf-8"))["study"]
    assert report(cardsim.run(study)) == text
    (tmp_path / "manifest.json").unlink()
    assert remake_reports(Folder(tmp_path)) == text.replace("Seed 1. ", "")


def test_rows_with_notes_stay_in_one_batch():
    rows = [{"hero": "AsAh", "why": f"hand {number}"} for number in range(250)]
    keys = {"game": "poker", "players": ["${hero}", "KdKc"], "board": "2c7d9h", "rows": rows, "note": "See ${why}."}
    assert len(list(read_study({"scenarios": [keys]}).jobs())) == 1
    assert "[row=250]\n===================\nSee hand 249.\n" in report(cardsim.run({"scenarios": [keys]}))


def test_a_value_that_is_a_list_goes_by_its_label():
    keys = {"game": "poker", "players": ["AsAh", "${rest}"], "sweep": {"rest": {"two": ["KK", "QQ"]}}}
    (resolved,) = read_study({"defaults": {"note": "against ${rest}"}, "scenarios": [keys]}).resolved
    assert resolved["note"] == "against two"


@pytest.mark.parametrize(
    ("top", "own", "words"),
    [
        ({"title": "x" * 201}, {}, "'title' has 201 characters, and 200 is the most"),
        ({"note": ["a"]}, {}, "'note' takes one value, not a list"),
        ({}, {"note": "x" * 5001}, "5,000 is the most"),
        ({}, {"note": "at ${lest}"}, "did you mean 'least'"),
        ({}, {"title": "x"}, "it belongs at the top of the study"),
    ],
)
def test_mistakes(top, own, words):
    with pytest.raises(InputError, match=words):
        read_study(top | {"scenarios": [SWEPT | own]})
