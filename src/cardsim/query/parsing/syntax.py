"""Dealer's expression language, from text to a tree: C's operators and precedence, on integers and fractions."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cardsim.query.parsing.scanner import Token
from cardsim.query.parsing.tokens import Tokens
from cardsim.query.recursion import Recursion, complete
from cardsim.text.entry import read_number
from cardsim.text.located import Text
from cardsim.text.warnings import warn


class Number(NamedTuple):
    """A literal. A decimal in a study is a `Fraction`, even if it is whole."""

    text: Text
    value: int | Fraction


class Name(NamedTuple):
    """A definition, a constant, one of a game's words, or a label, which may be in double quotes."""

    text: Text


class Call(NamedTuple):
    """A call of a function, or of a definition with parameters."""

    text: Text
    name: Text
    arguments: tuple["Node", ...]
    copied: bool = False
    """It is in a copy of a definition's tree, so its text may have parameters where its arguments are now."""


class Prefix(NamedTuple):
    """`not` or `-` before an operand."""

    text: Text
    operator: str
    operand: "Node"


class Chain(NamedTuple):
    """Operators of one level, applied from the left."""

    text: Text
    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


class Conditional(NamedTuple):
    """`a ? b : c ? d : e`, as its tests with their results, and the value if no test holds."""

    text: Text
    cases: tuple[tuple["Node", "Node"], ...]
    otherwise: "Node"


class Category(NamedTuple):
    """The label of the first test that holds. If there is no test for the last label, it is that of all other deals."""

    text: Text
    labels: tuple[str, ...]
    tests: tuple["Node", ...]


class Argument(NamedTuple):
    """What a call gave for a definition's parameter. It is worked out once, however often the parameter is used."""

    text: Text
    node: "Node"


Node: TypeAlias = Number | Name | Call | Prefix | Chain | Conditional | Category | Argument

DECIMAL = re.compile(r"[0-9]*\.[0-9]*")
_WHOLE = re.compile(r"[0-9][0-9_]*(?:E[0-9]*|e|[kKMG])?")
LEVELS = {
    operator: level
    for level, operators in enumerate(("or", "and", "== !=", "< <= > >=", "+ -", "* / %"))
    for operator in operators.split()
}
"""How tightly each operator binds, from 0 for the loosest."""


def bare(node: Node) -> Node:
    """A node as it was written, without the `Argument` that may be around it."""
    return node.node if isinstance(node, Argument) else node


def wrap(value: int) -> int:
    """The signed 32-bit integer that a value wraps to."""
    return (value + 2**31) % 2**32 - 2**31


def wrapped_number(text: Text, value: int, *, longer: bool = False) -> Number:
    """A literal, with a warning if it does not fit. `longer` says that the value lacks its first digits."""
    if longer or (value >= 2**31 and not (value == 2**31 and text.source.content.endswith("-", 0, text.start))):
        advice = f"keep numbers within {2**31 - 1:,}"
        warn(text, "overflow", f"{text.quoted} does not fit 32 bits, and wraps around to {wrap(value):,}; {advice}")
    return Number(text, wrap(value))


def is_number(token: Token) -> bool:
    """Whether a token starts a number, and is not a word such as the card `10h`."""
    return token.kind == "decimal" or (token.kind == "word" and bool(_WHOLE.fullmatch(token.text.value)))


def parse(text: Text, patterned: Collection[str] = ()) -> Node:
    """The tree of a text that is one expression."""
    tokens = Tokens(text)
    node = Parser(tokens, patterned).whole_expression()
    if tokens.next.kind == ")":
        raise tokens.next.text.marked_error("there is no bracket for this one to close")
    tokens.expect("end", "an operator or the end of the expression")
    return node


class Parser:
    """Reads expressions from tokens. A script's parser overrides how words and numbers are taken."""

    takes_labels = True
    """Whether a string can be an operand."""

    def __init__(self, tokens: Tokens, patterned: Collection[str]) -> None:
        """A `patterned` function has a notation of its own after its first comma. That becomes one `Name`."""
        self.tokens = tokens
        self._patterned = patterned
        self._in_list = False  # there a comma ends an expression, even between digits

    def whole_expression(self, *, in_list: bool = False) -> Node:
        """Read the longest expression that starts at the next token."""
        return complete(self._expression(in_list))

    def literal(self, text: Text) -> Number:
        """A number. Plain digits wrap, as in dealer; `1e6`, `1_000` and `10M` must fit. `0.5` is a fraction."""
        written = text.value
        if written.isdigit():
            # 2**32 divides 10**32, so the last 32 digits decide the wrapped value.
            return wrapped_number(text, int(written[-32:]), longer=bool(written[:-32].strip("0")))
        number = read_number(written)
        if number is None:
            raise text.marked_error(f"{text.quoted} is not a number")
        if DECIMAL.fullmatch(written.replace("_", "")) or Fraction(number).denominator > 1:
            return Number(text, Fraction(number))
        if number >= 2**31:
            raise text.marked_error(f"{text.quoted} is too large: an expression's whole numbers go up to {2**31 - 1:,}")
        return Number(text, int(number))

    def is_called(self, word: Text) -> bool:
        """Whether the word that was just read is the name in a function call."""
        return self.tokens.next.kind == "(" or (self.tokens.next.kind == "{" and word.value in self._patterned)

    def word_argument(self, function: str, index: int) -> Name | None:
        """Read a function's argument if it is a word or a pattern. None means that it is an ordinary expression."""
        return self._pattern("(", ")") if index and function in self._patterned else None

    def _expression(self, in_list: bool) -> Recursion[Node]:
        tokens, first, cases = self.tokens, self.tokens.next.text, []
        outside, self._in_list = self._in_list, in_list
        node: Node = yield self._chain(0)
        while tokens.take("?"):
            result = yield self._expression(in_list)
            tokens.expect(":", "the ':' that goes with '?'")
            cases.append((node, result))
            node = yield self._chain(0)
        self._in_list = outside
        return Conditional(tokens.since(first), tuple(cases), node) if cases else node

    def _chain(self, loosest: int) -> Recursion[Node]:
        tokens, first = self.tokens, self.tokens.next.text
        node = yield from self._operand()
        while (level := LEVELS.get(tokens.next.kind, -1)) >= loosest:
            rest = []
            while LEVELS.get(tokens.next.kind) == level:
                rest.append((tokens.advance().kind, (yield self._chain(level + 1))))
            node = Chain(tokens.since(first), node, tuple(rest))
        return node

    def _operand(self) -> Recursion[Node]:
        tokens = self.tokens
        kind, text = tokens.next
        if kind in ("not", "-"):
            tokens.advance()
            operand = yield self._operand()
            return Prefix(tokens.since(text), kind, operand)
        if kind == "(":
            tokens.advance()
            node: Node = yield self._expression(in_list=False)
            tokens.close(text, "an operator or a closing bracket")
            return node
        if is_number(tokens.next):
            return self.literal(tokens.number(commas=not self._in_list))
        if kind == "string" and self.takes_labels and text.value.startswith('"'):
            return Name(tokens.advance().text)
        if not self.is_called(tokens.expect("word", "a number, a name or a bracket")):
            return Name(text)
        return (yield from self._call(text) if tokens.next.kind == "(" else self._braced_call(text))

    def _call(self, name: Text) -> Recursion[Call]:
        tokens, bracket, function = self.tokens, self.tokens.advance().text, name.value
        arguments: list[Node] = []
        while tokens.take(",") if arguments else tokens.next.kind != ")":
            arguments.append(self.word_argument(function, len(arguments)) or (yield self._expression(in_list=True)))
        if function in self._patterned and tokens.next.kind == "(":  # the pattern has run on into something else
            raise bracket.marked_error("this bracket is never closed")
        tokens.close(bracket, "a comma or a closing bracket")
        return Call(tokens.since(name), name, tuple(arguments))

    def _braced_call(self, name: Text) -> Recursion[Call]:
        tokens, brace = self.tokens, self.tokens.advance().text
        first = self.word_argument(name.value, 0) or (yield self._expression(in_list=True))
        tokens.expect(",")
        pattern = self._pattern("{", "}")
        if not tokens.take("}"):
            raise brace.marked_error("this brace is never closed")
        return Call(tokens.since(name), name, (first, pattern))

    def _pattern(self, opening: str, closing: str) -> Name:
        """Read a pattern up to its closing bracket. If that is missing, stop at what looks like the next call."""
        tokens, first, after_name, depth = self.tokens, self.tokens.next, False, 0
        while (kind := tokens.next.kind) != "end":
            if (kind == closing and not depth) or (kind == opening and after_name):
                break
            depth += (kind == opening) - (kind == closing)
            after_name = tokens.advance().text.value.islower() and kind == "word"
        if tokens.next is first:
            raise tokens.unexpected("a pattern")
        return Name(tokens.since(first.text))
