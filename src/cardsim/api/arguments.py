"""Read the arguments of public functions by the same rules as a study's values. Errors name the argument."""

from cardsim.text.entry import whole_number
from cardsim.text.located import Source, Text


def as_text(value: object, name: str) -> Text:
    """An argument as located text. Its place is the argument's name, where a study's value has a file and a line."""
    return Text.of(Source(str(value), name, None))


def read_whole_number(value: object, name: str, least: int, most: int) -> int:
    """An argument as a whole number within bounds. A float such as 1e6 is accepted."""
    return whole_number(as_text(value, name), "it", least, most)
