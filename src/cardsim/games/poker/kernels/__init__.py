"""Poker's kernels. `declarations` has their contracts and explains how cards are encoded. The code is in:

- `sets`: gather single cards into sets.
- `ranking` and `omaha`: find a hand's strength. `pots`: name its ranking, and find the winners.
- `texture`: describe a board or a hand. `made_hands` and `draws`: what a hand has with a board. `rivals`: the nuts.

Three folders have declarations of their own: `ranges/` draws hands from ranges, `exact/` enumerates, and `run_outs/`
works out equities within a deal.

The ranking kernels work on a vector of deals at once, so they cannot branch. They work out every case and pick one
with `where`.
"""
