"""Hand the windows of a library to the kernel `LoadLibrary`, which calls back for each one that it needs."""

import functools
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.games.bridge.deal_files.library import Library
from cardsim.games.bridge.deal_files.zrd import column, read_window
from cardsim.games.bridge.kernels.declarations import WINDOW_COLUMNS, WINDOW_DEALS
from cardsim.jit.callbacks import filler_address


@functools.cache
def window_reader(library: Library) -> npt.NDArray[np.int64]:
    """The table `LoadLibrary.reader` for this process."""
    fill = functools.partial(_fill_window, library)
    return np.array([filler_address(fill, np.uint32, len(WINDOW_COLUMNS) * WINDOW_DEALS)], np.int64)


def _fill_window(library: Library, window: npt.NDArray[Any], first_deal: int) -> None:
    records = read_window(library, first_deal // WINDOW_DEALS)
    for words, byte in zip(window.reshape(-1, WINDOW_DEALS), WINDOW_COLUMNS, strict=True):
        words[: len(records)] = column(records, byte, "u4")
        words[len(records) :] = words[0]  # even a dead lane must hold a deal
