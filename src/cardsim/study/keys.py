"""The keys that a scenario of any game takes, and those at the top of a study."""

from cardsim.games import GAMES
from cardsim.text.keys import ANYTHING, NUMBER, TEXT, Choice, Either, Fields, Key, Labelled, Several

METHODS = ("auto", "sample", "exact")

AXIS = {
    "of": Key(TEXT, "The expression to count."),
    "from": Key(NUMBER, "The first bin. What is less goes in a Low row."),
    "to": Key(NUMBER, "The last bin. What is more goes in a High row."),
}

SCENARIO = {
    "name": Key(TEXT, "Names the scenario's rows. By default scenario_1, scenario_2 and so on."),
    "game": Key(Choice(GAMES), "What is dealt. Each game adds keys and functions of its own."),
    "trials": Key(NUMBER, "How many deals to make, as in 1e8 or 100M. With no limit at all, 1e6."),
    "produce": Key(NUMBER, "Stop at this many matches."),
    "precision": Key(TEXT, "Stop at this standard error: 1e-4 is absolute, 1% relative."),
    "time": Key(TEXT, "Stop after this much work, summed over resumes: 90s, 20m, 1h30m."),
    "method": Key(Choice(METHODS), "Sample, or enumerate exactly. The default, auto, takes whichever is quicker."),
    "define": Key(Labelled(TEXT), "Names for expressions. They are merged with those of the defaults."),
    "condition": Key(TEXT, "A deal matches if this expression is not 0. Only matches are measured."),
    "average": Key(Either(Labelled(TEXT), TEXT), "Labels and expressions. The average of a test is its probability."),
    "frequency": Key(
        Either(Labelled(Several(Either(TEXT, Fields(AXIS)))), TEXT),
        "Labels and histograms: an expression, {of: E, from: 0, to: 20}, or a list of two for a 2-D one.",
    ),
    "by": Key(Several(TEXT), "An expression, or a list. Each measure and equity is also given for each value."),
    "keep": Key(NUMBER, "Store the first so many matches, with a column for each measure."),
    "sweep": Key(
        Labelled(Either(Choice([name for game in GAMES.values() for name in game.sweeps]), ANYTHING)),
        "Names and their values: one scenario for each combination, with ${name} standing for the value.",
    ),
    "replicate": Key(NUMBER, "A number that gives an otherwise equal scenario other deals."),
}

EVERY_KEY = dict.fromkeys([*SCENARIO, *(key for game in GAMES.values() for key in game.keys)])

STUDY = {
    "seed": Key(NUMBER, "The same seed gives the same results. Left out, one is drawn and recorded."),
    "defaults": Key(Labelled(ANYTHING), "Keys for each scenario that does not say, if its game has them."),
    "scenarios": Key(
        Several(Labelled(ANYTHING)), "Each deals, keeps the deals that meet a condition, and measures them."
    ),
}
