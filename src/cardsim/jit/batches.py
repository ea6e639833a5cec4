"""Get several small random draws from the same 16 random bits, since making the bits is most of the work of dealing.

A batch is one uniform draw below the product of up to three bounds, which is then split into a digit for each bound.
To be exactly uniform, `65536 % product` of the values (the surplus) must be rejected and drawn again. So the bounds are
grouped to use many of the bits while keeping the surplus small.
"""

import functools
import itertools
import math

from cardsim.model.kernel import Arguments, Kernel

BATCH_DRAWS = 3

_BIT_WORTH = 100
"""Using one more of the 16 bits saves about as much time as a surplus that is larger by this much costs."""


class BatchedDraws(Kernel):
    """The fields that a kernel needs for `streams.draw_batches`. `batch_arguments` gives their values."""

    batch_products = Arguments()
    """For each batch, the product of its bounds."""
    batch_surpluses = Arguments()
    """For each batch, 65536 modulo that."""
    batch_bounds = Arguments()
    """`BATCH_DRAWS` bounds for each batch."""
    batch_draws = Arguments()
    """For each of those bounds, the number of its draw. Short batches are padded with a draw past the last."""


@functools.cache
def batch_arguments(bounds: tuple[int, ...]) -> dict[str, list[int]]:
    """The fields of `BatchedDraws` for one draw below each bound, which is at most 127."""
    batches, padded = group_bounds(bounds), (*bounds, 1)
    products = [math.prod(bounds[draw] for draw in batch) for batch in batches]
    draws = [draw for batch in batches for draw in (*batch, *[len(bounds)] * (BATCH_DRAWS - len(batch)))]
    return {
        "batch_products": products,
        "batch_surpluses": [65536 % product for product in products],
        "batch_bounds": [padded[draw] for draw in draws],
        "batch_draws": draws,
    }


def group_bounds(bounds: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Group the bounds' indexes into batches, greedily: the largest bound left takes its best partners.

    >>> group_bounds((52, 51, 45, 5))
    [(0, 2), (1, 3)]
    """

    def worth(batch: tuple[int, ...]) -> int:
        product = math.prod(bounds[number] for number in batch)
        return _BIT_WORTH * product.bit_length() - 65536 % product if product < 65536 else -65536

    waiting, batches = sorted(range(len(bounds)), key=lambda number: -bounds[number]), []
    while waiting:
        first, *others = waiting
        choices = ((first, *rest) for size in range(BATCH_DRAWS) for rest in itertools.combinations(others, size))
        batches.append(max(choices, key=worth))
        waiting = [number for number in others if number not in batches[-1]]
    return batches
