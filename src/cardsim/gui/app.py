"""The main window. It shows one screen at a time, and tells the game how much time has passed."""

import functools
import time
import tkinter as tk
from collections.abc import Callable

from cardsim.gui.controller import GameController
from cardsim.gui.game_screen import GameScreen
from cardsim.gui.practice import PracticeController
from cardsim.gui.preferences import preferences_path
from cardsim.gui.settings_screen import SettingsScreen
from cardsim.gui.setup import GameSetup
from cardsim.gui.theme import apply_theme

_FRAME_MS = 20


def _milliseconds() -> int:
    return time.monotonic_ns() // 1_000_000


class App:
    """The application. `clock` returns milliseconds, and drives the timer, the computer players and the animation."""

    def __init__(self, root: tk.Tk, seed: int | None = None, clock: Callable[[], int] = _milliseconds) -> None:
        self.root, self._seed, self._clock = root, seed, clock
        root.title("The arithmetic card game")
        root.geometry("1000x700")
        root.minsize(900, 620)
        apply_theme(root)
        self.game_screen: GameScreen | None = None
        self.settings_screen = SettingsScreen(root, self._start, preferences_path())
        self.settings_screen.pack(fill="both", expand=True)
        self._last_tick_ms = clock()
        self._next_frame = root.after(_FRAME_MS, self._frame)
        root.protocol("WM_DELETE_WINDOW", self.close)

    def tick(self) -> None:
        """Advance the game by the time that has passed since the last tick."""
        previous, self._last_tick_ms = self._last_tick_ms, self._clock()
        if self.game_screen:
            self.game_screen.advance(self._last_tick_ms - previous)

    def stop(self) -> None:
        """Stop the search for the current hand's solutions, which runs in the background."""
        if self.game_screen:
            self.game_screen.controller.stop()

    def close(self) -> None:
        """Close the window."""
        self.settings_screen.save_preferences()
        self.root.after_cancel(self._next_frame)
        self.root.destroy()

    def _frame(self) -> None:
        self._next_frame = self.root.after(_FRAME_MS, self._frame)
        self.tick()

    def _start(self, setup: GameSetup) -> None:
        # A setup with no seats is for practising alone.
        controller = (
            GameController(setup, self._seed) if setup.seats else PracticeController(setup.settings, self._seed)
        )
        if self._seed is not None:
            self._seed += 1  # the next game must not repeat these cards
        self.settings_screen.pack_forget()
        if self.game_screen:
            self.game_screen.destroy()
        play_again = functools.partial(self._start, setup)
        self.game_screen = GameScreen(self.root, controller, play_again, self._leave)
        self.game_screen.pack(fill="both", expand=True)

    def _leave(self) -> None:
        if self.game_screen:
            self.game_screen.destroy()
        self.game_screen = None
        self.settings_screen.pack(fill="both", expand=True)
        self.settings_screen.focus_set()
