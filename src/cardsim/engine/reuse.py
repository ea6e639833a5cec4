"""Choose the stored partial results that a scenario can reuse under its present limits."""

from collections.abc import Iterable

from cardsim.engine.precision import next_check
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Limits


def select_reusable(stored: Iterable[PartialResult], deals: range, limits: Limits) -> list[PartialResult]:
    """Select stored results that do not overlap and that a fresh run over `deals` would also have dealt.

    Of those that start at the same deal, the longest is taken. Under `time`, only one that starts at the first deal
    can be used. Under `produce`, one that starts later may yet turn out to pass the limit.
    """
    reused, reached = list[PartialResult](), deals.start
    for partial in sorted(
        stored, key=lambda partial: (partial.start, -partial.stop, not partial.fault, not partial.produced)
    ):
        if partial.start < reached or partial.stop > deals.stop or _may_pass_a_limit(partial, limits):
            continue
        if limits.seconds and partial.start != deals.start:
            break
        reused.append(partial)
        if partial.fault:
            break
        reached = partial.stop
    return reused


def _may_pass_a_limit(partial: PartialResult, limits: Limits) -> bool:
    """Whether a fresh run might have stopped, for `produce` or `precision`, before the end of this result."""
    matches, wanted, known = partial.tally.matches, limits.precision, partial.imprecise_at
    if limits.produce and (matches > limits.produce or (matches == limits.produce and not partial.produced)):
        return True
    if not wanted or next_check(partial.start) >= partial.stop:
        return False
    return not (partial.start == 0 and known and known.relative == wanted.relative and known.error >= wanted.error)
