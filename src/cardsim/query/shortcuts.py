"""Spare a plan the deals that cannot match."""

import dataclasses
from collections.abc import Callable, Collection, Sequence

from cardsim.model import program
from cardsim.model.digest import digest
from cardsim.model.errors import quote
from cardsim.model.plan import Plan
from cardsim.model.program import Instruction, Program
from cardsim.query.binding import Binder
from cardsim.query.explaining import top_parts
from cardsim.query.game import Narrowing
from cardsim.query.graph import Graph, Value
from cardsim.query.planning import Bound, plan
from cardsim.query.scanning import without_comments

_NOTHING = Program((Instruction("cardsim.query.kernels.selection:skip_all", (), ()),), 0, (), 0, block_deals=2**56)
_MOST_PARTS = 60
"""Among more, the few that clash are not looked for."""
_possible: set[str] = set()
"""Conditions that were not ruled out. Many short scenarios may have the same one."""


def plan_sampling(bound: Bound, most_deals: int, keeps: Collection[str]) -> Plan:
    """The plan for some questions, with a shortcut if one pays. Its deals are the same whatever the most wanted."""
    compiled, condition, narrow = plan(bound, keeps=keeps), bound.condition, bound.dealing.narrow
    # A division by zero must be met in the deal where it happens, even in one that would not match.
    if not condition or not narrow or condition.fault.constant != 0:
        return compiled
    key = digest(bound.dealing.identity, condition.digest)
    if most_deals <= program.PLAIN_DEALS and key in _possible:
        return compiled
    narrowing = narrow([condition.value])
    possible = narrowing.possible and compiled.always is not False
    shortcut = narrowing.shortcut() if possible and most_deals > program.PLAIN_DEALS else None
    if not possible or (shortcut and not shortcut.share):
        return dataclasses.replace(
            compiled, always=False, shortcut=_NOTHING, caveat=_clash(bound, narrow), approach="none can match"
        )
    if not shortcut:
        _possible.add(key)
        return compiled
    graph = Graph()
    later = plan(Bound(graph, shortcut.deal(graph), bound.questions), keeps=keeps).program
    approach = (
        f"after {program.PLAIN_DEALS:,} deals, draws {shortcut.approach} directly: 1 deal in {1 / shortcut.share:,.0f}"
    )
    return dataclasses.replace(compiled, shortcut=later, plain_deals=program.PLAIN_DEALS, approach=approach)


def _clash(bound: Bound, narrow: Callable[[Sequence[Value]], Narrowing]) -> str:
    """Name as few of the condition's parts as are enough to rule out every deal."""
    binder = Binder(bound.graph, bound.dealing, bound.questions)  # its limits on `rnd` count from 0
    parts = {node.text: binder.bind(node).value for node in top_parts(binder, bound.questions)}
    for text in list(parts) if len(parts) <= _MOST_PARTS else ():
        rest = [value for other, value in parts.items() if other != text]
        if rest and (any(value.constant == 0 for value in rest) or not narrow(rest).possible):
            del parts[text]
    *others, last = (quote(without_comments(text)) for text in list(parts)[:_MOST_PARTS])
    return f"no deal can meet {', '.join(others)} together with {last}" if others else f"no deal can meet {last}"
