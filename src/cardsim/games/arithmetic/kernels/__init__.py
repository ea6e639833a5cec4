"""The arithmetic game's kernels.

- `declarations`: each kernel's inputs, outputs and tables.
- `dealing`: draw or enumerate hands, and look them up in tables.
- `solving`: solve every distinct hand, to fill those tables. `steps` has its arithmetic. For games without
  fractions, `solving_whole` is quicker, with the loops of `whole_lists` and `last_steps`.
- `playing`: play whole games among model players.
"""
