"""`cardsim export`."""

import sys
from pathlib import Path

import click

from cardsim.cli.arguments import reading
from cardsim.model.text import Text


def _read_seats(text: Text) -> list[int]:
    names = ["north", "east", "south", "west"]
    seats: list[int] = []
    for word in text.value.lower().replace(",", " ").split() or [""]:
        if word not in names and not (word and set(word) <= set("nesw")):
            raise text.error(f"{text.quoted} is not a list of seats: write south, or north,south, or NS")
        seats += [names.index(word)] if word in names else map("nesw".index, word)
    return list(dict.fromkeys(seats))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option("--format", "form", required=True, type=click.Choice(["pbn", "lin", "sheets"], case_sensitive=False))
@click.option(
    "--scenario", "scenarios", metavar="NAME", multiple=True, help="Take only this one's deals. It may be repeated."
)
@click.option("--shuffle", is_flag=True, help="Mix the scenarios' boards, in the same order on every export.")
@click.option("--seats", metavar="SEATS", callback=reading(_read_seats), help="Show only these hands on the sheets.")
def export(folder: Path, form: str, scenarios: tuple[str, ...], shuffle: bool, seats: list[int] | None) -> None:
    """Print a study's kept bridge deals as one numbered set of boards.

    \b
    Example:
      cardsim export results/practice --format sheets --shuffle --seats south > south.txt
    """
    from cardsim.api.exporting import export_boards

    if seats and form != "sheets":
        raise click.UsageError("--seats goes with --format sheets: PBN and LIN boards have all four hands")
    sys.stdout.buffer.writelines(export_boards(folder, form, scenarios=scenarios, shuffle=shuffle, seats=seats or ()))
    sys.stdout.flush()
