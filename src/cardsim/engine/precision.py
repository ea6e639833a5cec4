"""Decide when a scenario has reached the `precision` that it asks for."""

import math

from cardsim.model.estimates import Sample, overall_sample, overall_samples
from cardsim.model.plan import Plan
from cardsim.model.scenario import Precision
from cardsim.model.tally import Tally

MIN_MATCHES = 1000
"""With fewer matches than this, a standard error is itself too uncertain to stop on."""

DEALS_TO_CALL_CONSTANT = 2**28
"""A value that has not varied in this many deals is taken to be constant.

Before that, it may be hiding a rare event. But it may also be the equity of a player who cannot win, so the wait must
end.
"""

DEALS_TO_CALL_ZERO = 2**34
"""The same for a value that stays 0 under a relative precision. It is longer, as the rare event is the question."""

_LEAST_DIFFERENCE = 0.01
"""Two options may differ by 0 on average. So a difference counts as at least this many standard deviations."""
_FIRST_CHECK = 2**14


def next_check(deals: int) -> int:
    """The first number of deals above `deals` at which the precision is checked.

    The checks come at fixed numbers of deals, 3% to 6% apart, so where a scenario stops does not depend on its chunks.
    """
    step = max(_FIRST_CHECK, 1 << max(deals.bit_length() - 5, 0))
    return (deals // step + 1) * step


def is_precise(plan: Plan, tally: Tally, precision: Precision) -> bool:
    """Whether the tally ends at a check, and every estimate is precise enough."""
    if tally.matches < MIN_MATCHES or next_check(tally.deals - 1) != tally.deals:
        return False
    return shortfall(plan, tally, precision) <= 1


def shortfall(plan: Plan, tally: Tally, precision: Precision) -> float:
    """Estimate the factor by which the number of deals must grow to reach the precision. At 1 or less it is reached."""
    # If there are only histograms, assume a bin with a share of one half, which has the largest error.
    samples = list(overall_samples(plan, tally).values()) or [Sample.of_hits(tally.matches // 2, tally.matches)]
    scores = (score for one in plan.comparisons for score in one.scores if score.scoring != "value")
    paired = (overall_sample(score.average, tally) for score in scores)
    # Two options may well be equal in every deal. The run then goes by their own means.
    varying = (sample for sample in paired if sample.moments.least < sample.moments.greatest)
    factors = [_shortfall(sample, tally, precision) for sample in samples]
    return max(factors + [_shortfall(sample, tally, precision, _LEAST_DIFFERENCE) for sample in varying])


def _shortfall(sample: Sample, tally: Tally, precision: Precision, least_size: float = 0) -> float:
    """A relative precision is taken of the mean, or of `least_size` standard deviations if that is more."""
    n, total, squares, least, greatest = sample.moments
    if n < MIN_MATCHES <= tally.matches:  # a measure's own filter lets few deals through
        return MIN_MATCHES / n if n else DEALS_TO_CALL_CONSTANT / tally.deals
    if n < 2:
        return math.inf
    variance = (n * squares - total * total) / (n * (n - 1))
    size = max(abs(total / n), least_size * math.sqrt(variance)) if precision.relative else sample.unit
    allowed = precision.error * size
    if least == greatest:
        wait = DEALS_TO_CALL_CONSTANT if allowed else DEALS_TO_CALL_ZERO
        return 0 if sample.span[0] == sample.span[1] else wait / tally.deals
    # A few rare hits give too low a variance, so add the effect of three more values as extreme as any so far.
    variance += 3 * (greatest - least) ** 2 / n
    return variance / n / allowed / allowed if allowed else math.inf
