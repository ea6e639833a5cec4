"""Whole games, in which players knock when they see an answer, or bluff.

- `game`: the rules, as the public classes `Game`, `Player` and `Settings`.
- `models`: how a simulated player behaves.
- `keys` and `dealing`: `game: knock` in a study, where a kernel plays each game.
"""
