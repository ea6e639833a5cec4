"""Flags' values, read by the same rules as a study's."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from cardsim.text.entry import MAX_SEED, whole_number
from cardsim.text.located import Source, Text, plain

_Value = TypeVar("_Value")


class PastedCommand(click.Command):
    """A command that knows its flags when a forum or a word processor has turned their hyphens into a dash."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the arguments, with each such flag put right."""
        flags = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}

        def mended(argument: str) -> str:
            flag = "--" + plain(argument).lstrip("-")
            dashed = plain(argument).startswith("-") and argument[0] != "-"
            return flag if dashed and flag.partition("=")[0] in flags else argument

        return super().parse_args(ctx, list(map(mended, args)))


def reading(read: Callable[[Text], _Value]) -> Callable[[click.Context, click.Parameter, str | None], _Value | None]:
    """A callback that converts a flag's text. Its errors name the flag where a study's name the line."""

    def convert(_: click.Context, parameter: click.Parameter, value: str | None) -> _Value | None:
        name = parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name
        return None if value is None else read(Text.of(Source(value, name, None)))

    return convert


strict_option = click.option("--strict", is_flag=True, help="Treat any warning about the input as an error.")


def seed_option(description: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`--seed N`."""
    read = reading(lambda text: whole_number(text, "the seed", 0, MAX_SEED))
    return click.option("--seed", metavar="N", callback=read, help=description)
