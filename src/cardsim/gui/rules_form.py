"""The rules on the settings screen."""

import tkinter as tk
from collections.abc import Iterable, Mapping
from tkinter import ttk

from cardsim.errors import InputError
from cardsim.games.arithmetic.knock.game import MAX_LIMIT, MAX_TIMER_SECONDS, Settings
from cardsim.games.arithmetic.rules.bounds import MAX_CARDS
from cardsim.games.arithmetic.rules.ruleset import OPERATIONS, PRESETS, STANDARD, Rules
from cardsim.gui.setup import INTERMEDIATE_WORDS, read_barred, read_deck, read_number, read_timer

_GAMES = {"Standard": STANDARD} | {
    "The 24 game" if name == "twenty_four" else name.title(): preset for name, preset in PRESETS.items()
}
_INTERMEDIATES = {words: name for name, words in INTERMEDIATE_WORDS.items()}
_USES = {"All the cards": "all", "Some of the cards": "some"}
_ENDINGS = {"One loser": "one_loser", "Elimination": "elimination"}
_BARRINGS = ("Never", "In a cycle", "At random")
_WORDS = {"power": "Powers", "root": "Roots", "concatenate": "Concatenation"}


class RulesForm(ttk.Frame):
    """A field for each rule. Choosing a game fills in its rules, which may then be changed."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, padding=14)
        self.fields: dict[str, ttk.Entry] = {}
        self.columnconfigure(2, weight=1)
        ttk.Label(self, text="Rules", style="Heading.TLabel").grid(sticky="w", pady=(0, 6))
        reset = ttk.Button(self, text="Usual rules", command=lambda: self.show(usual), style="Small.TButton")
        reset.grid(row=0, column=1, columnspan=2, sticky="ne")
        defaults = Settings()
        self._add_choice("Game", _GAMES).bind("<<ComboboxSelected>>", lambda _: self._apply_preset())
        self._add_number("Cards", 1, MAX_CARDS, "")
        self._ticks = {name: tk.BooleanVar(self) for name in (*OPERATIONS, "Spare card", "Solvable deals only")}
        for label, names in (("Operations", OPERATIONS[:4]), ("", OPERATIONS[4:])):
            line = ttk.Frame(self)
            self._add_row(label, line, columns=2)
            for name in names:
                box = ttk.Checkbutton(line, text=_WORDS.get(name, name.title()), variable=self._ticks[name])
                box.pack(side="left", padx=(0, 8))
        self._add_choice("On the way", _INTERMEDIATES)
        self._add_choice("Answers use", _USES)
        self._add_choice("Ending", _ENDINGS)
        self._add_number("Penalty limit", 1, MAX_LIMIT, defaults.limit)
        self._add_number("Timer", 5, MAX_TIMER_SECONDS, "", "seconds, or blank", step=5)
        self._add_choice("Bar operations", _BARRINGS).bind(
            "<<ComboboxSelected>>", lambda _: self._update_barred_field()
        )
        self.fields["Barred"] = ttk.Entry(self)
        self.fields["Barred"].insert(0, "none, +, -, *, /")
        self._add_row("Barred", self.fields["Barred"], "round by round")
        self._add_number("Face down", 0, MAX_CARDS, defaults.face_down, "until the pick")
        box = ttk.Checkbutton(self, text="Whoever must answer may turn it up", variable=self._ticks["Spare card"])
        self._add_row("Spare card", box, columns=2)
        box = ttk.Checkbutton(self, text="Solvable deals only", variable=self._ticks["Solvable deals only"])
        self._add_row("Deals", box, columns=2)
        self._apply_preset()
        self._update_barred_field()
        usual = self.typed

    @property
    def typed(self) -> dict[str, str | bool]:
        """What each field holds, and whether each box is ticked."""
        texts: dict[str, str | bool] = {label: field.get() for label, field in self.fields.items()}
        return texts | {name: tick.get() for name, tick in self._ticks.items()}

    def show(self, typed: Mapping[str, str | bool]) -> None:
        """Fill in the fields and boxes by their labels. A value that does not fit its field raises `InputError`."""
        for label, value in typed.items():
            if label in self._ticks and isinstance(value, bool):
                self._ticks[label].set(value)
            elif label in self.fields and isinstance(value, str):
                self._set(label, value)
            elif label in self._ticks or label in self.fields:
                raise InputError(f"{label} cannot be {value!r}")
        self._update_barred_field()

    def read(self) -> Settings:
        """The rules as typed. Bad ones raise `InputError`."""
        typed = {label: field.get() for label, field in self.fields.items()}
        operations = [name for name in OPERATIONS if self._ticks[name].get()]
        settings = Settings(
            ending=_ENDINGS[typed["Ending"]],
            limit=read_number(typed["Penalty limit"], "the limit"),
            timer=read_timer(typed["Timer"]),
            barred=() if typed["Bar operations"] == "Never" else read_barred(typed["Barred"]),
            at_random=typed["Bar operations"] == "At random",
            face_down=read_number(typed["Face down"], "the number of cards face down"),
            spare=self._ticks["Spare card"].get(),
            rules=Rules(operations, _INTERMEDIATES[typed["On the way"]], _USES[typed["Answers use"]]),
            deck=read_deck(_GAMES[typed["Game"]].deck, typed["Cards"]),
            solvable_only=self._ticks["Solvable deals only"].get(),
        )
        if not operations:
            raise InputError("choose at least one operation")
        for barred in settings.barred:
            if not settings.rules.without(*barred).operations:
                raise InputError(f"barring {', '.join(barred)} leaves a round with no operations")
        return settings

    def _add_row(self, label: str, field: tk.Widget, hint: str = "", columns: int = 1) -> None:
        row = self.grid_size()[1]
        self.rowconfigure(row, weight=1)
        ttk.Label(self, text=label).grid(row=row, column=0, sticky="w", padx=(0, 12))
        field.grid(row=row, column=1, columnspan=columns, sticky="ew", pady=3)
        if hint:
            ttk.Label(self, text=hint, style="Hint.TLabel").grid(row=row, column=2, sticky="w", padx=(8, 0))

    def _add_choice(self, label: str, choices: Iterable[str]) -> ttk.Combobox:
        box = self.fields[label] = ttk.Combobox(self, values=list(choices), state="readonly", width=20)
        box.current(0)
        self._add_row(label, box)
        return box

    def _add_number(self, label: str, least: int, most: int, start: int | str, hint: str = "", step: int = 1) -> None:
        box = self.fields[label] = ttk.Spinbox(self, from_=least, to=most, increment=step, width=5)
        box.set(start)
        self._add_row(label, box, hint)

    def _apply_preset(self) -> None:
        deck, rules = _GAMES[self.fields["Game"].get()]
        for name in OPERATIONS:
            self._ticks[name].set(name in rules.operations)
        steps = INTERMEDIATE_WORDS[rules.intermediates]
        use = next(words for words, name in _USES.items() if name == rules.use)
        for label, text in (("Cards", str(deck.cards)), ("On the way", steps), ("Answers use", use)):
            self._set(label, text)

    def _set(self, label: str, text: str) -> None:
        field = self.fields[label]
        if isinstance(field, ttk.Combobox):
            if text not in field["values"]:
                raise InputError(f"{label} cannot be {text!r}")
            field.set(text)
        else:
            field.configure(state="normal")
            field.delete(0, "end")
            field.insert(0, text)

    def _update_barred_field(self) -> None:
        self.fields["Barred"].configure(
            state="disabled" if self.fields["Bar operations"].get() == "Never" else "normal"
        )
