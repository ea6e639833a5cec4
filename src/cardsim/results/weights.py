"""Find a study's sweeps, and how much each of their scenarios counts when they are combined.

Over a game's list, such as all flops, a scenario counts for how likely it is. The values that the user typed count
equally. A sweep with both is cut into *slices*, one for each combination of typed values: within a slice the
scenarios count for how likely they are, and the slices count equally.
"""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import NotCombinableError
from cardsim.results.rows import Row
from cardsim.results.structure import Structure


class Member(NamedTuple):
    """One scenario of a sweep."""

    slice: tuple[str, ...]
    """Its typed values."""
    ways: Fraction | None
    """How likely it is within its slice, in any unit, before the condition. It is None if it is alone there."""
    error: float
    """The relative standard error of that."""
    deals: int
    is_sampled: bool
    same_deals: object
    """Equal for scenarios that sampled the same deals, whose errors therefore do not cancel."""

    def weight(self, matches: int) -> float:
        """How much a figure of so many of its matches counts within its slice."""
        return 1.0 if self.ways is None else float(self.ways) * matches / self.deals

    def exact_weight(self, matches: int) -> Fraction:
        """The same as a fraction."""
        return Fraction(1) if self.ways is None else self.ways * matches / self.deals

    def weight_variance(self, matches: int) -> float:
        """The square of that weight's relative standard error."""
        counted = self.is_sampled and self.ways is not None and matches
        return self.error**2 + ((1 - matches / self.deals) / matches if counted else 0)


def find_sweeps(structure: Structure) -> list[list[str]]:
    """Divide the names of the scenarios by the item of the study that they come from. One with no sweep is alone."""
    items: dict[object, list[str]] = {}
    for name, one in structure.items():
        swept = one.weighting.item if one.weighting else (one.base_name, *(sweep.title for sweep in one.sweeps))
        items.setdefault(swept, []).append(name)
    return list(items.values())


def members(scenarios: Sequence[Row], structure: Structure, over: Collection[str] | None = None) -> dict[str, Member]:
    """The scenarios of one sweep by name, given their rows. `over` names the sweeps to combine, if not all.

    Raises:
        NotCombinableError: Their weights are not known, or some of them have no results.
    """
    if unfinished := sum(map(_lacks_results, scenarios)):
        raise NotCombinableError(f"{unfinished:,} of its scenarios failed or did not finish")
    found = {}
    for row in scenarios:
        one = structure[row["scenario"]]
        if not one.weighting:
            raise NotCombinableError("this folder does not record its weights. Run the study again: no work is lost")
        listed = [name for name in one.weighting.listed if over is None or name in over]
        if listed and one.weighting.refusal:
            raise NotCombinableError(one.weighting.refusal)
        if listed and row["deals"] is None:
            raise NotCombinableError("it has too many deals for the tables to count")
        if listed and row["probability"] is None:
            raise NotCombinableError("it only fills quotas, so its deals are no random sample")
        typed = tuple(label for sweep, label in zip(one.sweeps, one.point, strict=True) if sweep.title not in listed)
        ways, error = None, 0.0
        if listed:
            ways, error = one.likelihood or (row["deals"] * Fraction(one.weighting.per_deal), 0.0)
        same_deals = row["scenario"] if one.same_deals is None else one.same_deals
        found[row["scenario"]] = Member(typed, ways, error, row["deals"], row["method"] != "exact", same_deals)
    return found


def scenario_weights(
    scenarios: Sequence[Row], structure: Structure, over: Collection[str] | None = None
) -> dict[str, float]:
    """How much each scenario of one sweep counts in its overall equities and measures. The weights add up to 1.

    That allows for the cases that it stands for, for card removal, and for its share of matches. A scenario with no
    matches has the weight 0. See `members` for the arguments and the error.
    """
    found = members(scenarios, structure, over)
    own = {row["scenario"]: row["matches"] != 0 and found[row["scenario"]].weight(row["matches"]) for row in scenarios}
    totals: dict[tuple[str, ...], float] = {}
    for name, weight in own.items():
        if weight:
            totals[found[name].slice] = totals.get(found[name].slice, 0) + weight
    return {name: weight / totals[found[name].slice] / len(totals) if weight else 0.0 for name, weight in own.items()}


def describe_weights(structure: Structure, scenario: str, over: Collection[str] | None = None) -> str:
    """Say in a sentence or two how the sweep that has some scenario is weighted."""
    one = structure[scenario]
    names = [sweep.title for sweep in one.sweeps if over is None or sweep.title in over]
    listed = [name for name in names if one.weighting and name in one.weighting.listed]
    sentences: Mapping[str, Sequence[str]] = {
        "Each value of {} is weighted by how likely it is, given the players' cards.": listed,
        "The values of {} count equally.": [name for name in names if name not in listed],
    }
    return " ".join(form.format(" and ".join(f"'{name}'" for name in some)) for form, some in sentences.items() if some)


def _lacks_results(row: Row) -> bool:
    is_cut_short = row["method"] == "exact" and row["stopped_by"] != "exhausted"
    return bool(row["stopped_by"] == "error" or row["deals"] == 0 or is_cut_short)
