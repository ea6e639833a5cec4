"""The settings screen."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from cardsim.games.arithmetic.window.roster import Roster
from cardsim.games.arithmetic.window.setup import Setup
from cardsim.games.arithmetic.window.theme import sentence
from cardsim.games.arithmetic.window.variations import Variations
from cardsim.model.errors import InputError


class Lobby(ttk.Frame):
    """The players, the rules, and the buttons that start a game."""

    def __init__(self, parent: tk.Misc, start: Callable[[Setup], None]) -> None:
        super().__init__(parent, style="Room.TFrame", padding=(18, 12))
        self._start = start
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

    def _submit(self, *, alone: bool) -> None:
        try:
            setup = Setup(() if alone else self.roster.read(), self.variations.read())
        except InputError as error:
            self.error.configure(text=sentence(error))
        else:
            self.error.configure(text="")
            self._start(setup)
