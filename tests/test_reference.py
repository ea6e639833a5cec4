"""The manual's lists of keys and of functions are complete, and their examples work."""

import re
import shutil
from fractions import Fraction

import pytest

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
from cardsim.text.keys import AnyOf, Fields, MappingOf, OneOrList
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
    """The dotted names of all the keys within a shape."""
    match shape:
        case Fields():
            named = shape.keys.items()
            return {path for name, key in named for path in (prefix + name, *paths(key.shape, f"{prefix}{name}."))}
        case AnyOf():
            return {path for one in shape.shapes for path in paths(one, prefix)}
        case OneOrList(inner) | MappingOf(inner):
            return paths(inner, prefix)
    return set()


def test_the_keys_of_every_study_and_scenario_are_listed():
    assert listed(KEY_ROWS, "Key", [TOP]) == set(STUDY)
    assert listed(KEY_ROWS, "Key", ["Every scenario"]) == paths(Fields(SCENARIO)) | UNDECLARED_KEYS


@pytest.mark.parametrize("game", GAMES)
def test_the_keys_of_each_game_are_listed(game):
    assert listed(KEY_ROWS, "Key", sections_of(game)) == paths(Fields(GAMES[game].keys))


@pytest.mark.parametrize(("row", "game"), cases(KEY_ROWS, "Key"))
def test_the_example_of_each_key_has_that_key_and_is_sound(row, game, write, tmp_path):
    example = row["Example"].strip("`")
    assert all(row.values())
    assert all(f"{part}:" in example for part in names_in(row["Key"])[0].split("."))

    keys = {"game": game} if game else {"scenarios": "[{game: bridge}]"}
    if game == "poker" and not example.startswith(("players", "hands", "file")):
        keys["players"] = "[AsAh, random]"
    if example.startswith("leads"):
        keys["predeal"] = "west QJ93.A7652.84.T3"
    if example.startswith(("sweep", "rows")):
        keys["condition"] = "'hcp(north) >= ${least}'"
    if "configs/" in example:
        shutil.copytree(ROOT / "configs", tmp_path / "configs")
    write(DEAL, "tournament.pbn")
    mapping = ", ".join([*(f"{key}: {value}" for key, value in keys.items() if not example.startswith(key)), example])
    assert read_study(write(f"scenarios: [{{{mapping}}}]" if game else f"{{{mapping}}}")).scenarios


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
