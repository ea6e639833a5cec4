"""Dialogs that open over the table. The game is paused while one is open."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from cardsim.errors import InputError, plural
from cardsim.games.arithmetic.knock.game import Round
from cardsim.games.arithmetic.solver.puzzle import Puzzle
from cardsim.gui import theme
from cardsim.gui.background_search import BackgroundSearch, SearchResult, with_spare
from cardsim.gui.setup import ChosenCards, read_chosen
from cardsim.text.warnings import collect_warnings

_WRAP_PIXELS = 440


class Dialog(ttk.Frame):
    """A heading, a body and buttons. Escape closes it, and Enter presses the main button."""

    def __init__(self, parent: tk.Misc, heading: str, close: Callable[[], None]) -> None:
        super().__init__(parent, padding=20, relief="solid", borderwidth=2)
        ttk.Label(self, text=heading, style="Heading.TLabel", wraplength=_WRAP_PIXELS).pack(anchor="w")
        self._buttons = ttk.Frame(self)
        self._buttons.pack(side="bottom", anchor="e")
        self.body = ttk.Frame(self)
        self.body.pack(fill="both", expand=True, pady=14)
        self._close = close
        self.place(relx=0.5, rely=0.48, anchor="center")
        self.focus_set()

    def advance(self) -> None:
        """Called on every frame. A dialog that waits for something overrides it."""

    def _add_buttons(self, label: str, action: Callable[[], None], *fields: tk.Widget) -> None:
        """Add the main button, and Cancel unless the main button itself closes. Bind Enter and Escape to them."""
        if action != self._close:
            ttk.Button(self._buttons, text="Cancel", command=self._close).pack(side="left", padx=8)
        ttk.Button(self._buttons, text=label, command=action, style="Go.TButton").pack(side="left")
        for widget in (self, *fields):
            widget.bind("<Escape>", lambda _: self._close())
            for key in ("<Return>", "<KP_Enter>"):
                widget.bind(key, lambda _: action())


class ConfirmDialog(Dialog):
    """Ask before something that cannot be undone."""

    def __init__(
        self, parent: tk.Misc, question: str, why: str, yes: str, action: Callable[[], None], close: Callable[[], None]
    ) -> None:
        super().__init__(parent, question, close)
        ttk.Label(self.body, text=why, wraplength=_WRAP_PIXELS).pack(anchor="w")
        self._add_buttons(yes, action)


class NoticeDialog(Dialog):
    """Say why something cannot be done."""

    def __init__(self, parent: tk.Misc, heading: str, why: str, close: Callable[[], None]) -> None:
        super().__init__(parent, heading, close)
        ttk.Label(self.body, text=why, wraplength=_WRAP_PIXELS).pack(anchor="w")
        self._add_buttons("Close", close)


class ChooseCardsDialog(Dialog):
    """Ask for the cards of the next round. Cards that get a warning are dealt only if they are submitted again."""

    def __init__(self, parent: tk.Misc, deal: Callable[[ChosenCards], None], close: Callable[[], None]) -> None:
        super().__init__(parent, "Choose the cards", close)
        self._deal = deal
        self._warned_of: ChosenCards | None = None
        self.cards, self.target = (ttk.Entry(self.body, width=width, font=theme.font_of(18)) for width in (24, 7))
        for column, (label, entry) in enumerate((("Cards", self.cards), ("Target", self.target))):
            ttk.Label(self.body, text=label).grid(row=0, column=column, sticky="w")
            entry.grid(row=1, column=column, padx=(0, 10), pady=4, sticky="w")
        hint = "Such as 1 3 4 6 or A 2 J K, and 24. Whichever is blank is dealt at random."
        ttk.Label(self.body, text=hint, style="Hint.TLabel").grid(columnspan=2, sticky="w")
        self._error = ttk.Label(self.body, style="Error.TLabel", wraplength=_WRAP_PIXELS)
        self._error.grid(columnspan=2, sticky="w", pady=(6, 0))
        self._add_buttons("Deal these", self._submit, self.cards, self.target)
        self.cards.focus_set()

    def _submit(self) -> None:
        try:
            with collect_warnings(logged=False) as warnings:
                chosen = read_chosen(self.cards.get(), self.target.get())
            if warnings and chosen != self._warned_of:
                self._warned_of = chosen
                self._error.configure(text=f"{theme.sentence(warnings[0])} Press Enter again to deal it as it is.")
                return
            self._deal(chosen)
        except InputError as error:
            self._error.configure(text=theme.sentence(error))
        else:
            self._close()


class SolutionsDialog(Dialog):
    """List every solution of a round, and then those that use the spare card if it has been turned up."""

    def __init__(self, parent: tk.Misc, current: Round, close: Callable[[], None]) -> None:
        super().__init__(
            parent, f"Making {current.puzzle.target} from {', '.join(map(str, current.puzzle.operands))}", close
        )
        self.text = tk.Text(self.body, width=46, height=12, wrap="word", font=theme.font_of(17), padx=12, pady=8)
        self.text.configure(background=theme.PAPER, foreground=theme.INK, relief="flat", spacing1=3, state="disabled")
        self.text.tag_configure("summary", font=theme.font_of(17, bold=True))
        self.text.tag_configure("caveat", foreground=theme.RED, font=theme.font_of(14))
        scrollbar = ttk.Scrollbar(self.body, command=self.text.yview)
        self.text.configure(yscrollcommand=scrollbar.set)
        scrollbar.pack(side="right", fill="y")
        self.text.pack(fill="both", expand=True)
        self._busy = ttk.Label(self._buttons, text="Searching…", style="Heading.TLabel")
        self._busy.pack(side="left", padx=16)
        self._add_buttons("Close", close, self.text)
        self._puzzle, self._spare = current.puzzle, current.spare if current.spare_shown else None
        self._search: BackgroundSearch | None = BackgroundSearch(current.puzzle, misses=True)
        self.advance()

    def advance(self) -> None:
        """Show the result of the search once it has finished."""
        if not self._search or not (result := self._search.poll()):
            return
        self._show(self._puzzle, result)
        if self._spare is None:
            self._search = None
            self._busy.destroy()
        else:
            self._write(f"\nWith the spare {self._spare}:", "summary")
            self._puzzle, self._spare = with_spare(self._puzzle, self._spare), None
            self._search = BackgroundSearch(self._puzzle, misses=True)

    def destroy(self) -> None:
        """Close, and end a search that still runs."""
        if self._search:
            self._search.stop()
        super().destroy()

    def _show(self, puzzle: Puzzle, result: SearchResult) -> None:
        none = "No solution was found" if result.caveat else "There is no solution"
        self._write(plural(len(result.solutions), "solution") if result.solutions else none, "summary")
        if result.caveat:
            self._write(f"The list may not be complete: {result.caveat}.", "caveat")
        if result.solutions:
            self._write("\n".join(result.solutions))
        for miss in result.misses:
            self._write(f"Nearest miss: {miss.solution} = {miss.value}, off by {abs(miss.value - puzzle.target):,}")
        if result.misses_caveat:
            self._write(f"There may be a nearer miss: {result.misses_caveat}.", "caveat")

    def _write(self, line: str, *tags: str) -> None:
        self.text.configure(state="normal")
        self.text.insert("end", line + "\n", tags)
        self.text.configure(state="disabled")
