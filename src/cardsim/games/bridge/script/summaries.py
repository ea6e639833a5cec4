"""What a script prints at the end of a run, in the layouts of dealer and DealerV2."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from cardsim.games.bridge.functions.scoring import STRAIN_LETTERS, Contract, imps_for, points
from cardsim.games.bridge.notation import SIDES
from cardsim.model.estimates import overall_sample
from cardsim.model.plan import Axis, Plan
from cardsim.model.tally import Key, Tally


class RunTotals:
    """What a run has tallied, by the labels of its measures."""

    def __init__(self, plan: Plan, tally: Tally, *, errors: bool = False) -> None:
        self.shows_errors = errors
        self.matches, self.exact, self._tally = tally.matches, plan.program.weighted, tally
        self._averages = {average.label: average for average in plan.averages}
        self._frequencies = {frequency.label: frequency for frequency in plan.frequencies}

    def mean(self, measure: str) -> Fraction | None:
        """An average, if any deal matched."""
        moments = self._tally.moments.get(self._averages[measure].table, {}).get(())
        return Fraction(moments.total, moments.matches) if moments else None

    def stderr(self, measure: str) -> float | None:
        """An average's standard error, if enough deals matched to give one."""
        return overall_sample(self._averages[measure], self._tally).estimate().stderr

    def histogram(self, measure: str) -> tuple[Sequence[Axis], Mapping[Key, int]]:
        """A histogram's axes and counts."""
        frequency = self._frequencies[measure]
        return frequency.axes, self._tally.counts.get(frequency.table, {})

    def trick_shares(self, measure: str) -> dict[int, float]:
        """How often each number of tricks was taken."""
        return {tricks: count / self.matches for (tricks,), count in sorted(self.histogram(measure)[1].items())}


class Summary(Protocol):
    """An action that prints from the run's totals at the end."""

    def lines(self, totals: RunTotals) -> Iterator[str]:
        """The lines to print, without line breaks."""


class PrintedHands(NamedTuple):
    """The action `print(north, ...)`. It needs the deals themselves, so `output` carries it out."""

    seats: tuple[int, ...]


class AverageSummary(NamedTuple):
    """The action `average`."""

    label: str | None
    measure: str

    def lines(self, totals: RunTotals) -> Iterator[str]:
        """The label and the mean."""
        mean = totals.mean(self.measure)
        text = "no deal matched" if mean is None else f"{float(mean):g}" + f" = {mean}" * totals.exact
        if totals.shows_errors and mean is not None:
            stderr = totals.stderr(self.measure)
            text += " +/- " + ("unknown" if stderr is None else f"{stderr:.3g}")
        yield text if self.label is None else f"{self.label}: {text}"


class HistogramSummary(NamedTuple):
    """The action `frequency`, or DealerV2's `bktfreq`, which has buckets."""

    label: str
    measure: str
    has_buckets: bool

    def lines(self, totals: RunTotals) -> Iterator[str]:
        """A heading, and the counts in a list or a grid."""
        axes, counts = totals.histogram(self.measure)
        yield f"\nDescription: {self.label}" if self.has_buckets else f"Frequency {self.label}:"
        if len(axes) == 2:
            yield from _grid(axes[0], axes[1], counts, 8 if self.has_buckets else 6)
            return
        if self.has_buckets:
            yield "Value\t   Count\t   Pct.\t  CumPct"
        percent, so_far = 100 / max(totals.matches, 1), 0
        for value, name in _named_bins(axes[0], "{:5d}"):
            count = counts.get((value,), 0)
            so_far += count
            if count or name not in ("Low", "High"):
                shares = self.has_buckets * f"\t{count * percent:7.2f}\t{so_far * percent:7.2f}"
                exact = f"\t{Fraction(count, max(totals.matches, 1))}" if totals.exact else ""
                yield f"{name}\t{count:8d}{shares}{exact}"
        if self.has_buckets:
            yield f"    \t--------\nTotal\t{so_far:8d}\t{so_far * percent:7.2f}"


class ContractSummary(NamedTuple):
    """The action `evalcontract(NS, z3N, vul)`. South or West declares."""

    side: int
    contract: Contract
    vulnerable: int
    measure: str

    def lines(self, totals: RunTotals) -> Iterator[str]:
        """The contract's mean score and chance to make, and how often it misses a game or a slam."""
        contract, vulnerable = self.contract, self.vulnerable
        name = f"{contract!s:<3} {'V' if vulnerable else ' '}"
        heading = f"\nContract {name:>6} by {list(SIDES)[self.side]}"
        if not totals.matches:
            yield f"{heading}: no deal matched"
            return
        shares = totals.trick_shares(self.measure)
        made = math.fsum(share for tricks, share in shares.items() if tricks >= contract.level + 6)

        def missed(level: int) -> tuple[float, float]:
            """How often a higher level would make, in percent, and the IMPs per board that bidding it would gain."""
            often = gain = 0.0
            for tricks, share in shares.items():
                if contract.level < level <= tricks - 6:
                    better = Contract(tricks - 6 if level == 6 else level, contract.strain)
                    undoubled_score = points(contract._replace(doubles=0), vulnerable, tricks)
                    often += 100 * share
                    gain += share * imps_for(points(better, vulnerable, tricks) - undoubled_score)
            return often, gain

        (games, game_imps), (slams, slam_imps) = missed(contract.game_level), missed(6)
        mean = _mean_score(contract, vulnerable, shares)
        yield f"{heading} Avg Result ={mean: 8.2f}, Made pct={100 * made: 7.2f}, Fail pct={100 * abs(1 - made): 7.2f}"
        yield (
            f"Missed Game_pct={games: 7.2f}, Missed Slam_pct={slams: 7.2f}, "
            f"Missed Game Imps/board={game_imps: 7.2f}, Missed Slam Imps/board={slam_imps: 7.2f}"
        )


class AllContractsSummary(NamedTuple):
    """The classic action `evalcontract`, which has no arguments."""

    measures: Sequence[Sequence[str]]
    """For each strain, the names of the histograms of North's tricks and of South's."""

    def lines(self, totals: RunTotals) -> Iterator[str]:
        """The mean score of every undoubled contract, by North and by South."""
        if not totals.matches:
            yield "evalcontract: no deal matched"
            return
        for vulnerable, heading in enumerate(("Not vulnerable", "Vulnerable")):
            yield f"{heading}, played by North/South"
            yield "  " + "".join(f"{level:^12}" for level in range(1, 8)).rstrip()
            for strain in (3, 2, 1, 0, 4):
                shares = [totals.trick_shares(measure) for measure in self.measures[strain]]
                means = [
                    [_mean_score(Contract(level, strain), vulnerable, by) for by in shares] for level in range(1, 8)
                ]
                yield (
                    f"{STRAIN_LETTERS[strain]}:"
                    + "".join(f" {north:5.0f}/{south:<5.0f}" for north, south in means).rstrip()
                )
            yield ""


def _mean_score(contract: Contract, vulnerable: int, shares: Mapping[int, float]) -> float:
    return math.fsum(share * points(contract, vulnerable, tricks) for tricks, share in shares.items())


def _named_bins(axis: Axis, form: str) -> list[tuple[int, str]]:
    """Each bin's key and label. The first and the last hold the values below and above the axis's bounds."""
    low, *middle, high = axis.bins()
    shown = [int(axis.labels.labels[value]) for value in middle] if axis.labels else middle
    return [(low, "Low"), *zip(middle, map(form.format, shown), strict=True), (high, "High")]


def _grid(down: Axis, across: Axis, counts: Mapping[Key, int], width: int) -> Iterator[str]:
    """A histogram of two expressions, with the sums of its rows and columns."""

    def line(name: str, cells: Sequence[object]) -> str:
        return f"{name:<4}" + "".join(f" {cell:>{width}}" for cell in cells)

    rows = {name: [counts.get((a, b), 0) for b in across.bins()] for a, name in _named_bins(down, "{:4d}")}
    rows["Sum"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    yield line("", [*(name for _, name in _named_bins(across, "{:d}")), "Sum"])
    yield from (line(name, [*cells, sum(cells)]) for name, cells in rows.items())
    yield ""
