"""Bridge: whole deals, with the functions of the `dealer` program."""

from cardsim.games.bridge.dealing import deal
from cardsim.query.game import Game

GAME = Game(("predeal", "pointcount"), deal)
