"""Long and deep input is ordinary, and past each stated limit comes a refusal that names it."""

import tracemalloc

import pytest

from cardsim import InputError
from cardsim.games.bridge import deal_files, features
from cardsim.games.bridge.direct import intervals
from cardsim.games.bridge.script import actions
from cardsim.games.bridge.script.statements import read_script
from cardsim.query.parsing import scanner
from cardsim.text.located import Source, Text
from tests.support import dealer, planned

TERMS = [f"hcp(north) == {30 + n}" for n in range(1500)]
"""More than Python's own calls may nest."""
RARE = "after 16,777,216 deals, draws north directly: 1 deal in 330,572"
FORMS = {
    "nested to the left": {"condition": "(" * len(TERMS) + "0" + "".join(f" or {term})" for term in TERMS)},
    "nested to the right": {"condition": "".join(f"({term} or " for term in TERMS) + "0" + ")" * len(TERMS)},
    "choices in choices": {"condition": "".join(f"not ({term}) ? " for term in TERMS) + "0" + " : 1" * len(TERMS)},
    "definitions, each used before it is given": {
        "define": {f"d{n}": f"{term} or d{n + 1}" for n, term in enumerate(TERMS)} | {f"d{len(TERMS)}": "rnd(1)"},
        "condition": "d0",
    },
}


@pytest.mark.parametrize("keys", FORMS.values(), ids=FORMS)
def test_a_deep_condition_is_planned_and_analysed(keys):
    assert planned(game="bridge", trials=10**9, **keys).plan.approach == RARE


def test_the_analysis_of_a_long_condition_holds_little():
    condition = " or ".join(f"hcp(north) * spades(north) + {n} == 200" for n in range(150))
    planned(game="bridge", condition="hcp(north) > 9")
    tracemalloc.start()
    try:
        planned(game="bridge", condition=condition)
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("module", "budget"), [(intervals, "_MOST_HELD_BYTES"), (features, "_MOST_FEATURES")])
def test_an_analysis_that_runs_out_of_room_rules_out_no_match(monkeypatch, module, budget):
    monkeypatch.setattr(module, budget, 0)
    plan = planned(game="bridge", trials=10**9, condition="hcp(north) >= 30").plan
    assert plan.always is None
    assert int(plan.approach.rpartition(" ")[2].replace(",", "") or 1) < 330_572


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (" " * 2_000_001, "this script is longer than 2,000,000 characters"),
        ("$0 " * 3000, "with its parameters put in, this script is longer than 2,000,000"),
        ("(" * 20_001, "20,000 levels is the most"),
        ("/* " * 100_000, "this comment is never closed"),
        ("d = rnd(2)" + " + 1" * 1000 + " condition d" + " + d" * 30, "such repeats come to over 25,000"),
        ("shape{north, xxxx:" + "s+" * 500 + "s}", "at most 1,000 characters"),
        ("action printes(1" + ", 1" * 1000 + ")", "at most 1,000 values"),
        ("action frequency (1, 0, 1000000)", "1,000,000 is the most"),
        ("action " + "frequency (1, 1, 1000000), " * 6, "over 5,000,000 bins"),
    ],
    ids=lambda text: text[:20],
)
def test_a_script_past_a_limit(script, words):
    with pytest.raises(InputError, match=rf"^script:1:\d+: .*{words}"):
        dealer(script, "--param", "0=" + "1+" * 500)


def test_too_many_words(monkeypatch):
    monkeypatch.setattr(scanner, "MAX_TOKENS", 5)
    assert read_script(Text.of(Source("1 + 2 + 3", "s")), {}).condition
    with pytest.raises(InputError, match="s:1:11: this is past the limit of 5 words and signs"):
        read_script(Text.of(Source("1 + 2 + 3 + 4", "s")), {})


def test_too_many_measures(monkeypatch):
    monkeypatch.setattr(actions, "MAX_MEASURES", 10)
    with pytest.raises(InputError, match="s:2: with this the actions have over 10 measures"):
        read_script(Text.of(Source("action average 1\naction evalcontract", "s")), {})


def test_too_many_deals(monkeypatch):
    monkeypatch.setattr(deal_files, "MAX_DEALS", 2)
    with pytest.raises(InputError, match="d:3: a file may have at most 2 deals"):
        deal_files.read_deals(Text.of(Source('[Deal "N:- - - -"]\n' + '[Deal "#"]\n' * 2, "d")))
