"""What a scenario asks about its deals, before it is compiled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from cardsim.model.scenario import Limits
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.syntax import Node
from cardsim.query.parsing.tokens import NAME
from cardsim.text.entry import Entry
from cardsim.text.located import Text

MAX_BINS = 1_000_000

Expression: TypeAlias = Text | Node
"""An expression's text, or its tree if a script's parser has already read it."""


class Definition(NamedTuple):
    """A name for an expression."""

    name: Text
    body: Entry | Node
    required: bool = True
    """It must be valid even if unused. One from a study's defaults need not be, since it may be for another game."""


class Binned(NamedTuple):
    """An expression, with the lowest value of each bin if the user chose them."""

    expression: Expression
    bounds: range | None = None


class Measure(NamedTuple):
    """Something to work out for each match. A `value` is only stored with kept deals."""

    kind: Literal["average", "frequency", "value"]
    label: str
    axes: tuple[Binned, ...]

    @property
    def bins(self) -> int:
        """How many bins its bounds ask for."""
        return math.prod(len(axis.bounds or [0]) for axis in self.axes)


@dataclass(frozen=True)
class Questions:
    """A scenario's condition, measures and groups. Measures are worked out in order, which matters to `rnd`."""

    definitions: Mapping[str, Definition]
    conditions: Sequence[Expression]
    measures: Sequence[Measure] = ()
    by: Sequence[Expression] = ()
    by_spelling: bool = False
    """Identify every call by its text, as cardsim 0.1 did. This serves only to find the work that it stored."""

    def definitions_in_use(self) -> Iterator[str]:
        """Each definition that the conditions need, directly or through others, as `name = expression`."""
        unused = dict(self.definitions)
        texts = list(map(spelling, self.conditions)) if unused else []
        for text in texts:  # the list grows as it is read
            for name in filter(unused.__contains__, NAME.findall(text)):
                body = unused.pop(name).body
                texts.append(spelling(body.at if isinstance(body, Entry) else body))
                yield f"{name} = {texts[-1]}"


class Preset(NamedTuple):
    """The questions and limits that a game, or a file such as a dealer script, brings to a scenario."""

    questions: Questions
    limits: Limits | None
    keeps: int
    """How many deals it keeps. Unless that is 0, a scenario's own `produce` takes its place."""


def text_of(expression: Expression) -> Text:
    """An expression's text, with its file and line."""
    return expression if isinstance(expression, Text) else expression.text


def spelling(expression: Expression) -> str:
    """An expression on one line."""
    return without_comments(text_of(expression))


def check_bins(measure: Measure, at: Text) -> Measure:
    """Refuse a histogram whose bounds ask for too many bins."""
    if measure.bins > MAX_BINS:
        raise at.error(f"this histogram has {measure.bins:,} bins, and {MAX_BINS:,} is the most")
    return measure
