"""Estimate the total time of many scenarios from a stratified sample, so that a few slow ones are not overlooked."""

import array
import bisect
import math
from collections.abc import Hashable

_MOST_SAMPLES = 32
"""For each stratum."""
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
"""Its multiples spread evenly over the numbers from 0 to 1, and fall into step with no sweep."""


class _Stratum:
    """Scenarios that are likely to take about as long as each other."""

    def __init__(self) -> None:
        self.members = array.array("q")
        self.guessed_seconds = 0.0
        """The sum of the guesses for its members."""
        self.first = 0
        """How many members have been dropped."""
        self.samples: dict[int, float] = {}
        self.mean: float | None = None
        self.draws = 0

    @property
    def size(self) -> int:
        return len(self.members) - self.first

    @property
    def priority(self) -> tuple[bool, float]:
        """A stratum with no sample comes first, and then the one in which each sample stands for the most time."""
        if self.mean is None:
            return True, self.guessed_seconds or self.size
        return False, self.size * self.mean / (len(self.samples) + 1)

    def draw(self) -> int:
        """A member that has not been sampled."""
        while True:
            member = self.members[self.first + int((0.5 + self.draws * _GOLDEN_RATIO) % 1 * self.size)]
            self.draws += 1
            if member not in self.samples:
                return member


class StratifiedSample:
    """Scenarios, by number, in strata. The caller measures those that it asks for, for as long as there is time."""

    def __init__(self) -> None:
        self._strata: dict[Hashable, _Stratum] = {}
        self._drawn_from: dict[int, _Stratum] = {}

    def add(self, kind: Hashable, member: int, guess: float = 0.0) -> None:
        """Add a scenario to the stratum of its kind, with a guess at its time. The numbers must rise."""
        if kind not in self._strata:
            self._strata[kind] = _Stratum()
        self._strata[kind].members.append(member)
        self._strata[kind].guessed_seconds += guess

    def draw(self) -> int | None:
        """The scenario that is most worth measuring next, or None if there are enough samples."""
        wanting = [one for one in self._strata.values() if len(one.samples) < min(one.size, _MOST_SAMPLES)]
        if not wanting:
            return None
        stratum = max(wanting, key=lambda one: one.priority)
        self._drawn_from[member := stratum.draw()] = stratum
        return member

    def record(self, member: int, seconds: float) -> None:
        """Take the time of a scenario that was drawn."""
        stratum = self._drawn_from.pop(member)
        stratum.samples[member] = seconds
        stratum.mean = sum(stratum.samples.values()) / len(stratum.samples)

    def drop_before(self, member: int) -> None:
        """Leave out the scenarios with lower numbers. The rest may differ from them, so their samples go too."""
        for kind, stratum in list(self._strata.items()):
            stratum.first = bisect.bisect_left(stratum.members, member)
            stratum.samples = {number: seconds for number, seconds in stratum.samples.items() if number >= member}
            if not stratum.size:
                del self._strata[kind]
            elif stratum.samples:
                stratum.mean = sum(stratum.samples.values()) / len(stratum.samples)

    def total(self, usual: float | None = None) -> float:
        """The time of them all. In a stratum with no sample each counts as `usual`, or without that as its guess."""
        total = 0.0
        for stratum in self._strata.values():
            guess = stratum.guessed_seconds / len(stratum.members) if usual is None else usual
            total += stratum.size * (guess if stratum.mean is None else stratum.mean)
        return total
