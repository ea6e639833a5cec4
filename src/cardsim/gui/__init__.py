"""The arithmetic game in a window. `setup`, `host`, `practice`, `computer` and `search` need no screen."""

from cardsim.errors import RunError


def open_window(seed: int | None = None) -> None:
    """Play until the window is closed. With no Tk or no display, raise `RunError`."""
    try:
        import tkinter as tk
    except ImportError:
        raise RunError("the game needs Tk, which this Python lacks; on Debian or Ubuntu, install python3-tk") from None
    from cardsim.gui.app import App

    try:
        root = tk.Tk(className="cardsim")
    except tk.TclError as error:
        reason = str(error).strip().partition("\n")[0]
        raise RunError(f"the game needs a desktop, and cannot open its window: {reason}") from None
    app = App(root, seed)
    try:
        root.mainloop()
    finally:
        app.stop()
