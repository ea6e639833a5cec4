"""`cardsim init`."""

import os
from pathlib import Path

import click

from cardsim.cli.arguments import PastedCommand
from cardsim.cli.completion import KeyWords
from cardsim.cli.console import note, shell_word


@click.command(cls=PastedCommand)
@click.argument("game", type=KeyWords("game"))
@click.argument("file", required=False, type=click.Path(readable=False, allow_dash=True))
@click.option("--force", is_flag=True, help="Replace the study and the schema, if they are there.")
def init(game: str, file: str | None, force: bool) -> None:
    """Write a commented study to start from.

    GAME is poker, bridge, arithmetic or knock. FILE is GAME.yaml unless given, and - is stdout. Beside the file goes
    cardsim.schema.json, by which an editor completes and checks its keys.

    \b
    Example:
      cardsim init poker
      cardsim init bridge lessons/stayman.yaml
    """
    from cardsim.runs.starter import SCHEMA_FILE, starter_text, write_starter

    if file == "-":
        click.echo(starter_text(game.lower()), nl=False)
        return
    path = Path(file or ".")
    if file and file.endswith(("/", os.sep)):
        path /= f"{game.lower()}.yaml"
    path = write_starter(game.lower(), path, force=force)
    note(f"wrote {shell_word(path)}; editors complete its keys from the {SCHEMA_FILE} beside it")
    note(f"next, run it as it is or edit it first: cardsim run {shell_word(path)}")
