"""What a game gives to the rest of cardsim: its deals, and the words that can be said about one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cardsim.model.entry import Entry
from cardsim.model.errors import offer
from cardsim.model.keys import Keys
from cardsim.model.plan import Notation
from cardsim.model.program import BLOCK_DEALS
from cardsim.model.text import Text
from cardsim.query.graph import Graph, Value
from cardsim.query.questions import Preset
from cardsim.query.syntax import Call, Name


class Function(NamedTuple):
    """A function of a deal."""

    usage: str
    """An example, for messages: `hcp(north)`."""
    arguments: Collection[int]
    """The numbers of arguments that it can take. If that is only 0, it needs no brackets."""
    build: Callable[..., Value]
    """Takes the `Call`, and then the value of each of the `operands`."""
    labels: Mapping[int, str] | None = None
    patterned: bool = False
    """What follows its first comma is a notation of its own, not an expression."""
    operands: tuple[int, ...] = ()
    """The places of the arguments that are expressions."""
    respell: Callable[[str], str] = str
    """From a sound call without its blanks to the usual way to write it, so that every way has one fingerprint."""
    meaning: Callable[[Call], object] | None = None
    """Where blanks matter, or something else decides the value: plain data that stands for the call in fingerprints.

    Calls that can give different values must differ in it. Where it is None, the call's spelling serves.
    """
    unbounded: bool = False
    """Its range is only a limit of storage, far beyond any value that it really takes."""
    hundredths: bool = False
    """Its value is 100 times what players call it."""
    rounding: str = ""
    """If its value is rounded, the end of a warning to whoever averages it."""


class Claim(NamedTuple):
    """A player's part in the pot."""

    hand: str
    outcome: Value
    shares: tuple[Fraction, ...]
    """The part of the pot that each outcome stands for."""


@dataclass(frozen=True)
class Dealing:
    """One scenario's deals, as values in a graph."""

    identity: object
    """Plain data that is equal when, and only when, two scenarios deal and count alike."""
    summary: str
    """A line for people."""
    cards: tuple[Value, ...]
    """The outputs of the kernel that deals. It runs first, on whole blocks, and they are what `keep` stores."""
    notation: Notation
    functions: Mapping[str, Function]
    words: Collection[str] = ()
    """What only a function's argument can be, such as `north`."""
    constants: Mapping[str, int] = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()
    tags: tuple[tuple[str, str], ...] = ()
    """Further columns of text for every kept deal."""
    size: int | None = None
    """How many deals there are, if they can run out."""
    block_deals: int = BLOCK_DEALS
    serial_draw: str | None = None
    """If each deal follows from the one before, the kernel that draws for `rnd` from the same stream."""
    preset: Preset | None = None
    details: Callable[[], list[str]] = list
    caveat: str | None = None
    """What a reader of its results must know."""
    deal_seconds: float = 0.0
    """Roughly the most that a deal takes. It is a fixed figure, so that what it decides never varies."""
    weights: tuple[Value, ...] = ()
    """In an enumeration, the digits of how many outcomes a deal stands for, from the lowest."""
    effects: tuple[Value, ...] = ()
    """Further values to work out with the cards, for what their kernels do to the lanes."""
    census: "Callable[[Sequence[Value], float], Census | str] | None" = None
    """Given the values asked for and the seconds worth spending: how to enumerate them, or why that cannot be done."""
    narrow: "Callable[[Sequence[Value]], Narrowing] | None" = None
    """What follows for the deals if some values must all be true."""


class Narrowing(NamedTuple):
    """What a game has found out about a condition."""

    possible: bool
    shortcut: "Callable[[], Shortcut | None]"


class Shortcut(NamedTuple):
    """A way to deal that passes over deals which cannot match, and leaves the rest distributed as they were."""

    share: float
    """Of all deals, how many it makes. With 0, none can match."""
    approach: str
    deal: Callable[[Graph], Dealing]


class Census(NamedTuple):
    """A way to go through every deal that the questions can tell apart."""

    outcomes: float
    """About how many there are."""
    seconds: float
    """About how long that takes, by the same fixed figures as `Dealing.deal_seconds`."""
    deal: Callable[[Graph], Dealing]


ReadFile: TypeAlias = Callable[[Entry], Text]
"""Reads the file that an entry names, relative to the study."""


class Game(NamedTuple):
    """A game, as the registry holds it."""

    keys: Keys
    """The study keys that it adds."""
    deal: Callable[[Mapping[str, Entry], Graph, ReadFile], Dealing]
    """Validates a scenario's entries, and adds its deals to a graph."""
    starter: Path
    """The commented study that `cardsim init` writes."""
    alternatives: tuple[str, ...] = ()
    """Keys of which a scenario takes one, so that its own displaces another in the defaults."""
    sweeps: Mapping[str, Callable[[Mapping[str, Entry], ReadFile], Mapping[str, int]]] = {}
    """Lists that a sweep may name: from a scenario's entries to each value, and how many cases it stands for."""


def word_argument(call: Call, index: int, meanings: Mapping[str, int], what: str) -> int:
    """The meaning of an argument that must be one of a few words."""
    text = call.arguments[index].text
    if not isinstance(call.arguments[index], Name) or text.value not in meanings:
        raise text.marked_error(f"{text.quoted} is not {what}{offer(text.value, meanings)}")
    return meanings[text.value]
