"""The kernels that give double-dummy tricks and par. They run in Python, and call `cardsim.games.bridge.solver`."""

from typing import Any

import numpy as np

from cardsim.games.bridge.solver.dds import Question
from cardsim.games.bridge.solver.par import par_of
from cardsim.games.bridge.solver.tricks import answer, is_being_solved


def solve_deal(call: Any) -> None:
    """The code of `SolveDeal`."""
    for row in call.tricks:
        row[:] = 0
    deals, postponed = np.column_stack(call.holdings), []
    for lane in call.alive.nonzero()[0]:
        if is_being_solved(deals[lane].tolist(), call.strain):
            postponed.append(lane)
        else:
            _solve_lane(call, lane, deals[lane].tolist())
    for lane in postponed:
        _solve_lane(call, lane, deals[lane].tolist())


def _solve_lane(call: Any, lane: int, holdings: list[int]) -> None:
    questions = {
        output: Question(call.declarers[output], call.leads[output], 0, 13, thresholds)
        for output, thresholds in enumerate(call.thresholds)
        if thresholds and call.needed[output][lane]
    }
    if questions:
        answer(holdings, call.strain, list(questions.values()))
    for output, question in questions.items():
        call.tricks[output][lane] = question.low


def find_par(call: Any) -> None:
    """The code of `FindPar`."""
    outputs = (call.score, call.level, call.strain, call.doubled, call.seats)
    for row in outputs:
        row[:] = 0
    tables = np.column_stack(call.tricks)
    for lane in call.alive.nonzero()[0]:
        for row, value in zip(outputs, par_of(tables[lane].tolist(), call.vulnerable, call.dealer), strict=True):
            row[lane] = value
