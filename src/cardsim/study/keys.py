"""The keys that a scenario of any game takes, and those at the top of a study."""

from cardsim.games import GAMES
from cardsim.query.compiling.graph import INT32
from cardsim.text.entry import MAX_SEED
from cardsim.text.keys import ANYTHING, NUMBER, TEXT, AnyOf, Choice, Fields, Key, MappingOf, OneOrList, WholeNumber

AXIS = {
    "of": Key(TEXT, "The expression to count."),
    "from": Key(WholeNumber(*INT32), "The first bin. What is less goes in a Low row."),
    "to": Key(WholeNumber(*INT32), "The last bin. What is more goes in a High row."),
}

SCENARIO = {
    "name": Key(TEXT, "Names the scenario's rows. By default scenario_1, scenario_2 and so on."),
    "game": Key(Choice(GAMES), "What is dealt. Each game adds keys and functions of its own."),
    "trials": Key(NUMBER, "How many deals to make, as in 1e8 or 100M. With no limit at all, 1e6."),
    "produce": Key(NUMBER, "Stop at this many matches."),
    "precision": Key(TEXT, "Stop at this standard error: 1e-4 is absolute, 1% relative."),
    "time": Key(TEXT, "Stop after this much work, summed over resumes: 90s, 20m, 1h30m."),
    "method": Key(
        Choice(("auto", "sample", "exact")),
        "Sample, or enumerate exactly. The default, auto, takes whichever is quicker.",
    ),
    "define": Key(MappingOf(TEXT), "Names for expressions. They are merged with those of the defaults."),
    "condition": Key(TEXT, "A deal matches if this expression is not 0. Only matches are measured."),
    "average": Key(AnyOf(MappingOf(TEXT), TEXT), "Labels and expressions. The average of a test is its probability."),
    "frequency": Key(
        AnyOf(MappingOf(OneOrList(AnyOf(TEXT, Fields(AXIS)))), TEXT),
        "Labels and histograms: an expression, {of: E, from: 0, to: 20}, or a list of two for a 2-D one.",
    ),
    "by": Key(OneOrList(TEXT), "An expression, or a list. Each measure and equity is also given for each value."),
    "keep": Key(WholeNumber(least=0), "Store the first N matches, with a column for each measure."),
    "sweep": Key(
        MappingOf(AnyOf(Choice([name for game in GAMES.values() for name in game.sweeps]), ANYTHING)),
        "Names and their values: one scenario for each combination, with ${name} standing for the value.",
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
        )
        for name, keys in meanings.items()
    }


ANY_GAME = _keys_of_any_game()
EVERY_KEY = SCENARIO | ANY_GAME

STUDY = {
    "seed": Key(WholeNumber(0, MAX_SEED), "The same seed gives the same results. Left out, one is drawn and recorded."),
    "defaults": Key(Fields(EVERY_KEY), "Keys for each scenario that does not say, if its game has them."),
    "scenarios": Key(OneOrList(ANYTHING), "Each deals, keeps the deals that meet a condition, and measures them."),
}
