"""The keys that a scenario of any game takes, and those at the top of a study."""

from cardsim.games import GAMES
from cardsim.text.entry import MAX_SEED
from cardsim.text.keys import (
    ANYTHING,
    NUMBER,
    TEXT,
    AnyOf,
    Choice,
    Fields,
    Key,
    MappingOf,
    OneOrList,
    RealNumber,
    WholeNumber,
)

_ANY_NUMBER = RealNumber(-1e18, 1e18)
_WHERE = Key(TEXT, "Measure only the matches for which this expression is not 0.")

AVERAGE = {"of": Key(TEXT, "The expression to average."), "where": _WHERE}
AXIS = {
    "of": Key(TEXT, "The expression to count."),
    "from": Key(_ANY_NUMBER, "The first bin. What is less goes in a Low row."),
    "to": Key(_ANY_NUMBER, "The last bin. What is more goes in a High row."),
    "width": Key(_ANY_NUMBER, "The width of a bin. Each bin is listed under its lowest value."),
    "where": _WHERE,
}

SCENARIO = {
    "name": Key(TEXT, "Names the scenario's rows. By default scenario_1, scenario_2 and so on."),
    "note": Key(TEXT, "Text that the reports show with the scenario. It changes no result."),
    "game": Key(Choice(GAMES), "What is dealt. Each game adds keys and functions of its own."),
    "trials": Key(NUMBER, "How many deals to make, as in 1e8 or 100M. With no limit at all, 1e6."),
    "produce": Key(NUMBER, "Stop at this many matches."),
    "precision": Key(TEXT, "Stop at this standard error: 1e-4 is absolute, 1% relative."),
    "time": Key(TEXT, "Stop after this much work, summed over resumes: 90s, 20m, 1h30m."),
    "method": Key(
        Choice(("auto", "sample", "exact")),
        "Sample, or enumerate exactly. The default, auto, takes whichever is quicker.",
    ),
    "define": Key(
        MappingOf(AnyOf(TEXT, MappingOf(TEXT))),
        "Names for expressions, which may have parameters: name(a, b). A mapping from labels to tests is a category.",
    ),
    "condition": Key(TEXT, "A deal matches if this expression is not 0. Only matches are measured."),
    "average": Key(
        AnyOf(MappingOf(AnyOf(TEXT, Fields(AVERAGE))), TEXT),
        "Labels and expressions, or {of: E, where: TEST}. The average of a test is its probability.",
    ),
    "frequency": Key(
        AnyOf(MappingOf(OneOrList(AnyOf(TEXT, Fields(AXIS)))), TEXT),
        "Labels and histograms: an expression, {of: E, from: 0, to: 20, width: 5}, or a list of two for a 2-D one.",
    ),
    "compare": Key(
        MappingOf(MappingOf(AnyOf(TEXT, MappingOf(TEXT)))),
        "Labels, each with options and their expressions. The options are scored against each other on the same deals.",
    ),
    "by": Key(
        AnyOf(OneOrList(TEXT), MappingOf(TEXT)),
        "An expression, a list, or names and expressions. Each measure and equity is also given for each value.",
    ),
    "keep": Key(
        AnyOf(WholeNumber(least=0), MappingOf(WholeNumber(least=0))),
        "Store the first N matches. With 'by', {each: 4} or {weak: 2, strong: 6} stores so many for each group.",
    ),
    "sweep": Key(
        MappingOf(AnyOf(Choice([name for game in GAMES.values() for name in game.sweeps]), ANYTHING)),
        "Names, each with a list or a span such as 10..14: a scenario for each combination, with ${name} for a value.",
    ),
    "rows": Key(
        AnyOf(TEXT, OneOrList(MappingOf(ANYTHING))),
        "A CSV or Parquet file, or a list of mappings: one scenario for each row, with ${column} for its cell.",
    ),
    "replicate": Key(WholeNumber(least=0), "A number that gives an otherwise equal scenario other deals."),
}


def _keys_of_any_game() -> dict[str, Key]:
    """The keys that the games add. A name that has different meanings in two games may take the shape of either."""
    meanings: dict[str, dict[str, Key]] = {}
    for title, game in GAMES.items():
        for name, key in game.keys.items():
            if key not in meanings.setdefault(name, {}).values():
                meanings[name][title] = key
    return {
        name: Key(
            AnyOf(*(key.shape for key in keys.values())),
            " ".join(f"({title}) {key.description}" for title, key in keys.items()),
            any(key.reads_spans for key in keys.values()),
        )
        for name, keys in meanings.items()
    }


ANY_GAME = _keys_of_any_game()
EVERY_KEY = SCENARIO | ANY_GAME

STUDY = {
    "title": Key(TEXT, "The heading of the reports. It changes no result."),
    "note": Key(TEXT, "Text that the reports show under their heading. It changes no result."),
    "seed": Key(WholeNumber(0, MAX_SEED), "The same seed gives the same results. Left out, one is drawn and recorded."),
    "defaults": Key(Fields(EVERY_KEY), "Keys for each scenario that does not say, if its game has them."),
    "scenarios": Key(OneOrList(ANYTHING), "Each deals, keeps the deals that meet a condition, and measures them."),
}
