"""An `action` list: what to print for each deal, what to measure, and what to print at the end."""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from cardsim.errors import did_you_mean
from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.boards.layouts import Template
from cardsim.games.bridge.functions.double_dummy import PAR_CONTRACT
from cardsim.games.bridge.functions.registry import FUNCTIONS
from cardsim.games.bridge.functions.scoring import read_contract
from cardsim.games.bridge.notation import SEATS, SIDES, STRAIN_NAMES, VULNERABLE
from cardsim.games.bridge.script import summaries
from cardsim.games.bridge.script.expressions import ACTIONS, NEWER_ACTIONS, NEWER_STATEMENTS, STATEMENTS, ScriptParser
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.tokens import comma_hint
from cardsim.query.questions import Binned, Expression, Measure, check_bins, text_of
from cardsim.text.located import Source, Text

MAX_MEASURES = 30_000
MAX_PRINTED_VALUES = 1000
MAX_BINS_IN_ALL = 5_000_000

_VULNERABILITIES = ("none", "ns", "ew", "both")
"""The vulnerabilities as DealerV2 prints them."""
_CLUBS_FIRST = (3, 2, 1, 0, 4)
_SEAT_GROUPS = {name: (seat,) for name, seat in SEATS.items()} | {"NS": (0, 2), "EW": (1, 3), "deal": (0, 1, 2, 3)}
_Item = TypeVar("_Item")


class PrintAction(NamedTuple):
    """What an action prints for each deal. The template of `pbn` depends on the run, and is made later."""

    stream: Literal["out", "pbn", "csv", "export"]
    template: Template


@dataclass
class Actions:
    """What one `action` list asks for.

    Each expression that is printed for a deal becomes a measure of the kind `value`. In order, those are the columns of
    the templates from `layouts.VALUES` on.
    """

    prints: list[PrintAction] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    at_end: list[summaries.Summary | summaries.PrintedHands] = field(default_factory=list)

    @property
    def lists_hands(self) -> bool:
        """Whether it prints hands at the end."""
        return any(isinstance(action, summaries.PrintedHands) for action in self.at_end)

    @property
    def prints_deals(self) -> bool:
        """Whether it prints anything of single deals, as they come or at the end."""
        return bool(self.prints) or self.lists_hands


def print_all() -> PrintAction:
    """The action of a script that has none."""
    return PrintAction("out", [layouts.number(layouts.BOARD, 4), ".\n", *layouts.block(range(4))])


class ActionReader:
    """Reads a script's `action` lists. A list may be empty, or end in a comma."""

    def __init__(self) -> None:
        self._labels: set[tuple[str, str]] = set()
        self._repeats = collections.Counter[tuple[str, str]]()
        self._values = self._measures = self._bins = 0

    def read(self, parser: ScriptParser) -> Actions:
        """Read the list that comes next in one of the script's files."""
        tokens = self._tokens = parser.tokens
        self._parser, self._actions, self._values = parser, Actions(), 0
        self._labels.clear()
        self._repeats.clear()
        while self._at_action():
            self._action(tokens.advance().text)
            if not tokens.take(","):
                if self._at_action():
                    raise tokens.next.text.error(f"a comma is missing before the action {tokens.next.text.quoted}")
                return self._actions
        word = tokens.next.text
        known = (self._parser.definitions, STATEMENTS, NEWER_STATEMENTS, FUNCTIONS)
        if (
            tokens.after_next.kind != "="
            and not tokens.at_parameters()
            and not any(word.value in words for words in known)
            and (hint := did_you_mean(word.value, (*ACTIONS, *NEWER_ACTIONS)))
        ):
            raise word.error(f"unknown action {word.quoted}{hint}")
        return self._actions

    def _at_action(self) -> bool:
        word = self._tokens.next.text.value
        is_name = (
            word in self._parser.definitions or self._tokens.after_next.kind == "=" or self._tokens.at_parameters()
        )
        return word in ACTIONS or (word in NEWER_ACTIONS and not is_name)

    def _action(self, word: Text) -> None:
        """Read the rest of the action that starts with a word, and add it to the list."""
        parser, prints, at_end = self._parser, self._actions.prints, self._actions.at_end
        match word.value:
            case "printall":
                prints.append(print_all())
            case "printpbn":
                prints.append(PrintAction("pbn", []))
            case "printew" | "printns":
                prints.append(self._side(SIDES[word.value[-2:].upper()]))
            case "printside":
                with self._brackets():
                    prints.append(self._side(parser.choice(SIDES, "a side")))
            case "printcompact":
                value = self._optional_value()
                prints.append(PrintAction("out", [*layouts.tagged(range(4), "\n"), *value, *["\n"] * len(value)]))
            case "printoneline":
                prints.append(PrintAction("out", [*layouts.tagged(range(4)), *self._optional_value(), "\n"]))
            case "printes":
                prints.append(PrintAction("out", [part for item in self._list(self._text_or_value) for part in item]))
            case "printrpt" | "csvrpt":
                row = [part for item in self._list(self._report_item) for part in (",", *item)]
                prints.append(PrintAction("csv" if word.value == "csvrpt" else "out", [" ", *row[1:], "\n"]))
            case "export":
                with self._brackets():
                    seats = _SEAT_GROUPS[self._group_word(excluded="deal")]
                flags = [part for seat in seats for part in (*layouts.predeal_flag(seat), " ")]
                prints.append(PrintAction("export", [*flags[:-1], "\n"]))
            case "print":
                seats = tuple(sorted(set(self._list(lambda: parser.choice(SEATS, "a seat")))))
                at_end.append(summaries.PrintedHands(seats))
            case "average":
                label = parser.string()
                at_end.append(
                    summaries.AverageSummary(label, self._measure("average", label, Binned(parser.whole_expression())))
                )
            case "frequency" | "bktfreq":
                self._frequency(word)
            case _:
                self._evalcontract(word)

    def _side(self, side: int) -> PrintAction:
        return PrintAction("out", layouts.block((3, 1) if side else (2, 0)))

    def _frequency(self, word: Text) -> None:
        label, has_buckets = self._parser.string(), word.value == "bktfreq"

        def axis() -> Binned:
            expression, bounds = self._parser.whole_expression(in_list=True), []
            for what in ("the lowest value", "the highest value", "the width of a bucket")[: 2 + has_buckets]:
                self._tokens.expect(",", f"a comma and {what}")
                bounds.append(self._parser.number(what))
            low, high, width = (*bounds, 1)[:3]
            if high < low or width < 1:
                at = self._tokens.since(expression.text)
                raise at.error(f"the bounds must not fall, and a bucket must have a width{comma_hint(at)}")
            if high + width - low >= 2**31:
                raise self._tokens.since(expression.text).error("these buckets span more than 32 bits can tell apart")
            return Binned(expression, range(low, high + 1, width))

        axes = self._list(axis)
        if len(axes) > 2:
            raise word.error(
                f"a histogram takes one expression or two, not {len(axes)}{comma_hint(self._tokens.since(word))}"
            )
        name = self._measure("frequency", label, *axes)
        self._actions.at_end.append(summaries.HistogramSummary(label or "", name, has_buckets))

    def _evalcontract(self, word: Text) -> None:
        """Read DealerV2's `evalcontract(NS, z3N, vul)`, or the classic form without arguments."""

        def tricks(seat: str, strain: int) -> str:
            return self._measure("frequency", None, Binned(_tricks(seat, strain, word), range(14)))

        if self._tokens.next.kind != "(":
            names = [[tricks(seat, strain) for seat in ("north", "south")] for strain in range(5)]
            self._actions.at_end.append(summaries.AllContractsSummary(names))
            return
        with self._brackets():
            side = self._parser.choice(SIDES, "a side")
            self._tokens.expect(",")
            contract = read_contract(self._tokens.expect("word", "a contract, such as z3N"))
            self._tokens.expect(",")
            vulnerable = self._parser.choice({"nv": 0, "vul": 1}, "a vulnerability")
        seat = "west" if side else "south"
        taken = _tricks(seat, contract.strain, word).value
        score = f"score({'vul' if vulnerable else 'nv'}, x{contract}, {taken})"
        self._measure("average", None, Binned(_generated(score, word)))
        self._actions.at_end.append(
            summaries.ContractSummary(side, contract, vulnerable, tricks(seat, contract.strain))
        )

    def _report_item(self) -> Template:
        """Read one item of `printrpt` or `csvrpt`: a string, some hands, `trix`, `parcontract` or an expression."""
        word, after = self._tokens.next.text, self._tokens.after_next.kind
        if (string := self._parser.string()) is not None:
            return [f"'{string}'"]
        if word.value in self._parser.definitions:
            return self._text_or_value()
        if word.value in _SEAT_GROUPS:
            return layouts.tagged(_SEAT_GROUPS[self._group_word()])
        if word.value == "trix":
            self._tokens.advance()
            with self._brackets():
                seats = [list(SEATS)[seat] for seat in _SEAT_GROUPS[self._group_word()]]
            values = [_tricks(seat, strain, word) for seat in seats for strain in _CLUBS_FIRST]
            return [part for value in values for part in (",", layouts.number(self._column(value)))][1:]
        if word.value == "parcontract":
            self._tokens.advance()
            if after != "(":
                return self._par_contract(None, word)
            with self._brackets():
                return self._par_contract(self._parser.choice(VULNERABLE, "a vulnerability"), word)
        return self._text_or_value()

    def _par_contract(self, given: int | None, at: Text) -> Template:
        """The template for `parcontract`. Without a vulnerability it uses the script's, which may be set later."""
        argument = "" if given is None else f", {_VULNERABILITIES[given]}"
        level, strain, doubled, seats, vulnerable = (
            self._column(_generated(f"_par({part}{argument})", at)) for part in PAR_CONTRACT
        )
        declarer = layouts.choice(seats, ("N", "E", "S", "W", "NS", "EW"))
        contract = [layouts.number(level, 2), *layouts.choice(strain, "NSHDC"), *layouts.choice(doubled, " *")]
        return ["'", *contract, " by ", *declarer, " ", *layouts.choice(vulnerable, _VULNERABILITIES), "'"]

    def _group_word(self, excluded: str = "") -> str:
        words = [word for word in _SEAT_GROUPS if word != excluded]
        return words[self._parser.choice({word: place for place, word in enumerate(words)}, "a seat or a side")]

    def _text_or_value(self) -> Template:
        string = self._parser.string()
        return [layouts.number(self._column(self._parser.whole_expression(in_list=True))) if string is None else string]

    def _optional_value(self) -> Template:
        if self._tokens.next.kind != "(":
            return []
        with self._brackets():
            return [layouts.number(self._column(self._parser.whole_expression(in_list=True)))]

    def _column(self, expression: Expression) -> int:
        """Add an expression that is printed for each deal, and return its column in the table of boards."""
        place, self._values = self._values, self._values + 1
        if place == MAX_PRINTED_VALUES:
            raise text_of(expression).error(f"an action list can print at most {MAX_PRINTED_VALUES:,} values a deal")
        self._measure("value", str(place), Binned(expression))
        return layouts.VALUES + place

    def _measure(self, kind: Literal["average", "frequency", "value"], label: str | None, *axes: Binned) -> str:
        """Add a measure, and return its name: its label or else its expressions, with a number if that is taken."""
        base = (label or "").strip() or ", ".join(without_comments(text_of(axis.expression)) for axis in axes)
        name, at = base, text_of(axes[0].expression)
        while (kind, name) in self._labels:
            self._repeats[kind, base] += 1
            name = f"{base} ({self._repeats[kind, base] + 1})"
        self._labels.add((kind, name))
        measure = check_bins(Measure(kind, name, axes), at)
        self._measures, self._bins = self._measures + 1, self._bins + measure.bins
        if self._measures > MAX_MEASURES:
            raise at.error(f"with this the actions have over {MAX_MEASURES:,} measures, which is the most")
        if self._bins > MAX_BINS_IN_ALL:
            raise at.error(f"with this one the histograms have over {MAX_BINS_IN_ALL:,} bins, which is the most")
        self._actions.measures.append(measure)
        return name

    def _list(self, item: Callable[[], _Item]) -> list[_Item]:
        """Read items between brackets, separated by commas."""
        with self._brackets():
            items = [item()]
            while self._tokens.take(","):
                items.append(item())
        return items

    @contextlib.contextmanager
    def _brackets(self) -> Iterator[None]:
        bracket = self._tokens.expect("(", "an opening bracket")
        yield
        self._tokens.close(bracket, "a comma or a closing bracket")


def _tricks(seat: str, strain: int, at: Text) -> Text:
    return _generated(f"tricks({seat}, {STRAIN_NAMES[strain]})", at)


def _generated(expression: str, at: Text) -> Text:
    """An expression that an action implies, such as `tricks(...)`. An error in it names the action's line."""
    return Text.of(Source(expression, at.source.file, _line_of(at)))


@functools.lru_cache(maxsize=1)
def _line_of(action: Text) -> int | None:
    """The line of an action. It is cached, since finding it scans the script and an action has many expressions."""
    return action.line
