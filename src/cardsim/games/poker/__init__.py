"""Poker: twelve variants, and the course format in which hands share cards at will."""

from cardsim.games.poker.dealing import deal
from cardsim.query.game import Game

GAME = Game(("variant", "players", "board", "dead", "hands", "file"), deal, alternatives=("players", "hands", "file"))
