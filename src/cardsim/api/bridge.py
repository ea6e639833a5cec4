"""`cardsim.deals`: the deals of a dealer script as a DataFrame."""

import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.api.arguments import read_whole_number
from cardsim.errors import InputError, plural, reporting_out_of_memory
from cardsim.games.bridge.dealing.script_deals import script_dealing
from cardsim.games.bridge.dealing.sources import random_deals
from cardsim.games.bridge.script import statements
from cardsim.games.bridge.script.statements import Script
from cardsim.model.scenario import Limits, draw_seed
from cardsim.query.compiling.graph import Graph
from cardsim.results.kept import as_table, labelled
from cardsim.runs.dealer import script_key
from cardsim.runs.single import run_scenario
from cardsim.study.planning import check_questions, plan_scenario
from cardsim.text.entry import MAX_COUNT
from cardsim.text.located import Source, Text, read_file
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)
_MAX_DEALS = 100_000_000
"""The most deals in one DataFrame. Making so many takes some tens of gigabytes."""
_FILE_NAME = re.compile(r"(?!.*\bpredeal\s)[^\n()<>=#;]*\.[A-Za-z]\w*")


@reporting_out_of_memory()
@collect_warnings()
def deals(
    script: str | os.PathLike[str],
    count: float | None = None,
    *,
    seed: int | None = None,
    trials: float | None = None,
    params: Mapping[int, object] | None = None,
) -> "pd.DataFrame":
    """The bridge deals that `cardsim dealer` would print for a script. `attrs["seed"]` is the seed.

    A row has the deal's number, the four hands, and the value of each `average` and `frequency` of the script.

    >>> strong = deals('condition hcp(north) >= 22 action average "points" hcp(north)', 5, seed=1)
    >>> list(strong), bool(strong["points"].min() >= 22)
    (['deal', 'north', 'east', 'south', 'west', 'points'], True)

    Args:
        script: A dealer script, or the path of one.
        count: How many deals to give. By default the script's `produce`, or else 40.
        seed: By default the script's, or else one that is drawn.
        trials: The most deals to look through: by default the script's `generate`, or else 1e9. If they hold
            too few matches, those are given, and a warning is logged.
        params: The text for `$0` to `$9`.

    Raises:
        InputError: The script or an argument is at fault, or no deal can meet the condition.
    """
    if not isinstance(params, Mapping | None):
        raise InputError("'params' maps a parameter's number to its text, as in {0: 'west'}")
    texts = {read_whole_number(number, "params", 0, 9): str(text) for number, text in (params or {}).items()}
    parsed = statements.read_script(_script_text(script), texts)
    parsed.produce = read_whole_number(parsed.produce or 40 if count is None else count, "count", 1, _MAX_DEALS)
    parsed.generate = read_whole_number(parsed.generate or 10**9 if trials is None else trials, "trials", 1, MAX_COUNT)
    if seed is None:
        seed = draw_seed() if parsed.seed is None else parsed.seed
    seed = read_whole_number(seed, "seed", 0, statements.MAX_SEED)
    frame: pd.DataFrame = _deals_table(parsed, seed).to_pandas()
    frame.attrs["seed"] = seed
    return frame


def _deals_table(script: Script, seed: int) -> Any:
    """An Arrow table of the deals that `cardsim dealer` prints for a seed, with the columns of a study's kept deals."""
    import numpy as np

    graph = Graph()
    dealing = script_dealing(graph, script, random_deals(graph, script.predeal))
    bound = check_questions(graph, dealing, script.questions(printed=False))
    limits = Limits(script.generate, script.produce)
    scenario = plan_scenario(bound, limits, "sample", game="bridge", keep=script.produce)
    if scenario.plan.always is False and script.condition:
        raise script.condition.text.error(scenario.plan.caveat or "no deal can meet this condition")
    keeping = scenario.plan.keeping
    rows = [np.empty((0, 1 + keeping.cards + len(keeping.values)), np.int64)]
    tally = run_scenario(scenario, script_key(seed), on_kept=rows.append).total.tally
    if tally.matches < script.produce:
        found = f"{plural(tally.deals, 'deal')} gave only {tally.matches:,} of the {script.produce:,} wanted"
        _log.warning(f"{found}; to look through more, raise 'trials'")
    return labelled(keeping, as_table(keeping, np.concatenate(rows)), {})


def _script_text(script: object) -> Text:
    """Return a script's text. A string is taken as a path if such a file exists, or if it looks like a file's name."""
    if not isinstance(script, str | os.PathLike):
        raise InputError(f"a script is text or a path, not a {type(script).__name__}")
    if isinstance(script, str) and not (os.path.isfile(script) or _FILE_NAME.fullmatch(script)):  # noqa: PTH113
        return Text.of(Source(script.replace("\r\n", "\n"), "script"))
    return read_file(Path(script))
