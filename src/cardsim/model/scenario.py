"""A scenario that is ready to run, and its limits."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.plan import Plan
from cardsim.text.entry import MAX_COUNT


def draw_seed() -> int:
    """A seed from the operating system, small enough to be exact in any reader of JSON."""
    return secrets.randbelow(10**15)


class Precision(NamedTuple):
    """The largest standard error that will do."""

    error: float
    relative: bool

    def __str__(self) -> str:
        return f"{100 * self.error:g}%" if self.relative else f"{self.error:g}"


class Limits(NamedTuple):
    """The first of these to be reached ends a scenario."""

    trials: int | None = None
    produce: int | None = None
    precision: Precision | None = None
    seconds: float | None = None

    @property
    def trials_only(self) -> bool:
        """Whether the last deal is known beforehand, so that any part of the work can be done apart."""
        return self == Limits(self.trials)

    def __str__(self) -> str:
        words = ("trials {:,}", "produce {:,}", "precision {}", "time {:g}s")
        return ", ".join(word.format(limit) for word, limit in zip(words, self, strict=True) if limit)


class Sampling(NamedTuple):
    """What tells a sampled scenario from the same one enumerated."""

    fingerprint: str
    limits: Limits


@dataclass(frozen=True)
class Scenario:
    """One row of `scenarios.parquet`, before it is dealt."""

    name: str
    game: str
    plan: Plan
    limits: Limits
    method: str = "sample"
    keep: int = 0
    replicate: int = 0
    swept: Mapping[str, str] = field(default_factory=dict)
    """The label of each sweep's value."""
    sampling: Sampling | None = None
    """What was asked for, if `auto` chose to enumerate instead."""

    @property
    def exact(self) -> bool:
        """Whether it goes through every deal."""
        return self.method == "exact"

    def sampled(self) -> "Scenario":
        """As it would be sampled. That serves to read stored work, not to deal."""
        if not self.sampling:
            return self
        plan = replace(self.plan, fingerprint=self.sampling.fingerprint, size=None)
        return replace(self, plan=plan, limits=self.sampling.limits, method="sample", sampling=None)

    @property
    def most_deals(self) -> int:
        """Where its deals end, if no other limit comes first."""
        return min(self.limits.trials or MAX_COUNT, self.plan.size or MAX_COUNT)

    def key(self, seed: int) -> str:
        """Names its sequence of deals and their tallies. Equal scenarios have the same key."""
        if self.exact:
            return digest(self.plan.fingerprint, self.method)
        return digest(seed, self.plan.fingerprint, self.method, self.replicate)
