"""Answer one poker question, for `cardsim equity`, `cardsim poker` and `cardsim.equity`."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.model.partial_result import Result
from cardsim.model.scenario import Limits, Precision, Scenario
from cardsim.runs.single import run_scenario
from cardsim.study.reading import read_study
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings

_DEFAULT_PRECISION = 1e-4
_DEFAULT_SECONDS = 0.75


@collect_warnings()
def run_equity(players: Sequence[Text], keys: Mapping[str, Text | list[Text]], seed: int) -> Result:
    """Find the players' equities. `keys` are further keys of a poker scenario, such as `board`.

    If they set no limit, the answer is exact, or good to a hundredth of a percent, or as good as about a second allows.
    """
    scenario = plan_equity(players, keys)
    return run_scenario(scenario, scenario.deals_key(seed))


def plan_equity(players: Sequence[Text], keys: Mapping[str, Text | list[Text]]) -> Scenario:
    """The scenario that `run_equity` deals."""
    entries: dict[str, Any] = {"name": "equity", "players": players, **keys}
    if not keys.keys() & {"trials", "precision"}:
        deal_seconds = read_scenario({**entries, "method": "sample"}).plan.program.deal_seconds
        entries |= {"precision": _DEFAULT_PRECISION, "trials": default_limits(deal_seconds).trials}
    return read_scenario(entries)


def default_limits(deal_seconds: float) -> Limits:
    """The limits of a question that sets none. `trials` is a round number, from fixed estimates that never vary."""
    return Limits(int(float(f"{_DEFAULT_SECONDS / deal_seconds:.0e}")), precision=Precision(_DEFAULT_PRECISION, False))


def run_hands_file(hands: Text, trials: int, seed: int) -> Result:
    """Sample the hands of a file in the course's notation, which has one hand to a line."""
    scenario = read_scenario({"hands": hands, "trials": trials, "method": "sample"})
    return run_scenario(scenario, scenario.deals_key(seed))


def read_scenario(entries: Mapping[str, Any]) -> Scenario:
    """Plan a poker scenario, given its keys."""
    (scenario,) = read_study({"scenarios": [{"game": "poker", **entries}]}).scenarios
    return scenario
