"""The window: it shows one screen at a time, and keeps time."""

import time
import tkinter as tk
from collections.abc import Callable

from cardsim.gui.host import Host
from cardsim.gui.lobby import Lobby
from cardsim.gui.playing import Playing
from cardsim.gui.practice import Practice
from cardsim.gui.preferences import preferences_path
from cardsim.gui.setup import Setup
from cardsim.gui.theme import apply_theme

_FRAME_MS = 20


def _milliseconds() -> int:
    return time.monotonic_ns() // 1_000_000


class App:
    """`clock` gives milliseconds, and drives the timer, the computers and the cards that turn."""

    def __init__(self, root: tk.Tk, seed: int | None = None, clock: Callable[[], int] = _milliseconds) -> None:
        self.root, self._seed, self._clock = root, seed, clock
        root.title("The arithmetic card game")
        root.geometry("1000x700")
        root.minsize(900, 620)
        apply_theme(root)
        self.playing: Playing | None = None
        self.lobby = Lobby(root, self._start, preferences_path())
        self.lobby.pack(fill="both", expand=True)
        self._then = clock()
        self._next_frame = root.after(_FRAME_MS, self._frame)
        root.protocol("WM_DELETE_WINDOW", self.close)

    def tick(self) -> None:
        """Catch up with the clock."""
        then, self._then = self._then, self._clock()
        if self.playing:
            self.playing.advance(self._then - then)

    def stop(self) -> None:
        """End the computers' search, if one runs."""
        if self.playing:
            self.playing.host.stop()

    def close(self) -> None:
        """Close the window."""
        self.lobby.remember()
        self.root.after_cancel(self._next_frame)
        self.root.destroy()

    def _frame(self) -> None:
        self._next_frame = self.root.after(_FRAME_MS, self._frame)
        self.tick()

    def _start(self, setup: Setup) -> None:
        host = Host(setup, self._seed) if setup.seats else Practice(setup.settings, self._seed)
        if self._seed is not None:
            self._seed += 1  # the next game must not repeat these cards
        self.lobby.pack_forget()
        if self.playing:
            self.playing.destroy()
        self.playing = Playing(self.root, host, lambda: self._start(setup), self._leave)
        self.playing.pack(fill="both", expand=True)

    def _leave(self) -> None:
        if self.playing:
            self.playing.destroy()
        self.playing = None
        self.lobby.pack(fill="both", expand=True)
        self.lobby.focus_set()
