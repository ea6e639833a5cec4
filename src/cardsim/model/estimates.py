"""Turn integer tallies into estimates with error bars. Nothing before this step uses floats.

The formulas use only arithmetic and square roots, in a fixed order, so that every system gives the same bits.
"""

import math
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.model.plan import Average, Plan, Shares
from cardsim.model.tally import Key, LargeTable, Moments, Tally

Z_95 = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""
_UNSEEN = 3.6888794541139363
"""The logarithm of 40. If an outcome is expected this many times in a sample, 2.5% of samples still miss it."""
_UNSEEN_MARGIN = 3
"""An extreme value that has not been seen widens an interval only if it would move its end this many times as far."""
_ALL_PERCENT = 100 - 1e-13
"""Floats that should add up to 100 may fall short by this little."""


class Estimate(NamedTuple):
    """A mean with its standard error and 95% interval. A field is None if the sample is too small to give it."""

    mean: float | None = None
    stddev: float | None = None
    stderr: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    exact: Fraction | None = None


class Sample(NamedTuple):
    """A summary of the values that a measure took. They are stored as integers, which count in steps of `1 / unit`."""

    moments: Moments
    span: tuple[int, int]
    """The lowest and the highest integer that is possible."""
    unit: int = 1
    reach: tuple[int, int] | None = None
    """The most extreme values that the sample may have missed. It is None if the values have no natural bounds."""

    @classmethod
    def of_hits(cls, hits: int, tries: int) -> "Sample":
        """A sample of `tries` values, of which `hits` are 1 and the rest are 0."""
        return cls(Moments(tries, hits, hits, int(hits == tries), int(hits > 0)), (0, 1))

    @classmethod
    def of_shares(cls, counts: Mapping[int, int], shares: Shares) -> "Sample":
        """A player's shares of the pot, given how often each outcome came up and the share that it stands for."""
        if not counts:
            return cls(Moments(0, 0, 0, 0, 0), (0, 1))
        ratios = [shares[outcome].as_integer_ratio() for outcome in counts]  # arithmetic on fractions is slow
        unit = math.lcm(*[denominator for _, denominator in ratios])
        parts = [numerator * unit // denominator for numerator, denominator in ratios]
        totals = list(map(operator.mul, counts.values(), parts))
        squares = sum(map(operator.mul, totals, parts))
        return cls(Moments(sum(counts.values()), sum(totals), squares, min(parts), max(parts)), (0, unit), unit)

    @classmethod
    def of_average(cls, average: Average, moments: Moments) -> "Sample":
        """The true values of an average, given the moments of the integers that were tallied for it."""
        if (average.unit, average.offset) == (1, 0):
            return cls(moments, average.span, reach=average.reach)
        unit = math.lcm(average.unit.denominator, average.offset.denominator)
        factor, shift = int(average.unit * unit), int(average.offset * unit)

        def moved(low: int, high: int) -> tuple[int, int]:
            ends = shift + factor * low, shift + factor * high
            return min(ends), max(ends)

        n, total, squares, least, greatest = moments
        squares = factor * factor * squares + 2 * factor * shift * total + n * shift * shift
        moments = Moments(n, factor * total + n * shift, squares, *moved(least, greatest))
        return cls(moments, moved(*average.span), unit, average.reach and moved(*average.reach))

    def exactly(self) -> Estimate:
        """The exact mean, for values that are the whole population and not a sample of it."""
        n, total, squares, _, _ = self.moments
        if n == 0:
            return Estimate()
        mean = Fraction(total, n * self.unit)
        stddev = math.sqrt((n * squares - total * total) / (n * self.unit) ** 2)
        return Estimate(float(mean), stddev, 0.0, float(mean), float(mean), mean)

    def estimate(self) -> Estimate:
        """The mean and its error bars.

        For ones and zeros the interval is Wilson's score interval. Other bounded values get the Wilson interval of a
        sample of ones and zeros with the same relative spread, so it has a width even if the values never varied.
        """
        n, total, squares, _, _ = self.moments
        if n == 0:
            return Estimate()
        low, high = self.span
        scatter = n * squares - total * total  # n squared times the variance, exactly
        most_scatter = (total - n * low) * (n * high - total)  # if every value lay at an end of the span
        stddev = math.sqrt(scatter / (n * (n - 1))) if n > 1 else None
        stderr: float | None = math.sqrt(scatter / n**3)
        ends = self._wilson_interval(scatter, most_scatter)
        if self.reach:
            ends = self._allowing_for_rare_values(ends, self.reach)
        if scatter < most_scatter:  # the values are not just ones and zeros, so use the sample's standard deviation
            stderr = None if stddev is None else stddev / math.sqrt(n)
        figures = (stddev, stderr, max(ends[0], low), min(ends[1], high))
        stddev, stderr, ci_low, ci_high = (None if x is None else x / self.unit for x in figures)
        return Estimate(total / (n * self.unit), stddev, stderr, ci_low, ci_high)

    def _wilson_interval(self, scatter: int, most_scatter: int) -> tuple[float, float]:
        """The ends of the 95% interval, given the scatter of the values and the most that their mean allows."""
        n, (low, high) = self.moments.matches, self.span
        mean = self.moments.total / n
        if scatter == 0:
            unseen_share = Z_95 * Z_95 / (n + Z_95 * Z_95)
            return mean - (mean - low) * unseen_share, mean + (high - mean) * unseen_share
        weight = Z_95 * Z_95 / n
        if scatter < most_scatter:
            t = _student_quantile(n - 1)
            weight = t * t / (n - 1) * (scatter / most_scatter)
        shift = ((low + high) / 2 - mean) * weight
        margin = weight * (high - low) / 2
        half = math.sqrt(weight * (most_scatter / n**2) + margin * margin)
        return mean + (shift - half) / (1 + weight), mean + (shift + half) / (1 + weight)

    def _allowing_for_rare_values(self, ends: tuple[float, float], reach: tuple[int, int]) -> tuple[float, float]:
        """Stretch an interval toward extreme values that the sample may hold too few of, or none.

        The spread of the values seen says little about those. An ordinary sample keeps the usual interval.
        """
        n, total, _, least, greatest = self.moments
        mean, chance = total / n, _UNSEEN / (n + _UNSEEN)

        def stretched(end: float, seen: int, possible: int) -> float:
            far = chance * abs(possible - mean) > _UNSEEN_MARGIN * abs(end - mean)
            allowed = mean + chance * ((possible if far else seen) - mean)
            return allowed if abs(allowed - mean) > abs(end - mean) else end

        return stretched(ends[0], least, reach[0]), stretched(ends[1], greatest, reach[1])


def interval_at_last_match(matches: int, deals: int) -> tuple[float, float]:
    """The 95% interval of a probability, when dealing stopped at a given number of matches.

    The number of deals is then what varies, with a negative binomial distribution, and Wilson's interval does not fit.
    """
    return _beta_quantile(matches, deals - matches + 1, -Z_95), _beta_quantile(matches, deals - matches, Z_95)


def _beta_quantile(a: int, b: int, z: float) -> float:
    """The quantile of a beta distribution that corresponds to the normal deviate `z`, by Paulson's approximation.

    It takes only arithmetic and a square root, which give the same bits on every system.
    """
    if b == 0:
        return 1.0
    c, d = 1 / (9 * a), 1 / (9 * b)
    spread = math.sqrt(c * (1 - d) * (1 - d) + d * (1 - c) * (1 - c) - c * d * z * z)
    cube_root = ((1 - c) * (1 - d) + z * spread) / ((1 - d) * (1 - d) - d * z * z)
    odds = cube_root * cube_root * cube_root * a / b
    return odds / (1 + odds)


def _student_quantile(freedom: int) -> float:
    """The 97.5% quantile of Student's t: exact for 1 and 2 degrees of freedom, then by Fisher's series."""
    if freedom <= 2:
        return 12.706204736174696 if freedom == 1 else 4.302652729749462
    # The order of the additions is spelt out, since Python's `sum` of floats rounds differently from 3.12 on.
    square, total = Z_95 * Z_95, 0.0
    for term in (
        (((3 * square + 19) * square + 17) * square - 15) / 384,
        ((5 * square + 16) * square + 3) / 96,
        (square + 1) / 4,
    ):
        total = (total + term) / freedom
    return Z_95 * (1 + total)


def add_moments(cells: Sequence[Moments]) -> Moments:
    """The moments of several lists of values taken together."""
    return sum(cells[1:], cells[0]) if cells else Moments(0, 0, 0, 0, 0)


def overall_counts(table: Mapping[Key, int], group_parts: int) -> dict[Key, int]:
    """The counts of all the groups together, where the first `group_parts` values of a key are its group."""
    if isinstance(table, LargeTable):
        return dict(table.overall(group_parts).items())
    overall: dict[Key, int] = {}
    for key, count in sorted(table.items()):
        value = key[group_parts:]
        overall[value] = overall.get(value, 0) + count
    return overall


def overall_moments(table: Mapping[Key, Moments]) -> Moments:
    """The moments of all the groups together."""
    if isinstance(table, LargeTable) and table:
        table = table.overall(table.key_length)
    return add_moments(list(table.values()))


def by_group(table: Mapping[Key, int], group_parts: int) -> dict[Key | None, dict[Key, int]]:
    """Split a table by the first `group_parts` values of its keys. The overall counts come first, under None."""
    groups: dict[Key | None, dict[Key, int]] = {None: overall_counts(table, group_parts)}
    if group_parts and isinstance(table, LargeTable):
        groups.update(table.by_group(group_parts).items())
    elif group_parts:
        for key, count in sorted(table.items()):
            groups.setdefault(key[:group_parts], {})[key[group_parts:]] = count
    return groups


def overall_sample(average: Average, tally: Tally) -> Sample:
    """An average's values in all the groups together."""
    return Sample.of_average(average, overall_moments(tally.moments.get(average.table, {})))


def overall_samples(plan: Plan, tally: Tally) -> dict[str, Sample]:
    """Every overall equity, average and option's mean, and the condition's probability if it is in doubt, by name."""
    samples = {}
    for player in plan.players:
        counts = overall_counts(tally.counts.get(player.table, {}), len(plan.groups))
        outcomes = {outcome: count for (outcome,), count in counts.items()}
        samples[f"equity of {player.table}"] = Sample.of_shares(outcomes, player.shares)
    for average in plan.averages:
        samples[f"average '{average.label}'"] = overall_sample(average, tally)
    for label, scores in plan.comparisons:
        for score in (score for score in scores if score.scoring == "value"):
            samples[f"average of '{score.option}' in '{label}'"] = overall_sample(score.average, tally)
    if plan.always is None:
        samples["probability"] = Sample.of_hits(tally.matches, tally.deals)
    return samples


def write_estimate(mean: float | None, stderr: float | None, *, percent: bool = False) -> str:
    """Write an estimate and its standard error, rounded to two significant digits of the error.

    >>> write_estimate(0.826412, 0.000379, percent=True), write_estimate(7.01234, 0.25)
    ('82.641% ± 0.038%', '7.01 ± 0.25')
    >>> write_estimate(-0.001, 0.25)
    '0.00 ± 0.25'
    """
    if mean is None:
        return "-"
    scale, sign = (100, "%") if percent else (1, "")
    if not stderr:
        return f"{mean * scale:z.10g}{sign}"
    digits = max(0, 1 - math.floor(math.log10(stderr * scale)))
    written = write_share(mean, digits) if percent else f"{mean:z.{digits}f}"
    return f"{written} ± {stderr * scale:.{digits}f}{sign}"


def write_share(share: float, decimals: int) -> str:
    """Write a share in percent.

    >>> write_share(0.9996, 2), write_share(0.9996, 1), write_share(1, 1), write_share(0.0004, 1), write_share(0, 1)
    ('99.96%', '>99.9%', '100.0%', '<0.1%', '0.0%')
    """
    return f"{percent_bound(100 * share, decimals) or format(100 * share, f'z.{decimals}f')}%"


def write_exact_share(share: float, *, zeros: bool = False) -> str:
    """Write a share in percent with six significant digits. `zeros` keeps those at the end.

    >>> write_exact_share(0.25), write_exact_share(0.25, zeros=True), write_exact_share(1 - 1e-9)
    ('25%', '25.0000%', '>99.9999%')
    """
    bound = percent_bound(100 * share, 4) if share > 0.5 else ""
    return f"{bound or format(100 * share, 'z#.6g' if zeros else 'z.6g')}%"


def percent_bound(percent: float, decimals: int) -> str:
    """What to write in place of a percentage that only rounding would make 0 or 100. For any other it is empty."""
    decimals = max(decimals, 0)
    if not 0 < percent < _ALL_PERCENT or (rounded := round(percent, decimals)) not in (0, 100):
        return ""
    return f">{100 - 10**-decimals:.{decimals}f}" if rounded else f"<{10**-decimals:.{decimals}f}"
