"""The arithmetic game's kernels.

- `declarations`: each kernel's inputs, outputs and tables.
- `dealing`: draw or enumerate hands, and look them up in tables.
- `solving`: solve every distinct hand, to fill those tables. `steps` has its arithmetic.
- `playing`: play whole games among model players.
"""
