"""What a scenario asks about its deals, before it is compiled."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from cardsim.model.scenario import Limits
from cardsim.query.parsing.scanner import KEYWORDS, without_comments
from cardsim.query.parsing.syntax import Node
from cardsim.query.parsing.tokens import NAME
from cardsim.text.entry import Entry
from cardsim.text.located import Text

MAX_BINS = 1_000_000
MAX_PARAMETERS = 100

Expression: TypeAlias = Text | Node
"""An expression's text, or its tree if a script's parser has already read it."""


class Definition(NamedTuple):
    """A name for an expression or, if its entry is a mapping, for a category."""

    name: Text
    body: Entry | Node
    required: bool = True
    """It must be valid even if unused. One from a study's defaults need not be, since it may be for another game."""
    parameters: tuple[str, ...] = ()

    def __str__(self) -> str:
        body, head = self.body, self.name.value + (f"({', '.join(self.parameters)})" if self.parameters else "")
        if isinstance(body, Entry) and isinstance(body.content, Mapping):
            tests = (f"{label}: {spelling(test.at)}" for label, test in body.content.items())
            return f"{head} = {{{', '.join(tests)}}}"
        return f"{head} = {spelling(body.at if isinstance(body, Entry) else body)}"


class Bins(NamedTuple):
    """The lowest values of a histogram's first and last bin, and the bins' width, as far as the user gave them."""

    first: int | Fraction | None
    last: int | Fraction | None
    width: int | Fraction | None


class Binned(NamedTuple):
    """An expression, with its bins if the user chose them."""

    expression: Expression
    bounds: range | None = None
    """The lowest value of each bin, if a plain range of integers describes the bins."""
    bins: Bins | None = None
    """Otherwise, the bounds and the width as the user gave them."""


class Measure(NamedTuple):
    """Something to work out for each match. A `value` is only stored with kept deals."""

    kind: Literal["average", "frequency", "compare", "value"]
    label: str
    axes: tuple[Binned, ...]
    """One expression, the two of a histogram, or one for each option of a comparison."""
    where: Expression | None = None
    """The measure's own filter."""
    options: tuple[str, ...] = ()
    """The names of a comparison's options."""
    scorings: tuple[str, ...] | None = None
    """The ways in which a comparison's options are scored against each other. None stands for all that the game has."""
    mean_name: str = "value"
    """The scoring under which each option's own mean is listed, such as `defeats`.

    Unless it is `value`, the measure adds its rows to the comparison before it, which has the same label.
    """
    is_unasked: bool = False
    """The game adds it by itself, so it is listed after the user's own."""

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
    by_names: Sequence[str | None] = ()
    """For each expression of `by`, the name of its column, if it has one."""
    by_spelling: bool = False
    """Identify every call by its text, as cardsim 0.1 did. This serves only to find the work that it stored."""
    as_format_1: bool = False
    """Choose only among the methods that existed for results folders of format 1, so that their shards can resume."""

    def definitions_in_use(self, others: Iterable[str] = ()) -> Iterator[str]:
        """Each definition that the conditions or some other expressions need, directly or not, as `name = body`."""
        unused = dict(self.definitions)
        texts = [*map(spelling, self.conditions), *others] if unused else []
        for text in texts:  # the list grows as it is read
            for name in filter(unused.__contains__, NAME.findall(text)):
                texts.append(str(unused.pop(name)))
                yield texts[-1]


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


def check_parameters(name: Text, parameters: Sequence[Text]) -> tuple[str, ...]:
    """The names of a definition's parameters, once they are known to be sound."""
    if not 1 <= len(parameters) <= MAX_PARAMETERS:
        raise name.error(
            f"{name.quoted} has {len(parameters):,} parameters: give 1 to {MAX_PARAMETERS}, or no brackets"
        )
    names = tuple(parameter.value for parameter in parameters)
    for place, parameter in enumerate(parameters):
        if not NAME.fullmatch(parameter.value) or parameter.value in KEYWORDS:
            raise parameter.error(
                f"{parameter.quoted} cannot name a parameter: use a letter, then letters, digits or _"
            )
        if parameter.value in names[:place]:
            raise parameter.error(f"{name.quoted} has two parameters called {parameter.quoted}")
    return names


def check_bins(measure: Measure, at: Text) -> Measure:
    """Refuse a histogram whose bounds ask for too many bins."""
    if measure.bins > MAX_BINS:
        raise at.error(f"this histogram has {measure.bins:,} bins, and {MAX_BINS:,} is the most")
    return measure
