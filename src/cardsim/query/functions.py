"""How a game declares a function of its deals, such as `hcp(north)` or `rank(p1, flop)`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import offer
from cardsim.model.scales import Scale
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Value
from cardsim.query.parsing.syntax import Call, Name


@dataclass(frozen=True)
class Aspect:
    """Something about a deal that a function can look at, such as who wins, or the cards of the flop.

    Each game defines its own. An enumeration counts as one all the deals that agree in the aspects that are looked
    at, so a function must declare every aspect on which its value depends.
    """

    name: str


WHOLE_DEAL = Aspect("the whole deal")
"""Every card and its place. It is always safe to declare, and no two deals are then taken to be alike."""


class Function(NamedTuple):
    """A function that expressions can call."""

    usage: str
    """One or more calls that work, joined by ` or `: `par(NS) or par(NS, both)`. Messages and tests use them."""
    arguments: Collection[int]
    """The numbers of arguments that it can take. If that is only 0, it needs no brackets."""
    build: Callable[..., Value | Scaled]
    """Adds the function to the graph. It takes any `Vocabulary.view`, the `Call`, and each operand's value.

    It returns a `Scaled` if its values are fractions.
    """
    looks_at: Collection[Aspect] | Callable[[Call], Collection[Aspect]]
    """What its value depends on, apart from its operands. Where the arguments decide that, a function of the call."""
    labels: Scale | None = None
    """The names under which results show its values, as `FLUSH` for a value of `rank`."""
    patterned: bool = False
    """What follows its first comma is a notation of its own, such as a shape or a range, and not an expression."""
    operands: tuple[int, ...] = ()
    """The places of the arguments that are expressions."""
    operand_labels: Scale | None = None
    """If given, each operand must be a value with these labels, or one of the labels."""
    respell: Callable[[str], str] = str
    """Turns a valid call, with its blanks removed, into its usual spelling, so that all spellings share results."""
    meaning: Callable[[Call], object] | None = None
    """Plain data that stands for the call in fingerprints, where its spelling does not settle its value.

    Calls that can give different values must differ in it. Where it is None, the call's spelling serves.
    """
    unbounded: bool = False
    """Its range is only a limit of storage, far beyond any value that it really takes."""
    hundredths: bool = False
    """Its value is 100 times what players call it."""
    rounding: str = ""
    """If its value is rounded, the end of a warning to whoever averages it."""
    inexact: bool = False
    """Its value is a rounded quotient, so no result that depends on it is claimed to be exact."""
    hint: str = ""
    """What to tell whoever calls it wrongly, after its usage: for example, what else its name may be taken for."""

    @property
    def usage_with_hint(self) -> str:
        """How to call it, for a message."""
        return f"{self.usage}; {self.hint}" if self.hint else self.usage

    def aspects(self, call: Call) -> frozenset[Aspect]:
        """What one call looks at."""
        return frozenset(self.looks_at(call) if callable(self.looks_at) else self.looks_at)


def word_argument(call: Call, index: int, meanings: Mapping[str, int], what: str) -> int:
    """The meaning of an argument that must be one of a few words."""
    text = call.arguments[index].text
    if not isinstance(call.arguments[index], Name) or text.value not in meanings:
        raise text.marked_error(f"{text.quoted} is not {what}{offer(text.value, meanings)}")
    return meanings[text.value]
