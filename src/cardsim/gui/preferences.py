"""Save the players and the rules between runs of the game, exactly as they were typed."""

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from cardsim.errors import InputError
from cardsim.games.arithmetic.knock.game import MAX_PLAYERS
from cardsim.gui.setup import KINDS
from cardsim.text.located import read_file

_MOST_BYTES = 100_000


class SavedPlayer(NamedTuple):
    """A row of the list of players."""

    name: str
    kind: str
    key: str


class Preferences(NamedTuple):
    """What the settings screen shows."""

    players: Sequence[SavedPlayer]
    rules: Mapping[str, str | bool]
    """The text of each field, or whether each box is ticked, by its label."""


def preferences_path() -> Path:
    """The file, in the user's configuration folder."""
    return platformdirs.user_config_path("cardsim", appauthor=False) / "play.json"


def load(path: Path) -> Preferences | None:
    """What was saved, or None if nothing was. A file that is damaged or cannot be read raises `InputError`."""
    if not os.path.isfile(path):  # noqa: PTH113, since Path.is_file raises where the folder cannot be searched
        return None
    text = read_file(path, most_bytes=_MOST_BYTES).value
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        match json.loads(text):
            case {"players": list(rows), "rules": dict(rules)} if len(rows) <= MAX_PLAYERS:
                players = [SavedPlayer(**row) for row in rows]
                texts = all(isinstance(text, str) for player in players for text in player)
                if texts and all(player.kind in KINDS for player in players):
                    return Preferences(players, rules)
    raise InputError("the file is damaged")


def save(path: Path, preferences: Preferences) -> None:
    """Replace the file atomically, so that it is never left half written. This may raise `OSError`."""
    content = {"players": [player._asdict() for player in preferences.players], "rules": dict(preferences.rules)}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
