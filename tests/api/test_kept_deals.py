"""`Results.deals`: whole sweeps, ordered labels, and cards as numbers."""

import re

import pytest

import cardsim
from cardsim import Card
from cardsim.games.poker.variants import VARIANTS
from tests.support import ROOT, run_one

POKER = {"game": "poker", "players": ["random", "random"], "trials": 40, "keep": 40}


def cards_in(text):
    if "." in text:
        return [rank + suit for suit, ranks in zip("shdc", text.split("."), strict=True) for rank in ranks]
    return re.findall(r"\w\w", text)


def assert_numbered(results, name):
    texts, numbers = results.deals(name), results.deals(name, cards="numbers")
    hands = [column for column in texts if column not in numbers]
    assert len(texts) > 0
    assert len(hands) >= 2
    for hand in hands:
        expected = [[Card.from_letters(card).number for card in cards_in(text)] for text in texts[hand]]
        columns = [f"{hand}_{place + 1}" for place in range(len(expected[0]))]
        assert numbers[columns].values.tolist() == expected
        numbers = numbers.drop(columns=columns)
    assert numbers.equals(texts.drop(columns=hands))


@pytest.mark.parametrize(
    "scenario",
    [
        *({**POKER, "variant": variant} for variant in VARIANTS),
        {"game": "poker", "hands": "As 0h ?0 ?1 ?2\nAc Kc ?2 ?3 ?4 ?5", "trials": 9, "keep": 9},
        {**POKER, "variant": "stud", "sweep": {"board": ["AsKs"]}},
        {"game": "bridge", "predeal": "south SAKQJT98765432", "average": {"x": "hcp(north)"}, "trials": 40, "keep": 40},
    ],
)
def test_cards_are_numbered_as_card_number(scenario):
    results = run_one(**scenario)
    assert_numbered(results, results.scenarios["scenario"][0])


def test_a_folder_of_format_1_gives_numbers_and_whole_sweeps():
    results = cardsim.load(ROOT / "tests" / "folders" / "release_9e2bc7b" / "finished")
    for name in ("opening", "pair", "ranges"):
        assert_numbered(results, name)
    with pytest.raises(cardsim.InputError, match="is for poker and bridge"):
        results.deals("twenty_four", cards="numbers")


def test_the_numbers_go_into_evaluate():
    deals = run_one(**POKER, frequency={"made": "rank(p1)"}).deals("it", cards="numbers")
    ranked = cardsim.evaluate(deals.filter(regex="^(p1|board)_").to_numpy())
    assert ranked["ranking"].tolist() == deals["made_label"].tolist()


def test_a_sweep_comes_as_one_table():
    sweep = {"rivals": {"one": ["random"], "two": ["random", "random"]}, "test": ["1", "0"]}
    keys = {"players": ["AsKs", "${rivals}"], "condition": "wins(p1) * ${test}", "average": {"scenario": "wins(p1)"}}
    results = run_one(**POKER | keys, sweep=sweep)
    deals, parts = results.deals("it", cards="numbers"), results.scenarios
    assert deals["scenario"].tolist() == parts["scenario"].repeat(parts["matches"]).tolist()
    assert deals["scenario"].dtype == parts["scenario"].dtype
    assert deals.columns.tolist()[:9] == ["scenario", "deal", "p1_1", "p1_2", "p2_1", "p2_2", "p3_1", "p3_2", "board_1"]
    assert (deals["p3_1"].dtype, deals["p2_1"].dtype, set(deals["scenario_2"])) == ("Int16", "int16", {1})
    assert deals["p3_1"].isna().tolist() == (deals["rivals"] < "two").tolist()


def test_labels_are_ordered_as_in_the_tables():
    results = run_one(
        **POKER,
        define={"size": {"small": "high_card(flop) < 12", "big": "else"}},
        by={"size": "size", "first": "${first}"},
        average={"made": {"of": "rank(p1)", "where": "wins(p1)"}},
        compare={"pick": {"z": "rank(p2)", "a": "1"}},
        sweep={"first": {"number": "high_card(flop)", "label": "rank(p1)"}},
    )
    deals = results.deals("it")
    for column in ("size", "first_2"):
        assert deals[column].dtype == results.comparisons[column].dtype
    assert deals["size"].cat.categories.tolist() == ["small", "big"]
    assert (deals["made_label"] >= "TWO_PAIR").tolist() == (deals["made"] >= 2).tolist()
    assert not (deals["pick_z_label"] == "STRAIGHT_FLUSH").any()
    table = results.comparisons
    assert table["option"].cat.categories.tolist() == table["against"].cat.categories.tolist() == ["z", "a"]
    assert table.sort_values("scoring")["scoring"].unique().tolist() == ["value", "difference", "matchpoints"]


def test_mistakes():
    results = run_one(game="bridge", trials=1, sweep={"n": [1, 2]})
    with pytest.raises(cardsim.InputError, match="'it' kept no deals"):
        results.deals("it")
    with pytest.raises(cardsim.InputError, match="did you mean 'it'"):
        results.deals("its")
    with pytest.raises(cardsim.InputError, match="did you mean 'numbers'"):
        results.deals("it", cards="number")
