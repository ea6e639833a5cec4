"""Bridge: whole deals, with the language of the `dealer` program."""

from pathlib import Path

from cardsim.games.bridge.keys import KEYS
from cardsim.games.bridge.scenario import deal
from cardsim.query.game import Game

GAME = Game(KEYS, deal, Path(__file__).with_name("starter.yaml"))
