"""The code of the planted kernels. They run in Python, so that the tests compile nothing."""

import numpy as np

KING = 1 << 11


def count_stoppers(call):
    """A suit is stopped by the ace, or by the king with another card."""
    call.count[:] = sum(holding > KING for holding in call.holdings)


def add_noise(call):
    call.result[:] = call.count + np.arange(len(call.count)) % 2
