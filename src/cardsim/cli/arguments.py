"""Flags' values, read by the same rules as a study's."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from cardsim.model.entry import MAX_SEED, whole_number
from cardsim.model.text import Source, Text

_Value = TypeVar("_Value")


def reading(read: Callable[[Text], _Value]) -> Callable[[click.Context, click.Parameter, str | None], _Value | None]:
    """A callback that converts a flag's text. Its errors name the flag where a study's name the line."""

    def convert(_: click.Context, parameter: click.Parameter, value: str | None) -> _Value | None:
        name = parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name
        return None if value is None else read(Text.of(Source(value, name, None)))

    return convert


def seed_option(description: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`--seed N`."""
    read = reading(lambda text: whole_number(text, "the seed", 0, MAX_SEED))
    return click.option("--seed", metavar="N", callback=read, help=description)
