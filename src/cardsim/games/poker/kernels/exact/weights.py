"""Add up the weights of a few outcomes. A weight may not fit 64 bits, so it is held as a digit in each of some rows."""

import numpy as np

from cardsim.jit.intrinsics import cast, scalars, splat, total
from cardsim.jit.kernel import Block, inline
from cardsim.model.kernel import Row
from cardsim.model.program import DIGIT_BITS


@inline
def clear_weights(digits: list[Row], vectors: int) -> None:
    """Give the outcomes in the first vectors no weight."""
    for digit in range(len(digits)):
        for v in range(vectors):
            digits[digit][v] = splat(0, np.int16)


@inline
def add_weight(digits: list[Row], outcome: int, amount: int, factor: int, first_digit: int) -> None:
    """Add `amount * factor` to an outcome's weight, from one of its digits up. The factor must be below 2**47."""
    carry = 0
    for digit in range(first_digit, len(digits)):
        row = scalars(digits[digit])
        carry += row[outcome] + (amount & (2**DIGIT_BITS - 1)) * factor
        row[outcome], carry, amount = carry & (2**DIGIT_BITS - 1), carry >> DIGIT_BITS, amount >> DIGIT_BITS


@inline
def keep_weighted(digits: list[Row], alive: Row, vectors: int, block: Block) -> None:
    """Leave the block with just so many vectors. A lane that has no weight is not alive."""
    living = splat(0, np.int16)
    for v in range(vectors):
        any_weight = splat(0, np.int16)
        for digit in range(len(digits)):
            any_weight |= digits[digit][v]
        alive[v] = cast(any_weight != 0, np.int16)
        living += alive[v]
    block.vectors, block.alive = vectors, total(living)
