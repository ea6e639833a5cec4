"""Read the keys that `game: knock` adds: its rules and its players."""

import dataclasses
from collections.abc import Mapping

from cardsim.errors import quote
from cardsim.games.arithmetic.dealing import read_game
from cardsim.games.arithmetic.keys import BARRING_KEYS, read_operations
from cardsim.games.arithmetic.knock.game import MAX_PLAYERS, MAX_TIMER_SECONDS, Settings
from cardsim.games.arithmetic.knock.models import Style
from cardsim.games.arithmetic.rules.ruleset import Rules
from cardsim.text.entry import Entry, read_number, read_seconds
from cardsim.text.located import Text

_MOST_BARRINGS = 50


def read_settings(entries: Mapping[str, Entry]) -> Settings:
    """The rules of a knock scenario."""
    spare = "spare" in entries and entries["spare"].flag()
    deck, rules = read_game(entries, spare=spare)
    settings = Settings(spare=spare, rules=rules, deck=deck)
    if "ending" in entries:
        settings = dataclasses.replace(settings, ending=entries["ending"].choice())
    if "limit" in entries:
        settings = dataclasses.replace(settings, limit=entries["limit"].whole_number())
    if "face_down" in entries:
        settings = dataclasses.replace(settings, face_down=entries["face_down"].whole_number(most=deck.cards))
    if "timer" in entries:
        text = entries["timer"].text()
        number = None if entries["timer"].word[-1:].isalpha() else read_number(text.value)  # 1m is no million
        seconds = read_seconds(text) if number is None else float(number)
        if not 0.001 <= seconds <= MAX_TIMER_SECONDS:
            raise text.error(f"'timer' must be above 0 and at most an hour, not {text.quoted}")
        settings = dataclasses.replace(settings, timer=seconds)
    if "barred" in entries:
        barred, at_random = _read_barred(entries["barred"], rules)
        settings = dataclasses.replace(settings, barred=barred, at_random=at_random)
    return settings


def _read_barred(entry: Entry, rules: Rules) -> tuple[list[list[str]], bool]:
    """Read the operations that each round bars, and whether the rounds draw from them at random.

    A lone `cycle` or `random` bars nothing, and then each operation in turn. `{cycle: [...]}` and `{random: [...]}`
    give their own lists, and a bare list is a cycle.
    """
    if (order := entry.word) in BARRING_KEYS:
        return [[], *([name] for name in rules.operations)], order == "random"
    order = "cycle"
    if isinstance(entry.content, Mapping):
        if len(fields := entry.fields()) != 1:
            raise entry.error("'barred' takes one of 'cycle' and 'random'")
        ((order, entry),) = fields.items()
    if not 1 <= len(entry.items()) <= _MOST_BARRINGS:
        raise entry.error(f"'barred' lists 1 to {_MOST_BARRINGS} rounds, as in [none, divide, [multiply, divide]]")
    return list(map(read_operations, entry.items())), order == "random"


def read_players(entries: Mapping[str, Entry]) -> list[tuple[str, Style]]:
    """The name and the style of the player in each seat."""
    entry = entries.get("players")
    if not entry or isinstance(entry.content, Text):
        return [_named(Style(), "")] * (entry.whole_number() if entry else 4)
    if not 2 <= len(entry.items()) <= MAX_PLAYERS:
        raise entry.error(f"a game takes 2 to {MAX_PLAYERS} players, and this has {len(entry.items())}")
    players: list[tuple[str, Style]] = []
    for item in entry.items():
        if not isinstance(item.content, Mapping):
            raise item.error(
                "'players' is a number, or a list such as [{name: bold, skill: 0.3, speed: 1, bluff: 0.8}, {}]"
            )
        fields = item.fields()
        figures = {key: fields[key].real_number() for key in Style._fields if key in fields}
        name, style = _named(Style(**figures), fields["name"].text().value if "name" in fields else "")
        if dict(players).get(name, style) != style:
            raise fields.get("name", item).error(
                f"two different styles are named {quote(name)}: give each a 'name' of its own"
            )
        players.append((name, style))
    return players


def _named(style: Style, name: str) -> tuple[str, Style]:
    """Pair a style with its name. A style that the user did not name is named by its parameters."""
    return name or ", ".join(f"{key} {figure:g}" for key, figure in style._asdict().items()), style
