"""How large a study may be. Each bound is far above real use, yet low enough that exceeding it is detected quickly."""

MAX_STUDY_BYTES = 20_000_000
MAX_LINES = 1_000_000
MAX_FILES_CHARACTERS = 200_000_000
"""The total size of all the files that a study names."""
MAX_DEPTH = 30
PUNCTUATION = ":,-[{\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2022\uff1a"
"""Every key or value in YAML comes with one of these. Counting them bounds a file's size without parsing it."""
MAX_PUNCTUATION = 500_000
MAX_VALUES = 1_000_000
"""The number of keys and values in a dict, or in a YAML file with its aliases expanded."""
MAX_CHARACTERS = 100_000_000
"""The total length of all the keys and values, with aliases and defaults expanded."""
MAX_SCENARIOS = 10_000_000
"""The number of scenarios, with sweeps and rows expanded. Only those in progress take up memory."""
MAX_SWEPT_VALUES = 10_000_000
"""The number of keys and values in all the items of `scenarios`, with defaults and one combination of each put in."""
MAX_SCENARIO_VALUES, MAX_SCENARIO_CHARACTERS = 100_000, 5_000_000
MAX_COLUMNS, MAX_TABLE_BYTES = 1000, 1_000_000_000
"""The size of a table of `rows`. A CSV file is also held to the bound on any text file, which is 100 MB."""
MAX_SPANS = 100
"""The number of spans in one sweep's list."""
MAX_TITLE_CHARACTERS, MAX_NOTE_CHARACTERS = 200, 5000
