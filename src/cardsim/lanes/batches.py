"""Share 16 random bits among several small draws. Making the bits is most of a dealer's work."""

import array
import functools
import itertools
import math

BATCH_DRAWS = 3

_BIT_WORTH = 100
"""A random bit takes about as long to make as the redraws do if a batch's surplus is larger by so many."""


@functools.cache
def batch_table(bounds: tuple[int, ...]) -> bytes:
    """The data for `streams.draw_batches`, with a draw below each bound, which is at most 127.

    It has the number of batches. Each has the product of its bounds, the surplus of 65536 over a multiple of that,
    and then each bound with its number. A draw numbered past the last fills a batch up.
    """
    table = []
    for batch in group_bounds(bounds):
        draws = [(bounds[number], number) for number in batch] + [(1, len(bounds))] * (BATCH_DRAWS - len(batch))
        product = math.prod(bound for bound, _ in draws)
        table.append([product, 65536 % product, *itertools.chain(*draws)])
    return array.array("q", [len(table), *itertools.chain(*table)]).tobytes()


def group_bounds(bounds: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The numbers of the bounds in each batch. The largest that is left takes the partners that waste the least.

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
