"""Search for the ways to make a number from some cards, by meeting in the middle.

The last step of any solution combines two parts of the hand. So for each way to split the hand:

1. List every value that the smaller part can make.
2. For each such value and each operation, invert the operation to find what the larger part must make.
3. Search the larger part for that one value, recursively.

A part that is searched often has all its values listed instead, which makes each later search a set lookup. The
simplest values are tried first, so that a first solution is found long before the last.
"""

import collections
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from cardsim.games.arithmetic.rules.operations import (
    ALLOWED,
    BASIC_RESULTS,
    POWER_DIGITS,
    STEPS,
    Ratio,
    Undefined,
    basic_results,
    join,
)
from cardsim.games.arithmetic.rules.ruleset import Rules
from cardsim.games.arithmetic.solver.arrangements import all_combinations, all_permutations
from cardsim.games.arithmetic.solver.formulas import Formula

SortedHand: TypeAlias = tuple[int, ...]
"""Cards in ascending order."""

DEFAULT_STEPS = 5_000_000
"""A search stops after this many steps, which take some seconds. Six cards and four operations always need fewer."""
MAX_STEPS = 10**9
"""The largest `max_steps` that a user may ask for."""
_MOST_CONCATENATED = 6
"""At most this many cards are concatenated into one number."""
_ALWAYS_LISTED = 3
"""A part of up to this many cards has its values listed at once, which is quicker than searching for each value."""
_MOST_LISTED = 5
"""A part with more cards than this has too many values to list, however often it is searched."""
_FORMULA_STEPS = 6
"""Writing out one formula counts as this many steps, since it takes about as long."""


class _Subgoal(NamedTuple):
    """Some cards, and the value that they must make."""

    hand: SortedHand
    value: Ratio


class _LastStep(NamedTuple):
    """A candidate for the last step of a solution: an operation, and what each part of the hand must make for it."""

    operation: str
    smaller_second: bool
    smaller: _Subgoal
    larger: _Subgoal


class SolutionSearch:
    """A search under one set of rules. It memoises its results, so it can answer many questions about a hand.

    With `enough`, it stops as soon as it has that many solutions. These need not be the simplest.
    """

    def __init__(self, rules: Rules, max_steps: int = DEFAULT_STEPS, enough: int | None = None) -> None:
        self.steps = 0
        self.ended_early = False
        """Whether it has stopped at `enough`, and so may have passed over other solutions."""
        self._rules, self._allowed = rules, ALLOWED[rules.intermediates]
        self._max_steps, self._enough = max_steps, enough
        # Each operation, and whether the smaller part comes second in it.
        self._operations = [(name, False) for name in rules.operations if name in STEPS]
        self._operations += [(name, True) for name, _ in self._operations if name not in ("add", "multiply")]
        self._other_operations = [(name, second) for name, second in self._operations if name not in BASIC_RESULTS]
        self._basic_allowed = [name in rules.operations for name in BASIC_RESULTS]
        self._grows_slowly = not {"power", "concatenate"} & set(rules.operations)
        self._values: dict[SortedHand, set[Ratio]] = {}
        self._ordered_values: dict[SortedHand, list[Ratio]] = {}
        self._known_splits: dict[tuple[SortedHand, int], list[tuple[SortedHand, SortedHand]]] = {}
        self._search_counts: collections.Counter[SortedHand] = collections.Counter()
        self._formulas: dict[tuple[SortedHand, Ratio], dict[int, Formula]] = {}
        self._bounds = set[str]()

    @property
    def out_of_steps(self) -> bool:
        """Whether it has used up its steps."""
        return self.steps > self._max_steps

    @property
    def bounds(self) -> list[str]:
        """A clause for each bound that has cut the search short so far."""
        cut = [f"the search stopped after {self._max_steps:,} steps"] if self.out_of_steps else []
        return [*sorted(self._bounds), *cut]

    def solutions(self, cards: SortedHand, target: int) -> list[Formula]:
        """The distinct solutions, the simplest first."""
        found: dict[int, Formula] = {}
        for hand in self._hands(cards):
            if self._has_enough(found):
                break
            keep_simplest(found, self._ways_to_make(hand, (target, 1)).values())
        return sorted(found.values())

    def targets(self, cards: SortedHand) -> list[int]:
        """The whole numbers that the cards can make, in ascending order."""
        return sorted({top for hand in self._hands(cards) for top, bottom in self._values_of(hand) if bottom == 1})

    def _has_enough(self, found: dict[int, Formula]) -> bool:
        enough = self._enough is not None and len(found) >= self._enough
        self.ended_early |= enough
        return enough

    def _hands(self, cards: SortedHand) -> Iterator[SortedHand]:
        """The selections of the cards that an answer may use."""
        return self._until_out_of_steps(all_combinations(cards) if self._rules.use == "some" else [cards])

    def _until_out_of_steps(self, hands: Iterable[SortedHand]) -> Iterator[SortedHand]:
        for hand in hands:
            self.steps += len(hand)
            if self.out_of_steps:
                return
            yield hand

    def _splits(self, hand: SortedHand, size: int) -> list[tuple[SortedHand, SortedHand]]:
        """Each way to split a hand into `size` cards and the rest. Two halves are listed in only one order."""
        if (hand, size) not in self._known_splits:
            splits = self._known_splits[hand, size] = []
            for part in self._until_out_of_steps(all_combinations(hand, size)):
                rest = list(hand)
                for card in part:
                    rest.remove(card)
                if size < len(rest) or part <= tuple(rest):
                    splits.append((part, tuple(rest)))
        return self._known_splits[hand, size]

    def _numbers(self, hand: SortedHand) -> list[int]:
        """The numbers that a hand makes without arithmetic: its only card, or all its cards concatenated."""
        if len(hand) == 1 or "concatenate" not in self._rules.operations:
            return list(hand) if len(hand) == 1 else []
        if len(hand) > _MOST_CONCATENATED:
            self._bounds.add(f"no more than {_MOST_CONCATENATED} cards were concatenated")
            return []
        return [
            number for order in self._until_out_of_steps(all_permutations(hand, len(hand))) if (number := join(order))
        ]

    def _step(self, operation: str, a: Ratio, b: Ratio) -> Ratio | None:
        """The result of one operation, or None if it is undefined or the rules do not allow it."""
        result = STEPS[operation](a, b)
        if result is Undefined.TOO_LARGE:
            self._bounds.add(f"powers of more than {POWER_DIGITS} digits were left out")
        return result if isinstance(result, tuple) and self._allowed(result) else None

    def _values_of(self, hand: SortedHand) -> set[Ratio]:
        """Every value that can be made with all the cards of a hand."""
        if hand not in self._values:
            values = set[Ratio | None]()
            for size in range(1, len(hand) // 2 + 1):
                for part, rest in self._splits(hand, size):
                    self._add_results(values, self._values_of(part), self._values_of(rest))
            self._values[hand] = set(filter(self._allowed, filter(None, values)))
            self._values[hand].update((number, 1) for number in self._numbers(hand))
        return self._values[hand]

    def _add_results(self, values: set[Ratio | None], ones: set[Ratio], others: set[Ratio]) -> None:
        """Add the result of each operation on each pair of values.

        A new value counts as a step, which bounds memory.
        """
        for a, b in itertools.product(ones, others):
            if self.steps > self._max_steps:
                return
            before = len(values)
            values.update(itertools.compress(basic_results(a, b), self._basic_allowed))
            for name, second in self._other_operations:
                values.add(self._step(name, b, a) if second else self._step(name, a, b))
            self.steps += 2 + len(self._other_operations) + len(values) - before

    def _simplest_first(self, hand: SortedHand) -> list[Ratio]:
        if hand not in self._ordered_values:
            self._ordered_values[hand] = sorted(self._values_of(hand), key=_complexity)
        return self._ordered_values[hand]

    def _may_make(self, hand: SortedHand, wanted: Ratio) -> bool:
        """A quick test that prunes the search. False means that the hand certainly cannot make the value."""
        if hand in self._values:
            return wanted in self._values[hand]
        if len(hand) > 1 and not self._allowed(wanted):
            return False
        # The numerator and denominator of a step add up to at most the product of those sums for its operands.
        if self._grows_slowly and abs(wanted[0]) + wanted[1] > math.prod(card + 1 for card in hand):
            return False
        # Listing the values of n cards costs about as much as searching them 2**n times.
        self._search_counts[hand] += 1
        if len(hand) <= _ALWAYS_LISTED or (len(hand) <= _MOST_LISTED and self._search_counts[hand] > 2 ** len(hand)):
            return wanted in self._values_of(hand)
        return True

    def _ways_to_make(self, hand: SortedHand, wanted: Ratio) -> dict[int, Formula]:
        """The distinct formulas that make a value from all the cards: the simplest form of each, by its hash."""
        if (hand, wanted) in self._formulas:
            return self._formulas[hand, wanted]
        if not self._may_make(hand, wanted):
            return {}
        found = self._formulas[hand, wanted] = {}
        keep_simplest(found, (Formula.of_number(n, len(hand)) for n in self._numbers(hand) if (n, 1) == wanted))
        for step in self._last_steps(hand, wanted):
            self._add_formulas(step, wanted, found)
            if found and self._has_enough(found):
                break
        return found

    def _last_steps(self, hand: SortedHand, wanted: Ratio) -> Iterator[_LastStep]:
        """The candidates for the last step. Those that split off one card and leave the simplest value come first."""
        for size in range(1, len(hand) // 2 + 1):
            splits = self._splits(hand, size)
            steps: Iterable[_LastStep] = (step for split in splits for step in self._steps_between(*split, wanted))
            if size == 1 and len(hand) > _ALWAYS_LISTED:
                steps = sorted(steps, key=lambda step: _complexity(step.larger.value))
            for step in steps:
                if self.out_of_steps:
                    return
                yield step

    def _steps_between(self, part: SortedHand, rest: SortedHand, wanted: Ratio) -> Iterator[_LastStep]:
        """The candidates for the last step that combine one split of the hand."""
        for a in self._simplest_first(part):
            self.steps += 1
            if self.steps > self._max_steps:
                return
            # The inverse of each of + - * / is again one of them, so one test of the listed values covers all four.
            listed = self._values.get(rest)
            ruled_out = listed is not None and a[0] and listed.isdisjoint(basic_results(a, wanted))
            for name, second in self._other_operations if ruled_out else self._operations:
                self.steps += 2
                candidates = _other_operands(name, second, a, wanted)
                for b in self._simplest_first(rest) if candidates is None else candidates:
                    if listed is None or b in listed:
                        yield _LastStep(name, second, _Subgoal(part, a), _Subgoal(rest, b))

    def _add_formulas(self, step: _LastStep, wanted: Ratio, found: dict[int, Formula]) -> None:
        """Add to `found` every formula that ends in this step."""
        name, smaller_second, smaller, larger = step
        self.steps += 2
        if not (others := self._ways_to_make(*larger).values()):
            return
        operands = (larger.value, smaller.value) if smaller_second else (smaller.value, larger.value)
        if self._step(name, *operands) == wanted:
            for one in self._ways_to_make(*smaller).values():
                self.steps += _FORMULA_STEPS * len(others)
                pairs = ((other, one) if smaller_second else (one, other) for other in others)
                keep_simplest(found, (Formula.of_step(name, *pair, wanted) for pair in pairs))


def simplified_rules(rules: Rules) -> Rules:
    """The rules without fractions, and with no operation beyond + - * /.

    Most large hands have a solution even so, and these rules are far quicker to search.
    """
    makes_fractions = rules.intermediates == "fractions" and "divide" in rules.operations
    intermediates = "integers" if makes_fractions else rules.intermediates
    return Rules(set(rules.operations) & set(BASIC_RESULTS), intermediates, rules.use)


def _complexity(value: Ratio) -> tuple[bool, int, int]:
    """A sort key that puts whole numbers before fractions, and small numbers before large ones."""
    return value[1] > 1, abs(value[0]) + value[1], -value[0]


def keep_simplest(found: dict[int, Formula], formulas: Iterable[Formula]) -> None:
    """Add formulas to those found, keeping the simplest form of each."""
    for formula in formulas:
        if formula < found.setdefault(formula.hash, formula):
            found[formula.hash] = formula


def _other_operands(operation: str, second: bool, known: Ratio, wanted: Ratio) -> list[Ratio] | None:
    """Invert an operation: the values that might give `wanted` when they are combined with `known`.

    `second` says that `known` is the second operand. The caller checks each candidate. None means that inverting tells
    nothing, as with 0 * x = 0, so that every value must be tried.
    """
    if operation in ("multiply", "divide") and known[0] == wanted[0] == 0:
        return None
    if operation == "power" and second:  # the exponent is known, so the base is a root
        if known[0] == 0:
            return None if wanted == (1, 1) else []
        base = STEPS["root"]((abs(known[0]), known[1]), (abs(wanted[0]), wanted[1]))
        base = STEPS["divide"]((1, 1), base) if known[0] < 0 and isinstance(base, tuple) else base
        return list({base, (-base[0], base[1])}) if isinstance(base, tuple) else []
    if operation == "power" or (operation == "root" and second):  # the exponent or the index is a logarithm
        base, power = (known, wanted) if operation == "power" else (wanted, known)
        if base[1] == 1 and abs(base[0]) <= 1:
            return None if (abs(power[0]), power[1]) in ((abs(base[0]), 1), (1, 1)) else []
        logarithms = [math.log(abs(top) or 1) - math.log(bottom) for top, bottom in (power, base)]
        return [(round(logarithms[0] / logarithms[1]), 1)] if logarithms[1] else None
    inverse, operands = {
        ("add", False): ("subtract", (wanted, known)),
        ("subtract", False): ("subtract", (known, wanted)),
        ("subtract", True): ("add", (wanted, known)),
        ("multiply", False): ("divide", (wanted, known)),
        ("divide", False): ("divide", (known, wanted)),
        ("divide", True): ("multiply", (wanted, known)),
        ("root", False): ("power", (wanted, known)),
    }[operation, second]
    partner = STEPS[inverse](*operands)
    return [partner] if isinstance(partner, tuple) else None if partner is Undefined.TOO_LARGE else []
