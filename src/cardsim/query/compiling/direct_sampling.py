"""Plan a sample. If its condition is rare, have the game pass over the deals that cannot match."""

import dataclasses
from collections.abc import Callable, Collection

from cardsim.errors import quote
from cardsim.model import program
from cardsim.model.digest import digest
from cardsim.model.plan import Plan
from cardsim.model.program import Instruction, Program
from cardsim.model.version import STREAM_VERSION
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.explaining import top_parts
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions, plan
from cardsim.query.game import ConditionAnalysis, Needs
from cardsim.query.kernels.declarations import SkipBlock
from cardsim.query.parsing.scanner import without_comments

_SKIP_EVERY_DEAL = Program((Instruction(SkipBlock, ()),), (), block_deals=2**56)
_MOST_PARTS = 60
"""If an impossible condition has more parts than this, the few that clash are not looked for."""
_possible: set[str] = set()
"""Digests of the conditions that were not ruled out. Many short scenarios may have the same one."""


def plan_sampling(bound: BoundQuestions, most_deals: int, keeps: Collection[str]) -> Plan:
    """The plan for a sample of up to `most_deals`. A longer sample begins with the deals of a shorter one."""
    plain, condition, analyse = plan(bound, keeps=keeps), bound.condition, bound.dealing.optimiser.analyse_condition
    # A division by zero must be met in the deal where it happens, even in one that would not match.
    if not condition or not analyse or condition.fault.constant != 0:
        return plain
    # The latest stream version changed direct sampling. A short run does not reach that, but may be extended later.
    plain = dataclasses.replace(plain, stream=STREAM_VERSION)
    key = digest(bound.dealing.identity, condition.digest)
    if most_deals <= program.PLAIN_DEALS and key in _possible:
        return plain
    analysis = analyse(Needs([condition.value], bound.binder.looks_at, condition.has_fractions))
    possible = analysis.possible and plain.always is not False
    direct = analysis.direct_sampling() if possible and most_deals > program.PLAIN_DEALS else None
    if not possible or (direct and not direct.share):
        caveat = _why_impossible(bound, analyse)
        return dataclasses.replace(
            plain, always=False, direct_program=_SKIP_EVERY_DEAL, caveat=caveat, approach="none can match"
        )
    if not direct:
        _possible.add(key)
        return plain
    graph = Graph()
    later = plan(BoundQuestions(graph, direct.deal(graph), bound.questions), keeps=keeps).program
    approach = (
        f"after {program.PLAIN_DEALS:,} deals, draws {direct.approach} directly: 1 deal in {1 / direct.share:,.0f}"
    )
    return dataclasses.replace(plain, direct_program=later, plain_deals=program.PLAIN_DEALS, approach=approach)


def _why_impossible(bound: BoundQuestions, analyse: Callable[[Needs], ConditionAnalysis]) -> str:
    """Name as few of the condition's parts as are enough to rule out every deal."""
    binder = Binder(bound.graph, bound.dealing, bound.questions)  # a new one, so that its count of `rnd` starts at 0
    parts = {node.text: binder.bind(node).value for node in top_parts(binder, bound.questions)}
    has_fractions = bool(bound.condition and bound.condition.has_fractions)
    for text in list(parts) if len(parts) <= _MOST_PARTS else ():
        rest = [value for other, value in parts.items() if other != text]
        needs = Needs(rest, binder.looks_at, has_fractions)
        if rest and (any(value.constant == 0 for value in rest) or not analyse(needs).possible):
            del parts[text]
    *others, last = (quote(without_comments(text)) for text in list(parts)[:_MOST_PARTS])
    return f"no deal can meet {', '.join(others)} together with {last}" if others else f"no deal can meet {last}"
