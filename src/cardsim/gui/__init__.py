"""The arithmetic game in a Tk window. The rules are in `games/arithmetic/knock/game.py`.

These modules need no display:

- `setup` reads what the players typed, and `preferences` saves it between runs.
- `controller` runs a game: the clock, the computers' moves and the announcements. `practice` does so for one player.
- `computer` is a computer player, and `background_search` solves a puzzle without freezing the window.

These are the widgets:

- `app` is the window, which shows either the `settings_screen` or the `game_screen`.
- `players_form` and `rules_form` are the two halves of the settings screen.
- `table` draws the game, with `cards` and `seats`. `dialogs` open over it, and `theme` has the colours and fonts.
"""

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
