"""The work that has been done on a scenario: tallies of ranges of its deals, which add up to its result."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardsim.model.scenario import Precision, Scenario
from cardsim.model.tally import Tally
from cardsim.model.version import STREAM_VERSION


class Segment(NamedTuple):
    """The deals from `start` up to `stop`, as one version of the deal stream makes them."""

    start: int
    stop: int
    stream: int


@dataclass(frozen=True)
class PartialResult:
    """Finished work: the tally of one unbroken range of a scenario's deals."""

    key: str
    start: int = 0
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0
    """The time that it took, had all the workers been at it."""
    produced: bool = False
    """It was cut just after a match."""
    imprecise_at: Precision | None = None
    """No check before its end found it this precise."""
    fault: str | None = None
    """What went wrong in the deal after its last."""
    stream: int = STREAM_VERSION
    earlier: tuple[Segment, ...] = ()
    """Those of its deals that came from other streams, before an upgrade."""

    @property
    def stop(self) -> int:
        """The first deal that it does not cover."""
        return self.start + self.tally.deals

    @property
    def segments(self) -> list[Segment]:
        """All its deals in order, with the stream that each came from."""
        segments, reached = list[Segment](), self.start
        for segment in self.earlier:
            segments += Segment(reached, segment.start, self.stream), segment
            reached = segment.stop
        return [one for one in (*segments, Segment(reached, self.stop, self.stream)) if one.start < one.stop]

    def continued_on(self, stream: int) -> "PartialResult":
        """The same deals, as the beginning of a sample that goes on with another stream."""
        if stream == self.stream:
            return self
        return replace(self, stream=stream, earlier=tuple(one for one in self.segments if one.stream != stream))


class Result(NamedTuple):
    """Where a scenario ended."""

    scenario: Scenario
    total: PartialResult
    stopped_by: str
    message: str | None = None
