"""The code of kernels that break their contracts."""

import numpy as np

from cardsim.jit.intrinsics import cast, scalars


def count_to(call, block):
    for v in range(block.vectors):
        call.count[v] = call.place[v] & 7
    scalars(call.count)[call.odd_lane] = call.odd_value
    call.counts[call.odd_entry] = 1


def copy_wide(call, block):
    for v in range(block.vectors):
        call.copy[v] = cast(call.place[v], np.int32) * call.factor


def raise_at_seven(call, block):
    if block.vectors == 7:
        raise ValueError
