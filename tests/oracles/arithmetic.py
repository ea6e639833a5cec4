"""A plain second implementation of the arithmetic game: replace any two numbers by their result until one is left."""

import itertools
from fractions import Fraction


def root(index, number):
    if index.denominator != 1 or index < 1 or (number < 0 and index % 2 == 0):
        return None
    if index == 1 or number in (0, 1, -1):
        return number
    if index > 100:
        return None
    guess = Fraction(*(round(part ** (1 / int(index))) for part in (abs(number.numerator), number.denominator)))
    guess = -guess if number < 0 else guess
    return guess if guess ** int(index) == number else None


def power(base, exponent, digits):
    if exponent.denominator != 1 or (base == 0 and exponent <= 0):
        return None
    if base in (0, 1, -1):
        return base if exponent % 2 else base * base if exponent else Fraction(1)
    result = base ** int(exponent) if abs(exponent) < 200 else None
    return result if result and max(abs(result.numerator), result.denominator) < 10**digits else None


def starts(cards, rules):
    """Each list of numbers that the arithmetic may start from, after choosing cards and concatenating them."""
    for size in range(1 if rules.use == "some" else len(cards), len(cards) + 1):
        for order in itertools.permutations(map(str, cards), size):
            for gaps in itertools.product((" ", "") if "concatenate" in rules.operations else (" ",), repeat=size - 1):
                numbers = "".join(itertools.chain(*zip(order, (*gaps, ""), strict=True))).split()
                if all(number == "0" or number[0] != "0" for number in numbers):
                    yield tuple(sorted(map(Fraction, numbers)))


def reachable(cards, rules, bound=None):
    """The whole numbers that can be made. A power has at most 30 digits, and no step may exceed the bound."""
    steps = {
        "add": lambda a, b: a + b,
        "subtract": lambda a, b: a - b,
        "multiply": lambda a, b: a * b,
        "divide": lambda a, b: a / b if b else None,
        "power": lambda a, b: power(a, b, 30),
        "root": root,
    }
    waiting = list(seen := set(starts(cards, rules)))
    while waiting:
        numbers = waiting.pop()
        for (i, a), (j, b) in itertools.permutations(enumerate(numbers), 2):
            for result in (steps[name](a, b) for name in rules.operations if name in steps):
                if result is None or (bound and max(abs(result.numerator), result.denominator) > bound):
                    continue
                if rules.intermediates != "fractions" and result.denominator > 1:
                    continue
                if rules.intermediates == "positive_integers" and result <= 0:
                    continue
                following = tuple(sorted([result, *(n for k, n in enumerate(numbers) if k not in (i, j))]))
                if following not in seen:
                    seen.add(following)
                    waiting.append(following)
    return {int(numbers[0]) for numbers in seen if len(numbers) == 1 and numbers[0].denominator == 1}


def solvable_hand(rng, size, highest, targets):
    """Random cards, and one of the `targets` that they can make. It is found by random steps, which favour products."""
    while True:
        cards = [rng.randint(1, highest) for _ in range(size)]
        numbers = list(map(Fraction, cards))
        while len(numbers) > 1:
            a, b = (numbers.pop(rng.randrange(len(numbers))) for _ in range(2))
            numbers.append(rng.choice([a + b, a - b, a * b, a * b, a * b, a / b if b else a + b]))
        if numbers[0].denominator == 1 and int(numbers[0]) in targets:
            return cards, int(numbers[0])
