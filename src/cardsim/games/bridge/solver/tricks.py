"""Answer questions about a deal's tricks. Only what no earlier answer settles goes to the solver."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from cardsim.games.bridge.solver import processes
from cardsim.games.bridge.solver.dds import Question
from cardsim.games.bridge.solver.keys import deal_key, question_key
from cardsim.jit.answers import chunk_answers

_being_solved: set[tuple[bytes, int]] = set()
_solved = threading.Condition()


def is_being_solved(holdings: Sequence[int], strain: int) -> bool:
    """Whether another thread is solving a deal, so that `answer` would wait for it."""
    return bool(_being_solved) and (deal_key(holdings), strain) in _being_solved


def answer(holdings: Sequence[int], strain: int, questions: Sequence[Question]) -> None:
    """Narrow the bounds of some questions about one deal and strain, until none has an open threshold."""
    answers, deal = chunk_answers(), deal_key(holdings)
    keys = [question_key(deal, strain, one.declarer, one.lead) for one in questions]
    with _one_thread_at_a_time((deal, strain)):
        for key, question in zip(keys, questions, strict=True):
            question.low, question.high = answers.bounds(key, (question.low, question.high))
        if unsettled := [one for one in questions if one.open_thresholds]:
            processes.settle(holdings, strain, unsettled)
        else:
            answers.solves_avoided += 1
        for key, question in zip(keys, questions, strict=True):
            answers.add(key, (question.low, question.high))


@contextlib.contextmanager
def _one_thread_at_a_time(subject: tuple[bytes, int]) -> Iterator[None]:
    """Scenarios that have the same deals reach each one at about the same time. The later one waits for the answer."""
    with _solved:
        _solved.wait_for(lambda: subject not in _being_solved)
        _being_solved.add(subject)
    try:
        yield
    finally:
        with _solved:
            _being_solved.remove(subject)
            _solved.notify_all()
