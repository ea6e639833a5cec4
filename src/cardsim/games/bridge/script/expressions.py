"""Read the expressions, numbers and words of a script."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from cardsim.errors import did_you_mean, offer
from cardsim.games.bridge.functions.registry import FUNCTIONS, NEWER_FUNCTIONS
from cardsim.games.bridge.notation import SEATS, STRAINS, VULNERABLE
from cardsim.query.compiling.names import GENERAL_FUNCTIONS, unknown_function
from cardsim.query.parsing.scanner import KEYWORDS
from cardsim.query.parsing.syntax import DECIMAL, Name, Node, Number, Parser, is_number, wrap, wrapped_number
from cardsim.query.parsing.tokens import Tokens
from cardsim.query.questions import Definition
from cardsim.text.entry import whole_number
from cardsim.text.located import Text
from cardsim.text.warnings import warn

STATEMENTS = ("generate", "produce", "condition", "action", "dealer", "vulnerable", "predeal", "pointcount", "altcount")
ACTIONS = (
    *(f"print{what}" for what in ("", "all", "ew", "compact", "oneline", "es", "pbn")),
    "average",
    "frequency",
    "evalcontract",
)
NEWER_STATEMENTS = ("title", "seed", "startboard", "opener", "include")
NEWER_ACTIONS = ("printns", "printside", "printrpt", "csvrpt", "export", "bktfreq")
"""The words of DealerV2 and of cardsim are not reserved, since a classic script may use them as names."""

_THOUSANDS = re.compile(r"[^\S\n\t][0-9]{3}")
_CALLABLE = dict.fromkeys([*FUNCTIONS, "rnd", *GENERAL_FUNCTIONS])
_UNRESERVED = {*NEWER_FUNCTIONS, *GENERAL_FUNCTIONS}
_RESERVED = {*STATEMENTS, *ACTIONS, *_CALLABLE, *SEATS, *STRAINS, *VULNERABLE, "any", "nv", "vul"} - {
    *_UNRESERVED,
    "both",
}
_LOOKS_LIKE = {
    "a holding": re.compile("[SHDC]A?K?Q?J?T?9?8?7?6?5?4?3?2?"),
    "a card": re.compile("[AKQJT2-9][SHDC]"),
    "a contract": re.compile("x[1-7][SHDCN]"),
    "a shape": re.compile("[0-9x]{4}"),
}


def why_not_a_name(word: str) -> str | None:
    """Why a word cannot name a variable: what the classic language takes it for, such as "a card". None if it can."""
    if word in _RESERVED or word in KEYWORDS:
        return "a keyword"
    return next((what for what, pattern in _LOOKS_LIKE.items() if pattern.fullmatch(word)), None)


class ScriptParser(Parser):
    """The expression parser, with the rules of scripts.

    Nothing marks the end of a statement in a script. So each name is checked as soon as it is read, which keeps an
    error near its cause.
    """

    takes_labels = False

    def __init__(self, tokens: Tokens, definitions: Mapping[str, Definition]) -> None:
        super().__init__(tokens, ["shape"])
        self.definitions = definitions
        self._defining = ""
        self._parameters: Collection[str] = ()

    def definition_body(self, name: Text, parameters: Collection[str]) -> Node:
        """Read the expression of a definition, in which its parameters are names too."""
        self._defining, self._parameters = name.value, parameters
        body = self.whole_expression()
        self._defining, self._parameters = "", ()
        return body

    def literal(self, text: Text) -> Number:
        """Read a number. As in DealerV2, one with a decimal point is worth a hundred times its value."""
        if DECIMAL.fullmatch(text.value) and len(text.value) <= 20:
            if (hundredths := Decimal(text.value) * 100) % 1:
                message = f"in a script a decimal counts in hundredths, so {text.quoted} is {int(hundredths) / 100:.2f}"
                warn(text, "third decimal", f"{message}; write two decimals at most")
            return wrapped_number(text, int(hundredths))
        if "." in text.value:
            cause = "in a script a number with a point is worth 100 times its value"
            raise text.error(f"{text.quoted} is not a plain whole number; {cause}, so write this one without")
        number = super().literal(text)
        if not isinstance(number.value, int):
            raise text.error(f"{text.quoted} is not a plain whole number, and a script has no others")
        return number

    def is_called(self, word: Text) -> bool:
        """Whether a name is a function, or an error if it is unknown. A bracket after a variable starts a statement."""
        name = word.value
        if name in self._parameters:  # one that stands for a function, as `suit` in `suit(north)`, touches its bracket
            return self.tokens.next.kind == "(" and self.tokens.next.text.start == word.stop
        if name in self.definitions:
            return bool(self.definitions[name].parameters) and self.tokens.next.kind == "("
        if name == self._defining and self._parameters and name not in _CALLABLE:
            raise word.error(f"{word.quoted} is defined in terms of itself")
        if name in STATEMENTS or name in ACTIONS:
            raise word.error(f"expected a number, a name or a bracket, but found the keyword {word.quoted}")
        if name in _CALLABLE and (name not in _UNRESERVED or self.tokens.next.kind == "("):
            return super().is_called(word)
        if self.tokens.next.kind == "=":
            raise word.error(f"the expression before the definition of {word.quoted} is unfinished")
        if not why_not_a_name(name) and (later := self.tokens.definition_of(name)):
            raise word.error(f"{word.quoted} is used before it is defined, on line {later.line}: move that up")
        if what := why_not_a_name(name):
            raise word.error(f"{word.quoted} is {what}, not a number: give it to a function, as in hcp(north)")
        others = [*KEYWORDS, *STATEMENTS, *NEWER_STATEMENTS, *ACTIONS, *NEWER_ACTIONS, *self.definitions]
        if self.tokens.next.kind == "(":
            raise unknown_function(word, _CALLABLE, others)
        raise word.error(f"unknown name {word.quoted}{did_you_mean(name, [*_CALLABLE, *others])}")

    def word_argument(self, function: str, index: int) -> Name | None:
        """Take an argument as one word, such as a seat or a card, unless the function wants an expression there."""
        if function in self.definitions or function in self._parameters:
            is_alone = self.tokens.after_next.kind in (",", ")") and not is_number(self.tokens.next)
            return Name(self.tokens.advance().text) if self.tokens.next.kind == "word" and is_alone else None
        is_word = function in FUNCTIONS and index not in FUNCTIONS[function].operands
        if is_word and not (function == "shape" and index):
            return Name(self.tokens.expect("word", f"a word, as in {FUNCTIONS[function].usage}"))
        return super().word_argument(function, index)

    def at_number(self) -> bool:
        """Whether a literal comes next."""
        return is_number(self.tokens.after_next if self.tokens.next.kind == "-" else self.tokens.next)

    def number(self, what: str) -> int:
        """The literal that comes next."""
        if not self.at_number():
            raise self.tokens.unexpected(f"{what}, as a plain number")
        sign = -1 if self.tokens.take("-") else 1
        return wrap(sign * int(self.literal(self.tokens.number(commas=False)).value))

    def count(self, what: str, least: int, most: int) -> int:
        """Read a limit, a seed or a board number. Here a decimal point does not mean hundredths."""
        tokens, first = self.tokens, self.tokens.next.text
        tokens.take("-")
        if tokens.next.kind not in ("word", "decimal"):
            raise tokens.unexpected(f"a number for {what}")
        last = tokens.number(commas=True)
        while _THOUSANDS.fullmatch(gap := Text(last.source, last.stop, tokens.next.text.stop).written):
            if gap[0] == " ":
                warn(
                    first,
                    "blank in a number",
                    f"as in dealer, a blank ends the number for {what}, and the digits after it are a condition; "
                    "if they are one number, leave the blanks out",
                )
                break
            last = tokens.advance().text
        return whole_number(first.through(last), what, least, most)

    def choice(self, meanings: Mapping[str, int], what: str) -> int:
        """The meaning of the word that comes next."""
        word = self.tokens.expect("word", what)
        if word.value not in meanings:
            raise word.error(f"{word.quoted} is not {what}{offer(word.value, meanings)}")
        return meanings[word.value]

    def string(self) -> str | None:
        """The string that comes next, if one does."""
        if self.tokens.next.kind != "string":
            return None
        text = self.tokens.advance().text
        return "\n" if text.value == r"\n" else text.written[1:-1]
