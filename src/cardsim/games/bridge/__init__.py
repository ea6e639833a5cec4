"""Bridge: whole deals, with the language of the `dealer` program."""

from cardsim.games.bridge.dealing import KEYS, deal
from cardsim.query.game import Game

GAME = Game(KEYS, deal)
