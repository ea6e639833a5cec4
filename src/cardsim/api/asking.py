"""Answer one question at once, with no folder."""

import contextlib
from collections.abc import Mapping
from typing import Any

from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.engine.track import Track
from cardsim.model.scenario import Piece, Result, draw_seed
from cardsim.study.reading import read_study


def ask(scenario: Mapping[str, Any], seed: int | None = None) -> Result:
    """Deal one scenario, given by its keys, to its end. The deals are those of a study with that seed."""
    (parsed,) = read_study({"scenarios": [scenario]}).scenarios
    track = Track(parsed, Piece(parsed.key(draw_seed() if seed is None else seed)))
    with contextlib.closing(Threads()) as workers:
        for _ in advance([track], workers):
            pass
    return track.result()


def trials_within(scenario: Mapping[str, Any], seconds: float) -> int:
    """A round number of deals that one core makes in roughly so long. It goes by fixed figures, and never varies."""
    (parsed,) = read_study({"scenarios": [{**scenario, "method": "sample"}]}).scenarios
    return int(float(f"{seconds / parsed.plan.program.deal_seconds:.0e}"))
