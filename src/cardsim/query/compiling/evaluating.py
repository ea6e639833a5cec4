"""Work out values for arrays that a caller brings, with the same graph and kernels as for dealt cards."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.machine import Machine
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.kernels.declarations import ReadColumns, WriteColumns

BATCH_ROWS = 1 << 14
"""More would spread the cost of NumPy's calls, but push a batch out of the second-level cache."""


def read_columns(graph: Graph, ranges: Sequence[tuple[int, int]]) -> Sequence[Value]:
    """Values that come from the caller's columns, each of which must lie within its range."""
    values: Sequence[Value] = graph.call(ReadColumns, columns="inputs", column_length=BATCH_ROWS, values=ranges).values
    return values


class Evaluator:
    """A program that works out some values from those of `read_columns`, a batch of rows at a time."""

    def __init__(self, graph: Graph, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        self.inputs = np.repeat(np.array([[value.low] for value in inputs], np.int16), BATCH_ROWS, axis=1)
        """A column for each input, to be filled before each run."""
        self._outputs = np.empty((len(outputs), BATCH_ROWS), np.int32)
        assembler = Assembler(graph, inputs)
        assembler.emit(WriteColumns, values=outputs, columns="outputs", column_length=BATCH_ROWS)
        self._machine = Machine(assembler.finish(), {"inputs": self.inputs, "outputs": self._outputs})

    def run(self, rows: int) -> npt.NDArray[Any]:
        """A column for each output, from the first rows of the inputs. The next run overwrites them."""
        self._machine.run(0, rows)
        return self._outputs[:, :rows]
