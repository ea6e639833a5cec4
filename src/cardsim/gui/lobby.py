"""The settings screen."""

import contextlib
import tkinter as tk
from collections.abc import Callable
from pathlib import Path
from tkinter import ttk

from cardsim.errors import InputError
from cardsim.gui import preferences
from cardsim.gui.preferences import Preferences
from cardsim.gui.roster import Roster
from cardsim.gui.setup import Setup
from cardsim.gui.theme import sentence
from cardsim.gui.variations import Variations


class Lobby(ttk.Frame):
    """The players, the rules, and the buttons that start a game. It opens as the file of preferences has it."""

    def __init__(self, parent: tk.Misc, start: Callable[[Setup], None], path: Path) -> None:
        super().__init__(parent, style="Room.TFrame", padding=(18, 12))
        self._start, self._path = start, path
        self.columnconfigure((0, 1), weight=1)
        self.rowconfigure(1, weight=1)
        title = ttk.Label(self, text="♠ ♥  The arithmetic card game  ♣ ♦", style="Title.TLabel")
        title.grid(columnspan=2, pady=(0, 12))
        self.roster, self.variations = Roster(self), Variations(self)
        self.roster.grid(row=1, column=0, sticky="nsew", padx=(0, 12))
        self.variations.grid(row=1, column=1, sticky="nsew")
        bar = ttk.Frame(self, style="Room.TFrame")
        bar.grid(columnspan=2, sticky="ew", pady=(12, 0))
        play = ttk.Button(bar, text="Start the game", style="Go.TButton", command=lambda: self._submit(alone=False))
        play.pack(side="right")
        ttk.Button(bar, text="Practise alone", command=lambda: self._submit(alone=True)).pack(side="right", padx=10)
        self.error = ttk.Label(bar, style="Room.Error.TLabel", wraplength=560)
        self.error.pack(side="left")
        self._recall()
        self._saved = Preferences(self.roster.typed, self.variations.typed)

    def remember(self) -> None:
        """Save the players and the rules, if they have changed. A half that has a mistake stays as it was saved."""
        players, rules = self._saved
        with contextlib.suppress(InputError):
            self.roster.read()
            players = self.roster.typed
        with contextlib.suppress(InputError):
            self.variations.read()
            rules = self.variations.typed
        if (players, rules) != self._saved:
            try:
                preferences.save(self._path, Preferences(players, rules))
                self._saved = Preferences(players, rules)
            except OSError as error:
                self.error.configure(text=f"The settings could not be saved in {self._path}: {error.strerror}.")

    def _recall(self) -> None:
        usual = Preferences(self.roster.typed, self.variations.typed)
        try:
            if saved := preferences.load(self._path):
                self._show(saved)
                self.roster.read()
                self.variations.read()
        except (InputError, UnicodeError):  # JSON can hold half of a character, which Tk refuses
            self._show(usual)
            self.error.configure(text=f"The settings in {self._path} cannot be read, so these are the usual ones.")

    def _show(self, shown: Preferences) -> None:
        self.roster.show(shown.players)
        self.variations.show(shown.rules)

    def _submit(self, *, alone: bool) -> None:
        try:
            setup = Setup(() if alone else self.roster.read(), self.variations.read())
        except InputError as error:
            self.error.configure(text=sentence(error))
        else:
            self.error.configure(text="")
            self.remember()
            self._start(setup)
