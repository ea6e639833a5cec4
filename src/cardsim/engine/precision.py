"""When a tally is precise enough to stop."""

import math

from cardsim.model.estimates import Sample, overall_samples
from cardsim.model.plan import Plan
from cardsim.model.scenario import Precision
from cardsim.model.tally import Tally

LEAST_MATCHES = 1000
"""With fewer, a standard error is itself too rough to stop on."""

DEALS_TO_CALL_CONSTANT = 2**28
"""A value that has not varied may hide a rare event, or be a player who cannot win. Only so long is waited."""

DEALS_TO_CALL_ZERO = 2**34
"""The same for a zero under a relative precision, where the user is asking after the rare event itself."""

_FIRST_CHECK = 2**14


def next_check(deals: int) -> int:
    """The first place after `deals` at which precision is judged. They are fixed, 3% to 6% apart."""
    step = max(_FIRST_CHECK, 1 << max(deals.bit_length() - 5, 0))
    return (deals // step + 1) * step


def is_precise(plan: Plan, tally: Tally, precision: Precision) -> bool:
    """Whether a scenario may stop here."""
    if tally.matches < LEAST_MATCHES or next_check(tally.deals - 1) != tally.deals:
        return False
    return shortfall(plan, tally, precision) <= 1


def shortfall(plan: Plan, tally: Tally, precision: Precision) -> float:
    """How many times as many deals the precision seems to need."""
    # With only histograms to go by, take the least certain share that a bin can have.
    samples = list(overall_samples(plan, tally).values()) or [Sample.of_hits(tally.matches // 2, tally.matches)]
    return max(_shortfall(sample, tally.deals, precision) for sample in samples)


def _shortfall(sample: Sample, deals: int, precision: Precision) -> float:
    n, total, squares, least, greatest = sample.moments
    if n < 2:
        return math.inf
    allowed = precision.error * (abs(total / n) if precision.relative else sample.unit)
    if least == greatest:
        wait = DEALS_TO_CALL_CONSTANT if allowed else DEALS_TO_CALL_ZERO
        return 0 if sample.span[0] == sample.span[1] else wait / deals
    # Three more values as far out as any so far keep a few rare hits from passing for a known variance.
    variance = (n * squares - total * total) / (n * (n - 1)) + 3 * (greatest - least) ** 2 / n
    return variance / n / allowed / allowed if allowed else math.inf
