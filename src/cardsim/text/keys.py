"""How a study's keys are declared. A declaration is the one place that says what form a key's value has.

Three things are driven by it: reading (see `Entry`), the JSON Schema for editors, and completion in a shell. Only rules
that involve more than one value, such as "`to` is not less than `from`", are left to the code that reads the key.

Studies are not validated against the schema with a library. `jsonschema` was measured at 0.18 s to import, and added
13% to the time that 500 bridge scenarios take to read and plan. Its errors also have no line numbers.
"""

import enum
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

WORD_SEPARATOR = "[-_ /']"
"""A pattern for the characters that people put between the parts of a name."""
FLAG_WORDS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


class SimpleShape(enum.Enum):
    """A shape that has no parameters."""

    TEXT = enum.auto()
    FLAG = enum.auto()
    """One of `FLAG_WORDS`."""
    BLANK = enum.auto()
    """Null, or nothing at all."""
    ANYTHING = enum.auto()


class WholeNumber(NamedTuple):
    """A whole number within bounds, written as people type it: `40`, `1e8`, `100M`."""

    least: int = 1
    most: int | None = None
    """None stands for the general bound on counts, `entry.MAX_COUNT`."""


class RealNumber(NamedTuple):
    """A number within bounds that may have decimals."""

    least: float
    most: float


class Choice(NamedTuple):
    """One of a fixed set of words, in upper or lower case."""

    words: Collection[str]
    loose: bool = False
    """Whether the schema ignores each `WORD_SEPARATOR`, for a key whose reader takes `Big O` as `big_o`."""


class OneOrList(NamedTuple):
    """One value, or a list of such values."""

    item: "Shape"


class MappingOf(NamedTuple):
    """A mapping from names that the user chooses to values of one shape."""

    value: "Shape"


class Fields(NamedTuple):
    """A mapping that may have only the given keys."""

    keys: "Keys"


class AnyOf:
    """Any of several shapes. Where a `Choice` stands beside `TEXT`, its words are only suggestions."""

    def __init__(self, *shapes: "Shape") -> None:
        self.shapes: tuple[Shape, ...] = tuple(
            one for shape in shapes for one in (shape.shapes if isinstance(shape, AnyOf) else [shape])
        )
        self.by_type: dict[type, Any] = {type(shape): shape for shape in reversed(self.shapes)}
        """The first shape of each type, which is the one that a reader uses."""


Shape: TypeAlias = SimpleShape | WholeNumber | RealNumber | Choice | OneOrList | MappingOf | Fields | AnyOf
TEXT, FLAG, BLANK, ANYTHING = SimpleShape.TEXT, SimpleShape.FLAG, SimpleShape.BLANK, SimpleShape.ANYTHING
NUMBER = WholeNumber()
"""A count: a whole number from 1 up."""


class Key(NamedTuple):
    """The declaration of a key of a study."""

    shape: Shape
    description: str
    """One line, which an editor shows beside the key."""
    reads_spans: bool = False
    """Whether the key gives `1..10` a meaning of its own. A sweep then passes that text on as one value."""


Keys: TypeAlias = Mapping[str, Key]


def offered_words(shape: Shape) -> list[str]:
    """The words that a shape suggests for a value, or for an item of a list.

    >>> offered_words(OneOrList(AnyOf(Choice(["add", "divide"]), TEXT)))
    ['add', 'divide']
    """
    if isinstance(shape, AnyOf):
        return [word for one in shape.shapes for word in offered_words(one)]
    if isinstance(shape, OneOrList):
        return offered_words(shape.item)
    return list(shape.words) if isinstance(shape, Choice) else []
