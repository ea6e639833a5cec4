"""The work done on a scenario. Each partial result tallies a range of its deals, and they add up to its result."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardsim.model.scenario import Precision, Scenario
from cardsim.model.tally import Tally
from cardsim.model.version import STREAM_VERSION


class Segment(NamedTuple):
    """The deals from `start` up to `stop`, as made by one version of the deal stream (see `STREAM_VERSION`)."""

    start: int
    stop: int
    stream: int


@dataclass(frozen=True)
class PartialResult:
    """The tally of one unbroken range of a scenario's deals. The field names are the keys in a checkpoint file."""

    key: str
    """Identifies the sequence of deals and what is measured. See `Scenario.key`."""
    start: int = 0
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0
    """The processor time that it took, divided by the number of workers."""
    produced: bool = False
    """Whether it ends just after a match, because `produce` was reached."""
    imprecise_at: Precision | None = None
    """The precision that it was dealt for, which had not been reached at any check before its end."""
    fault: str | None = None
    """The message for an error, such as a division by zero, that happened in the deal at `stop`."""
    stream: int = STREAM_VERSION
    earlier: tuple[Segment, ...] = ()
    """The ranges of its deals that other versions of the deal stream made, before an upgrade."""

    @property
    def stop(self) -> int:
        """The first deal that it does not cover."""
        return self.start + self.tally.deals

    @property
    def segments(self) -> list[Segment]:
        """All its deals as consecutive ranges, each with the version of the stream that made it."""
        segments, reached = list[Segment](), self.start
        for segment in self.earlier:
            segments += Segment(reached, segment.start, self.stream), segment
            reached = segment.stop
        return [one for one in (*segments, Segment(reached, self.stop, self.stream)) if one.start < one.stop]

    def continued_on(self, stream: int) -> "PartialResult":
        """The same result, ready to be extended with deals from another version of the stream."""
        if stream == self.stream:
            return self
        return replace(self, stream=stream, earlier=tuple(one for one in self.segments if one.stream != stream))


class Result(NamedTuple):
    """A scenario's total, and why it stopped."""

    scenario: Scenario
    total: PartialResult
    stopped_by: str
    message: str | None = None
    groups: "tuple[Result, ...]" = ()
    """The result of each of its quotas."""
