"""Answer one question at once, with no folder."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import draw_seed
from cardsim.study.reading import read_study
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings

_EQUITY_PRECISION = "1e-4"
_EQUITY_SECONDS = 0.75
"""With no limit an equity is exact, or good to a hundredth of a percent, or as good as about so long allows."""


def ask(scenario: Mapping[str, Any], seed: int | None = None) -> Result:
    """Deal one scenario, given by its keys, to its end. The deals are those of a study with that seed."""
    (parsed,) = read_study({"scenarios": [scenario]}).scenarios
    track = ScenarioRun(parsed, PartialResult(parsed.key(draw_seed() if seed is None else seed)))
    with contextlib.closing(Threads()) as workers:
        for _ in advance([track], workers):
            pass
    return track.result()


@collect_warnings()
def ask_equity(players: Sequence[Text], keys: Mapping[str, Text], seed: int) -> Result:
    """A showdown, given by a poker scenario's keys. With no limit among them, it takes about a second at most."""
    scenario: dict[str, Any] = {"name": "equity", "game": "poker", "players": players, **keys}
    if not keys.keys() & {"trials", "precision"}:
        scenario |= {"precision": _EQUITY_PRECISION, "trials": _trials_within(scenario, _EQUITY_SECONDS)}
    return ask(scenario, seed)


def _trials_within(scenario: Mapping[str, Any], seconds: float) -> int:
    """A round number of deals that one core makes in roughly so long. It goes by fixed figures, and never varies."""
    (parsed,) = read_study({"scenarios": [{**scenario, "method": "sample"}]}).scenarios
    return int(float(f"{seconds / parsed.plan.program.deal_seconds:.0e}"))
