"""Search for every way to make a number from some cards.

A solution's last step joins two parts of the hand. For each value of the smaller part, the step is undone to find
what the larger must make, so the values of the larger part are seldom listed.
"""

import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from cardsim.games.arithmetic.arrangements import all_combinations, all_permutations
from cardsim.games.arithmetic.formulas import Formula
from cardsim.games.arithmetic.operations import ALLOWED, POWER_DIGITS, STEPS, TOO_LARGE, Ratio, join
from cardsim.games.arithmetic.rules import Rules

Hand: TypeAlias = tuple[int, ...]
"""Cards, rising."""

MAX_STEPS = 3_000_000
"""A search stops after so many steps, which is some seconds. Six cards and four operations never need as many."""
MAX_JOINED = 6
"""No more cards than this are joined into one number."""
_MOST_LISTED = 3
"""The values of so many cards are listed, which is quicker than searching them for each value in turn."""


class Search:
    """Remembers what it finds, so one search serves many questions about a hand."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._allowed = rules, ALLOWED[rules.intermediates]
        # Each operation, and whether the smaller part comes second in it.
        self._ways = [(name, False) for name in rules.operations if name in STEPS]
        self._ways += [(name, True) for name, _ in self._ways if name not in ("add", "multiply")]
        self._values: dict[Hand, set[Ratio]] = {}
        self._formulas: dict[tuple[Hand, Ratio], dict[int, Formula]] = {}
        self._steps, self._bounds = 0, set[str]()

    @property
    def bounds(self) -> list[str]:
        """The bounds that have cut the search so far, each as a clause."""
        cut = [f"the search stopped after {MAX_STEPS:,} steps"] if self._steps > MAX_STEPS else []
        return [*sorted(self._bounds), *cut]

    def solutions(self, cards: Hand, target: int) -> list[Formula]:
        """The distinct solutions, the simplest first."""
        found: dict[int, Formula] = {}
        for hand in self._hands(cards):
            _keep_best(found, self._ways_to_make(hand, (target, 1)).values())
        return sorted(found.values())

    def targets(self, cards: Hand) -> list[int]:
        """The whole numbers that can be made, rising."""
        return sorted({top for hand in self._hands(cards) for top, bottom in self._values_of(hand) if bottom == 1})

    def _hands(self, cards: Hand) -> Iterator[Hand]:
        return self._in_time(all_combinations(cards) if self._rules.use == "some" else [cards])

    def _in_time(self, hands: Iterable[Hand]) -> Iterator[Hand]:
        for hand in hands:
            self._steps += len(hand)
            if self._steps > MAX_STEPS:
                return
            yield hand

    def _splits(self, hand: Hand) -> Iterator[tuple[Hand, Hand]]:
        for size in range(1, len(hand) // 2 + 1):
            for part in self._in_time(all_combinations(hand, size)):
                rest = list(hand)
                for card in part:
                    rest.remove(card)
                if size < len(rest) or part <= tuple(rest):
                    yield part, tuple(rest)

    def _numbers(self, hand: Hand) -> list[int]:
        """What a hand makes with no step."""
        if len(hand) == 1 or "concatenate" not in self._rules.operations:
            return list(hand) if len(hand) == 1 else []
        if len(hand) > MAX_JOINED:
            self._bounds.add(f"no more than {MAX_JOINED} cards were joined")
            return []
        return [number for order in self._in_time(all_permutations(hand, len(hand))) if (number := join(order))]

    def _step(self, operation: str, a: Ratio, b: Ratio) -> Ratio | None:
        result = STEPS[operation](a, b)
        if result is TOO_LARGE:
            self._bounds.add(f"powers of more than {POWER_DIGITS} digits were left out")
        return result if isinstance(result, tuple) and self._allowed(result) else None

    def _values_of(self, hand: Hand) -> set[Ratio]:
        if hand not in self._values:
            values: set[Ratio | None] = {(number, 1) for number in self._numbers(hand)}
            for part, rest in self._splits(hand):
                others = self._values_of(rest)
                for a in self._values_of(part):
                    self._steps += len(others) * len(self._ways)
                    for name, second in self._ways if self._steps <= MAX_STEPS else ():
                        values.update(self._step(name, b, a) if second else self._step(name, a, b) for b in others)
            self._values[hand] = {value for value in values if value}
        return self._values[hand]

    def _ways_to_make(self, hand: Hand, wanted: Ratio) -> dict[int, Formula]:
        """The best way to write each formula that uses the whole hand, by its mark."""
        if len(hand) <= _MOST_LISTED and wanted not in self._values_of(hand):
            return {}
        if (hand, wanted) not in self._formulas:
            found = self._formulas[hand, wanted] = {}
            _keep_best(found, (Formula.of_number(n, len(hand)) for n in self._numbers(hand) if (n, 1) == wanted))
            for part, rest in self._splits(hand) if self._allowed(wanted) else ():
                for a in sorted(self._values_of(part)):
                    self._steps += 2 * len(self._ways)
                    for name, second in self._ways if self._steps <= MAX_STEPS else ():
                        partners = _partners(name, second, a, wanted)
                        for b in sorted(self._values_of(rest)) if partners is None else partners:
                            self._combine(found, name, second, (part, a), (rest, b), wanted)
        return self._formulas[hand, wanted]

    def _combine(
        self,
        found: dict[int, Formula],
        name: str,
        swap: bool,
        a: tuple[Hand, Ratio],
        b: tuple[Hand, Ratio],
        wanted: Ratio,
    ) -> None:
        if not (larger := self._ways_to_make(*b).values()):
            return
        if self._step(name, *((b[1], a[1]) if swap else (a[1], b[1]))) == wanted:
            for x in self._ways_to_make(*a).values():
                self._steps += 4 * len(larger)
                pairs = ((y, x) if swap else (x, y) for y in larger)
                _keep_best(found, (Formula.of_step(name, *pair, wanted) for pair in pairs))


def _keep_best(found: dict[int, Formula], formulas: Iterable[Formula]) -> None:
    for formula in formulas:
        if formula < found.setdefault(formula.mark, formula):
            found[formula.mark] = formula


def _partners(operation: str, second: bool, known: Ratio, wanted: Ratio) -> list[Ratio] | None:
    """The values that might give the wanted one with a known one, which may come second. None if any might."""
    if operation in ("multiply", "divide") and known[0] == wanted[0] == 0:
        return None
    if operation == "power" and second:
        if known[0] == 0:
            return None if wanted == (1, 1) else []
        base = STEPS["root"]((abs(known[0]), known[1]), (abs(wanted[0]), wanted[1]))
        base = STEPS["divide"]((1, 1), base) if known[0] < 0 and isinstance(base, tuple) else base
        return list({base, (-base[0], base[1])}) if isinstance(base, tuple) else []
    if operation == "power" or (operation == "root" and second):
        base, power = (known, wanted) if operation == "power" else (wanted, known)
        if base[1] == 1 and abs(base[0]) <= 1:
            return None if (abs(power[0]), power[1]) in ((abs(base[0]), 1), (1, 1)) else []
        logarithms = [math.log(abs(top) or 1) - math.log(bottom) for top, bottom in (power, base)]
        return [(round(logarithms[0] / logarithms[1]), 1)] if logarithms[1] else None
    undoing, operands = {
        ("add", False): ("subtract", (wanted, known)),
        ("subtract", False): ("subtract", (known, wanted)),
        ("subtract", True): ("add", (wanted, known)),
        ("multiply", False): ("divide", (wanted, known)),
        ("divide", False): ("divide", (known, wanted)),
        ("divide", True): ("multiply", (wanted, known)),
        ("root", False): ("power", (wanted, known)),
    }[operation, second]
    partner = STEPS[undoing](*operands)
    return [partner] if isinstance(partner, tuple) else None if partner is TOO_LARGE else []
