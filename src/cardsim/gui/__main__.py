"""Where the single-file executable starts."""

import importlib.util
import multiprocessing
import signal
import sys

from cardsim.errors import RunError


def _enter_without_running(package: str) -> None:
    spec = importlib.util.find_spec(package)
    assert spec
    sys.modules[package] = importlib.util.module_from_spec(spec)


if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        # These two packages register the games for studies, whose code the executable leaves out.
        _enter_without_running("cardsim.games")
        _enter_without_running("cardsim.games.arithmetic")
    from cardsim.gui import open_window

    multiprocessing.freeze_support()  # a long search runs in a second copy of the executable
    # Tk would print a KeyboardInterrupt and carry on.
    signal.signal(signal.SIGINT, lambda number, _: sys.exit(128 + number))
    try:
        open_window()
    except RunError as error:
        sys.exit(str(error))
