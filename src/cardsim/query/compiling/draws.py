"""The calls of `rnd`. With dealer's serial generator, a number is drawn only where C would reach the call."""

from dataclasses import dataclass

from cardsim.model.kernel import Kernel
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.kernels.declarations import RandomBelow
from cardsim.query.parsing.syntax import Call

MAX_DRAWS = 2000
"""The most uses of `rnd`. Each use of a definition draws anew, so a few nested definitions can make very many."""


@dataclass(slots=True)
class Guard:
    """A test that must have come out as `wanted` for C to reach a part of an expression, as `a` in `a and b`."""

    outer: "Guard | None"
    test: Value
    wanted: bool
    reached: Value | None = None
    """Whether this test and all the outer ones did. It is worked out only when a serial draw needs it."""


class Draws:
    """Adds one scenario's draws to its graph."""

    def __init__(self, graph: Graph, serial_draw: type[Kernel] | None) -> None:
        self.values: list[Value] = []
        """Each `rnd`, in the order in which C would reach them."""
        self._graph, self._serial_draw = graph, serial_draw

    def add(self, call: Call, bound: Value, guard: Guard | None) -> Value:
        """A new random number below a bound."""
        if (number := len(self.values)) == MAX_DRAWS:
            raise call.text.marked_error(f"with the definitions put in, 'rnd' is used more than {MAX_DRAWS:,} times")
        fields = {"bound": bound, "number": number, "result": (min(bound.low + 1, 0), max(bound.high - 1, 0))}
        if serial := self._serial_draw:
            # A draw moves the generator on, so it is made only where C would reach it, and after the one before.
            drawn = self._graph.call(serial, reached=self._reached(guard), earlier=self.values[-1:], **fields)
        else:
            drawn = self._graph.call(RandomBelow, **fields)
        self.values.append(drawn.result)
        return self.values[-1]

    def _reached(self, guard: Guard | None) -> Value:
        graph, waiting = self._graph, []
        while guard and not guard.reached:
            waiting.append(guard)
            guard = guard.outer
        reached = (guard and guard.reached) or graph.constant(1)
        for guard in reversed(waiting):
            reached = guard.reached = graph.both(reached, guard.test if guard.wanted else graph.negation(guard.test))
        return reached
