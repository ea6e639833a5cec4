"""Poker: twelve variants, and the course format in which hands share cards at will."""

from pathlib import Path

from cardsim.games.poker.dealing import deal
from cardsim.games.poker.keys import KEYS
from cardsim.games.poker.scales import STARTING_HANDS
from cardsim.games.poker.sweeps import all_flops, starting_hands
from cardsim.query.game import Game

GAME = Game(
    KEYS,
    deal,
    Path(__file__).with_name("starter.yaml"),
    alternatives=("players", "hands", "file"),
    sweeps={"starting_hands": starting_hands, "all_flops": all_flops},
    sweep_scales=(STARTING_HANDS,),
)
