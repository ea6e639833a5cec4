"""The declaration of every bridge function. A new one goes into `NEWER_FUNCTIONS`.

Each `build` here takes the scenario's `DealtHands` first.
"""

from collections.abc import Callable
from functools import partial

from cardsim.games.bridge.functions import double_dummy, evaluators, one_hand, scoring
from cardsim.games.bridge.functions.hands import SUIT_SUMS, DealtHands, ScriptSettings
from cardsim.games.bridge.functions.one_hand import COUNTS
from cardsim.games.bridge.functions.shapes import PATTERNS
from cardsim.games.bridge.notation import SUITS, with_plain_card
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import WHOLE_DEAL, Function
from cardsim.query.parsing.syntax import Call


def _count(usage: str, arguments: list[int], build: Callable[..., Value | Scaled]) -> Function:
    """A function of one hand that also takes a side, and then adds the partners' values."""
    return Function(usage, arguments, partial(one_hand.of_seat_or_side, build), [SUIT_SUMS])


def _of_hand_or_suit(name: str, build: Callable[..., Value | Scaled]) -> Function:
    return _count(f"{name}(north) or {name}(north, spades)" + " or hcp(NS)" * (name == "hcp"), [1, 2], build)


def _tricks(name: str) -> Function:
    return Function(f"{name}(south, notrump)", [2, 3], double_dummy.tricks, [WHOLE_DEAL])


def _evaluated_by(evaluator: Callable[[str], int]) -> Callable[..., Value]:
    return partial(one_hand.evaluated, evaluator=evaluator)


def _refuse(hands: DealtHands, call: Call) -> Value:
    """DealerV2 runs other programs for `opc` and `usereval`."""
    raise call.name.marked_error(f"{call.name.quoted} needs an outside program of DealerV2's, which cardsim lacks")


CLASSIC_FUNCTIONS = {
    **{
        name: _of_hand_or_suit(name, partial(one_hand.points, names=names))
        for names in COUNTS
        for name in names.split()
    },
    **{name: _count(f"{name}(north) or {name}(EW)", [1], one_hand.length) for name in SUITS},
    **{name: _of_hand_or_suit(name, _evaluated_by(evaluators.losers)) for name in ("loser", "losers")},
    "quality": _count("quality(north, spades)", [2], _evaluated_by(evaluators.quality))._replace(hundredths=True),
    "cccc": _count("cccc(north)", [1], one_hand.cccc)._replace(hundredths=True),
    "hascard": _count("hascard(north, AS)", [2], one_hand.has_card)._replace(respell=with_plain_card),
    "shape": Function(
        "shape(north, any 4333 + 54xx)",
        [2],
        one_hand.shape,
        [SUIT_SUMS],
        patterned=True,
        meaning=one_hand.shape_meaning,
    ),
    "score": Function("score(nv, x3N, 9)", [3], scoring.score_function, [], operands=(2,)),
    **{name: Function(f"{name}(420)", [1], scoring.imps_function, [], operands=(0,)) for name in ("imp", "imps")},
    **{name: _tricks(name) for name in ("trick", "tricks")},
    "_par": Function("_par(level, none)", [1, 2], double_dummy.par_contract, [WHOLE_DEAL]),
}
"""The functions of the original `dealer`, and the internal `_par`. A script cannot use their names for variables."""

NEWER_FUNCTIONS = {
    "pattern": Function("pattern(north)", [1], one_hand.pattern, [SUIT_SUMS], labels=PATTERNS),
    "ltc": _of_hand_or_suit("ltc", _evaluated_by(evaluators.modern_losers))._replace(hundredths=True),
    "dds": _tricks("dds"),
    "par": Function("par(NS) or par(NS, both)", [1, 2], double_dummy.par, [WHOLE_DEAL]),
    **{name: Function(f"{name}(...)", range(9), _refuse, [WHOLE_DEAL]) for name in ("opc", "usereval")},
}
"""All later functions. Their names are not reserved, so a script that has a variable of the same name still works."""

FUNCTIONS = CLASSIC_FUNCTIONS | NEWER_FUNCTIONS


def functions_of(settings: ScriptSettings) -> dict[str, Function]:
    """The functions as one scenario has them: adjusted to its script's settings."""
    # A script writes decimals as hundredths, so a count that it has given 100 or more a card is in hundredths.
    changed = settings.points
    decimal_counts = (names.split() for names in COUNTS if max(changed.get(names.split()[0]) or [0]) >= 100)
    functions = FUNCTIONS | {
        name: FUNCTIONS[name]._replace(hundredths=True) for names in decimal_counts for name in names
    }
    for name in ("par", "_par"):
        functions[name] = functions[name]._replace(respell=partial(double_dummy.spell_par, settings))
    return functions
