"""Spare Numba the work that kernels do not need. All use of its private interfaces is here.

Numba is made for whole programs over arrays, lists and strings, and it makes machine code for every function. A kernel
has only numbers and addresses, and `native` optimises it once, as a whole. So:

- `passes` has a short pipeline that stops at LLVM's intermediate code.
- `stand_ins` emits `min`, `max` and `int` in place, where Numba would compile a function for each type.
- `patches` loads less of Numba, and keeps it from working out the same types again and again.

None of this changes what a kernel computes. If any of it fails, `pipeline` falls back to Numba's usual way.
"""

from cardsim.jit.hooks.passes import short_pipeline
from cardsim.jit.hooks.patches import shortcuts

__all__ = ["short_pipeline", "shortcuts"]
