"""How large a study may be. Each bound is far above real use, and low enough that passing it is soon found out."""

MAX_STUDY_BYTES = 20_000_000
MAX_LINES = 1_000_000
MAX_FILES_CHARACTERS = 200_000_000
"""Of all the files that a study names."""
MAX_DEPTH = 30
MARKS = ":,-[{\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2022\uff1a"
"""Each key or value of a YAML file goes with one of these, and they can be counted at once, unlike what they mark."""
MAX_MARKS = 500_000
MAX_VALUES = 1_000_000
"""The keys and values of a dict, or of a YAML file with its aliases expanded."""
MAX_CHARACTERS = 100_000_000
"""In all the keys and values, with aliases, defaults and sweeps expanded."""
MAX_SCENARIOS = 200_000
MAX_SWEPT_VALUES = 10_000_000
"""The keys and values of all the scenarios, with defaults and sweeps expanded."""
MAX_SCENARIO_VALUES, MAX_SCENARIO_CHARACTERS = 100_000, 5_000_000
