"""Dealer's expression language, from text to a tree: integers, with C's operators and precedence."""

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from cardsim.model.text import Text
from cardsim.query.tokens import Tokens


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

_LEVELS = {
    operator: level
    for level, operators in enumerate(("or", "and", "== !=", "< <= > >=", "+ -", "* / %"))
    for operator in operators.split()
}


def wrap(value: int) -> int:
    """The signed 32-bit integer that a value wraps to."""
    return (value + 2**31) % 2**32 - 2**31


def parse(text: Text, patterned: Collection[str] = ()) -> Node:
    """The tree of a text that is one expression."""
    tokens = Tokens(text)
    node = Parser(tokens, patterned).whole_expression()
    if tokens.next.kind == ")":
        raise tokens.next.text.marked_error("there is no bracket for this one to close")
    tokens.expect("end", "an operator or the end of the expression")
    return node


class Parser:
    """Reads expressions from tokens. A script's parser overrides how words and decimals are taken."""

    def __init__(self, tokens: Tokens, patterned: Collection[str]) -> None:
        """A `patterned` function has a notation of its own after its first comma. That becomes one `Name`."""
        self.tokens = tokens
        self._patterned = patterned

    def whole_expression(self) -> Node:
        """An expression, as far as it runs on."""
        first = self.tokens.next.text
        try:
            return self._expression()
        except RecursionError:
            raise first.marked_error("the brackets of this expression are nested too deeply") from None

    def decimal(self, text: Text) -> Node:
        """The node for a number with a point or an exponent."""
        raise text.marked_error(f"{text.quoted} is not a plain whole number, and expressions have no others")

    def word(self, text: Text) -> Node:
        """The node that starts with a word, which has been taken."""
        if text.value.isdigit():
            return Number(text, wrap(int(text.value[-32:])))  # 2**32 divides 10**32
        if self.tokens.next.kind == "{" and text.value in self._patterned:
            return self._braced_call(text)
        return self._call(text) if self.tokens.next.kind == "(" else Name(text)

    def argument(self, function: str, index: int) -> Node:
        """The node for one of a function's arguments."""
        return self._pattern("(", ")") if index and function in self._patterned else self._expression()

    def _expression(self) -> Node:
        tokens, first, cases = self.tokens, self.tokens.next.text, []
        node = self._chain(0)
        while tokens.take("?"):
            result = self._expression()
            tokens.expect(":", "the ':' that goes with '?'")
            cases.append((node, result))
            node = self._chain(0)
        return Choice(tokens.since(first), tuple(cases), node) if cases else node

    def _chain(self, loosest: int) -> Node:
        tokens, first = self.tokens, self.tokens.next.text
        node = self._operand()
        while (level := _LEVELS.get(tokens.next.kind, -1)) >= loosest:
            rest = []
            while _LEVELS.get(tokens.next.kind) == level:
                rest.append((tokens.advance().kind, self._chain(level + 1)))
            node = Chain(tokens.since(first), node, tuple(rest))
        return node

    def _operand(self) -> Node:
        tokens = self.tokens
        kind, text = tokens.next
        if tokens.take("not") or tokens.take("-"):
            operand = self._operand()
            return Prefix(tokens.since(text), kind, operand)
        if tokens.take("("):
            node = self._expression()
            tokens.close(text, "an operator or a closing bracket")
            return node
        if tokens.take("decimal"):
            return self.decimal(text)
        return self.word(tokens.expect("word", "a number, a name or a bracket"))

    def _call(self, name: Text) -> Call:
        tokens, bracket = self.tokens, self.tokens.advance().text
        arguments = [] if tokens.next.kind == ")" else [self.argument(name.value, 0)]
        while tokens.take(","):
            arguments.append(self.argument(name.value, len(arguments)))
        if name.value in self._patterned and tokens.next.kind == "(":  # the pattern has run on into something else
            raise bracket.marked_error("this bracket is never closed")
        tokens.close(bracket, "a comma or a closing bracket")
        return Call(tokens.since(name), name, tuple(arguments))

    def _braced_call(self, name: Text) -> Call:
        tokens, brace = self.tokens, self.tokens.advance().text
        first = self.argument(name.value, 0)
        tokens.expect(",")
        pattern = self._pattern("{", "}")
        if not tokens.take("}"):
            raise brace.marked_error("this brace is never closed")
        return Call(tokens.since(name), name, (first, pattern))

    def _pattern(self, opening: str, closing: str) -> Name:
        """Up to a closing bracket, or to an opening one after a word, where it has run on into a call."""
        tokens, first, last, depth = self.tokens, self.tokens.next, "", 0
        while (kind := tokens.next.kind) != "end":
            if (kind == closing and not depth) or (kind == opening and last == "word"):
                break
            depth += (kind == opening) - (kind == closing)
            last = tokens.advance().kind
        if tokens.next is first:
            raise tokens.unexpected("a pattern")
        return Name(tokens.since(first.text))
