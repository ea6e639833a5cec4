"""One scenario, run with no folder."""

import contextlib
import signal

import numpy as np
import pytest

from cardsim import InputError
from cardsim.engine.signals import deferred_signals
from cardsim.engine.threads import Threads
from cardsim.runs.single import run_scenario
from tests.support import planned, run_one

STRONG = {"game": "bridge", "condition": "hcp(north) > 20", "average": "hcp(south)"}
FAILING = {"game": "bridge", "condition": "100 / (hcp(north) - 20) < 0"}


def test_it_keeps_the_deals_of_a_study_with_that_seed():
    keys = STRONG | {"trials": 500_000, "keep": 3000}
    scenario, rows, seen, study = planned(**keys), [], [], run_one(seed=4, **keys)
    result = run_scenario(scenario, scenario.deals_key(4), on_kept=rows.append, on_progress=seen.append)
    assert (result.stopped_by, result.total.tally.matches) == ("trials", study.scenarios["matches"][0])
    assert (np.concatenate(rows)[:, 0] + 1).tolist() == study.deals("it")["deal"].tolist()
    assert seen[-1] == result.total.tally


def test_workers_that_are_given_serve_the_next_call_even_after_an_early_stop():
    endless, short = planned(**STRONG, trials=1e15), planned(**STRONG, trials=100_000)
    with contextlib.closing(Threads(2)) as workers:
        stopped = run_scenario(endless, "key", workers=workers, stop_when=lambda tally: tally.matches > 0)
        after = run_scenario(short, "key", workers=workers)
    assert stopped.stopped_by == "interrupted"
    assert after.total.tally == run_scenario(short, "key").total.tally


def test_ctrl_c_can_give_the_result_so_far():
    def interrupt(tally):
        if tally.deals:
            signal.raise_signal(signal.SIGINT)

    with deferred_signals() as signals:
        result = run_scenario(planned(**STRONG, trials=1e15), "key", on_progress=interrupt, stop_when=lambda _: signals)
    assert (result.stopped_by, result.total.tally.deals > 0) == ("interrupted", True)


def test_a_division_by_zero_is_raised():
    scenario = planned(**FAILING)
    with pytest.raises(InputError, match=r"condition.*division by zero"):
        run_scenario(scenario, "pilot")
