"""Poker: twelve variants, and the course format in which hands share cards at will."""

from cardsim.games.poker.dealing import deal
from cardsim.games.poker.sweeps import all_flops, starting_hands
from cardsim.query.game import Game

GAME = Game(
    ("variant", "players", "board", "dead", "hands", "file"),
    deal,
    alternatives=("players", "hands", "file"),
    sweeps={"starting_hands": starting_hands, "all_flops": all_flops},
)
