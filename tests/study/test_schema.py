"""The schema accepts what the reader does, and finds a wrong key as it does."""

import re

import jsonschema
import pytest
import yaml

from cardsim import InputError
from cardsim.games import GAMES
from cardsim.study.keys import SCENARIO
from cardsim.study.reading import read_study
from cardsim.study.schema import study_schema
from cardsim.text.keys import Choice
from tests.support import ROOT, mixed_study

VALIDATOR = jsonschema.Draft7Validator(study_schema())
FILES = [*sorted((ROOT / "configs").glob("*.yaml")), *(game.starter for game in GAMES.values())]
BLOCKS = [
    block
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", page.read_text(encoding="utf-8"))
    if not block.startswith("# src/")  # a file of the game that contributors are shown how to add
]
POKER = "game: poker, players: [AsAh, KsKh]"
EVERY_MEASURE = """
scenarios:
  - name: opposite_an_opening
    game: bridge
    define:
      balanced(seat): shape(seat, any 4333 + any 4432 + any 5332)
      band: {weak: hcp(north) < 10, medium: hcp(north) < 15, strong: else}
    condition: between(hcp(south), 12, 14) and balanced(south)
    by: band
    average:
      adjusted: hcp(north) + 0.5 * tens(north)
      when_flat: {of: hcp(north), where: balanced(north)}
    frequency:
      bands: band
      value: {of: cccc(north), width: 100}
    compare:
      longest: {spades: spades(north), hearts: hearts(north)}
"""


def complaints(study):
    """An editor gives YAML's types to values, but takes every key for text."""

    def keyed(value):
        if isinstance(value, dict):
            return {str(key): keyed(item) for key, item in value.items()}
        return list(map(keyed, value)) if isinstance(value, list) else value

    plain = keyed(yaml.safe_load(study) if isinstance(study, str) else study)
    return [error.message for error in VALIDATOR.iter_errors(plain)]


def test_it_is_a_schema_that_describes_each_key():
    schema = study_schema()
    jsonschema.Draft7Validator.check_schema(schema)
    for name, game in GAMES.items():
        assert list(schema["definitions"][name]["properties"]) == [*SCENARIO, *game.keys]
        assert all(re.fullmatch(r".{10,119}\.", key.description) for key in {**SCENARIO, **game.keys}.values())


def test_it_accepts_the_configs_the_starters_and_the_manuals_studies():
    studies = [*(path.read_text(encoding="utf-8") for path in FILES), *BLOCKS, mixed_study()]
    assert len(studies) > 15
    assert [(study, found) for study in studies if (found := complaints(study))] == []


@pytest.mark.parametrize(
    "study",
    [
        *(
            f"scenarios: [{{game: bridge, trials: {count}}}]"
            for count in ("1e8", "1.0e+8", "100", "100M", "'1,000'", "1_000", "'2 k'", "'+5'")
        ),
        "{seed: null, defaults: null, scenarios: [{game: bridge}]}",
        "{seed: 1e3, defaults: {game: bridge, trials: 5}, scenarios: [{trials: null, predeal: south SA}, {}]}",
        "{defaults: {game: bridge, predeal: south SA, variant: razz}, scenarios: [{game: poker, players: [As, Ks]}]}",
        "{defaults: {game: '${g}'}, scenarios: [{cards: 3, sweep: {g: [arithmetic, knock]}}]}",
        "scenarios: [{game: '${g}', cards: 3, sweep: {g: [arithmetic, knock]}}]",
        "scenarios: [{game: POKER, variant: Short_Deck, method: ' Sample', players: [AA, random], board: , name: no}]",
        f"scenarios: [{{{POKER}, variant: 'omaha${{v}}', trials: '1e${{n}}', sweep: {{v: [_five], n: 3}}}}]",
        "scenarios: [{game: poker, players: '${all}', sweep: {all: {two: [AA, KK]}}}]",
        "scenarios: [{game: poker, players: [99, '${rival}'], precision: 1%, sweep: {rival: [AA, 88]}}]",
        "scenarios: [{game: bridge, average: '${d}', sweep: {d: {one: {x: 1}}}}]",
        "scenarios: [{game: bridge, frequency: {h: {of: 1, '${k}': 0, to: '${n}'}}, sweep: {k: [from], n: [3]}}]",
        "scenarios: [{game: bridge, frequency: {h: [hcp(north), {of: 1, from: -1, to: 3}]}, by: [1, 2], direct: 'no'}]",
        "scenarios: [{game: bridge, frequency: hcp(north), pointcount: [5, 3], params: {0: west}, direct: false}]",
        "scenarios: [{game: arithmetic, values: {1-3: 2, 25: 1}, target: 24, operations: '+-', distinct: yes}]",
        "scenarios: [{game: arithmetic, operands: [1, 3], copies: unlimited, operations: [add, x], target: card}]",
        "scenarios: [{game: knock, players: [{}, {skill: 0.5}], barred: {cycle: [none, [add, divide]]}, timer: 20}]",
        EVERY_MEASURE,
        "scenarios: [{game: bridge, pointcount: [4, 2.8], by: {a: c, b: 0.5}, define: {c: {1: else}}, average: 1}]",
        "scenarios: [{game: bridge, frequency: {h: [1, {of: 1.5, from: -0.5, to: 2, width: 0.25, where: 1}]}}]",
        "scenarios: [{game: bridge, compare: {c: {of: {a: hcp(north), b: 2.5}, where: aces(north)}}}]",
        "scenarios: [{game: bridge, compare: {c: '${o}'}, sweep: {o: {one: {a: 1, b: 2}}}}]",
        "scenarios: [{game: poker, players: ['${a}', '${b}'], rows: [{a: AA, b: 22}, {a: KK, b: [QQ, JJ], c: null}]}]",
        "{defaults: {rows: [{n: 1}]}, scenarios: [{game: bridge, trials: '${n}', sweep: {k: 10..30 step 5}}]}",
        "scenarios: [{game: knock, players: 3, barred: random}, {game: knock, barred: [none, divide]}]",
    ],
)
def test_it_accepts_what_the_reader_accepts(write, study):
    assert read_study(write(study)).scenarios
    assert complaints(study) == []


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ("scenarios: [{game: bridge, trails: 5}]", "trails"),
        ("scenarios: [{game: Bridge, board: As}]", "board"),
        ("scenarios: [{game: knock, operands: [1, 2]}]", "operands"),
        ("scenarios: [{game: '${g}', trails: 5, sweep: {g: [bridge]}}]", "trails"),
        ("{defaults: {game: bridge}, scenarios: [{board: As}]}", "board"),
        (f"{{defaults: {{game: bridge}}, scenarios: [{{{POKER}, predeal: south SA}}]}}", "predeal"),
        ("{defaults: {trails: 5}, scenarios: [{game: bridge}]}", "trails"),
        ("{defaults: {name: x}, scenarios: [{game: bridge}]}", "name"),
        ("{defaults: {game: bridge}, scenarios: [{game: null}]}", "None"),
        ("{sede: 1, scenarios: [{game: bridge}]}", "sede"),
        ("scenarios: [{trials: 5}]", "game"),
        ("scenarios: [{game: pokr}]", "pokr"),
        (f"scenarios: [{{{POKER}, variant: omah}}]", "omah"),
        ("scenarios: [{game: bridge, trials: many}]", "many"),
        ("scenarios: [{game: bridge, direct: perhaps}]", "perhaps"),
        ("scenarios: [{game: bridge, condition: [1, 2]}]", "[1, 2]"),
        ("scenarios: [{game: bridge, frequency: {h: {of: 1, form: 0, to: 3}}}]", "form"),
        ("scenarios: [{game: knock, players: [{skil: 1}, {}]}]", "skil"),
        ("scenarios: [{game: bridge, average: {a: {of: 1, were: 1}}}]", "were"),
        ("scenarios: [{game: bridge, frequency: {h: {of: 1, width: wide}}}]", "wide"),
        ("scenarios: [{game: bridge, compare: {a: hcp(north), b: hcp(south)}}]", "hcp(north)"),
        ("scenarios: [{game: bridge, rows: [AA, KK]}]", "AA"),
        ("scenarios: []", "[]"),
        ("seed: 1", "scenarios"),
    ],
)
def test_it_rejects_what_the_reader_rejects(write, study, words):
    with pytest.raises(InputError):
        read_study(write(study))
    assert words in " ".join(complaints(study))


@pytest.mark.parametrize("game", GAMES)
def test_the_reader_offers_the_very_choices_that_are_declared(game):
    base = {"game": game, **({"players": ["random", "random"]} if game == "poker" else {})}
    for name, key in {**SCENARIO, **GAMES[game].keys}.items():
        if isinstance(key.shape, Choice):
            with pytest.raises(InputError, match=f"choose from {', '.join(key.shape.words)}$"):
                read_study({"scenarios": [base | {name: "???"}]})
