"""Duplicate scores and IMPs."""

import bisect
import functools
import re
from typing import NamedTuple

from cardsim.games.bridge.functions.hands import DealtHands
from cardsim.query.compiling.fractional import Scaled, floor_divide
from cardsim.query.compiling.graph import Graph, Value, pack
from cardsim.query.functions import word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.located import Text

STRAIN_LETTERS = "SHDCN"
_CONTRACT = re.compile(r"[xz]?([1-7])([SHDC]|NT?)(x{0,2})", re.IGNORECASE)
_IMP_STEPS = [10, 40, 80, 120, 160, 210, 260, 310, 360, 420, 490, 590, 740, 890, 1090, 1290, 1490, 1740, 1990, 2240]
_IMP_STEPS += [2490, 2990, 3490, 3990]
"""A difference earns one IMP for each of these that it exceeds."""
_MOST_POINTS = _IMP_STEPS[-1] + 1


class Contract(NamedTuple):
    """A level, a strain by its place in `STRAIN_LETTERS`, and 0, 1 or 2 for undoubled to redoubled."""

    level: int
    strain: int
    doubles: int = 0

    def __str__(self) -> str:
        return f"{self.level}{STRAIN_LETTERS[self.strain]}{'x' * self.doubles}"

    @property
    def game_level(self) -> int:
        """The lowest level at which an undoubled contract in this strain is a game."""
        return (4, 4, 5, 5, 3)[self.strain]


def is_contract(text: Text) -> bool:
    """Whether `read_contract` can read it."""
    return bool(_CONTRACT.fullmatch(text.value))


def read_contract(text: Text) -> Contract:
    """Read a contract as players write it, `3NT` or `4Hxx`; as dealer does, `x3N`; or as DealerV2 does, `z4Hx`."""
    match = _CONTRACT.fullmatch(text.value)
    if not match:
        raise text.marked_error(f"{text.quoted} is not a contract: write it as 3NT or x3N, or doubled as 4Hx")
    return Contract(int(match[1]), STRAIN_LETTERS.index(match[2][0].upper()), len(match[3]))


def score_function(hands: DealtHands, call: Call, tricks: Value) -> Value:
    """`score(nv, x3N, 9)`."""
    vulnerable = word_argument(call, 0, {"nv": 0, "vul": 1}, "a vulnerability")
    return score(hands.graph, read_contract(call.arguments[1].text), vulnerable, tricks)


def score(graph: Graph, contract: Contract, vulnerable: int, tricks: Value) -> Value:
    """Declarer's score for any number of tricks."""
    level, strain, doubles = contract
    trick_points = 20 if STRAIN_LETTERS[strain] in "DC" else 30
    contract_points = (level * trick_points + 10 * (STRAIN_LETTERS[strain] == "N")) << doubles
    bonus = (300 + 200 * vulnerable if contract_points >= 100 else 50) + 50 * doubles
    bonus += max(level - 5, 0) * (500 + 250 * vulnerable)  # for a slam
    overtricks = graph.scale(tricks, 1, -level - 6)  # negative if the contract fails
    made = graph.scale(overtricks, 100 * doubles * (1 + vulnerable) or trick_points, contract_points + bonus)
    if not doubles:
        down = graph.scale(overtricks, 50 * (1 + vulnerable))
    elif vulnerable:
        down = graph.scale(overtricks, 300 * doubles, 100 * doubles)
    else:  # 100, 300, 500, and then 300 more for each trick
        at_most_three_down = graph.between(overtricks, -3, -1)
        down = graph.scale(
            graph.choose(at_most_three_down, graph.scale(overtricks, 200, 100), graph.scale(overtricks, 300, 400)),
            doubles,
        )
    return graph.choose(graph.between(tricks, level + 6, tricks.high), made, down)


def points(contract: Contract, vulnerable: int, tricks: int) -> int:
    """`score` for a known number of tricks."""
    graph = Graph()
    return score(graph, contract, vulnerable, graph.constant(tricks)).low


def imps_for(difference: int) -> int:
    """The IMPs for a difference in points, on the official scale."""
    return bisect.bisect_left(_IMP_STEPS, abs(difference)) * (1 if difference > 0 else -1)


def imps_function(hands: DealtHands, call: Call, difference: Value) -> Value:
    """`imps(420)`."""
    return _imps(hands.graph, difference)


def imps_scoring(graph: Graph, difference: Scaled) -> Value:
    """The IMPs for the difference between two options of a comparison. A fraction is rounded away from zero."""
    value, unit = graph.scale(difference.value, difference.unit.numerator), difference.unit.denominator
    if unit > 1:
        value = floor_divide(graph, graph.add(value, graph.scale(graph.between(value, 1, value.high), unit - 1)), unit)
    return _imps(graph, value)


def _imps(graph: Graph, difference: Value) -> Value:
    if difference.constant is not None:
        return graph.constant(imps_for(difference.constant))
    return graph.look_up(
        graph.scale(graph.clamp(difference, -_MOST_POINTS, _MOST_POINTS), 1, _MOST_POINTS), _imp_table()
    )


@functools.cache
def _imp_table() -> bytes:
    return pack(map(imps_for, range(-_MOST_POINTS, _MOST_POINTS + 1)))
