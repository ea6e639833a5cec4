"""Dealer's expression language, from text to a tree: integers, with C's operators and precedence."""

import re
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from cardsim.model.errors import InputError
from cardsim.model.text import Text


class Number(NamedTuple):
    """A literal."""

    text: Text
    value: int


class Name(NamedTuple):
    """A definition, a constant, or one of a game's words."""

    text: Text


class Call(NamedTuple):
    """A function of the game."""

    text: Text
    name: Text
    arguments: tuple["Node", ...]


class Prefix(NamedTuple):
    """`not` or `-` before an operand."""

    text: Text
    operator: str
    operand: "Node"


class Chain(NamedTuple):
    """Operators of one level, applied from the left. It is flat, so 5,000 `or` terms need no recursion."""

    text: Text
    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


class Choice(NamedTuple):
    """`a ? b : c ? d : e`, as its tests with their results, and the last resort."""

    text: Text
    cases: tuple[tuple["Node", "Node"], ...]
    otherwise: "Node"


Node: TypeAlias = Number | Name | Call | Prefix | Chain | Choice

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
KEYWORDS = ("and", "or", "not")

_LEVELS = {
    operator: level
    for level, operators in enumerate(("or", "and", "== !=", "< <= > >=", "+ -", "* / %"))
    for operator in operators.split()
}
_SPELLINGS = {"&&": "and", "||": "or", "!": "not"}
_TOKEN = re.compile(
    r"""(?P<blank> \s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/ )
      | (?P<decimal> [0-9]*\.[0-9]+ | [0-9]+e[0-9]+\b )
      | (?P<word> [A-Za-z0-9_]+ )
      | && | \|\| | [=!<>]= | =[<>] | <> | /\* | .""",
    re.VERBOSE | re.DOTALL,
)
_HINTS = {
    "=": "to compare, write ==",
    "=>": "write >=",
    "=<": "write <=",
    "<>": "write !=",
    "&": "write && or 'and'",
    "|": "write || or 'or'",
    "/*": "this comment is never closed",
    ")": "there is no bracket for it to close",
    "AND": "write it in lower case",
    "OR": "write it in lower case",
}


class _Token(NamedTuple):
    kind: str
    """`word`, `decimal`, `end`, or the operator or sign itself."""
    text: Text


def wrap(value: int) -> int:
    """The signed 32-bit integer that a value wraps to."""
    return (value + 2**31) % 2**32 - 2**31


def parse(text: Text, patterned: Collection[str] = ()) -> Node:
    """The tree of one expression.

    A `patterned` function has a notation of its own after its first comma. That comes through as one `Name`.
    """
    parser = _Parser(text, patterned)
    node = parser.expression()
    if parser.token.kind != "end":
        raise parser.unexpected("an operator or the end of the expression")
    return node


def without_comments(text: Text) -> str:
    """The text's tokens, with one blank in place of each run of white space and comments."""
    tokens = (" " if match["blank"] else match[0] for match, _ in text.find_all(_TOKEN))
    return " ".join("".join(tokens).split())


class _Parser:
    def __init__(self, text: Text, patterned: Collection[str]) -> None:
        self._patterned = patterned
        self._tokens = (
            _Token(match[0] if match[0] in KEYWORDS else match.lastgroup or _SPELLINGS.get(match[0], match[0]), at)
            for match, at in text.find_all(_TOKEN)
            if not match["blank"]
        )
        end = text.start + len(text.value.rstrip())
        self._end = _Token("end", Text(text.source, end, end))
        self._last = self.token = next(self._tokens, self._end)

    def expression(self) -> Node:
        first, cases = self.token.text, []
        node = self._chain(0)
        while self._take("?"):
            result = self.expression()
            if not self._take(":"):
                raise self.unexpected("the ':' that goes with '?'")
            cases.append((node, result))
            node = self._chain(0)
        return Choice(self._since(first), tuple(cases), node) if cases else node

    def unexpected(self, wanted: str) -> InputError:
        kind, text = self.token
        if kind == "decimal":
            return text.marked_error(f"{text.quoted} is not a plain whole number, and expressions have no others")
        found = "the expression ends" if kind == "end" else f"found {text.quoted}"
        hint = _HINTS.get(text.value) if kind != ")" or wanted.startswith("an operator") else None
        return text.marked_error(f"expected {wanted}, but {found}" + (f"; {hint}" if hint else ""))

    def _chain(self, loosest: int) -> Node:
        first = self.token.text
        node = self._operand()
        while (level := _LEVELS.get(self.token.kind, -1)) >= loosest:
            rest = []
            while _LEVELS.get(self.token.kind) == level:
                rest.append((self._advance().kind, self._chain(level + 1)))
            node = Chain(self._since(first), node, tuple(rest))
        return node

    def _operand(self) -> Node:
        kind, text = self.token
        if self._take("not") or self._take("-"):
            operand = self._operand()
            return Prefix(self._since(text), kind, operand)
        if self._take("("):
            node = self.expression()
            self._close(text)
            return node
        if not self._take("word"):
            raise self.unexpected("a number, a name or a bracket")
        if text.value.isdigit():
            return Number(text, wrap(int(text.value[-32:])))  # 2**32 divides 10**32
        return self._call(text) if self.token.kind == "(" else Name(text)

    def _call(self, name: Text) -> Call:
        bracket = self._advance().text
        arguments = [] if self.token.kind == ")" else [self.expression()]
        while self._take(","):
            arguments.append(self._pattern() if name.value in self._patterned else self.expression())
        self._close(bracket)
        return Call(self._since(name), name, tuple(arguments))

    def _pattern(self) -> Name:
        first = self.token
        while self.token.kind not in ("(", ")", "end"):
            self._advance()
        if self.token is first:
            raise self.unexpected("a pattern")
        return Name(self._since(first.text))

    def _close(self, bracket: Text) -> None:
        if self.token.kind == "end":
            raise bracket.marked_error("this bracket is never closed")
        if not self._take(")"):
            raise self.unexpected("an operator or a closing bracket")

    def _take(self, kind: str) -> bool:
        return self.token.kind == kind and bool(self._advance())

    def _advance(self) -> _Token:
        self._last, self.token = self.token, next(self._tokens, self._end)
        return self._last

    def _since(self, first: Text) -> Text:
        return first.through(self._last.text)
