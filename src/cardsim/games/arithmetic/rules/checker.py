"""Judge an answer as a player typed it: parse it, check its cards and operations, and work out its value.

The answer is parsed here, and is never passed to `eval`.
"""

import collections
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import quote
from cardsim.games.arithmetic.rules.notation import playing_cards
from cardsim.games.arithmetic.rules.operations import ALLOWED, STEPS, Ratio, Undefined, write_ratio
from cardsim.games.arithmetic.rules.ruleset import TYPESET_SIGNS, Rules
from cardsim.model.cards import SUIT_SYMBOLS
from cardsim.text.located import plain

MAX_LENGTH = 1000
_MOST_SIGNS = 120
"""The most operators and brackets in an answer. It is enough for the largest hand, and bounds the recursion."""
_MOST_MATCHING_STATES = 20_000
"""A bound on the search for the cards that an answer's numbers are made of."""
_WORD_CHARACTER = f"[0-9a-wyzA-WYZ{SUIT_SYMBOLS}]"
"""A character of a number, a card or a function's name. The letter x is left out, since it means multiplication."""
_TOKEN = re.compile(rf"[0-9]*\.[0-9]+|{_WORD_CHARACTER}+|\*\*|\S")
_STATED_RESULT = re.compile(rf"^\s*-?{_WORD_CHARACTER}+\s*=|=\s*-?{_WORD_CHARACTER}*\s*$")
"""The `24 =` or `= 24` that a player may write around the formula."""
_SIGNS = {"+": "add", "-": "subtract", "^": "power", "**": "power", "√": "root"}
_SIGNS |= dict.fromkeys("*x", "multiply") | dict.fromkeys("/:", "divide")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_PRECEDENCE_LEVELS = (("add", "subtract"), ("multiply", "divide"))
_NOUNS = {"add": "addition", "subtract": "subtraction", "multiply": "multiplication", "divide": "division"}
_NOUNS |= {"power": "a power", "root": "a root"}


class Verdict(NamedTuple):
    """Whether an answer is right, and the reason. A verdict is truthy if the answer is right."""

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


class _WrongAnswerError(Exception):
    """The answer is wrong, or cannot be parsed. The message becomes the reason in the verdict."""


class _AnswerNode(NamedTuple):
    """A node of an answer's syntax tree: a number, or an operation with its operands."""

    text: str
    operation: str = ""
    """Empty for a number."""
    operands: tuple["_AnswerNode", ...] = ()

    def walk(self) -> Iterator["_AnswerNode"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


def check(answer: str, cards: Sequence[int], target: int, rules: Rules, spare: int | None = None) -> Verdict:
    """Judge an answer. If there is a spare card, the answer may use it but need not."""
    try:
        tree = _AnswerParser(answer, may_concatenate="concatenate" in rules.operations).parse()
    except _WrongAnswerError as wrong:
        return Unreadable(False, str(wrong))
    try:
        _check_cards([node.text for node in tree.walk() if not node.operation], cards, rules, spare)
        for node in tree.walk():
            if node.operation and node.operation not in rules.operations:
                raise _WrongAnswerError(f"{_NOUNS[node.operation]} is not allowed here")
        value = _value(tree, rules)
    except _WrongAnswerError as wrong:
        return Verdict(False, str(wrong))
    if value != (target, 1):
        return Verdict(False, f"it makes {write_ratio(value)}, not {target}")
    return Verdict(True, f"it makes {target}")


class _AnswerParser:
    """A recursive descent parser for answers."""

    def __init__(self, answer: str, *, may_concatenate: bool) -> None:
        if len(answer) > MAX_LENGTH:
            raise _WrongAnswerError(f"an answer may have {MAX_LENGTH:,} characters")
        typed = plain(answer).translate(TYPESET_SIGNS)
        typed = _SUPERSCRIPT.sub(lambda power: "^" + unicodedata.normalize("NFKC", power[0]), typed)
        self._text = _STATED_RESULT.sub("", typed.strip().strip("'\""), count=1)
        self._tokens, self._at = list(_TOKEN.finditer(self._text)), 0
        self._may_concatenate = may_concatenate

    def parse(self) -> _AnswerNode:
        if not self._tokens:
            raise _WrongAnswerError("there is no answer")
        if sum(token[0].lower() in _SIGNS or token[0] in _BRACKETS for token in self._tokens) > _MOST_SIGNS:
            raise _WrongAnswerError("it has too many steps and brackets to follow")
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

    def _node(self, first: int, operation: str, *operands: _AnswerNode) -> _AnswerNode:
        """A node whose text runs from the token at `first` to the last token that was taken."""
        return _AnswerNode(
            self._text[self._tokens[first].start() : self._tokens[self._at - 1].end()], operation, operands
        )

    def _chain(self, level: int) -> _AnswerNode:
        """Parse operands joined by the operators of one precedence level, which group to the left."""
        if level == len(_PRECEDENCE_LEVELS):
            return self._power()
        first, node = self._at, self._chain(level + 1)
        while _SIGNS.get(self._next) in _PRECEDENCE_LEVELS[level] or (level == 1 and self._next in _BRACKETS):
            operation = "multiply" if self._next in _BRACKETS else _SIGNS[self._take()]  # 2(3 + 4) is a product
            node = self._node(first, operation, node, self._chain(level + 1))
        return node

    def _power(self) -> _AnswerNode:
        first, node = self._at, self._operand()
        if _SIGNS.get(self._next) in ("power", "root"):
            return self._node(first, _SIGNS[self._take()], node, self._power())
        return node

    def _operand(self) -> _AnswerNode:
        """Parse a number, a playing card, a formula in brackets, or `root(index, number)`."""
        first, token = self._at, self._next
        if token.isascii() and token.isdigit():
            return _AnswerNode(self._take())
        if len(cards := playing_cards(token)) == 1 or (cards and self._may_concatenate):
            self._take()
            return _AnswerNode("".join(map(str, cards)))
        if token.startswith(("sqrt", "√")):
            raise _WrongAnswerError("a root takes its index from a card, as in root(2, 9)")
        if _SIGNS.get(token) == "subtract":
            raise _WrongAnswerError("a minus must stand between two numbers")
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

    def _unexpected(self, wanted: str) -> _WrongAnswerError:
        found = f"it has {quote(self._tokens[self._at][0])}" if self._next else "it ends"
        return _WrongAnswerError(f"{found} where {wanted} should come")


def _check_cards(numbers: Sequence[str], cards: Sequence[int], rules: Rules, spare: int | None) -> None:
    """Check that the numbers in an answer use the cards as the rules require."""
    spares = [] if spare is None else [str(spare)]
    hand = collections.Counter([*map(str, cards), *spares])
    may_leave = hand if rules.use == "some" else collections.Counter(spares)
    may_concatenate = "concatenate" in rules.operations
    leftovers = []
    for left in _cards_left_over(numbers, hand, may_concatenate=may_concatenate):
        if not left - may_leave:
            return
        leftovers.append(left - may_leave)
    if leftovers:
        unused = sorted(min(leftovers, key=collections.Counter.total).elements(), key=int)
        raise _WrongAnswerError(f"it leaves out the {' and the '.join(unused)}")
    for written, uses in collections.Counter(numbers).items():
        if uses > hand[written] > 0:
            times, has = ({1: "once", 2: "twice"}.get(count, f"{count} times") for count in (uses, hand[written]))
            raise _WrongAnswerError(f"it uses the {written} {times}, and the cards have it only {has}")
    not_cards = [written for written in numbers if written not in hand] or numbers
    if may_concatenate:
        raise _WrongAnswerError(f"the cards cannot make {', '.join(not_cards)[:60]} with each card used once")
    raise _WrongAnswerError(f"{not_cards[0][:60]} is not one of the cards")


def _cards_left_over(
    numbers: Sequence[str], hand: collections.Counter[str], *, may_concatenate: bool
) -> Iterator[collections.Counter[str]]:
    """For each way to make all the numbers from the hand, the cards that stay unused.

    With concatenation there can be several ways: 112 may be 1 and 12, or 11 and 2. This is a depth-first search, whose
    state is the index of a number, how many of its digits are matched, and the cards that are left.
    """
    stack, seen = [(0, 0, hand)], set[object]()
    while stack and len(seen) < _MOST_MATCHING_STATES:
        index, matched, left = stack.pop()
        if index == len(numbers):
            yield left
        elif (state := (index, matched, *sorted(left.elements()))) not in seen:
            seen.add(state)
            digits = numbers[index][matched:]
            for card in left:
                rest = left - collections.Counter([card])
                if card == digits:
                    stack.append((index + 1, 0, rest))
                elif may_concatenate and digits.startswith(card) and (matched or card != "0"):
                    stack.append((index, matched + len(card), rest))


def _value(node: _AnswerNode, rules: Rules) -> Ratio:
    """The exact value of a formula. Each step must have a value that the rules allow."""
    if not node.operation:
        return int(node.text), 1
    result = STEPS[node.operation](*(_value(operand, rules) for operand in node.operands))
    if isinstance(result, Undefined):
        raise _WrongAnswerError(f"{quote(node.text)} {result.value}")
    if not ALLOWED[rules.intermediates](result):
        kind = "a whole number" if rules.intermediates == "integers" else "a whole number above zero"
        raise _WrongAnswerError(f"{quote(node.text)} makes {write_ratio(result)}, and each step must make {kind}")
    return result
