"""What a function is given to work with, and the aspects of a deal that it can declare.

A function declares one of three things in `Function.looks_at`:

- `[SUIT_SUMS]` if it reads the cards only through `DealtHands.count_cards` and `DealtHands.sum_over_suits`. It may do
  any arithmetic on the results. Such a function can be enumerated, and can steer direct sampling.
- `[]` if it reads no cards, like `imps`.
- `[WHOLE_DEAL]` for anything else, such as a kernel of its own. Such a function is always sampled.

A wrong declaration cannot give a wrong result, because `cardsim.games.bridge.features` also checks each step.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.games.bridge.functions.evaluators import table_of
from cardsim.games.bridge.kernels.declarations import CountCards
from cardsim.games.bridge.notation import ALL_RANKS, SEATS, SUITS, hand_of
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import Aspect, word_argument
from cardsim.query.parsing.syntax import Call

SUIT_SUMS = Aspect("sums over one seat's suits")
"""Numbers that add up a term for each suit of one hand: lengths, named cards, points, losers and the like."""


class ScriptSettings(NamedTuple):
    """What the values of functions depend on, apart from the cards."""

    points: Mapping[str, Sequence[int | Fraction]]
    """The point counts that `pointcount` or `altcount` has changed, such as `hcp` or `pt3`."""
    dealer: int
    """A seat, or -1 if the script names none."""
    vulnerable: int
    """An index into `VULNERABILITIES`, or -1 if the script names none."""
    boards_vary: bool
    """Whether the boards that are read or printed have vulnerabilities of their own."""
    predealt: Sequence[int] = (0,) * 16
    """The cards that each holding has in every deal."""


class DealtHands(NamedTuple):
    """The four hands of each deal, as values in a graph."""

    graph: Graph
    holdings: Sequence[Value]
    """North's spades, hearts, diamonds and clubs, then East's, South's and West's. Each has a bit for each rank."""
    settings: ScriptSettings
    known_tricks: Sequence[Value] | None = None
    """The double-dummy tricks that come with each deal, as in `BridgeSource.known_tricks`."""

    def hand(self, call: Call) -> Sequence[Value]:
        """The four holdings of the seat that a call's first argument names."""
        return hand_of(self.holdings, word_argument(call, 0, SEATS, "a seat"))

    def hand_or_suit(self, call: Call) -> Sequence[Value]:
        """The same; but if the call's second argument names a suit, only that holding."""
        hand = self.hand(call)
        return [hand[word_argument(call, 1, SUITS, "a suit")]] if len(call.arguments) > 1 else hand

    def count_cards(self, holdings: Sequence[Value], ranks: int = ALL_RANKS) -> Value:
        """How many cards one holding has, or the four of a hand. `ranks` has a bit for each rank that counts."""
        most = min(13, len(holdings) * ranks.bit_count())
        count: Value = self.graph.call(CountCards, holdings=holdings, ranks=ranks, count=(0, most)).count
        return count

    def sum_over_suits(self, holdings: Sequence[Value], evaluator: Callable[[str], int]) -> Value:
        """Add up an evaluator's value for each holding. An evaluator takes the ranks of a suit, such as "AQT2"."""
        table = table_of(evaluator)
        return self.graph.sum(self.graph.look_up(holding, table) for holding in holdings)
