"""A script's hand types, by Dealer3's convention: variables `HandType_NAME`, weighted by `HandType_NAME_Share`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import InputError, did_you_mean, quote
from cardsim.games.bridge.script.statements import Script
from cardsim.query.parsing.syntax import Number
from cardsim.query.questions import Definition
from cardsim.text.located import Text

PREFIX, SHARE = "HandType_", "_Share"
MAX_TYPES = 200


class HandType(NamedTuple):
    """One kind of deal in a levelled mix."""

    name: str
    variable: Text
    """Its variable's name, where that is defined."""
    share: Fraction
    """Its part of the mix. The shares add up to 1."""


def read_hand_types(script: Script) -> list[HandType]:
    """The hand types, in the order of their definitions."""
    own = {name.removeprefix(PREFIX): one for name, one in script.definitions.items() if name.startswith(PREFIX)}
    types = {name: one for name, one in own.items() if not name.endswith(SHARE)}
    weights = dict.fromkeys(types, Fraction(1))
    for name, definition in own.items():
        variable, of = definition.name, name.removesuffix(SHARE)
        if definition.parameters:
            raise variable.error(f"{variable.quoted} has parameters, so it cannot be used for levelling")
        if of not in types:
            hint = did_you_mean(PREFIX + of, [PREFIX + other for other in types])
            raise variable.error(f"{variable.quoted} is the share of {quote(PREFIX + of)}, which is not defined{hint}")
        if name != of:
            weights[of] = _weight(definition)
    if not types:
        raise InputError(f"this script has no hand types to level: define some, as in {PREFIX}weak = hcp(south) < 10")
    variables, total = [one.name for one in types.values()], sum(weights.values())
    if len(types) > MAX_TYPES:
        raise variables[MAX_TYPES].error(f"with this one there are over {MAX_TYPES} hand types, which is the most")
    if not total:
        raise variables[0].error("every hand type has a share of 0")
    return [HandType(name, one.name, weights[name] / total) for name, one in types.items()]


def _weight(definition: Definition) -> Fraction:
    body, name = definition.body, definition.name
    if not isinstance(body, Number) or body.value < 0:
        raise name.error(f"{name.quoted} must be a plain number, 0 or more")
    return Fraction(body.value, 100 if "." in body.text.value else 1)  # a script's decimals are in hundredths


def apportion(total: int, shares: Sequence[Fraction]) -> list[int]:
    """Divide a number by the largest remainder method. Of equal remainders, the earlier wins.

    >>> apportion(10, [Fraction(1, 4), Fraction(1, 4), Fraction(1, 2)])
    [3, 2, 5]
    """
    counts = [int(total * share) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda place: counts[place] - total * shares[place])
    for place in by_remainder[: total - sum(counts)]:
        counts[place] += 1
    return counts
