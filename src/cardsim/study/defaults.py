"""Which keys a scenario has: its own, and those of the study's `defaults` that fit its game."""

from collections.abc import Mapping

from cardsim.errors import offer
from cardsim.games import GAMES
from cardsim.query.game import GameDefinition
from cardsim.study.keys import EVERY_KEY, SCENARIO
from cardsim.text.entry import Entry, declare
from cardsim.text.keys import Fields


def given(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """The entries that are not null. A null key counts as left out, so `trials: null` cancels a default."""
    return {key: entry for key, entry in entries.items() if entry.content is not None}


def with_defaults(own: Mapping[str, Entry], defaults: Mapping[str, Entry]) -> dict[str, Entry]:
    """A scenario's own keys replace the defaults, except that definitions are merged."""
    entries = {**defaults, **own}
    if "define" in given(own) and "define" in given(defaults):
        merged = {**defaults["define"].fields(), **own["define"].fields()}
        entries["define"] = own["define"]._replace(content=merged)
    return entries


def drawn_on(own: Mapping[str, Entry], defaults: Mapping[str, Entry]) -> list[Entry]:
    """The entries that each scenario of a sweep would have, own and inherited. This is quicker than merging them."""
    inherited = (entry for key, entry in defaults.items() if key not in own or key == "define")
    return [entry for entry in (*own.values(), *inherited) if entry.key.value not in ("sweep", "rows")]


def check_keys(entries: Mapping[str, Entry], scenario: Entry) -> GameDefinition:
    """Check that a scenario names a game, and gives no key that the game does not have. Return the game."""
    if "game" not in entries:
        scenario.with_shape(Fields(EVERY_KEY)).fields()  # report a misspelt 'game' as such
        raise scenario.error(f"this scenario needs a 'game': {', '.join(GAMES)}")
    name = entries["game"].with_shape(SCENARIO["game"].shape).choice()
    game = GAMES[name]
    for key, entry in scenario.fields().items():
        if key not in SCENARIO and key not in game.keys:
            hint = f": {name} has no such key" if key in EVERY_KEY else offer(key, [*SCENARIO, *game.keys])
            hint = ": it belongs at the top of the study" if key in ("seed", "title") else hint
            raise entry.key.error(f"unknown key {entry.key.quoted}{hint}")
    return game


def for_game(entries: Mapping[str, Entry], scenario: Entry) -> dict[str, Entry]:
    """A scenario's entries, each with its declared shape. Defaults that do not apply to its game are dropped."""
    game, own = check_keys(entries, scenario), scenario.fields()
    displaced = game.alternatives if own.keys() & game.alternatives else ()
    applicable = {key: entry for key, entry in entries.items() if key in own or key not in displaced}
    return declare(applicable, {**SCENARIO, **game.keys})
