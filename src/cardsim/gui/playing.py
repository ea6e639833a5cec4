"""The screen of a game: the table, the buttons under it, and the keys."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from cardsim.errors import InputError
from cardsim.gui.dialogs import ChooseCards, Confirm, Dialog, Notice, Solutions
from cardsim.gui.host import Host
from cardsim.gui.practice import Practice
from cardsim.gui.setup import Chosen
from cardsim.gui.table import TableView
from cardsim.gui.theme import sentence, type_of

SETTLE_MS = 700
"""The space bar rests so long after a round, so that someone still typing does not deal over the result."""
DOUBLE_CLICK_MS = 400
"""The buttons rest so long after one that puts another under the pointer, such as No answer or Deal."""
_MOVING_BUTTONS = ("Answer aloud", "Type it", "Right", "Wrong")
_PICK_KEYS = "1234567890"
_STYLES = dict.fromkeys(("Deal (space)", "Turn up the cards (space)", "Answer", "Play again"), "Go.TButton")
_STYLES |= {"Right": "Right.TButton", "Wrong": "Wrong.TButton"}


class Playing(ttk.Frame):
    """Knock keys are bound to the table alone, so they do nothing while a field has the keyboard."""

    def __init__(self, parent: tk.Misc, host: Host, again: Callable[[], None], leave: Callable[[], None]) -> None:
        super().__init__(parent)
        self.host, self._leave = host, leave
        self.dialog: Dialog | None = None
        self._shown: object = None
        self._settling_ms = self._resting_ms = 0
        self._was_running = False
        bar = ttk.Frame(self, height=58)
        bar.pack_propagate(False)
        bar.pack(side="bottom", fill="x")
        self.table = TableView(self, host)
        self.table.pack(fill="both", expand=True)
        self.entry = ttk.Entry(bar, font=type_of(20), width=8)
        actions: dict[str, Callable[[], object]] = {
            "Deal (space)": self._deal,
            "Choose cards…": lambda: self._open(lambda: ChooseCards(self, host.deal, self._close)),
            "Turn up the cards (space)": self._turn_up,
            "Answer": self._answer,
            "Answer aloud": lambda: host.answer_aloud(True),
            "Right": lambda: host.mark(right=True),
            "Wrong": lambda: host.mark(right=False),
            "Type it": lambda: host.answer_aloud(False),
            "No answer": lambda: host.answer(""),
            "Turn up the spare": host.game.show_spare,
            "Give up": host.give_up,
            "Play again": again,
            "Solutions…": self._ask_solutions,
            "Settings": self._ask_leave,
        }
        self._buttons = {label: self._button(bar, label, action) for label, action in actions.items()}
        self.table.bind("<Key>", self._on_key)
        self.table.bind("<Button-1>", self._on_click)
        self.table.bind("<Motion>", self._on_motion)
        for key in ("<Return>", "<KP_Enter>"):
            self.entry.bind(key, lambda _: self._buttons["Answer"].invoke())
        self._refresh()

    def advance(self, ms: int) -> None:
        """Let time pass."""
        self._settling_ms -= ms
        self._resting_ms -= ms
        if self.dialog:
            self.dialog.advance()
        else:
            self.host.advance(ms)
        self._refresh()
        self.table.advance(ms)

    def destroy(self) -> None:
        """Close, and end a search that still runs."""
        self.host.stop()
        super().destroy()

    def _button(self, bar: ttk.Frame, label: str, action: Callable[[], object]) -> ttk.Button:
        def press() -> None:
            # The round may have ended since the button went down.
            if label in self._offered() and self._resting_ms <= 0:
                self._resting_ms = DOUBLE_CLICK_MS if label in _MOVING_BUTTONS else 0
                action()
                if self.winfo_exists():
                    self._refresh()

        return ttk.Button(bar, text=label, command=press, takefocus=False, style=_STYLES.get(label, "TButton"))

    def _offered(self) -> list[str]:
        host, this, alone = self.host, self.host.game.round, isinstance(self.host, Practice)
        if self.dialog:
            return []
        moves = []
        if host.game.phase == "between rounds":
            moves = ["Deal (space)", "Choose cards…"]
        elif host.game.phase == "over":
            moves = ["Play again"]
        elif host.answering and this:
            moves = ["Right", "Wrong", "Type it"] if host.aloud else ["Answer", "Answer aloud"]
            moves += ["Give up" if alone else "No answer"]
            moves += ["Turn up the spare"] if this.spare is not None and not this.spare_shown else []
        elif host.clock_runs:
            moves = ["Turn up the cards (space)", "Give up"] if alone else ["Give up"]
        return [*moves, "Settings", *(["Solutions…"] if this and not host.dealing else [])]

    def _refresh(self) -> None:
        host, offered = self.host, self._offered()
        state = (host.news, host.game.phase, host.game.round and host.game.round.number, offered)
        if state == self._shown:
            return
        self._shown, running = state, host.game.phase not in ("between rounds", "over")
        if self._was_running and not running:
            self._settling_ms = SETTLE_MS
        self._was_running = running
        self.table.redraw()
        for widget in (self.entry, *self._buttons.values()):
            widget.pack_forget()
        if "Answer" in offered:
            self.entry.pack(side="left", fill="x", expand=True, padx=(14, 0))
        for label in offered:
            if label in ("Settings", "Solutions…"):
                self._buttons[label].pack(side="right", padx=(0, 14) if label == "Settings" else 8)
            else:
                self._buttons[label].pack(side="left", padx=(14 if label == offered[0] else 8, 0))
        if not host.answering:
            self.entry.delete(0, "end")
        if not self.dialog:
            (self.entry if host.typing else self.table).focus_set()

    def _on_key(self, event: "tk.Event[tk.Canvas]") -> None:
        host, this = self.host, self.host.game.round
        if self.dialog or not event.char:
            return
        if event.char == " ":
            if self._settling_ms <= 0:
                self._buttons["Turn up the cards (space)" if host.clock_runs else "Deal (space)"].invoke()
        elif this and host.choosing and event.char in _PICK_KEYS[: len(this.knocks)]:
            host.pick(this.knocks[_PICK_KEYS.index(event.char)])
        else:
            for player, seat in host.seats.items():
                if seat.key == event.char.lower():
                    host.knock(player)
        self._refresh()

    def _on_click(self, event: "tk.Event[tk.Canvas]") -> None:
        if not self.dialog and (player := self.table.player_at(event.x, event.y)):
            (self.host.pick if self.host.choosing else self.host.knock)(player)
            self._refresh()

    def _on_motion(self, event: "tk.Event[tk.Canvas]") -> None:
        this = self.host.game.round
        can_pick = this and self.host.choosing and self.table.player_at(event.x, event.y) in this.knocks
        self.table.configure(cursor="hand2" if can_pick else "")

    def _deal(self) -> None:
        try:
            self.host.deal(Chosen())
        except InputError as error:
            why = sentence(error)
            self._open(lambda: Notice(self, "Nothing was dealt", why, self._close))

    def _turn_up(self) -> None:
        if isinstance(self.host, Practice):
            self.host.turn_up()

    def _answer(self) -> None:
        if text := self.entry.get().strip():  # a stray Enter must not cost a point
            self.host.answer(text)

    def _ask_solutions(self) -> None:
        if not (this := self.host.game.round):
            return
        why = "Someone may still want to work it out." if this.outcome else "The round is still on: this will spoil it."

        def show() -> None:
            self._open(lambda: Solutions(self, this, self._close))

        self._open(lambda: Confirm(self, "Show all the solutions?", why, "Show them", show, self._close))

    def _ask_leave(self) -> None:
        if self.host.game.phase == "over" or not self.host.game.round or isinstance(self.host, Practice):
            self._leave()
        else:
            why = "The points so far will be lost."
            self._open(lambda: Confirm(self, "Leave this game?", why, "Leave", self._leave, self._close))

    def _open(self, make: Callable[[], Dialog]) -> None:
        if self.dialog:
            self.dialog.destroy()
        self.dialog = make()

    def _close(self) -> None:
        if self.dialog:
            self.dialog.destroy()
        self.dialog, self._shown = None, None
        self._refresh()
