"""Search for the ways to make a number from some cards.

A solution's last step joins two parts of the hand. For each value of the smaller part, the step is undone to find
what the larger must make, and the larger is searched for that alone. A part that is searched often has its values
listed instead, so the search from the target and the lists from the cards meet in the middle. The simplest values are
tried first, which finds a first solution long before the last.
"""

import collections
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from cardsim.games.arithmetic.rules import Rules
from cardsim.games.arithmetic.rules.operations import (
    ALLOWED,
    BASIC_RESULTS,
    POWER_DIGITS,
    STEPS,
    TOO_LARGE,
    Ratio,
    basic_results,
    join,
)
from cardsim.games.arithmetic.solver.arrangements import all_combinations, all_permutations
from cardsim.games.arithmetic.solver.formulas import Formula

Hand: TypeAlias = tuple[int, ...]
"""Cards, rising."""

DEFAULT_STEPS = 5_000_000
"""A search stops after so many steps, which is some seconds. Six cards and four operations never need as many."""
MAX_STEPS = 10**9
"""The most that may be asked for."""
MAX_JOINED = 6
"""No more cards than this are joined into one number."""
_ALWAYS_LISTED = 3
"""The values of so many cards are listed at once, which is quicker than searching them for each value in turn."""
_MOST_LISTED = 5
"""More cards make too many values to list, however often they are searched."""
_FORMULA_STEPS = 6
"""Writing a formula takes about as long as so many steps."""


class _Part(NamedTuple):
    """Some cards, and the value that they must make."""

    hand: Hand
    value: Ratio


class _LastStep(NamedTuple):
    """A step that may end a solution."""

    operation: str
    smaller_second: bool
    smaller: _Part
    larger: _Part


class Search:
    """Remembers what it finds, so one search serves many questions about a hand.

    With `enough`, it stops once it has so many solutions, which need not be the simplest.
    """

    def __init__(self, rules: Rules, max_steps: int = DEFAULT_STEPS, enough: int | None = None) -> None:
        self.steps = 0
        self.ended_early = False
        """Whether it has stopped at `enough`, and so may have passed over other solutions."""
        self._rules, self._allowed = rules, ALLOWED[rules.intermediates]
        self._max_steps, self._enough = max_steps, enough
        # Each operation, and whether the smaller part comes second in it.
        self._ways = [(name, False) for name in rules.operations if name in STEPS]
        self._ways += [(name, True) for name, _ in self._ways if name not in ("add", "multiply")]
        self._other_ways = [(name, second) for name, second in self._ways if name not in BASIC_RESULTS]
        self._basic = [name in rules.operations for name in BASIC_RESULTS]
        self._grows_slowly = not {"power", "concatenate"} & set(rules.operations)
        self._values: dict[Hand, set[Ratio]] = {}
        self._ordered_values: dict[Hand, list[Ratio]] = {}
        self._known_splits: dict[tuple[Hand, int], list[tuple[Hand, Hand]]] = {}
        self._searches: collections.Counter[Hand] = collections.Counter()
        self._formulas: dict[tuple[Hand, Ratio], dict[int, Formula]] = {}
        self._bounds = set[str]()

    @property
    def out_of_steps(self) -> bool:
        """Whether it has used up its steps."""
        return self.steps > self._max_steps

    @property
    def bounds(self) -> list[str]:
        """The bounds that have cut the search so far, each as a clause."""
        cut = [f"the search stopped after {self._max_steps:,} steps"] if self.out_of_steps else []
        return [*sorted(self._bounds), *cut]

    def solutions(self, cards: Hand, target: int) -> list[Formula]:
        """The distinct solutions, the simplest first."""
        found: dict[int, Formula] = {}
        for hand in self._hands(cards):
            if self._has_enough(found):
                break
            keep_best(found, self._ways_to_make(hand, (target, 1)).values())
        return sorted(found.values())

    def targets(self, cards: Hand) -> list[int]:
        """The whole numbers that can be made, rising."""
        return sorted({top for hand in self._hands(cards) for top, bottom in self._values_of(hand) if bottom == 1})

    def _has_enough(self, found: dict[int, Formula]) -> bool:
        enough = self._enough is not None and len(found) >= self._enough
        self.ended_early |= enough
        return enough

    def _hands(self, cards: Hand) -> Iterator[Hand]:
        return self._in_time(all_combinations(cards) if self._rules.use == "some" else [cards])

    def _in_time(self, hands: Iterable[Hand]) -> Iterator[Hand]:
        for hand in hands:
            self.steps += len(hand)
            if self.out_of_steps:
                return
            yield hand

    def _splits(self, hand: Hand, size: int) -> list[tuple[Hand, Hand]]:
        """Each way to part so many cards from the rest."""
        if (hand, size) not in self._known_splits:
            splits = self._known_splits[hand, size] = []
            for part in self._in_time(all_combinations(hand, size)):
                rest = list(hand)
                for card in part:
                    rest.remove(card)
                if size < len(rest) or part <= tuple(rest):
                    splits.append((part, tuple(rest)))
        return self._known_splits[hand, size]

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
        """All that the whole hand can make."""
        if hand not in self._values:
            values = set[Ratio | None]()
            for size in range(1, len(hand) // 2 + 1):
                for part, rest in self._splits(hand, size):
                    self._add_results(values, self._values_of(part), self._values_of(rest))
            self._values[hand] = set(filter(self._allowed, filter(None, values)))
            self._values[hand].update((number, 1) for number in self._numbers(hand))
        return self._values[hand]

    def _add_results(self, values: set[Ratio | None], ones: set[Ratio], others: set[Ratio]) -> None:
        """Add the result of each step on one value of each set. A new value counts as a step, which bounds memory."""
        for a, b in itertools.product(ones, others):
            if self.steps > self._max_steps:
                return
            before = len(values)
            values.update(itertools.compress(basic_results(a, b), self._basic))
            for name, second in self._other_ways:
                values.add(self._step(name, b, a) if second else self._step(name, a, b))
            self.steps += 2 + len(self._other_ways) + len(values) - before

    def _simplest_first(self, hand: Hand) -> list[Ratio]:
        if hand not in self._ordered_values:
            self._ordered_values[hand] = sorted(self._values_of(hand), key=_complexity)
        return self._ordered_values[hand]

    def _may_make(self, hand: Hand, wanted: Ratio) -> bool:
        """False where it is quick to see that the hand cannot make the value."""
        if hand in self._values:
            return wanted in self._values[hand]
        if len(hand) > 1 and not self._allowed(wanted):
            return False
        # The numerator and denominator of a step add up to at most the product of those sums for its operands.
        if self._grows_slowly and abs(wanted[0]) + wanted[1] > math.prod(card + 1 for card in hand):
            return False
        # Listing the values of n cards costs about as much as searching them 2**n times.
        self._searches[hand] += 1
        if len(hand) <= _ALWAYS_LISTED or (len(hand) <= _MOST_LISTED and self._searches[hand] > 2 ** len(hand)):
            return wanted in self._values_of(hand)
        return True

    def _ways_to_make(self, hand: Hand, wanted: Ratio) -> dict[int, Formula]:
        """The best way to write each formula that uses the whole hand, by its mark."""
        if (hand, wanted) in self._formulas:
            return self._formulas[hand, wanted]
        if not self._may_make(hand, wanted):
            return {}
        found = self._formulas[hand, wanted] = {}
        keep_best(found, (Formula.of_number(n, len(hand)) for n in self._numbers(hand) if (n, 1) == wanted))
        for step in self._last_steps(hand, wanted):
            self._take(step, wanted, found)
            if found and self._has_enough(found):
                break
        return found

    def _last_steps(self, hand: Hand, wanted: Ratio) -> Iterator[_LastStep]:
        """The steps that may end a solution. First come those that take one card and leave the simplest value."""
        for size in range(1, len(hand) // 2 + 1):
            splits = self._splits(hand, size)
            steps: Iterable[_LastStep] = (step for split in splits for step in self._steps_between(*split, wanted))
            if size == 1 and len(hand) > _ALWAYS_LISTED:
                steps = sorted(steps, key=lambda step: _complexity(step.larger.value))
            for step in steps:
                if self.out_of_steps:
                    return
                yield step

    def _steps_between(self, part: Hand, rest: Hand, wanted: Ratio) -> Iterator[_LastStep]:
        for a in self._simplest_first(part):
            self.steps += 1
            if self.steps > self._max_steps:
                return
            # Undoing one of + - * / is again one of them, so one look at the larger part's values rules them all out.
            listed = self._values.get(rest)
            ruled_out = listed is not None and a[0] and listed.isdisjoint(basic_results(a, wanted))
            for name, second in self._other_ways if ruled_out else self._ways:
                self.steps += 2
                partners = _partners(name, second, a, wanted)
                for b in self._simplest_first(rest) if partners is None else partners:
                    if listed is None or b in listed:
                        yield _LastStep(name, second, _Part(part, a), _Part(rest, b))

    def _take(self, step: _LastStep, wanted: Ratio, found: dict[int, Formula]) -> None:
        """Add the formulas that end in a step."""
        name, swap, smaller, larger = step
        self.steps += 2
        if not (others := self._ways_to_make(*larger).values()):
            return
        if self._step(name, *((larger.value, smaller.value) if swap else (smaller.value, larger.value))) == wanted:
            for one in self._ways_to_make(*smaller).values():
                self.steps += _FORMULA_STEPS * len(others)
                pairs = ((other, one) if swap else (one, other) for other in others)
                keep_best(found, (Formula.of_step(name, *pair, wanted) for pair in pairs))


def plain_rules(rules: Rules) -> Rules:
    """The rules without fractions, and with no operation beyond + - * /.

    Most large hands have a solution even so, and these rules are far quicker to search.
    """
    makes_fractions = rules.intermediates == "fractions" and "divide" in rules.operations
    intermediates = "integers" if makes_fractions else rules.intermediates
    return Rules(set(rules.operations) & set(BASIC_RESULTS), intermediates, rules.use)


def _complexity(value: Ratio) -> tuple[bool, int, int]:
    """Whole numbers come before fractions, and small ones before large."""
    return value[1] > 1, abs(value[0]) + value[1], -value[0]


def keep_best(found: dict[int, Formula], formulas: Iterable[Formula]) -> None:
    """Add formulas to those found, keeping the simplest form of each."""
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
