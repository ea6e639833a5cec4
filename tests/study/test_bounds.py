"""However an excess is made, it is refused by name, and before the work that it would take."""

import itertools

import pytest

from cardsim import InputError
from cardsim.study import jobs
from cardsim.study.reading import read_study
from cardsim.study.yaml_entries import read_yaml
from cardsim.text.located import read_file
from tests.support import planned

BRIDGE = "scenarios:\n- game: bridge\n"
THOUSAND = str(list(range(1000)))
LONG = "1+" * 100_000 + "1"

STUDIES = {
    "it is larger than 20 MB": "#" * 20_000_001,
    "more than 1,000,000 lines": "\n" * 1_000_001,
    "more than 500,000 colons, commas": "- a\n" * 500_001,
    "expand to more than 100,000,000 characters": f"a: &a {LONG}\nb: [{'*a,' * 1000}]",
    "nested more than 30 deep": "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)),
    "with these 1,000 the study has more than 10,000,000 scenarios": (
        f"defaults: {{sweep: {{x: {THOUSAND}}}}}\nscenarios:\n- game: bridge\n"
        f"  sweep: {{x: {THOUSAND}, y: 1..10000}}\n- game: bridge\n"
    ),
    "the study has more than 100,000,000 characters": f"defaults: {{condition: {LONG}}}\n{BRIDGE}" + "- {}\n" * 1000,
    "a scenario has more than 5,000,000 characters": f"{BRIDGE}  condition: {'${x}+' * 99}1\n  sweep: {{x: [{LONG}]}}",
    "a scenario has more than 100,000 keys": f"{BRIDGE}  by: {['${x}'] * 999}\n  sweep: {{x: {{a: {THOUSAND}}}}}",
    "has more than 10,000,000 keys": f"defaults: {{by: {[*range(10_000)]}}}\n{BRIDGE}" + "- {}\n" * 1000,
    "a sweep may have 100 spans": f"{BRIDGE}  sweep: {{x: {[f'{n}..{n}' for n in range(101)]}}}",
}


@pytest.fixture
def planned_names(monkeypatch):
    """A list that gains the name of each scenario that is planned."""
    names, plan_request = [], jobs.plan_request
    monkeypatch.setattr(jobs, "plan_request", lambda name, *rest: names.append(name) or plan_request(name, *rest))
    return names


@pytest.mark.parametrize("words", STUDIES)
def test_a_study_that_is_too_large_is_not_planned(write, planned_names, words):
    with pytest.raises(InputError, match=words):
        read_study(write(STUDIES[words]))
    assert planned_names == []


def test_twenty_thousand_scenarios_may_be_written_out(write):
    scenario = "- name: s{}\n  game: poker\n  players: [AsAh, 'QQ+,AK']\n  trials: 1e4\n  board: Kc7d2h\n"
    study = read_yaml(read_file(write("scenarios:\n" + "".join(map(scenario.format, range(20_000))))))
    assert len(study.fields()["scenarios"].items()) == 20_000


def test_a_dict_that_has_no_end_is_refused():
    looped = {}
    looped["scenarios"] = looped
    for study, words in [
        (looped, "nested more than"),
        ({"scenarios": itertools.repeat(LONG)}, "more than 100,000,000 characters"),
        ({"seed": 10**5000}, "more than 300 digits"),
    ]:
        with pytest.raises(InputError, match=words):
            read_study(study)


@pytest.mark.parametrize(
    ("later", "plans"),
    [({"trails": 5}, 0), ({"condition": "oops"}, 0), ({"sweep": {"x": [1, "oops"]}, "condition": "${x}"}, 2)],
)
def test_a_mistake_does_not_wait_for_a_large_sweep(planned_names, later, plans):
    large = {"game": "poker", "players": ["${a}", "${b}"], "sweep": {"a": "starting_hands", "b": "starting_hands"}}
    with pytest.raises(InputError, match=r"trails|oops"):
        read_study({"scenarios": [large, {"game": "bridge", **later}]})
    assert len(planned_names) == plans


RANGES = {
    "200,000 characters": ("holdem", "AA," * 70_000),
    "5,000 items": ("holdem", "AsKs," * 5001),
    "combos with repeats": ("holdem", "*," * 101),
    "is not a hand": ("holdem", "A" + " - " * 100 + "A"),
    "5,000 patterns": ("omaha", "22+," * 400),
    "more cards than a deck": ("omaha", "A" * 100_000),
    "20 deep": ("omaha", "(" * 21 + "AA" + ")" * 21),
    "brackets 20 deep": ("holdem", "{" * 21 + "AA" + "}" * 21),
    "5,000 patterns once": ("omaha_six", "[22+][22+][22+]," * 3),
    "5,000 items here": ("holdem", "monker:" + "AsKs," * 5001),
    "too many parts": ("omaha_six", "AA" + ":xx" * 100),
    "too many hands": ("omaha_six", "[A-3][A-4][A-5][A-6][A-7][K-2]"),
    "too many hands to go through": ("stud", "AA*****"),
}


@pytest.mark.parametrize("words", RANGES)
def test_a_range_that_is_too_large_is_refused(words):
    variant, written = RANGES[words]
    with pytest.raises(InputError, match=words):
        planned(game="poker", variant=variant, players=[written, "random"])
