"""A scenario that is ready to run: its limits, its quotas, and its place in the study and in a sweep."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.plan import Plan
from cardsim.model.scales import Scale
from cardsim.model.version import STREAM_VERSION
from cardsim.text.entry import MAX_COUNT


def draw_seed() -> int:
    """A seed from the operating system, small enough to be exact in any reader of JSON."""
    return secrets.randbelow(10**15)


class Precision(NamedTuple):
    """The largest acceptable standard error: either an absolute one, or a fraction of the estimate."""

    error: float
    relative: bool

    def __str__(self) -> str:
        return f"{100 * self.error:g}%" if self.relative else f"{self.error:g}"


class Limits(NamedTuple):
    """When to stop dealing. A scenario ends as soon as it reaches any one of these."""

    trials: int | None = None
    produce: int | None = None
    precision: Precision | None = None
    seconds: float | None = None

    @property
    def trials_only(self) -> bool:
        """Whether `trials` is the only limit. The last deal is then known in advance, so shards can divide the work."""
        return self == Limits(self.trials)

    def __str__(self) -> str:
        formats = ("trials {:,}", "produce {:,}", "precision {}", "time {:g}s")
        return ", ".join(form.format(limit) for form, limit in zip(formats, self, strict=True) if limit)


class Sampling(NamedTuple):
    """The fingerprint and the limits that an enumerated scenario would have if it were sampled instead."""

    fingerprint: str
    limits: Limits


class EnumerationSize(NamedTuple):
    """A game's estimate of an enumeration's size and time. It comes from fixed figures, not from measurements."""

    outcomes: float
    seconds: float
    others: tuple[tuple[str, int], ...] = ()
    """The fingerprint and the size of each slower enumeration that would give the same tallies."""


class Preface(NamedTuple):
    """A study's title and note. Either may be empty."""

    title: str = ""
    """One line."""
    note: str = ""
    """Plain text, which may have line breaks."""


class Weighting(NamedTuple):
    """What is stored about one item of a study, so that the scenarios of its sweeps can be combined."""

    item: int
    """Its number in the study's list of `scenarios`, from 1."""
    name: str
    """The name that it was written under, which may have `${...}` in it."""
    listed: tuple[str, ...]
    """The names of its sweeps that go over one of a game's lists, such as `all_flops`."""
    refusal: str = ""
    """Why the scenarios of those sweeps cannot be weighted. It is empty if they can."""
    per_deal: str = "1"
    """A scenario of a batch has no `Likelihood`. Its ways are its number of deals times this fraction."""


class Likelihood(NamedTuple):
    """How likely one scenario of a sweep over a game's list is, such as one flop of `all_flops`.

    It is relative to the scenarios that have the same values in the sweeps which the user typed out.
    """

    ways: Fraction
    """The weighted number of deals that it stands for."""
    error: float = 0.0
    """The relative standard error of that, if it is an estimate."""


class Origin(NamedTuple):
    """The item of a study that a scenario was made from."""

    base_name: str
    """The name that the study gave, before the sweep's values were added to it."""
    name_scale: Scale
    """A game's scale if that name is on one, so that scenarios called `AA`, `AKs` and so on can be drawn as a grid."""
    sweep_scales: Mapping[str, Scale]
    """The scale of each sweep, by the sweep's name."""


class Quota(NamedTuple):
    """A group for which `keep` asks for a number of deals."""

    label: str
    scenario: "Scenario"
    """It finds and keeps those deals."""
    optional: bool
    """The user did not name it, so it is left out if it never turns up."""


class Quotas(NamedTuple):
    """A `keep` with a number for each group."""

    groups: tuple[Quota, ...]
    alone: bool
    """The scenario has no other limit. Only its groups are then dealt, and its tables are their sum."""

    def __str__(self) -> str:
        return ", ".join(f"{quota.label}: {quota.scenario.keep:,}" for quota in self.groups)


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
    """The label of its value in each sweep, and its `weight` if it has one."""
    sweep_columns: Mapping[str, int | float | str] = field(default_factory=dict)
    """Those values as the tables store them. They are numbers in a column that has only numbers in the whole study."""
    origin: Origin | None = None
    """It is None for a scenario that comes from no study."""
    sampling: Sampling | None = None
    """Set only if `method: auto` chose to enumerate."""
    enumeration: EnumerationSize | None = None
    """Set only if it is enumerated."""
    stands_for: int = 1
    """How many of a study's scenarios it answers: several for a `Batch`, and 0 for one that fills a quota."""
    quotas: Quotas | None = None
    """If it has these, its own `keep` is 0."""
    part_of: "Scenario | None" = None
    """For one of the `groups`, the scenario whose quota it fills."""
    patience: int | None = None
    """It gives up after this many deals if none of them has matched."""
    weigh: Callable[[Mapping[str, int], int | None], Likelihood] | None = field(default=None, compare=False)
    """In a sweep over a game's list, `Dealing.weigh` with its first argument filled in."""

    def groups(self) -> "list[Scenario]":
        """The scenarios that fill its quotas."""
        return [
            replace(one.scenario, name=f"{self.name} ({one.label})", replicate=self.replicate, part_of=self)
            for one in (self.quotas.groups if self.quotas else ())
        ]

    @property
    def only_fills_quotas(self) -> bool:
        """Whether only its `groups` are dealt."""
        return bool(self.quotas and self.quotas.alone)

    @property
    def is_one_run(self) -> bool:
        """Whether it has no quotas and fills none, so that one run deals the whole of a study's scenario."""
        return not (self.quotas or self.part_of)

    @property
    def table_bytes(self) -> int:
        """The size of the tables of its plan, and of its groups' plans."""
        groups = self.quotas.groups if self.quotas else ()
        return self.plan.table_bytes + sum(one.scenario.plan.table_bytes for one in groups)

    @property
    def exact(self) -> bool:
        """Whether it enumerates every deal instead of sampling."""
        return self.method == "exact"

    def sampled(self) -> "Scenario":
        """This scenario as it would be if sampled. The result is only for finding stored work, and cannot be dealt."""
        if not self.sampling:
            return self
        plan = replace(self.plan, fingerprint=self.sampling.fingerprint, size=None)
        return replace(self, plan=plan, limits=self.sampling.limits, method="sample", sampling=None, enumeration=None)

    def other_enumerations(self) -> "list[Scenario]":
        """This scenario as it would be if enumerated in each slower way. They too are only for finding stored work."""
        others = self.enumeration.others if self.enumeration else ()
        return [replace(self, plan=replace(self.plan, fingerprint=one, size=size)) for one, size in others]

    @property
    def most_deals(self) -> int:
        """How many deals it makes if no other limit stops it first."""
        return min(self.limits.trials or MAX_COUNT, self.plan.size or MAX_COUNT)

    def key(self, seed: int) -> str:
        """The name under which its work is stored. Equal scenarios have the same key."""
        if self.exact:
            return digest(self.plan.fingerprint, self.method)
        return digest(seed, self.plan.fingerprint, self.method, self.replicate)

    def deals_key(self, seed: int) -> str:
        """What seeds its deals. It does not depend on what is measured."""
        return self.key(seed) if self.exact else digest(seed, self.plan.deals_fingerprint, self.method, self.replicate)

    @property
    def stream(self) -> int:
        """The last version of the deal stream that changed its deals. See `STREAM_VERSION`."""
        is_measured = self.plan.fingerprint != self.plan.deals_fingerprint
        return STREAM_VERSION if is_measured and not self.exact else self.plan.stream
