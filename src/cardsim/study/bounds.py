"""How large a study may be. Each bound is far above real use, and low enough that passing it is soon found out."""

from cardsim.model.errors import InputError
from cardsim.model.text import Text

MAX_STUDY_BYTES = 5_000_000
MAX_LINES = 200_000
MAX_FILES_CHARACTERS = 200_000_000
"""Of all the files that a study names."""
MAX_DEPTH = 30
MAX_WRITTEN = 100_000
"""The keys and values that are written out in a YAML file. Reading so many takes under a second."""
MAX_VALUES = 1_000_000
"""The keys and values of a dict, or of a YAML file with its aliases expanded."""
MAX_CHARACTERS = 100_000_000
"""In all the keys and values, with aliases, defaults and sweeps expanded."""
MAX_SCENARIOS = 200_000
MAX_SWEPT_VALUES = 10_000_000
"""The keys and values of all the scenarios, with defaults and sweeps expanded."""


def too_much_written(at: Text) -> InputError:
    """The error for a YAML file that passes `MAX_WRITTEN`."""
    return at.error(f"the study has more than {MAX_WRITTEN:,} keys and values; a sweep says as much in fewer")
