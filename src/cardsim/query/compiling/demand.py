"""Work out what a program needs of its slow steps: in which deals, and how precisely.

A step is slow if it calls a solver or a `CostlyKernel`, or needs the result of one.

All other steps run on every lane, so both branches of a `?:` are worked out. A slow step is told to skip the deals in
which its result makes no difference, and to settle only the thresholds that its result is compared with. Its outputs
may then be wrong, but never in a way that shows in what the program counts.
"""

import copy
import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from cardsim.model.kernel import SolverKernel
from cardsim.query.compiling.graph import INT32, Graph, Step, Value, is_copy, operation_of
from cardsim.query.kernels.declarations import Operation

Thresholds: TypeAlias = frozenset[int] | None
"""The numbers `n` for which it matters whether a value is at least `n`. None stands for all of them."""

TRUTH: Thresholds = frozenset({0, 1})
"""It matters only whether the value is 0."""


class Use(NamedTuple):
    """A value that a program tests, tallies or stores."""

    value: Value
    thresholds: Thresholds = None
    where: Value | None = None
    """It counts only in the deals where this is not 0."""


class Demand(NamedTuple):
    """What is needed of one output of a slow step."""

    needed: Value
    """Whether a deal needs it."""
    thresholds: Thresholds


def find_demands(graph: Graph, uses: Iterable[Use], *, may_skip_deals: bool) -> dict[Value, Demand]:
    """The demand on each output of a slow kernel that the uses depend on. They are given in the program's order."""
    uses = [use for given in uses for use in _with_its_filter(given) if use.value.step.slow]
    steps = _slow_steps_in_order([use.value for use in uses])
    thresholds, solvers = _find_thresholds(steps, uses), [step for step in steps if step.kernel.is_costly]
    latest_solver: dict[Step, int] = {}
    for step in steps:
        earlier = [latest_solver.get(value.step, -1) for value in step.inputs]
        latest_solver[step] = solvers.index(step) if step.kernel.is_costly else max(earlier)

    demands, always = dict[Value, Demand](), graph.constant(1)
    for number, solver in enumerate(solvers):
        # Only a test that needs no more than the earlier solvers can decide which deals this one skips.
        unknown = {step for step, latest in latest_solver.items() if latest >= number}
        needed = _find_needed(graph, steps, uses, unknown) if may_skip_deals else {}
        demands |= {
            one: Demand(needed.get(one, always), thresholds[one]) for one in solver.outputs if one in thresholds
        }
    return demands


def limited_to_demand(graph: Graph, step: Step, demands: Mapping[Value, Demand]) -> Step:
    """A copy of a costly step that is told what is needed of it. If that was not worked out, all of it is."""
    is_expected = any(output in demands for output in step.outputs)
    otherwise = Demand(graph.constant(0), frozenset()) if is_expected else Demand(graph.constant(1), None)
    wanted = [demands.get(output, otherwise) for output in step.outputs]
    fields, needed = copy.copy(step.fields), tuple(graph.with_width(one.needed, 16) for one in wanted)
    if issubclass(step.kernel, SolverKernel):
        fields.needed = needed
        fields.thresholds = tuple(
            sum(
                1 << number
                for number in range(1, output.high + 1)
                if one.thresholds is None or number in one.thresholds
            )
            for output, one in zip(step.outputs, wanted, strict=True)
        )
        return dataclasses.replace(step, fields=fields, inputs=step.inputs + needed)
    if (by_any := functools.reduce(graph.either, dict.fromkeys(needed))).constant == 1 or not hasattr(fields, "alive"):
        return step
    fields.alive = graph.among_live_deals(by_any)
    return dataclasses.replace(step, fields=fields, inputs=(*step.inputs, fields.alive))


def _with_its_filter(use: Use) -> list[Use]:
    return [Use(use.where, TRUTH), use] if use.where else [use]


def _slow_steps_in_order(values: Sequence[Value]) -> list[Step]:
    """The slow steps behind some values, each after those that it reads."""
    ordered: dict[Step, None] = {}
    waiting = [value.step for value in reversed(values)]
    while waiting:
        inputs = [value.step for value in reversed(waiting[-1].inputs)]
        if missing := [step for step in inputs if step.slow and step not in ordered]:
            waiting += missing
        else:
            ordered[waiting.pop()] = None
    return list(ordered)


def _find_thresholds(steps: Sequence[Step], uses: Iterable[Use]) -> dict[Value, Thresholds]:
    """Go backward from the uses. A value that nothing reads gets no entry."""
    found: dict[Value, Thresholds] = {}

    def add(value: Value, more: Thresholds) -> None:
        earlier = found.get(value, frozenset())
        if earlier is None or more is None:
            found[value] = None
        else:
            found[value] = earlier | {number for number in more if value.low < number <= value.high}

    for use in uses:
        add(use.value, use.thresholds)
    for step in reversed(steps):
        result = step.outputs[0]
        for value, thresholds in zip(step.inputs, _thresholds_of_inputs(result, found.get(result)), strict=True):
            add(value, thresholds)
    return found


def _thresholds_of_inputs(result: Value, wanted: Thresholds) -> Sequence[Thresholds]:
    step, operation = result.step, operation_of(result)
    if operation == Operation.BETWEEN:
        return [frozenset({step.fields.x, step.fields.y + 1})]
    if operation == Operation.CHOOSE:
        return [TRUTH, wanted, wanted]
    if operation in (Operation.MINIMUM, Operation.MAXIMUM) or is_copy(result):
        return [wanted] * len(step.inputs)
    if operation == Operation.SCALE and wanted is not None and (result.low, result.high) != INT32:
        factor, offset = step.fields.x, step.fields.y
        if factor > 0:
            return [frozenset(-((offset - number) // factor) for number in wanted)]
        return [frozenset((number - offset) // factor + 1 for number in wanted)]
    return [None] * len(step.inputs)


def _find_needed(graph: Graph, steps: Sequence[Step], uses: Iterable[Use], unknown: set[Step]) -> dict[Value, Value]:
    """For each output of the `unknown` steps, whether a deal needs it, going by the tests that are not among them."""
    needed: dict[Value, Value] = {}

    def add(value: Value, where: Value) -> None:
        if value.step in unknown:
            needed[value] = where if needed.get(value, where) is where else graph.either(needed[value], where)

    for use in uses:
        add(use.value, graph.truth(use.where) if use.where and use.where.step not in unknown else graph.constant(1))
    for step in filter(unknown.__contains__, reversed(steps)):
        for result in filter(needed.__contains__, step.outputs):
            for value, test, holds in _inputs_with_tests(result):
                if value.step in unknown and test and test.step not in unknown:
                    add(value, graph.both(needed[result], test if holds else graph.negation(test)))
                else:
                    add(value, needed[result])
    return needed


def _inputs_with_tests(result: Value) -> Iterator[tuple[Value, Value | None, bool]]:
    """Each input of a value's step. If it counts only where a test holds, or only where it fails, also that test."""
    inputs, operation = result.step.inputs, operation_of(result)
    if operation == Operation.CHOOSE:
        test, if_true, if_false = inputs
        yield from ((test, None, True), (if_true, test, True), (if_false, test, False))
    elif operation in (Operation.BOTH, Operation.EITHER):
        yield from ((own, other, operation == Operation.BOTH) for own, other in (inputs, inputs[::-1]))
    else:
        yield from ((value, None, True) for value in inputs)
