"""The arithmetic card game: combine cards into a target, and knock."""

from pathlib import Path

from cardsim.games.arithmetic import dealing, keys
from cardsim.games.arithmetic.knock import dealing as whole_games
from cardsim.query.game import Game

_HERE = Path(__file__).parent

GAMES = {
    "arithmetic": Game(keys.KEYS, dealing.deal, _HERE / "starter.yaml", alternatives=("cards", "operands")),
    "knock": Game(keys.KNOCK_KEYS, whole_games.deal, _HERE / "knock" / "starter.yaml"),
}
