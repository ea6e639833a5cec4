"""Write a game's starter study, and beside it the schema that an editor reads."""

import logging
from pathlib import Path

from cardsim.errors import InputError, offer, printable, quote
from cardsim.games import GAMES
from cardsim.study.schema import schema_text

SCHEMA_FILE = "cardsim.schema.json"

_log = logging.getLogger(__name__)


def starter_text(game: str) -> str:
    """The text of a game's commented starter study."""
    if game not in GAMES:
        raise InputError(f"unknown game {quote(game)}{offer(game, GAMES)}")
    return GAMES[game].starter.read_text(encoding="utf-8")


def write_starter(game: str, path: Path, *, force: bool = False) -> Path:
    """Write the starter study to a file or into a folder, and return its path. Only `force` replaces a file."""
    study, schema = f"# yaml-language-server: $schema=./{SCHEMA_FILE}\n{starter_text(game)}", schema_text()
    try:
        path = path / f"{game}.yaml" if path.is_dir() else path
        if path.name == SCHEMA_FILE:
            raise InputError(f"'{SCHEMA_FILE}' is the schema's name: choose another for the study")
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        if not _try_write(path, study, force):
            raise InputError(f"'{printable(str(path))}' exists: give another name, or --force to replace it")
        beside = path.with_name(SCHEMA_FILE)
        if not _try_write(beside, schema, force) and beside.read_bytes() != schema.encode():
            shown = printable(str(beside))
            _log.warning(f"'{shown}' is not this cardsim's schema, and is left as it is; 'cardsim schema' prints that")
    except OSError as error:
        raise InputError(f"cannot write '{printable(str(error.filename or path))}': {error.strerror}") from None
    return path


def _try_write(path: Path, text: str, force: bool) -> bool:
    """Write a file, unless it exists and `force` is off. Return whether it was written."""
    try:
        with path.open("wb" if force else "xb") as file:
            file.write(text.encode())
    except FileExistsError:
        return False
    return True
