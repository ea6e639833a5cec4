"""Which stored pieces of work a scenario can take as its own, under the limits that it has now."""

from collections.abc import Iterable

from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Limits


def adopt(stored: Iterable[PartialResult], deals: range, limits: Limits) -> list[PartialResult]:
    """The pieces that an unbroken run over some deals would pass through, the longest at each place.

    Unless trials are the only limit, that can be known of one piece alone: one that starts at the start.
    """
    adopted, reached = list[PartialResult](), deals.start
    for piece in sorted(stored, key=lambda piece: (piece.start, -piece.stop, not piece.fault, not piece.produced)):
        if piece.start < reached or piece.stop > deals.stop or _may_pass_a_limit(piece, limits):
            continue
        if not limits.trials_only and piece.start != deals.start:
            break
        adopted.append(piece)
        if piece.fault:
            break
        reached = piece.stop
    return adopted


def _may_pass_a_limit(piece: PartialResult, limits: Limits) -> bool:
    matches, wanted, known = piece.tally.matches, limits.precision, piece.imprecise_at
    if limits.produce and (matches > limits.produce or (matches == limits.produce and not piece.produced)):
        return True
    return bool(wanted and not (known and known.relative == wanted.relative and known.error >= wanted.error))
