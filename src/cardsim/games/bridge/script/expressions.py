"""Expressions, numbers and words as a script has them."""

import re
from collections.abc import Container, Mapping
from decimal import Decimal

from cardsim.games.bridge.functions import FUNCTIONS, NEWER
from cardsim.games.bridge.notation import SEATS, STRAINS, VULNERABLE
from cardsim.model.errors import did_you_mean, offer
from cardsim.model.text import Text
from cardsim.query.questions import Definition
from cardsim.query.syntax import Name, Node, Number, Parser, wrap
from cardsim.query.tokens import KEYWORDS, Tokens

STATEMENTS = ("generate", "produce", "condition", "action", "dealer", "vulnerable", "predeal", "pointcount", "altcount")
ACTIONS = (
    *(f"print{what}" for what in ("", "all", "ew", "compact", "oneline", "es", "pbn")),
    "average",
    "frequency",
    "evalcontract",
)
NEWER_STATEMENTS = ("title", "seed", "startboard", "opener")
NEWER_ACTIONS = ("printns", "printside", "printrpt", "csvrpt", "export", "bktfreq")
"""DealerV2's words are not reserved, since a classic script may use them as names."""

_CALLABLE = (*FUNCTIONS, "rnd")
_RESERVED = {*STATEMENTS, *ACTIONS, *_CALLABLE, *SEATS, *STRAINS, *VULNERABLE, "any", "nv", "vul"} - {*NEWER, "both"}
_LOOKS_LIKE = {
    "a holding": re.compile("[SHDC]A?K?Q?J?T?9?8?7?6?5?4?3?2?"),
    "a card": re.compile("[AKQJT2-9][SHDC]"),
    "a contract": re.compile("x[1-7][SHDCN]"),
    "a shape": re.compile("[0-9x]{4}"),
}


def why_not_a_name(word: str) -> str | None:
    """What the classic language would take a word for, if it cannot name a variable."""
    if word in _RESERVED or word in KEYWORDS:
        return "a keyword"
    return next((what for what, pattern in _LOOKS_LIKE.items() if pattern.fullmatch(word)), None)


class ScriptParser(Parser):
    """Here nothing ends a statement, so each name is checked as it is met: that keeps errors near their cause."""

    def __init__(self, tokens: Tokens, definitions: Mapping[str, Definition]) -> None:
        super().__init__(tokens, ["shape"])
        self.variables: Container[str] = definitions
        self._definitions = definitions

    def decimal(self, text: Text) -> Node:
        """DealerV2's decimals are worth a hundred times their value."""
        if "e" in text.value or len(text.value) > 20:
            return super().decimal(text)
        return Number(text, wrap(int(Decimal(text.value) * 100)))

    def word(self, text: Text) -> Node:
        """A variable is never called: a bracket after one starts the next statement."""
        name = text.value
        if name in self._definitions:
            return Name(text)
        if name in STATEMENTS or name in ACTIONS:
            raise text.error(f"expected a number, a name or a bracket, but found the keyword {text.quoted}")
        if name.isdigit() or (name in _CALLABLE and (name not in NEWER or self.tokens.next.kind == "(")):
            return super().word(text)
        if self.tokens.next.kind == "=":
            raise text.error(f"the expression before the definition of {text.quoted} is unfinished")
        later = re.compile(rf"(?m)^[ \t]*({name})\s*=(?!=)").search(text.source.content, text.stop)
        if later and not why_not_a_name(name):
            line = Text(text.source, *later.span(1)).line
            raise text.error(f"{text.quoted} is used before it is defined, on line {line}: move that up")
        if what := why_not_a_name(name):
            raise text.error(f"{text.quoted} is {what}, not a number: give it to a function, as in hcp(north)")
        known = [*_CALLABLE, *KEYWORDS, *STATEMENTS, *NEWER_STATEMENTS, *ACTIONS, *NEWER_ACTIONS, *self._definitions]
        what = "function" if self.tokens.next.kind == "(" else "name"
        raise text.error(f"unknown {what} {text.quoted}{did_you_mean(name, known)}")

    def argument(self, function: str, index: int) -> Node:
        """Most arguments are single words, which the function itself reads."""
        is_word = function in FUNCTIONS and index not in FUNCTIONS[function].operands
        if is_word and not (function == "shape" and index):
            return Name(self.tokens.expect("word", f"a word, as in {FUNCTIONS[function].usage}"))
        return super().argument(function, index)

    def at_number(self) -> bool:
        """Whether a literal comes next."""
        token = self.tokens.after_next if self.tokens.next.kind == "-" else self.tokens.next
        return token.kind == "decimal" or (token.kind == "word" and token.text.value.isdigit())

    def number(self, what: str) -> int:
        """The literal that comes next."""
        if not self.at_number():
            raise self.tokens.unexpected(f"{what}, as a plain number")
        sign, (kind, text) = -1 if self.tokens.take("-") else 1, self.tokens.advance()
        node = self.decimal(text) if kind == "decimal" else self.word(text)
        assert isinstance(node, Number)
        return wrap(sign * node.value)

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
        written = self.tokens.advance().text.value
        return "\n" if written == r"\n" else written[1:-1]
