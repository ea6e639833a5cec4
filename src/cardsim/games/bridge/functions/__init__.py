"""What an expression can say about a bridge deal."""

import functools
import importlib.util
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cardsim.games.bridge.functions import evaluators, scoring
from cardsim.games.bridge.functions.rich_shapes import read_rich_shapes
from cardsim.games.bridge.functions.shapes import read_shapes, shape_table
from cardsim.games.bridge.kernels.declarations import CountCards, FindPar, SolveDeal
from cardsim.games.bridge.notation import (
    ALL_RANKS,
    SEATS,
    SIDES,
    STRAINS,
    SUITS,
    VULNERABLE,
    hand_of,
    rank_bit,
    read_card,
    with_plain_card,
)
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import WHOLE_DEAL, Function, word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.warnings import warn

COUNTS = {
    "hcp hcps": (4, 3, 2, 1),
    "control controls": (2, 1),
    "pt0 ten tens": (0, 0, 0, 0, 1),
    "pt1 jack jacks": (0, 0, 0, 1),
    "pt2 queen queens": (0, 0, 1),
    "pt3 king kings": (0, 1),
    "pt4 ace aces": (1,),
    "pt5 top2": (1, 1),
    "pt6 top3": (1, 1, 1),
    "pt7 top4": (1, 1, 1, 1),
    "pt8 top5": (1, 1, 1, 1, 1),
    "pt9 c13": (6, 4, 2, 1),
}
"""Each count's names, and its points from the ace down."""

NEWER = ("ltc", "dds", "par", "opc", "usereval")
"""DealerV2's functions, which a classic script may use as names."""

PAR_CONTRACT = {"level": 1, "strain": 2, "doubled": 3, "seats": 4, "vulnerable": 5}
"""What `_par`, which serves `parcontract`, can give."""


class Settings(NamedTuple):
    """What the values of functions depend on, apart from the cards. A seat or vulnerability of -1 is not set."""

    points: Mapping[str, Sequence[int]]
    """The counts that were changed, by their first names."""
    dealer: int
    vulnerable: int
    boards_vary: bool
    """The boards that are read or printed have vulnerabilities of their own."""


class BridgeFunctions:
    """The 16 holdings of a deal. Each public method builds one of `FUNCTIONS`."""

    def __init__(self, graph: Graph, holdings: Sequence[Value], settings: Settings) -> None:
        self._graph, self._holdings, self._settings = graph, holdings, settings

    def functions(self) -> dict[str, Function]:
        """`FUNCTIONS`, for these hands."""
        scaled = [names for names in COUNTS if max(self._settings.points.get(names.split()[0]) or [0]) >= 100]
        hundredths = {"ltc", "quality", "cccc", *" ".join(scaled).split()}
        functions = {
            name: own._replace(build=functools.partial(own.build, self), hundredths=name in hundredths)
            for name, own in FUNCTIONS.items()
        }
        return functions | {name: functions[name]._replace(respell=self._spell_par) for name in ("par", "_par")}

    def length(self, call: Call) -> Value:
        """`spades(north)`."""
        return self._count([self._hand(call)[SUITS[call.name.value]]], ALL_RANKS)

    def hascard(self, call: Call) -> Value:
        """`hascard(north, AS)`."""
        hand, card = self._hand(call), read_card(call.arguments[1].text)
        return self._count([hand[card.suit]], rank_bit(card))

    def points(self, call: Call, names: str) -> Value:
        """One of the `COUNTS`. Ranks with equal points are counted together."""
        holdings, ranks = self._hand_or_suit(call), dict[int, int]()
        for place, worth in enumerate(self._settings.points.get(names.split()[0], COUNTS[names])):
            ranks[worth] = ranks.get(worth, 0) | 1 << (12 - place)
        graph = self._graph
        return graph.sum(graph.scale(self._count(holdings, ranks[worth]), worth) for worth in ranks if worth)

    def valued(self, call: Call, evaluator: Callable[[str], int]) -> Value:
        """The sum of an evaluator over the suits."""
        table = evaluators.table_of(evaluator)
        return self._graph.sum(self._graph.look_up(holding, table) for holding in self._hand_or_suit(call))

    def cccc(self, call: Call) -> Value:
        """Kaplan and Rubens' value: 100 for each card that suits lack of three, but for the first; -50 for none."""
        graph = self._graph
        lengths = [self._count([holding], ALL_RANKS) for holding in self._hand(call)]
        lacking = graph.scale(graph.sum(graph.clamp(length, 0, 3) for length in lengths), -1, 12)
        shortness = graph.choose(lacking, graph.scale(lacking, 100, -100), graph.constant(-50))
        return graph.add(self.valued(call, evaluators.four_cs), shortness)

    def shape(self, call: Call) -> Value:
        """`shape(north, ...)` or `shape{north, ...}`."""
        graph, index, text = self._graph, self._graph.constant(0), call.arguments[1].text
        for holding in self._hand(call)[:3]:
            index = graph.add(graph.scale(index, 14), self._count([holding], ALL_RANKS))
        shapes = read_rich_shapes(text) if _in_braces(call) else read_shapes(text)
        if not shapes and not text.source.script:  # dealer lets a script have one
            raise text.marked_error(f"no hand has the shape {text.quoted}: all that it adds, it takes away")
        return graph.look_up(index, shape_table(shapes))

    def score(self, call: Call, tricks: Value) -> Value:
        """`score(nv, x3N, 9)`."""
        vulnerable = word_argument(call, 0, {"nv": 0, "vul": 1}, "a vulnerability")
        return scoring.score(self._graph, scoring.read_contract(call.arguments[1].text), vulnerable, tricks)

    def imps(self, call: Call, difference: Value) -> Value:
        """`imps(420)`."""
        return scoring.imps(self._graph, difference)

    def tricks(self, call: Call) -> Value:
        """`tricks(south, notrump)`."""
        seat = word_argument(call, 0, SEATS, "a seat")
        return self._solved(call, word_argument(call, 1, STRAINS, "a suit or notrump"))[seat]

    def par(self, call: Call) -> Value:
        """`par(NS)`, or `par(NS, both)`."""
        side = word_argument(call, 0, SIDES, "a side")
        return self._graph.scale(self._par(call, call.text.quoted, f"par({list(SIDES)[side]}, none)")[0], 1 - 2 * side)

    def par_contract(self, call: Call) -> Value:
        """`_par(level)`, or `_par(level, both)`."""
        part = word_argument(call, 0, PAR_CONTRACT, "a part of a contract")
        return self._par(call, "'parcontract'", "parcontract(none)")[part]

    def outside(self, call: Call) -> Value:
        """The functions for which DealerV2 runs other programs."""
        raise call.name.marked_error(f"{call.name.quoted} needs an outside program of DealerV2's, which cardsim lacks")

    def _hand(self, call: Call) -> Sequence[Value]:
        return hand_of(self._holdings, word_argument(call, 0, SEATS, "a seat"))

    def _hand_or_suit(self, call: Call) -> Sequence[Value]:
        hand = self._hand(call)
        return [hand[word_argument(call, 1, SUITS, "a suit")]] if len(call.arguments) > 1 else hand

    def _count(self, holdings: Sequence[Value], ranks: int) -> Value:
        most = min(13, len(holdings) * ranks.bit_count())
        count: Value = self._graph.call(CountCards, holdings=holdings, ranks=ranks, count=(0, most)).count
        return count

    def _solved(self, call: Call, strain: int) -> Sequence[Value]:
        if not importlib.util.find_spec("endplay"):
            advice = "in cardsim's source folder, run pip install '.[dds]'"
            raise call.text.marked_error(f"{call.text.quoted} needs the double-dummy solver in endplay: {advice}")
        solved = self._graph.call(SolveDeal, holdings=self._holdings, strain=strain, tricks=[(0, 13)] * 4)
        tricks: Sequence[Value] = solved.tricks
        return tricks

    def _par(self, call: Call, written: str, explicit: str) -> Sequence[Value]:
        """The score, then `PAR_CONTRACT`. The vulnerability is the second argument, or else the script's."""
        graph, settings = self._graph, self._settings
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
        tricks = [declarer for strain in range(5) for declarer in self._solved(call, strain)]
        ranges = {"score": (-7600, 7600), "level": (0, 7), "strain": (0, 4), "doubled": (0, 1), "seats": (0, 5)}
        par = graph.call(FindPar, tricks=tricks, vulnerable=vulnerable, dealer=settings.dealer, **ranges)
        return par.score, par.level, par.strain, par.doubled, par.seats, graph.constant(vulnerable)

    def _spell_par(self, call: str) -> str:
        """A call's spelling for its fingerprint, with the statements that decide its value."""
        if self._settings.vulnerable > 0 and "," not in call:
            call += f" vulnerable {self._settings.vulnerable}"
        return call if self._settings.dealer < 0 else f"{call} dealer {self._settings.dealer}"


def _in_braces(call: Call) -> bool:
    return call.text.value.endswith("}")


def _shape_meaning(call: Call) -> object:
    """In braces, blanks tell a sign between two items from one inside an item, so the spelling cannot serve."""
    seat, pattern = (argument.text for argument in call.arguments)
    return (seat.value, sorted(read_rich_shapes(pattern))) if _in_braces(call) else None


def _of_hand_or_suit(names: str, build: Callable[..., Value]) -> dict[str, Function]:
    return {
        name: Function(f"{name}(north) or {name}(north, spades)", [1, 2], build, [WHOLE_DEAL]) for name in names.split()
    }


FUNCTIONS = {
    **{
        name: function
        for names in COUNTS
        for name, function in _of_hand_or_suit(names, functools.partial(BridgeFunctions.points, names=names)).items()
    },
    **{name: Function(f"{name}(north)", [1], BridgeFunctions.length, [WHOLE_DEAL]) for name in SUITS},
    **_of_hand_or_suit("loser losers", functools.partial(BridgeFunctions.valued, evaluator=evaluators.losers)),
    **_of_hand_or_suit("ltc", functools.partial(BridgeFunctions.valued, evaluator=evaluators.modern_losers)),
    "quality": Function(
        "quality(north, spades)",
        [2],
        functools.partial(BridgeFunctions.valued, evaluator=evaluators.quality),
        [WHOLE_DEAL],
    ),
    "cccc": Function("cccc(north)", [1], BridgeFunctions.cccc, [WHOLE_DEAL]),
    "hascard": Function("hascard(north, AS)", [2], BridgeFunctions.hascard, [WHOLE_DEAL], respell=with_plain_card),
    "shape": Function(
        "shape(north, any 4333 + 54xx)",
        [2],
        BridgeFunctions.shape,
        [WHOLE_DEAL],
        patterned=True,
        meaning=_shape_meaning,
    ),
    "score": Function("score(nv, x3N, 9)", [3], BridgeFunctions.score, [WHOLE_DEAL], operands=(2,)),
    **{
        name: Function(f"{name}(420)", [1], BridgeFunctions.imps, [WHOLE_DEAL], operands=(0,))
        for name in ("imp", "imps")
    },
    **{
        name: Function(f"{name}(south, notrump)", [2], BridgeFunctions.tricks, [WHOLE_DEAL])
        for name in ("trick", "tricks", "dds")
    },
    "par": Function("par(NS) or par(NS, both)", [1, 2], BridgeFunctions.par, [WHOLE_DEAL]),
    "_par": Function("_par(level, none)", [1, 2], BridgeFunctions.par_contract, [WHOLE_DEAL]),
    **{name: Function(f"{name}(...)", range(9), BridgeFunctions.outside, [WHOLE_DEAL]) for name in ("opc", "usereval")},
}
