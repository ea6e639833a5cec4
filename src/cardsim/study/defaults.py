"""Which keys a scenario has: its own, and those of the study's `defaults` that fit its game."""

import dataclasses
from collections.abc import Mapping

from cardsim.errors import offer
from cardsim.games import GAMES
from cardsim.study.keys import EVERY_KEY, SCENARIO
from cardsim.text.entry import Entry


def given(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """A key that is null counts as left out, which is how a scenario sheds a default."""
    return {key: entry for key, entry in entries.items() if entry.content is not None}


def with_defaults(own: Mapping[str, Entry], defaults: Mapping[str, Entry]) -> dict[str, Entry]:
    """A scenario's own keys replace the defaults, except that definitions are merged."""
    entries = {**defaults, **own}
    if "define" in given(own) and "define" in given(defaults):
        merged = {**defaults["define"].fields(), **own["define"].fields()}
        entries["define"] = dataclasses.replace(own["define"], content=merged)
    return entries


def drawn_on(own: Mapping[str, Entry], defaults: Mapping[str, Entry]) -> list[Entry]:
    """The entries that `with_defaults` would put into each of a sweep's scenarios, without the work of merging."""
    inherited = (entry for key, entry in defaults.items() if key not in own or key == "define")
    return [entry for entry in (*own.values(), *inherited) if entry.key.value != "sweep"]


def for_game(entries: Mapping[str, Entry], scenario: Entry) -> dict[str, Entry]:
    """Refuse a scenario's own keys that its game lacks, and drop such defaults."""
    if "game" not in entries:
        scenario.fields(EVERY_KEY)
        raise scenario.error(f"this scenario needs a 'game': {', '.join(GAMES)}")
    name, own = entries["game"].choice(GAMES), scenario.fields()
    game = GAMES[name]
    known = (*SCENARIO, *game.keys)
    for key, entry in own.items():
        if key not in known:
            hint = f": {name} has no such key" if key in EVERY_KEY else offer(key, known)
            hint = ": it belongs at the top of the study" if key == "seed" else hint
            raise entry.key.error(f"unknown key {entry.key.quoted}{hint}")
    displaced = game.alternatives if own.keys() & game.alternatives else ()
    return {key: entry for key, entry in entries.items() if key in known and (key in own or key not in displaced)}
