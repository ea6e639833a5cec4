"""Read a dealer script."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from cardsim.errors import quote
from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.notation import SEATS, VULNERABLE
from cardsim.games.bridge.script.actions import ActionReader, Actions, print_all
from cardsim.games.bridge.script.expressions import (
    ACTIONS,
    NEWER_ACTIONS,
    NEWER_STATEMENTS,
    STATEMENTS,
    ScriptParser,
    why_not_a_name,
)
from cardsim.games.bridge.script.includes import Includes, ReadIncluded, from_disk
from cardsim.games.bridge.script.parameters import with_parameters
from cardsim.query.parsing.scanner import KEYWORDS, MAX_TOKENS, check_size
from cardsim.query.parsing.syntax import Node
from cardsim.query.parsing.tokens import NAME, Tokens
from cardsim.query.questions import Definition, Questions, check_parameters
from cardsim.text.entry import MAX_COUNT, whole_number
from cardsim.text.located import Text
from cardsim.text.warnings import note, warn

MAX_SEED = 2**64 - 1
_MEANT_AS_NAME = re.compile(r"\w[\w-]{0,200}+(?=\s*+=(?![=<>]))")
_LEAST_HUNDREDTHS = 25
"""In a count that has decimals, a whole number below this was probably meant as points, not as hundredths."""
_VULNERABLE = {spell(name): value for spell in (str.title, str.upper, str) for name, value in VULNERABLE.items()}


@dataclass
class Script:
    """A script that has been read. A limit of 0, or a seat or vulnerability of -1, means that it sets none."""

    definitions: dict[str, Definition] = field(default_factory=dict)
    condition: Node | None = None
    actions: Actions = field(default_factory=lambda: Actions([print_all()]))
    printing: bool | None = None
    """Whether any action list prints deals, even one that was replaced; None if there is no list."""
    generate: int = 0
    produce: int = 0
    predeal: Predeal = field(default_factory=Predeal)
    points: dict[str, Sequence[int | Fraction]] = field(default_factory=dict)
    dealer: int = -1
    vulnerable: int = -1
    title: str = ""
    seed: int | None = None
    first_board: int = 1
    classic: bool = False
    """Whether to follow Debian's program, in its deals and its default limits, and not the original manual."""
    file: str = ""
    """The name of the main file, which may include others."""
    flattened: str = ""
    """Its text as one file: with its parameters put in, and each `include` replaced by that file's statements."""

    @property
    def asks_nothing(self) -> bool:
        """Whether it has no condition, action or limit, and so only supplies definitions and settings to a study."""
        return not (self.condition or self.generate or self.produce) and self.printing is None

    def limits(self) -> tuple[int, int]:
        """`generate` and `produce`, with their defaults."""
        generate = self.generate or (10_000_000 if self.classic else 1_000_000)
        if self.printing is False:  # the script only measures
            return generate, self.produce or (generate if self.classic else 100_000)
        return generate, self.produce or 40

    def questions(self, *, printed: bool = True) -> Questions:
        """Its definitions, condition and measures. `printed=False` leaves out the values printed for each deal."""
        measures = [measure for measure in self.actions.measures if printed or measure.kind != "value"]
        return Questions(self.definitions, [self.condition] if self.condition else [], measures)


def read_script(text: Text, params: Mapping[int, str], read_included: ReadIncluded | None = None) -> Script:
    """The script in a file, with `$0` to `$9` standing for the params. By default it includes files from the disk."""
    return _ScriptReader(params, Includes(text, read_included or from_disk(text))).script(text)


class _ScriptReader:
    """Reads the statements of one script, and of the files that it includes, into a `Script`."""

    _tokens: Tokens
    _parser: ScriptParser
    """These two are for the file that is being read."""

    def __init__(self, params: Mapping[int, str], includes: Includes) -> None:
        self._script, self._params, self._includes = Script(), params, includes
        self._actions = ActionReader()
        self._flattened: list[str] = []
        self._characters = self._token_count = 0

    def script(self, text: Text) -> Script:
        self._read_file(text)
        self._script.file, self._script.flattened = text.source.file, "".join(self._flattened)
        return self._script

    def _read_file(self, file: Text) -> None:
        text = with_parameters(Text.of(file.source._replace(script=True)), self._params)
        self._characters += text.stop
        check_size(text, self._characters, "with this file, the script")
        tokens = self._tokens = Tokens(text)
        parser = self._parser = ScriptParser(tokens, self._script.definitions)
        self._token_count += tokens.count
        if self._token_count > MAX_TOKENS:
            raise tokens.next.text.error(f"with this file, the script has over {MAX_TOKENS:,} words and signs")
        copied = 0
        while True:
            first = tokens.next.text
            if self._flattened and self._at_bare_condition():  # it must not run on from another file's last statement
                self._flattened += [text.source.content[copied : first.start], "condition "]
                copied = first.start
            self._statements()
            if tokens.next.kind == "end":
                break
            self._flattened += [text.source.content[copied : tokens.advance().text.start], "\n"]
            name = tokens.expect("string", "the name of a file, in quotes")
            self._includes.include(name, self._read_file)
            self._flattened.append("\n")
            self._tokens, self._parser, copied = tokens, parser, name.stop
        self._flattened.append(text.source.content[copied:])

    def _at_include(self) -> bool:
        """Whether an `include` statement comes next. A variable of that name is never followed by a string."""
        if self._tokens.next.text.value != "include" or self._at_definition():
            return False
        return self._tokens.after_next.kind == "string" or "include" not in self._script.definitions

    def _at_statement(self) -> bool:
        word = self._tokens.next.text.value
        return word in STATEMENTS or (word in NEWER_STATEMENTS and word not in self._script.definitions)

    def _at_bare_condition(self) -> bool:
        """Whether a condition comes next, without the word `condition`."""
        is_other = self._at_definition() or self._at_statement() or self._at_include()
        return self._tokens.next.kind != "end" and not is_other

    def _statements(self) -> None:
        """Read statements up to the next `include`, or the end of the file."""
        tokens = self._tokens
        while tokens.next.kind != "end" and not self._at_include():
            kind, word = tokens.next
            _check_name(word)
            if self._at_definition():
                self._define()
            elif self._at_statement():
                self._statement(tokens.advance().text)
            elif word.value in ACTIONS or (word.value in NEWER_ACTIONS and word.value not in self._script.definitions):
                raise word.error(f"{word.quoted} is an action: put 'action' before the first, and commas between them")
            elif kind == ")":
                raise word.error("there is no bracket for this one to close")
            elif kind in ("word", "decimal", "(", "-", "not"):
                self._condition()
            else:
                raise tokens.unexpected("a statement" if kind not in KEYWORDS else "an expression before this")

    def _at_definition(self) -> bool:
        """Whether `name =` or `name(a, b) =` comes next. `hcp(north) =` is rather a comparison that lacks an `=`."""
        word = self._tokens.next.text.value
        if self._tokens.after_next.kind == "=":
            return bool(NAME.fullmatch(word) or why_not_a_name(word))
        return self._tokens.at_parameters() and bool(NAME.fullmatch(word)) and not why_not_a_name(word)

    def _define(self) -> None:
        name, definitions = self._tokens.advance().text, self._script.definitions
        if what := why_not_a_name(name.value):
            raise name.error(f"{name.quoted} is {what}, so it cannot be a name: choose another")
        if name.value in definitions:
            line = _line(definitions[name.value].name, name)
            raise name.error(f"{name.quoted} is already defined, on {line}; to compare, write ==")
        parameters = self._parameters(name) if self._tokens.take("(") else ()
        self._tokens.advance()
        definitions[name.value] = Definition(name, self._parser.definition_body(name, parameters), True, parameters)

    def _parameters(self, name: Text) -> tuple[str, ...]:
        """Read the rest of `(a, b)` in a definition."""
        words = [self._tokens.advance().text]
        while self._tokens.advance().kind == ",":
            words.append(self._tokens.advance().text)
        for word in words:
            if what := why_not_a_name(word.value):
                raise word.error(f"{word.quoted} is {what}, so it cannot name a parameter: choose another")
        return check_parameters(name, words)

    def _condition(self) -> None:
        earlier, self._script.condition = self._script.condition, self._parser.whole_expression()
        if earlier:
            here = self._script.condition.text
            warn(
                here,
                "second condition",
                f"the condition on line {here.line} replaces the one on {_line(earlier.text, here)}; "
                "if both should hold, join them with 'and'",
            )

    def _statement(self, word: Text) -> None:
        script, parser = self._script, self._parser
        match word.value:
            case "generate":
                limit = parser.count(word.quoted, -MAX_COUNT, MAX_COUNT)
                script.generate = script.generate or limit
            case "produce":
                limit = parser.count(word.quoted, -MAX_COUNT, MAX_COUNT)
                script.produce = script.produce or limit
            case "condition":
                self._condition()
            case "action":
                script.actions = self._actions.read(parser)
                script.printing = bool(script.printing or script.actions.prints_deals)
            case "dealer":
                script.dealer = parser.choice(SEATS, "a seat")
            case "opener":  # only `opc` would use it
                parser.choice(SEATS, "a seat")
            case "vulnerable":
                script.vulnerable = parser.choice(_VULNERABLE, "a vulnerability")
            case "predeal":
                script.predeal.read(self._tokens, script.definitions)
            case "pointcount":
                script.points["hcp"] = self._points()
            case "altcount":
                row = whole_number(self._tokens.expect("word", "the number of a count"), "the count's number", 0, 9)
                script.points[f"pt{row}"] = self._points()
                note(word.source.file, "'altcount K' sets ptK, as dealer's manual says; Debian's sets pt(K-2)")
            case "title":
                script.title = self._tokens.expect("string", "a title in quotes").written[1:-1]
            case "seed":
                script.seed = parser.count("the seed", 0, MAX_SEED)
            case "startboard":
                script.first_board = parser.count("the first board", 1, 10**9)

    def _points(self) -> list[int]:
        """Read the values of `pointcount` or `altcount`, from the ace down."""
        points: list[tuple[int, Text]] = []
        while self._parser.at_number():
            first = self._tokens.next.text
            if len(points) == 13:
                raise first.error("this count has too many values: there are only 13 ranks")
            points.append((self._parser.number("a point count"), self._tokens.since(first)))
            self._tokens.take(",")
        _check_units(points)
        return [value for value, _ in points]


def _line(text: Text, seen_from: Text) -> str:
    """`line 3`, with the file's name if that is another file."""
    file = text.source.file
    return f"line {text.line}" + ("" if file == seen_from.source.file else f" of {quote(file)}")


def _check_name(first: Text) -> None:
    """Refuse a definition whose name cannot be one, such as `1NT` or `weak-two`."""
    match = _MEANT_AS_NAME.match(first.source.content, first.start)
    if match and not NAME.fullmatch(match[0]) and not match[0].isdigit():
        name = Text(first.source, *match.span())
        rule = "a name starts with a letter, and has only the letters A to Z, digits and _"
        raise name.error(f"{name.quoted} cannot be a name: {rule}, as in open_1NT")


def _check_units(points: Sequence[tuple[int, Text]]) -> None:
    """Warn of a count that has both decimals, which are in hundredths, and plain numbers, which are not."""
    decimals = [(value, text) for value, text in points if "." in text.value]
    plain = [(value, text) for value, text in points if "." not in text.value and 0 < abs(value) < _LEAST_HUNDREDTHS]
    if decimals and plain:
        (hundredths, decimal), (units, whole) = decimals[0], plain[0]
        warn(
            whole,
            "mixed units in a count",
            f"in a script {decimal.quoted} is worth {hundredths} and {whole.quoted} only {units}; "
            f"give every value of this count a point, as in {units}.0",
        )
