"""The functions that need the double-dummy solver: `tricks`, `par`, and the parts of the par contract."""

import importlib.util
from collections.abc import Sequence

from cardsim.games.bridge.functions.hands import DealtHands, ScriptSettings
from cardsim.games.bridge.kernels.declarations import FindPar, SolveDeal
from cardsim.games.bridge.notation import SEATS, SIDES, STRAINS, VULNERABLE
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.warnings import warn

PAR_CONTRACT = {"level": 1, "strain": 2, "doubled": 3, "seats": 4, "vulnerable": 5}
"""The parts of the par contract. The action `parcontract` prints it by asking `_par(level)` and so on for each."""


def tricks(hands: DealtHands, call: Call) -> Value:
    """`tricks(south, notrump)`."""
    seat = word_argument(call, 0, SEATS, "a seat")
    return _tricks_by_declarer(hands, call, word_argument(call, 1, STRAINS, "a suit or notrump"))[seat]


def par(hands: DealtHands, call: Call) -> Value:
    """`par(NS)`, or `par(NS, both)`."""
    side = word_argument(call, 0, SIDES, "a side")
    north_south_score = _par_values(hands, call, call.text.quoted, f"par({list(SIDES)[side]}, none)")[0]
    return hands.graph.scale(north_south_score, -1 if side else 1)


def par_contract(hands: DealtHands, call: Call) -> Value:
    """`_par(level)`, or `_par(level, both)`."""
    part = word_argument(call, 0, PAR_CONTRACT, "a part of a contract")
    return _par_values(hands, call, "'parcontract'", "parcontract(none)")[part]


def spell_par(settings: ScriptSettings, call: str) -> str:
    """How a call of `par` is spelt in fingerprints: together with the statements that decide its value."""
    if settings.vulnerable > 0 and "," not in call:
        call += f" vulnerable {settings.vulnerable}"
    return call if settings.dealer < 0 else f"{call} dealer {settings.dealer}"


def _tricks_by_declarer(hands: DealtHands, call: Call, strain: int) -> Sequence[Value]:
    if not importlib.util.find_spec("endplay"):
        advice = "in cardsim's source folder, run pip install '.[dds]'"
        raise call.text.marked_error(f"{call.text.quoted} needs the double-dummy solver in endplay: {advice}")
    solved = hands.graph.call(SolveDeal, holdings=hands.holdings, strain=strain, tricks=[(0, 13)] * 4)
    by_declarer: Sequence[Value] = solved.tricks
    return by_declarer


def _par_values(hands: DealtHands, call: Call, written: str, explicit: str) -> Sequence[Value]:
    """North-South's par score, followed by the parts in `PAR_CONTRACT`.

    The vulnerability is the call's second argument, or else the script's. `written` and `explicit` are for a warning:
    what the user wrote, and how to write it with a vulnerability.
    """
    graph, settings = hands.graph, hands.settings
    vulnerable = max(settings.vulnerable, 0)
    if len(call.arguments) > 1:
        vulnerable = word_argument(call, 1, VULNERABLE, "a vulnerability")
    elif settings.vulnerable < 0 and settings.boards_vary:
        warn(
            call.text,
            "par on vulnerable boards",
            f"{written} takes neither side to be vulnerable, whatever each board says; "
            f"choose one vulnerability for all, as in 'vulnerable NS' or '{explicit}'",
        )
    table = [taken for strain in range(5) for taken in _tricks_by_declarer(hands, call, strain)]
    ranges = {"score": (-7600, 7600), "level": (0, 7), "strain": (0, 4), "doubled": (0, 1), "seats": (0, 5)}
    found = graph.call(FindPar, tricks=table, vulnerable=vulnerable, dealer=settings.dealer, **ranges)
    return found.score, found.level, found.strain, found.doubled, found.seats, graph.constant(vulnerable)
