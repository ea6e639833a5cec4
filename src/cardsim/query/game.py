"""What a game must supply to the rest of cardsim: a `GameDefinition`, which makes a `Dealing` for each scenario."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

from cardsim.model.batch import Batch, IsWorthwhile
from cardsim.model.kernel import CostlyKernel
from cardsim.model.plan import Halves, Notation, Shares
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.scales import Scale
from cardsim.model.scenario import Likelihood
from cardsim.model.version import OLDEST_STREAM_VERSION
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Graph, Step, Value
from cardsim.query.functions import Aspect, Function
from cardsim.query.kernels.declarations import SerialRandomBelow
from cardsim.query.parsing.syntax import Call
from cardsim.query.questions import Preset
from cardsim.text.entry import Entry
from cardsim.text.keys import Keys
from cardsim.text.located import Text


@dataclass(frozen=True)
class DealSource:
    """Where a scenario's deals come from."""

    cards: tuple[Value, ...]
    """The outputs of the kernel that deals. It runs first, on whole blocks, and they are what `keep` stores."""
    size: int | None = None
    """How many deals there are, if they can run out."""
    block_deals: int = BLOCK_DEALS
    """How many deals one block stands for."""
    serial_draw: type[SerialRandomBelow] | None = None
    """If each deal follows from the one before, the kernel that draws for `rnd` from the same stream."""
    deal_seconds: float = 0.0
    """Roughly the most that a deal takes. It is a fixed figure, so that what it decides never varies."""
    weights: tuple[Value, ...] = ()
    """In an enumeration, how many outcomes each deal stands for, as digits from the lowest."""
    accepted: Value | None = None
    """If given, the deals in which it is 0 count as dealt, but as no match."""
    stream: int = OLDEST_STREAM_VERSION
    """The last `STREAM_VERSION` that changed the deals which it gives for a seed."""


Scoring: TypeAlias = Callable[[Graph, Scaled], Value]
"""Scores the difference between two options of a comparison. A difference and its negative must cancel out."""


@dataclass(frozen=True)
class Vocabulary:
    """The names that a scenario's expressions can use."""

    functions: Mapping[str, Function]
    words: Collection[str] = ()
    """What only a function's argument can be, such as `north`."""
    constants: Mapping[str, int] = field(default_factory=dict)
    view: Callable[[Function, Call], object] | None = None
    """If given, its result is the first argument of each function's `build`: the deal, as that call may see it."""
    scorings: Mapping[str, Scoring] = field(default_factory=dict)
    """The game's own ways to score a comparison, by name."""
    players: Collection[str] = ()
    """The words that `each` stands for in `count`."""
    why_lacking: Callable[[str], str] = lambda _: ""
    """For a name that is called but is no function in this scenario, the end of a sentence that says why, if known."""


@dataclass(frozen=True)
class Description:
    """How a scenario and its kept deals are shown to people."""

    summary: str
    """One line."""
    notation: Notation
    """Turns the cards of kept deals into columns of text."""
    details: Callable[[], list[str]] = list
    """Further lines for `cardsim check`."""
    tags: tuple[tuple[str, str], ...] = ()
    """Further columns, with the same text for every kept deal."""
    caveat: str | None = None
    """What a reader of its results must know."""


class Claim(NamedTuple):
    """A player's part in the pot."""

    hand: str
    outcome: Value
    shares: Shares
    """The part of the pot that each outcome stands for."""
    halves: tuple[Halves | None, ...] = ()
    """See `Equity.halves`."""


class Needs(NamedTuple):
    """What some questions need to know of each deal."""

    values: Sequence[Value]
    looks_at: Mapping[Value, frozenset[Aspect]]
    """For the result of each call in the scenario, what its function has declared that it looks at."""
    has_fractions: bool = False
    """The values are those of a condition with fractions in it, whose sums may therefore have very fine steps."""
    as_format_1: bool = False
    """See `Questions.as_format_1`."""

    @property
    def aspects(self) -> frozenset[Aspect]:
        """All that the scenario's functions look at."""
        return frozenset[Aspect]().union(*self.looks_at.values())

    @property
    def costly_calls(self) -> list[Any]:
        """The fields of each call of a `CostlyKernel` that the values need."""
        waiting, seen = [value.step for value in self.values], dict[Step, None]()
        while waiting:
            if (step := waiting.pop()).slow and step not in seen:
                seen[step] = None
                waiting += (value.step for value in step.inputs)
        return [step.fields for step in seen if issubclass(step.kernel, CostlyKernel)]

    @property
    def costly_seconds(self) -> float:
        """Roughly what those add to the time of a deal."""
        return 1e-9 * sum(int(call.nanoseconds) for call in self.costly_calls)


class NotEnumerableError(Exception):
    """There is no exact answer. The message says why, as a clause: `'rnd' needs sampled deals`."""


class OtherEnumeration(NamedTuple):
    """A slower way to the same tallies, which an earlier cardsim may have taken. Its finished work is used."""

    identity: object
    """The `identity` that its `Dealing` would have."""
    size: int


class Enumeration(NamedTuple):
    """A way to go through every deal that the questions can tell apart."""

    outcomes: float
    """About how many there are."""
    seconds: float
    """About how long that takes, by the same fixed figures as `DealSource.deal_seconds`."""
    deal: "Callable[[Graph], Dealing]"
    others: Sequence[OtherEnumeration] = ()


class DirectSampling(NamedTuple):
    """A way to deal that passes over deals which cannot match, and leaves the rest distributed as they were."""

    share: float
    """The fraction of all deals that it makes. If that is 0, no deal can match."""
    approach: str
    """What it draws directly, in words for a message, such as `north`."""
    deal: "Callable[[Graph], Dealing]"


class ConditionAnalysis(NamedTuple):
    """What a game has found out about a condition."""

    possible: bool
    """False only if no deal can meet it."""
    direct_sampling: Callable[[], DirectSampling | None]
    """Finds a way to sample directly, if one pays. That takes longer than finding `possible`."""


@dataclass(frozen=True)
class Optimiser:
    """The ways in which a game can do better than plain sampling. Both are optional."""

    enumerate: Callable[[Needs, float], Enumeration] | None = None
    """Takes the needs, and the most seconds that are worth spending. It may raise `NotEnumerableError`."""
    analyse_condition: Callable[[Needs], ConditionAnalysis] | None = None
    """Takes values that must all be true."""


@dataclass(frozen=True)
class Dealing:
    """One scenario's deals, as values in a graph, with all that can be asked and said about them."""

    identity: object
    """Plain data that is equal when, and only when, two scenarios deal and count alike."""
    source: DealSource
    vocabulary: Vocabulary
    description: Description
    claims: tuple[Claim, ...] = ()
    """One for each player, in a game with equities."""
    optimiser: Optimiser = field(default_factory=Optimiser)
    preset: Preset | None = None
    deals_identity: object = None
    """The part of `identity` that decides which deals are made, if some of it decides only how they are counted."""
    weigh: Callable[[Sequence[Collection[Aspect]], Mapping[str, int], int | None], Likelihood] | None = None
    """Says how likely the scenario is within a sweep over the game's lists, or raises `NotCombinableError`.

    It takes what each call looks at; by the name of each list, how many cases the scenario's value stands for; and the
    number of deals, if they have been enumerated.
    """

    def distinguished_by(self, detail: object) -> "Dealing":
        """The same, with more to its identity, such as a digest of the file that its deals are from."""
        return replace(self, identity=(self.identity, detail), deals_identity=None)


class FileReader(NamedTuple):
    """A game's own way to read a file that need not be text."""

    read: Callable[[Path, Text], Text]
    """Takes the path, and where it is named. It gives the text that a results folder stores in place of the file."""
    tag: str = ""
    """Added to the name under which that is stored, if one file can be read in several ways."""


class ReadFile(Protocol):
    """Reads the file that an entry names, relative to the study."""

    def __call__(self, entry: Entry, reader: FileReader | None = None, /) -> Text:
        """The file's text, or what the reader gives for it."""


class Batching(NamedTuple):
    """How a game answers many scenarios of one item at once. They may have none of its other keys."""

    columns: tuple[str, ...]
    """Its keys whose values may differ from one scenario of a batch to the next."""
    settings: tuple[str, ...]
    """Its keys in which they must agree."""
    find: Callable[[Mapping[str, Entry], Mapping[str, Sequence[Any]], IsWorthwhile, bool], Iterable[Batch]]
    """Takes the settings, and for each item of each of the other keys an Arrow column of text, null where it is left
    out. The last argument says whether the item has `rows`, and not only a sweep. A scenario may be in a batch only if
    it is sound, and enumerating it alone would give the same tables."""


class GameDefinition(NamedTuple):
    """A game, as the registry holds it."""

    keys: Keys
    """The study keys that it adds."""
    deal: Callable[[Mapping[str, Entry], Graph, ReadFile], Dealing]
    """Validates a scenario's entries, and adds its deals to a graph."""
    starter: Path
    """The commented study that `cardsim init` writes."""
    alternatives: tuple[str, ...] = ()
    """Keys that exclude each other. If a scenario has one of them, the others in the defaults are ignored."""
    sweeps: Mapping[str, Callable[[Mapping[str, Entry], ReadFile], Mapping[str, int]]] = {}
    """Lists that a sweep may name: from a scenario's entries to each value, and how many cases it stands for."""
    sweep_scales: tuple[Scale, ...] = ()
    """Kinds of value that charts lay out in a special way. A sweep has such a scale if all its labels are on it."""
    batching: Batching | None = None
    check_lists: Callable[[Mapping[str, Entry], Mapping[str, str]], None] | None = None
    """Raises `NotCombinableError` if a scenario uses `sweeps` in a way that cannot be weighed. It takes the entries as
    written, and the list that each sweep names."""
