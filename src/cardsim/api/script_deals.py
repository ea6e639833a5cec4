"""A dealer script's deals as an Arrow table."""

import contextlib
import logging
from typing import Any

import numpy as np

from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, plural
from cardsim.games.bridge.dealing.script_deals import script_dealing
from cardsim.games.bridge.dealing.sources import random_deals
from cardsim.games.bridge.script.statements import Script
from cardsim.model.scenario import Limits
from cardsim.query.compiling.direct_sampling import plan_sampling
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.linting import lint
from cardsim.results.kept import as_table, labelled
from cardsim.runs.dealer import script_track

_log = logging.getLogger(__name__)


def script_deals(script: Script, seed: int) -> Any:
    """The deals that `cardsim dealer` prints for a seed, with the columns of a study's kept deals."""
    graph = Graph()
    dealing = script_dealing(graph, script, random_deals(graph, script.predeal))
    bound = BoundQuestions(graph, dealing, script.questions(printed=False))
    lint(bound)
    plan = plan_sampling(bound, script.generate, ("average", "frequency"))
    if plan.always is False and script.condition:
        raise script.condition.text.error(plan.caveat or "no deal can meet this condition")
    track = script_track(plan, Limits(script.generate, script.produce), script.produce, seed)
    rows = [np.empty((0, 1 + plan.keeping.cards + len(plan.keeping.values)), np.int64)]
    with contextlib.closing(Threads()) as workers:
        for arrival in advance([track], workers):
            rows += (kept.rows for kept in (arrival.kept if arrival else ()))
    if track.stopped_by == "error":
        raise InputError(track.result().message)
    if (tally := track.done.tally).matches < script.produce:
        found = f"{plural(tally.deals, 'deal')} gave only {tally.matches:,} of the {script.produce:,} wanted"
        _log.warning(f"{found}; to look through more, raise 'trials'")
    return labelled(plan.keeping, as_table(plan.keeping, np.concatenate(rows)), {})
