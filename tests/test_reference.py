"""The manual's lists of keys and of functions are complete, and their examples work."""

import re
import shutil
from fractions import Fraction

import pytest
import yaml

from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games import GAMES
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.names import GENERAL_FUNCTIONS
from cardsim.query.questions import Questions
from cardsim.study.keys import SCENARIO, STUDY
from cardsim.study.plain_entries import from_plain
from cardsim.study.reading import read_study
from cardsim.text.entry import declare
from cardsim.text.keys import ANYTHING, FLAG, AnyOf, Choice, Fields, MappingOf, OneOrList, RealNumber, WholeNumber
from cardsim.text.located import Source, Text
from tests.support import ROOT, planned

TOP = "The top of a study"
GAMES_OF_SECTION = {
    "Every scenario": ["bridge"],
    "Every game": ["bridge"],
    "Poker": ["poker"],
    "Bridge": ["bridge"],
    "Arithmetic and knock": ["arithmetic", "knock"],
    "Arithmetic only": ["arithmetic"],
    "Arithmetic": ["arithmetic"],
    "Knock only": ["knock"],
    "Knock": ["knock"],
}
UNDECLARED_KEYS = {"compare.of", "compare.where", "keep.each"}
"""These stand among names that the user chooses, so the code that reads them knows them, and no declaration does."""
MOST_WORDS_IN_FORM, LARGEST_BOUND_IN_FORM = 8, 1000
"""A form names the words that a key takes, and the bounds of its number, unless they are too many or too wide."""
TO_SHOW_DEFAULT = {
    "pot": {"average": "chips(p1)"},
    "pointcount": {"average": "hcp(north)"},
    "direct": {"condition": "hcp(north) > 30", "method": "sample"},
    "trials": {"method": "sample"},
    "method": {"condition": "hcp(north) + hcp(south) > 25", "trials": "1"},
}
"""Without these, the example of a key would be the same scenario whatever its value."""
AS_IS = object()
UNLISTED_FUNCTIONS = {"_par", "opc", "usereval", "hcps"}
"""One is internal, and the page's text mentions the others."""
SETUPS = {
    "poker": [{"seats": 1, "average": "rank(p1)"}, {"seats": 2, "stacks": 100}, {"variant": "omaha_hi_lo", "seats": 2}]
}
"""The scenarios for which the page gives ranges. A function takes the first that has it."""
DEAL = '[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n'


def read_rows(page, first_column):
    """The rows of the tables that start with this column. Each is a dict by column, with its `section` added."""
    rows, section, columns = [], None, []
    for line in (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if line.startswith("#") and line.lstrip("# ") in (TOP, *GAMES_OF_SECTION):
            section = line.lstrip("# ")
        if not cells or not columns:
            columns = cells
        elif columns[0] == first_column and cells[0] != "---":
            rows.append(dict(zip(columns, cells, strict=True), section=section))
    return rows


def names_in(cell):
    if span := re.fullmatch(r"`(\w+)\.0` to `\1\.9`", cell):
        return [f"{span[1]}.{digit}" for digit in range(10)]
    return re.findall(r"`([\w.]+)[^`]*`", cell)


def listed(rows, column, sections):
    return {name for row in rows if row["section"] in sections for name in names_in(row[column])}


def sections_of(game):
    return [section for section, games in GAMES_OF_SECTION.items() if game in games and not section.startswith("Every")]


def cases(rows, column):
    return [
        pytest.param(row, game, id=f"{game}-{names_in(row[column])[0]}")
        for row in rows
        for game in GAMES_OF_SECTION.get(row["section"], [None])
    ]


KEY_ROWS, FUNCTION_ROWS = read_rows("keys.md", "Key"), read_rows("functions.md", "Function")


def paths(shape, prefix=""):
    """The shapes of all the keys within a shape, by their dotted names."""
    found = {}
    for one in parts(shape):
        for name, key in one.keys.items() if isinstance(one, Fields) else ():
            found |= {prefix + name: key.shape} | paths(key.shape, f"{prefix}{name}.")
    return found


def parts(shape):
    """A shape and those that it is made of, short of any named keys."""
    match shape:
        case AnyOf():
            return [part for one in shape.shapes for part in parts(one)]
        case OneOrList(inner) | MappingOf(inner):
            return [shape, *parts(inner)]
    return [shape]


def test_the_keys_of_every_study_and_scenario_are_listed():
    assert listed(KEY_ROWS, "Key", [TOP]) == set(STUDY)
    assert listed(KEY_ROWS, "Key", ["Every scenario"]) == paths(Fields(SCENARIO)).keys() | UNDECLARED_KEYS


@pytest.mark.parametrize("game", GAMES)
def test_the_keys_of_each_game_are_listed(game):
    assert listed(KEY_ROWS, "Key", sections_of(game)) == paths(Fields(GAMES[game].keys)).keys()


def scenario_for(example, game):
    """The example of a key, with the other keys that it needs."""
    keys = {"game": game} if game else {"scenarios": "[{game: bridge}]"}
    if game == "poker" and not example.startswith(("players", "hands", "file")):
        keys["players"] = "[AsAh, random]"
    if example.startswith("leads"):
        keys["predeal"] = "west QJ93.A7652.84.T3"
    if example.startswith(("sweep", "rows")):
        keys["condition"] = "'hcp(north) >= ${least}'"
    mapping = ", ".join([*(f"{key}: {value}" for key, value in keys.items() if not example.startswith(key)), example])
    return f"scenarios: [{{{mapping}}}]" if game else f"{{{mapping}}}"


@pytest.mark.parametrize(("row", "game"), cases(KEY_ROWS, "Key"))
def test_the_example_of_each_key_has_that_key_and_is_sound(row, game, write, tmp_path):
    example = row["Example"].strip("`")
    assert all(row.values())
    assert all(f"{part}:" in example for part in names_in(row["Key"])[0].split("."))
    if "configs/" in example:
        shutil.copytree(ROOT / "configs", tmp_path / "configs")
    write(DEAL, "tournament.pbn")
    assert read_study(write(scenario_for(example, game))).scenarios


def words_for(shape):
    """Patterns for what the form of a key must mention. Any text will do for a shape that is only text."""
    match shape:
        case AnyOf():
            return [pattern for one in shape.shapes for pattern in words_for(one)]
        case Choice(words):
            return [f"`{word}`" for word in words] if len(words) <= MOST_WORDS_IN_FORM else ["name"]
        case WholeNumber(least, most) | RealNumber(least, most):
            noun = "number" if isinstance(shape, RealNumber) else "count" if least == 1 else "whole number"
            return [f"{least} to {most}" if most and most <= LARGEST_BOUND_IN_FORM else noun]
        case Fields() | MappingOf():
            return ["mapping"]
    return ["`true` or `false`"] * (shape is FLAG)


@pytest.mark.parametrize(("row", "game"), cases(KEY_ROWS, "Key"))
def test_the_form_of_each_key_is_the_declared_one(row, game):
    shapes = paths(Fields(SCENARIO | GAMES[game].keys)) if game else {name: key.shape for name, key in STUDY.items()}
    form = row["Form"]
    if same := re.fullmatch(r"as `([\w.]+)`", form):
        form = next(one["Form"] for one in KEY_ROWS if names_in(one["Key"]) == [same[1]])
    for shape in (shapes[name] for name in names_in(row["Key"]) if name not in UNDECLARED_KEYS):
        assert [words for words in words_for(shape) if not re.search(rf"(?<!\w){words}s?(?![\w.])", form)] == []
        kinds = {type(part) for part in parts(shape)}
        assert "mapping" not in form or kinds & {Fields, MappingOf} or ANYTHING in parts(shape)
        assert not re.search(r"\blist\b", form) or OneOrList in kinds
        if isinstance(shape, Choice):
            assert set(names_in(form)) <= set(shape.words)


def written_default(row):
    """The default of a key as a study would write it, or None if the page gives it only in words."""
    literal = re.fullmatch(r"`([^`]+)`|([\d.e]+)(?: if .*)?|as .* or else `(\w+)`", row["Default"])
    return literal and literal[literal.lastindex]


def study_with(value, row, game):
    """The example of a key as plain data, with some YAML in place of the key's value. None leaves the key out."""
    study = yaml.load(scenario_for(row["Example"].strip("`"), game), yaml.BaseLoader)
    *outer, name = names_in(row["Key"])[0].split(".")
    mappings = study["scenarios"] if game else [study]
    mappings[0] |= TO_SHOW_DEFAULT.get(name, {})
    for key in outer:
        mappings = inner if isinstance(inner := mappings[0][key], list) else [inner]
    labelled = [inner for mapping in mappings if outer for inner in mapping.values() if isinstance(inner, dict)]
    for mapping in [*mappings, *labelled] if value is not AS_IS else ():
        if mapping.pop(name, None) and value:
            mapping[name] = yaml.load(value, yaml.BaseLoader)
    if name == "each":
        mappings[0]["4"] = "1"  # some group must have a quota
    return study


@pytest.mark.parametrize(("row", "game"), cases(filter(written_default, KEY_ROWS), "Key"))
def test_to_write_the_default_of_a_key_is_to_leave_it_out(row, game, write, tmp_path, monkeypatch):
    def meaning(study):
        scenario = read_study(study).scenarios[0]
        plan = scenario.plan
        return plan.fingerprint, scenario.limits, scenario.method, str(scenario.quotas), bool(plan.direct_program)

    write(DEAL * 2, "tournament.pbn")
    monkeypatch.chdir(tmp_path)
    example, default, left_out = (
        meaning(study_with(value, row, game)) for value in (AS_IS, written_default(row), None)
    )
    assert default == left_out
    assert example != left_out


@pytest.mark.parametrize(("row", "game"), cases([row for row in KEY_ROWS if row["Default"] == "required"], "Key"))
def test_a_required_key_cannot_be_left_out(row, game):
    with pytest.raises(InputError, match=names_in(row["Key"])[0].rpartition(".")[2]):
        read_study(study_with(None, row, game))


def dealings(game):
    """Each setup of a game, with its graph and its dealing."""
    for setup in SETUPS.get(game, [{}]):
        graph, given = Graph(), from_plain({"game": game, **setup}).fields()
        yield setup, graph, GAMES[game].deal(given | declare(given, GAMES[game].keys), graph, None)


def functions_of(dealing):
    return {*dealing.vocabulary.functions, *["count"] * bool(dealing.vocabulary.players)}


def test_the_functions_of_every_game_are_listed():
    assert listed(FUNCTION_ROWS, "Function", ["Every game"]) == {*GENERAL_FUNCTIONS, "rnd"} - {"count"}


@pytest.mark.parametrize("game", GAMES)
def test_the_functions_of_each_game_are_listed(game):
    declared = {name for _, _, dealing in dealings(game) for name in functions_of(dealing)} - UNLISTED_FUNCTIONS
    if game == "bridge":
        declared -= {name.removesuffix("s") for name in declared if name.endswith("s")}
    assert listed(FUNCTION_ROWS, "Function", sections_of(game)) == declared


def written_range(term, low, high):
    if term.unbounded:
        return "no fixed bounds"
    if term.labels:
        return f"`{term.labels.labels[low]}` to `{term.labels.labels[high]}`"
    return " to ".join(f"{float(end * Fraction(term.unit or 1)):,.10g}" for end in (low, high))


@pytest.mark.parametrize(("row", "game"), cases(FUNCTION_ROWS, "Function"))
def test_the_example_of_each_function_has_its_range(row, game):
    """The range is the one that the compiler works with, or else that of the values which are really dealt."""
    example = row["Example"].strip("`")
    name = example.partition("(")[0]
    assert name in names_in(row["Function"])
    setups = list(dealings(game))
    if name == "count":
        setups = setups[1:] or setups  # of the players, so there must be more than one
    setup, graph, dealing = next((one for one in setups if name in functions_of(one[2])), setups[0])
    term = Binder(graph, dealing, Questions({}, [])).bind(Text.of(Source(example, "example")))
    if row["Range"] != written_range(term, term.value.low, term.value.high):
        exact = game == "bridge"  # its extremes are too rare to sample, and poker's deals too many to enumerate
        plan = planned(game=game, **setup, method="exact" if exact else "sample", frequency=example).plan
        tally = deal_chunk(Chunk(plan.program, "a key", 0, plan.size if exact else 100_000, None, 0)).tally
        values = [value for (value,), count in tally.counts[plan.frequencies[0].table].items() if count]
        assert row["Range"] == written_range(term, min(values), max(values))
