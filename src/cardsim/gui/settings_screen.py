"""The settings screen."""

import contextlib
import tkinter as tk
from collections.abc import Callable
from pathlib import Path
from tkinter import ttk

from cardsim.errors import InputError
from cardsim.gui import preferences
from cardsim.gui.players_form import PlayersForm
from cardsim.gui.preferences import Preferences
from cardsim.gui.rules_form import RulesForm
from cardsim.gui.setup import GameSetup
from cardsim.gui.theme import sentence


class SettingsScreen(ttk.Frame):
    """The players, the rules, and the buttons that start a game. It opens with the saved preferences."""

    def __init__(self, parent: tk.Misc, start: Callable[[GameSetup], None], path: Path) -> None:
        super().__init__(parent, style="Room.TFrame", padding=(18, 12))
        self._start, self._path = start, path
        self.columnconfigure((0, 1), weight=1)
        self.rowconfigure(1, weight=1)
        title = ttk.Label(self, text="♠ ♥  The arithmetic card game  ♣ ♦", style="Title.TLabel")
        title.grid(columnspan=2, pady=(0, 12))
        self.players_form, self.rules_form = PlayersForm(self), RulesForm(self)
        self.players_form.grid(row=1, column=0, sticky="nsew", padx=(0, 12))
        self.rules_form.grid(row=1, column=1, sticky="nsew")
        bar = ttk.Frame(self, style="Room.TFrame")
        bar.grid(columnspan=2, sticky="ew", pady=(12, 0))
        play = ttk.Button(bar, text="Start the game", style="Go.TButton", command=lambda: self._submit(alone=False))
        play.pack(side="right")
        ttk.Button(bar, text="Practise alone", command=lambda: self._submit(alone=True)).pack(side="right", padx=10)
        self.error = ttk.Label(bar, style="Room.Error.TLabel", wraplength=560)
        self.error.pack(side="left")
        self._load_preferences()
        self._saved = Preferences(self.players_form.typed, self.rules_form.typed)

    def save_preferences(self) -> None:
        """Save the players and the rules if they have changed. If either has a mistake, its saved version is kept."""
        players, rules = self._saved
        with contextlib.suppress(InputError):
            self.players_form.read()
            players = self.players_form.typed
        with contextlib.suppress(InputError):
            self.rules_form.read()
            rules = self.rules_form.typed
        if (players, rules) != self._saved:
            try:
                preferences.save(self._path, Preferences(players, rules))
                self._saved = Preferences(players, rules)
            except OSError as error:
                self.error.configure(text=f"The settings could not be saved in {self._path}: {error.strerror}.")

    def _load_preferences(self) -> None:
        usual = Preferences(self.players_form.typed, self.rules_form.typed)
        try:
            if saved := preferences.load(self._path):
                self._show(saved)
                self.players_form.read()
                self.rules_form.read()
        except (InputError, UnicodeError):  # JSON can hold a lone surrogate, which Tk refuses
            self._show(usual)
            self.error.configure(text=f"The settings in {self._path} cannot be read, so these are the usual ones.")

    def _show(self, shown: Preferences) -> None:
        self.players_form.show(shown.players)
        self.rules_form.show(shown.rules)

    def _submit(self, *, alone: bool) -> None:
        try:
            setup = GameSetup(() if alone else self.players_form.read(), self.rules_form.read())
        except InputError as error:
            self.error.configure(text=sentence(error))
        else:
            self.error.configure(text="")
            self.save_preferences()
            self._start(setup)
