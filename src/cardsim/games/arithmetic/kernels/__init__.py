"""The arithmetic game's kernels.

- `declarations`: each kernel's inputs, outputs and tables.
- `dealing`: draw or enumerate hands, and look them up in tables.
- `solving`: solve every distinct hand, to fill those tables. `steps` has its arithmetic. For games without
  fractions, `whole_lists` and `last_steps` have quicker loops.
- `playing`: play whole games among model players.
"""
