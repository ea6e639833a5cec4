"""The games, by their name in a study. A new game is one folder and one line here."""

from cardsim.games import arithmetic, bridge, poker
from cardsim.query.game import GameDefinition

GAMES: dict[str, GameDefinition] = {"bridge": bridge.GAME, "poker": poker.GAME, **arithmetic.GAMES}
