"""The screen of a game: the table, the buttons under it, and the keys."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from cardsim.errors import InputError
from cardsim.gui.controller import GameController
from cardsim.gui.dialogs import ChooseCardsDialog, ConfirmDialog, Dialog, NoticeDialog, SolutionsDialog
from cardsim.gui.practice import PracticeController
from cardsim.gui.setup import ChosenCards
from cardsim.gui.table import TableView
from cardsim.gui.theme import font_of, sentence

SPACE_LOCK_MS = 700
"""The space bar is ignored for this long after a round, so that someone still typing does not start the next."""
DOUBLE_CLICK_MS = 400
"""Buttons are ignored for this long after one of `_MOVING_BUTTONS`, so that a double click presses only one."""
_MOVING_BUTTONS = ("Answer aloud", "Type it", "Right", "Wrong")
"""Pressing one of these puts a different button under the pointer."""
_PICK_KEYS = "1234567890"
_STYLES = dict.fromkeys(("Deal (space)", "Turn up the cards (space)", "Answer", "Play again"), "Go.TButton")
_STYLES |= {"Right": "Right.TButton", "Wrong": "Wrong.TButton"}


class GameScreen(ttk.Frame):
    """The screen of a game. Knock keys are bound only to the table, so they do nothing while a field has the focus."""

    def __init__(
        self, parent: tk.Misc, controller: GameController, again: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self.controller, self._leave = controller, leave
        self.dialog: Dialog | None = None
        self._shown: object = None
        self._space_locked_ms = self._buttons_locked_ms = 0
        self._was_running = False
        bar = ttk.Frame(self, height=58)
        bar.pack_propagate(False)
        bar.pack(side="bottom", fill="x")
        self.table = TableView(self, controller)
        self.table.pack(fill="both", expand=True)
        self.entry = ttk.Entry(bar, font=font_of(20), width=8)
        actions: dict[str, Callable[[], object]] = {
            "Deal (space)": self._deal,
            "Choose cards…": lambda: self._open(lambda: ChooseCardsDialog(self, controller.deal, self._close)),
            "Turn up the cards (space)": self._turn_up,
            "Answer": self._answer,
            "Answer aloud": lambda: controller.answer_aloud(True),
            "Right": lambda: controller.mark(right=True),
            "Wrong": lambda: controller.mark(right=False),
            "Type it": lambda: controller.answer_aloud(False),
            "No answer": lambda: controller.answer(""),
            "Turn up the spare": controller.game.show_spare,
            "Give up": controller.give_up,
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
        """Advance the game and its animation by some milliseconds."""
        self._space_locked_ms -= ms
        self._buttons_locked_ms -= ms
        if self.dialog:
            self.dialog.advance()
        else:
            self.controller.advance(ms)
        self._refresh()
        self.table.advance(ms)

    def destroy(self) -> None:
        """Close, and end a search that still runs."""
        self.controller.stop()
        super().destroy()

    def _button(self, bar: ttk.Frame, label: str, action: Callable[[], object]) -> ttk.Button:
        def press() -> None:
            # The round may have ended since the button went down.
            if label in self._available_buttons() and self._buttons_locked_ms <= 0:
                self._buttons_locked_ms = DOUBLE_CLICK_MS if label in _MOVING_BUTTONS else 0
                action()
                if self.winfo_exists():
                    self._refresh()

        return ttk.Button(bar, text=label, command=press, takefocus=False, style=_STYLES.get(label, "TButton"))

    def _available_buttons(self) -> list[str]:
        """The labels of the buttons that can be pressed now."""
        controller, current, alone = (
            self.controller,
            self.controller.game.round,
            isinstance(self.controller, PracticeController),
        )
        if self.dialog:
            return []
        moves = []
        if controller.game.phase == "between rounds":
            moves = ["Deal (space)", "Choose cards…"]
        elif controller.game.phase == "over":
            moves = ["Play again"]
        elif controller.answering and current:
            moves = ["Right", "Wrong", "Type it"] if controller.aloud else ["Answer", "Answer aloud"]
            moves += ["Give up" if alone else "No answer"]
            moves += ["Turn up the spare"] if current.spare is not None and not current.spare_shown else []
        elif controller.clock_runs:
            moves = ["Turn up the cards (space)", "Give up"] if alone else ["Give up"]
        return [*moves, "Settings", *(["Solutions…"] if current and not controller.dealing else [])]

    def _refresh(self) -> None:
        """Redraw the table and lay out the buttons, if the state of the game has changed."""
        controller, offered = self.controller, self._available_buttons()
        state = (
            controller.announcement,
            controller.game.phase,
            controller.game.round and controller.game.round.number,
            offered,
        )
        if state == self._shown:
            return
        self._shown, running = state, controller.game.phase not in ("between rounds", "over")
        if self._was_running and not running:
            self._space_locked_ms = SPACE_LOCK_MS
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
        if not controller.answering:
            self.entry.delete(0, "end")
        if not self.dialog:
            (self.entry if controller.typing else self.table).focus_set()

    def _on_key(self, event: "tk.Event[tk.Canvas]") -> None:
        controller, current = self.controller, self.controller.game.round
        if self.dialog or not event.char:
            return
        if event.char == " ":
            if self._space_locked_ms <= 0:
                self._buttons["Turn up the cards (space)" if controller.clock_runs else "Deal (space)"].invoke()
        elif current and controller.choosing and event.char in _PICK_KEYS[: len(current.knocks)]:
            controller.pick(current.knocks[_PICK_KEYS.index(event.char)])
        else:
            for player, seat in controller.seats.items():
                if seat.key == event.char.lower():
                    controller.knock(player)
        self._refresh()

    def _on_click(self, event: "tk.Event[tk.Canvas]") -> None:
        if not self.dialog and (player := self.table.player_at(event.x, event.y)):
            (self.controller.pick if self.controller.choosing else self.controller.knock)(player)
            self._refresh()

    def _on_motion(self, event: "tk.Event[tk.Canvas]") -> None:
        current = self.controller.game.round
        can_pick = current and self.controller.choosing and self.table.player_at(event.x, event.y) in current.knocks
        cursor = "hand2" if can_pick else ""
        if cursor != str(self.table["cursor"]):  # configuring a canvas repaints all of it
            self.table.configure(cursor=cursor)

    def _deal(self) -> None:
        try:
            self.controller.deal(ChosenCards())
        except InputError as error:
            why = sentence(error)
            self._open(lambda: NoticeDialog(self, "Nothing was dealt", why, self._close))

    def _turn_up(self) -> None:
        if isinstance(self.controller, PracticeController):
            self.controller.turn_up()

    def _answer(self) -> None:
        if text := self.entry.get().strip():  # a stray Enter must not cost a point
            self.controller.answer(text)

    def _ask_solutions(self) -> None:
        if not (current := self.controller.game.round):
            return
        why = (
            "Someone may still want to work it out."
            if current.outcome
            else "The round is still on: this will spoil it."
        )

        def show() -> None:
            self._open(lambda: SolutionsDialog(self, current, self._close))

        self._open(lambda: ConfirmDialog(self, "Show all the solutions?", why, "Show them", show, self._close))

    def _ask_leave(self) -> None:
        if (
            self.controller.game.phase == "over"
            or not self.controller.game.round
            or isinstance(self.controller, PracticeController)
        ):
            self._leave()
        else:
            why = "The points so far will be lost."
            self._open(lambda: ConfirmDialog(self, "Leave this game?", why, "Leave", self._leave, self._close))

    def _open(self, make: Callable[[], Dialog]) -> None:
        if self.dialog:
            self.dialog.destroy()
        self.dialog = make()

    def _close(self) -> None:
        if self.dialog:
            self.dialog.destroy()
        self.dialog, self._shown = None, None
        self._refresh()
