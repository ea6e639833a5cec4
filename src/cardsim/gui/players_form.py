"""The list of players on the settings screen."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import ttk
from typing import NamedTuple

from cardsim.games.arithmetic.knock.game import MAX_PLAYERS
from cardsim.gui.preferences import SavedPlayer
from cardsim.gui.setup import KINDS, SeatSetup, check_seats, read_seat
from cardsim.gui.theme import font_of

_DEFAULT_KNOCK_KEYS = "alvpqmztuxbe"
"""The first few are far apart on the keyboard, so that the players have room."""
_HOW_TO_PLAY = (
    "Combine the cards to make the target. Knock when you can, or bluff.\n\n"
    "The last player left picks who must answer. A right answer costs the last player a point. "
    "A wrong one costs whoever gave it."
)
_MOST_ROWS_WITH_HELP = 7


class PlayerRow(NamedTuple):
    """The fields of one player."""

    name: ttk.Entry
    kind: ttk.Combobox
    key: ttk.Entry
    remove: ttk.Button


class PlayersForm(ttk.Frame):
    """A row of fields for each player. It starts with two humans and a computer."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, padding=14)
        self.rows: list[PlayerRow] = []
        self.columnconfigure(0, weight=1)
        ttk.Label(self, text="Players", style="Heading.TLabel").grid(row=0, column=0, sticky="w")
        self._add = ttk.Button(self, text="Add a player", command=self._add_player, style="Small.TButton")
        self._add.grid(row=0, column=1, columnspan=3, sticky="e")
        for column, title in enumerate(("Name", "Played by", "Knock key")):
            label = ttk.Label(self, text=title, style="Hint.TLabel")
            label.grid(row=1, column=column, columnspan=1 + (column == 2), sticky="w", pady=(6, 0))
        self._help = ttk.Label(self, text=_HOW_TO_PLAY, style="Hint.TLabel", font=font_of(14), wraplength=340)
        self.rowconfigure(MAX_PLAYERS + 2, weight=1)
        for kind in ("Human", "Human", "Computer"):
            self._add_player(kind)

    @property
    def typed(self) -> list[SavedPlayer]:
        """What each row holds."""
        return [SavedPlayer(row.name.get(), row.kind.get(), row.key.get()) for row in self.rows]

    def show(self, players: Sequence[SavedPlayer]) -> None:
        """Replace all the rows with these players."""
        for row in list(self.rows):
            self._remove(row)
        for player in players:
            self._add_row(player)

    def read(self) -> tuple[SeatSetup, ...]:
        """The players as typed. Bad ones raise `InputError`."""
        seats = tuple(read_seat(place, *player) for place, player in enumerate(self.typed, 1))
        check_seats(seats)
        return seats

    def _add_player(self, kind: str = "Human") -> None:
        names, keys = {row.name.get() for row in self.rows}, {row.key.get().lower() for row in self.rows}
        name = next(name for n in range(1, MAX_PLAYERS + 1) if (name := f"Player {n}") not in names)
        self._add_row(SavedPlayer(name, kind, next(key for key in _DEFAULT_KNOCK_KEYS if key not in keys).upper()))

    def _add_row(self, player: SavedPlayer) -> None:
        row = PlayerRow(
            ttk.Entry(self, width=12),
            ttk.Combobox(self, values=list(KINDS), state="readonly", width=14),
            ttk.Entry(self, width=3, justify="center"),
            ttk.Button(self, text="✕", style="Small.TButton", command=lambda: self._remove(row)),
        )
        row.name.insert(0, player.name)
        row.key.insert(0, player.key)
        row.kind.set(player.kind)
        row.kind.bind("<<ComboboxSelected>>", lambda _: self._lay_out())
        self.rows.append(row)
        self._lay_out()

    def _remove(self, row: PlayerRow) -> None:
        self.rows.remove(row)
        for widget in row:
            widget.destroy()
        self._lay_out()

    def _lay_out(self) -> None:
        for place, row in enumerate(self.rows):
            for column, widget in enumerate(row):
                widget.grid(row=place + 2, column=column, sticky="ew", padx=(0, 0 if column == 3 else 6), pady=2)
            row.key.configure(state="disabled" if KINDS[row.kind.get()] else "normal")
            row.kind.selection_clear()
        if len(self.rows) <= _MOST_ROWS_WITH_HELP:
            self._help.grid(row=MAX_PLAYERS + 2, columnspan=4, sticky="sw")
        else:
            self._help.grid_remove()
        self._add.configure(state="normal" if len(self.rows) < MAX_PLAYERS else "disabled")
