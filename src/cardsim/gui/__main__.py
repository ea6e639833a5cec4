"""The entry point of `python -m cardsim.gui`, and of the single-file executable that `make game` builds."""

import importlib.util
import multiprocessing
import signal
import sys

from cardsim.errors import RunError


def _import_without_init(package: str) -> None:
    """Register a package without running its `__init__.py`, so that only its submodules are loaded."""
    spec = importlib.util.find_spec(package)
    assert spec
    sys.modules[package] = importlib.util.module_from_spec(spec)


if __name__ == "__main__":
    # These two packages register the games for studies. The window needs none of that, and the executable lacks it.
    _import_without_init("cardsim.games")
    _import_without_init("cardsim.games.arithmetic")
    from cardsim.gui import open_window

    multiprocessing.freeze_support()  # a long search runs in a second copy of the executable
    # Tk would print a KeyboardInterrupt and carry on.
    signal.signal(signal.SIGINT, lambda number, _: sys.exit(128 + number))
    try:
        open_window()
    except RunError as error:
        sys.exit(str(error))
