"""`cardsim export`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from cardsim.cli.arguments import PastedCommand, read_with
from cardsim.cli.console import note, progress_display, shell_word
from cardsim.errors import plural
from cardsim.model.columns import COLUMNS
from cardsim.text.located import Text


def _read_seats(text: Text) -> list[int]:
    """Read `--seats`, such as `north,south` or `NS`, as seat numbers."""
    names = ["north", "east", "south", "west"]
    seats: list[int] = []
    for word in text.value.lower().replace(",", " ").split() or [""]:  # an empty list is an error too
        if word not in names and not (word and set(word) <= set("nesw")):
            raise text.error(f"{text.quoted} is not a list of seats: write south, or north,south, or NS")
        seats += [names.index(word)] if word in names else map("nesw".index, word)
    return list(dict.fromkeys(seats))


@click.command(cls=PastedCommand)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--format",
    "form",
    default="csv",
    show_default=True,
    type=click.Choice(["csv", "pbn", "lin", "sheets", "html"], case_sensitive=False),
    help="CSV for the tables and kept deals; or kept bridge deals as PBN, LIN, hand sheets or HTML hand records.",
)
@click.option("--scenario", "scenarios", metavar="NAME", multiple=True, help="Take only this one. It may be repeated.")
@click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(path_type=Path, readable=False),
    help="Where the CSV files go.  [default: DIR-csv]",
)
@click.option(
    "--table", type=click.Choice([*COLUMNS, "deals"], case_sensitive=False), help="Print only this table, as CSV."
)
@click.option("--shuffle", is_flag=True, help="Mix the scenarios' boards, in the same order on every export.")
@click.option(
    "--seats", metavar="SEATS", callback=read_with(_read_seats), help="Show only these hands on sheets or HTML."
)
@click.option("--tricks", is_flag=True, help="Give each board its double-dummy tricks and par.")
@click.option("--rotate", is_flag=True, help="Let the dealer go round the table, and turn the hands with it.")
def export(
    folder: Path,
    form: str,
    scenarios: tuple[str, ...],
    out: Path | None,
    table: str | None,
    shuffle: bool,
    seats: list[int] | None,
    tricks: bool,
    rotate: bool,
) -> None:
    """Write results as CSV, or print bridge deals as boards.

    CSV is for spreadsheets: a file for each table, and one for each scenario's kept deals. The other formats print
    all the kept bridge deals as one numbered set.

    \b
    Example:
      cardsim export results/bridge
      cardsim export results/bridge --table averages > averages.csv
      cardsim export results/bridge --format pbn --tricks > lesson.pbn
      cardsim export results/bridge --format html --rotate > lesson.html
      cardsim export results/bridge --format sheets --shuffle --seats south
    """
    from cardsim.runs.exporting import Spreadsheets, export_boards

    if seats and form not in ("sheets", "html"):
        raise click.UsageError("--seats goes with --format sheets or html: the other formats have all four hands")
    if form != "csv":
        if out or table:
            raise click.UsageError("--out and --table go with CSV; boards are printed, so write > FILE to save them")
        if tricks and form == "lin":
            note("note: LIN has no place for tricks and par, so they are left out")
        with progress_display() as show:
            text = export_boards(
                folder,
                form,
                scenarios=scenarios,
                shuffle=shuffle,
                seats=seats or (),
                tricks=tricks and form != "lin",
                rotate=rotate,
                on_progress=show,
            )
        _print(text)
        return
    for flag, is_given in (("--shuffle", shuffle), ("--tricks", tricks), ("--rotate", rotate)):
        if is_given:
            raise click.UsageError(f"{flag} goes with boards: add --format pbn, lin, sheets or html")
    if out and table:
        raise click.UsageError("--table prints one table, and --out is a folder for them all: give one or the other")
    spreadsheets = Spreadsheets(folder, scenarios)
    if table:
        _print(spreadsheets.table(table))
        return
    out = out or spreadsheets.usual_place
    written = spreadsheets.write(out)
    note(f"wrote {plural(len(written), 'CSV file')} in {shell_word(out)}")


def _print(text: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(text)
    sys.stdout.flush()
