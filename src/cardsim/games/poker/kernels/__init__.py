"""Poker's kernels. `declarations` has their contracts and explains how cards are encoded. The code is in:

- `sets`: gather single cards into sets.
- `ranking` and `omaha`: find a hand's strength. `pots`: name its ranking, and find the winners.
- `features`: board texture, pairs and draws.

Two folders have declarations of their own: `ranges/` draws hands from ranges, and `exact/` enumerates.

The ranking kernels work on a vector of deals at once, so they cannot branch. They work out every case and pick one
with `where`.
"""
