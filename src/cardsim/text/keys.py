"""How a study's keys are declared: what each takes, and what it means.

The reader knows a key by its declaration, and the JSON Schema and the shell's completion are made from the same.
A shape gives only the form of a value. Its bounds, and how it goes with other keys, are for whoever reads it.
"""

import enum
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeAlias

WORD_SEPARATOR = "[-_ /']"
"""A pattern for what people put between the parts of a name."""


class Plain(enum.Enum):
    """A shape with no parts."""

    TEXT = enum.auto()
    NUMBER = enum.auto()
    """As people type it: `40`, `1e8`, `100M`."""
    FLAG = enum.auto()
    BLANK = enum.auto()
    """Null, or nothing at all."""
    ANYTHING = enum.auto()


@dataclass(frozen=True)
class Choice:
    """One of a few words, in either case."""

    words: Collection[str]
    loose: bool = False
    """A `WORD_SEPARATOR` within a word does not count: `Big O` is `big_o`."""


@dataclass(frozen=True)
class Several:
    """One value, or a list of them."""

    item: "Shape"


@dataclass(frozen=True)
class Labelled:
    """A mapping whose names the user chooses."""

    value: "Shape"


@dataclass(frozen=True)
class Fields:
    """A mapping with no keys but these."""

    keys: "Keys"


@dataclass(frozen=True, init=False)
class Either:
    """Any of several shapes. A `Choice` beside text offers its words, and does not insist on them."""

    shapes: "tuple[Shape, ...]"

    def __init__(self, *shapes: "Shape") -> None:
        object.__setattr__(self, "shapes", shapes)


Shape: TypeAlias = Plain | Choice | Several | Labelled | Fields | Either
TEXT, NUMBER, FLAG, BLANK, ANYTHING = Plain.TEXT, Plain.NUMBER, Plain.FLAG, Plain.BLANK, Plain.ANYTHING


@dataclass(frozen=True)
class Key:
    """A key of a study."""

    shape: Shape
    description: str
    """One line, which an editor shows beside the key."""


Keys: TypeAlias = Mapping[str, Key]


def offered_words(shape: Shape) -> list[str]:
    """The words that a shape offers for a value, or for an item of a list.

    >>> offered_words(Several(Either(Choice(["add", "divide"]), TEXT)))
    ['add', 'divide']
    """
    if isinstance(shape, Either):
        return [word for one in shape.shapes for word in offered_words(one)]
    if isinstance(shape, Several):
        return offered_words(shape.item)
    return list(shape.words) if isinstance(shape, Choice) else []
