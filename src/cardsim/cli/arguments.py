"""Read the values of flags by the same rules as a study's values."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from cardsim.text.entry import MAX_SEED, whole_number
from cardsim.text.located import Source, Text, plain

_Value = TypeVar("_Value")


class PastedCommand(click.Command):
    """A command that accepts a flag whose two hyphens a forum or a word processor has turned into a dash."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Put the hyphens back in any such flag, and then parse the arguments."""
        flags = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}

        def with_hyphens(argument: str) -> str:
            flag = "--" + plain(argument).lstrip("-")
            dashed = plain(argument).startswith("-") and argument[0] != "-"
            return flag if dashed and flag.partition("=")[0] in flags else argument

        return super().parse_args(ctx, list(map(with_hyphens, args)))


def read_with(read: Callable[[Text], _Value]) -> Callable[[click.Context, click.Parameter, str | None], _Value | None]:
    """Make a Click callback that reads a flag's text with `read`. Its errors name the flag."""

    def convert(_: click.Context, parameter: click.Parameter, value: str | None) -> _Value | None:
        name = parameter.opts[0] if isinstance(parameter, click.Option) else parameter.human_readable_name
        return None if value is None else read(Text.of(Source(value, name, None)))

    return convert


strict_option = click.option("--strict", is_flag=True, help="Treat any warning about the input as an error.")


def seed_option(description: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Declare `--seed N`."""
    read = read_with(lambda text: whole_number(text, "the seed", 0, MAX_SEED))
    return click.option("--seed", metavar="N", callback=read, help=description)
