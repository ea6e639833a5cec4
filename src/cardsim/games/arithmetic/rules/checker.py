"""Judge an answer as a player typed it. It is parsed here, and never reaches `eval`."""

import collections
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import quote
from cardsim.games.arithmetic.rules import TYPESET_SIGNS, Rules
from cardsim.games.arithmetic.rules.notation import playing_cards
from cardsim.games.arithmetic.rules.operations import ALLOWED, STEPS, Ratio, write_ratio
from cardsim.model.cards import SUIT_SYMBOLS
from cardsim.text.located import plain

MAX_LENGTH = 1000
_MOST_SIGNS = 120
"""Enough for the most cards, and few enough that no walk of the tree goes too deep."""
_MOST_SHARINGS = 20_000
_WORD = f"[0-9a-wyzA-WYZ{SUIT_SYMBOLS}]"
"""A character of a number, a card or a function's name. An x is a sign."""
_TOKEN = re.compile(rf"[0-9]*\.[0-9]+|{_WORD}+|\*\*|\S")
_RESULT = re.compile(rf"^\s*-?{_WORD}+\s*=|=\s*-?{_WORD}*\s*$")
_SIGNS = {"+": "add", "-": "subtract", "^": "power", "**": "power", "√": "root"}
_SIGNS |= dict.fromkeys("*x", "multiply") | dict.fromkeys("/:", "divide")
_RAISED = re.compile("[⁰¹²³⁴-⁹]+")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_LEVELS = (("add", "subtract"), ("multiply", "divide"))
_NOUNS = {"add": "addition", "subtract": "subtraction", "multiply": "multiplication", "divide": "division"}
_NOUNS |= {"power": "a power", "root": "a root"}


class Verdict(NamedTuple):
    """Whether an answer is right, and why. It is true if it is."""

    right: bool
    reason: str

    def __bool__(self) -> bool:
        return self.right

    @property
    def readable(self) -> bool:
        """False if the answer is no formula at all, so that its player may be asked to type it again."""
        return not isinstance(self, Unreadable)


class Unreadable(Verdict):
    """The verdict on an answer that cannot be parsed."""


class _WrongError(Exception):
    pass


class _Node(NamedTuple):
    text: str
    operation: str = ""
    """Empty for a number."""
    operands: tuple["_Node", ...] = ()

    def walk(self) -> Iterator["_Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


def check(answer: str, cards: Sequence[int], target: int, rules: Rules, spare: int | None = None) -> Verdict:
    """Judge an answer. A spare card may be used or left."""
    try:
        tree = _Parser(answer, joins="concatenate" in rules.operations).whole()
    except _WrongError as wrong:
        return Unreadable(False, str(wrong))
    try:
        _check_cards([node.text for node in tree.walk() if not node.operation], cards, rules, spare)
        for node in tree.walk():
            if node.operation and node.operation not in rules.operations:
                raise _WrongError(f"{_NOUNS[node.operation]} is not allowed here")
        value = _value(tree, rules)
    except _WrongError as wrong:
        return Verdict(False, str(wrong))
    if value != (target, 1):
        return Verdict(False, f"it makes {write_ratio(value)}, not {target}")
    return Verdict(True, f"it makes {target}")


class _Parser:
    def __init__(self, answer: str, *, joins: bool) -> None:
        if len(answer) > MAX_LENGTH:
            raise _WrongError(f"an answer may have {MAX_LENGTH:,} characters")
        typed = plain(answer).translate(TYPESET_SIGNS)
        typed = _RAISED.sub(lambda power: "^" + unicodedata.normalize("NFKC", power[0]), typed)
        self._text = _RESULT.sub("", typed.strip().strip("'\""), count=1)
        self._tokens, self._at = list(_TOKEN.finditer(self._text)), 0
        self._joins = joins

    def whole(self) -> _Node:
        if not self._tokens:
            raise _WrongError("there is no answer")
        if sum(token[0].lower() in _SIGNS or token[0] in _BRACKETS for token in self._tokens) > _MOST_SIGNS:
            raise _WrongError("it has too many steps and brackets to follow")
        node = self._chain(0)
        if self._next:
            raise self._unexpected("an operation")
        return node

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0].lower() if self._at < len(self._tokens) else ""

    def _take(self) -> str:
        token, self._at = self._next, self._at + 1
        return token

    def _node(self, first: int, operation: str, *operands: _Node) -> _Node:
        return _Node(self._text[self._tokens[first].start() : self._tokens[self._at - 1].end()], operation, operands)

    def _chain(self, level: int) -> _Node:
        if level == len(_LEVELS):
            return self._power()
        first, node = self._at, self._chain(level + 1)
        while _SIGNS.get(self._next) in _LEVELS[level] or (level == 1 and self._next in _BRACKETS):
            operation = "multiply" if self._next in _BRACKETS else _SIGNS[self._take()]  # 2(3 + 4) is a product
            node = self._node(first, operation, node, self._chain(level + 1))
        return node

    def _power(self) -> _Node:
        first, node = self._at, self._operand()
        if _SIGNS.get(self._next) in ("power", "root"):
            return self._node(first, _SIGNS[self._take()], node, self._power())
        return node

    def _operand(self) -> _Node:
        first, token = self._at, self._next
        if token.isascii() and token.isdigit():
            return _Node(self._take())
        if len(cards := playing_cards(token)) == 1 or (cards and self._joins):
            self._take()
            return _Node("".join(map(str, cards)))
        if token.startswith(("sqrt", "√")):
            raise _WrongError("a root takes its index from a card, as in root(2, 9)")
        if _SIGNS.get(token) == "subtract":
            raise _WrongError("a minus must stand between two numbers")
        if token == "root":
            self._take()
        if self._next not in _BRACKETS:
            raise self._unexpected("a bracket" if token == "root" else "a card")
        closing, operands = _BRACKETS[self._take()], [self._chain(0)]
        for wanted in (",", closing) if token == "root" else (closing,):
            if self._next != wanted:
                raise self._unexpected(f"'{wanted}'")
            self._take()
            operands += [self._chain(0)] if wanted == "," else []
        return self._node(first, "root", *operands) if token == "root" else operands[0]

    def _unexpected(self, wanted: str) -> _WrongError:
        found = f"it has {quote(self._tokens[self._at][0])}" if self._next else "it ends"
        return _WrongError(f"{found} where {wanted} should come")


def _check_cards(numbers: Sequence[str], cards: Sequence[int], rules: Rules, spare: int | None) -> None:
    """Each number must be a card, or where that is allowed some cards side by side."""
    hand = collections.Counter(map(str, [*cards, *([] if spare is None else [spare])]))
    may_leave = hand if rules.use == "some" else collections.Counter([] if spare is None else [str(spare)])
    waiting, leftovers, seen = [(0, 0, hand)], [], set[object]()
    while waiting and len(seen) < _MOST_SHARINGS:
        number, start, left = waiting.pop()
        if number == len(numbers):
            if not left - may_leave:
                return
            leftovers.append(left - may_leave)
        elif (state := (number, start, *sorted(left.elements()))) not in seen:
            seen.add(state)
            digits = numbers[number][start:]
            for card in left:
                rest = left - collections.Counter([card])
                if card == digits:
                    waiting.append((number + 1, 0, rest))
                elif digits.startswith(card) and "concatenate" in rules.operations and (start or card != "0"):
                    waiting.append((number, start + len(card), rest))
    if leftovers:
        unused = sorted(min(leftovers, key=collections.Counter.total).elements(), key=int)
        raise _WrongError(f"it leaves out the {' and the '.join(unused)}")
    for written, uses in collections.Counter(numbers).items():
        if uses > hand[written] > 0:
            times, has = ({1: "once", 2: "twice"}.get(count, f"{count} times") for count in (uses, hand[written]))
            raise _WrongError(f"it uses the {written} {times}, and the cards have it only {has}")
    joined = [written for written in numbers if written not in hand] or numbers
    if "concatenate" in rules.operations:
        raise _WrongError(f"the cards cannot make {', '.join(joined)[:60]} with each card used once")
    raise _WrongError(f"{joined[0][:60]} is not one of the cards")


def _value(node: _Node, rules: Rules) -> Ratio:
    if not node.operation:
        return int(node.text), 1
    result = STEPS[node.operation](*(_value(operand, rules) for operand in node.operands))
    if isinstance(result, str):
        raise _WrongError(f"{quote(node.text)} {result}")
    if not ALLOWED[rules.intermediates](result):
        kind = "a whole number" if rules.intermediates == "integers" else "a whole number above zero"
        raise _WrongError(f"{quote(node.text)} makes {write_ratio(result)}, and each step must make {kind}")
    return result
