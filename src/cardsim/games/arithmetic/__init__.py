"""The arithmetic card game: combine cards into a target, and knock."""

from cardsim.games.arithmetic import dealing, keys, whole_games
from cardsim.query.game import Game

GAMES = {
    "arithmetic": Game((*keys.KEYS, "operands", "distinct"), dealing.deal, alternatives=("cards", "operands")),
    "knock": Game((*keys.KEYS, *whole_games.KEYS), whole_games.deal),
}
