"""What kind of values an axis has: plain numbers, or labels with an order.

An axis is a sweep, an expression of `by`, or one direction of a histogram. Its scale is declared by the game's
function or by the sweep, and is stored with the results. So tables and charts can sort and lay out the values of any
game, and never have to guess whether `22` is a number or a pair of twos.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

NUMBER, LABEL, CATEGORY = "number", "label", "category"
"""The kinds that belong to no game."""


class LabelGrid(NamedTuple):
    """A customary way to lay labels out in rows, such as the 13 by 13 grid of starting hands."""

    headings: tuple[str, ...]
    """The names of the columns. If the grid is square, they are also those of the rows."""
    rows: tuple[tuple[str, ...], ...]
    """The label in each cell."""
    explanation: str
    """How to read the grid, for a caption."""

    def places(self) -> dict[str, tuple[int, int]]:
        """The row and the column of each label."""
        return {label: (row, column) for row, labels in enumerate(self.rows) for column, label in enumerate(labels)}


@dataclass(frozen=True, eq=False)
class Scale:
    """The kind of an axis's values, and their labels in order.

    A scale may have thousands of labels, so scales are compared by identity. Make each one once, and share it.
    """

    kind: str
    """`number`, `label`, `category`, or a game's own name for the values, such as `card`."""
    labels: tuple[str, ...] = ()
    """The labels in order. For a function, the value 0 has the first label, 1 the second, and so on."""
    grid: LabelGrid | None = None
    """The layout in which charts should show the labels, if there is a customary one."""
    precedence: int = 100
    """Where a table's column has labels of several kinds, the kind with the lowest precedence sorts first."""
    usual_order: tuple[str, ...] = ()
    """The order to use where one column has scales of this kind that disagree, as the variants' rankings may."""
    lists_unseen: bool = False
    """Whether a DataFrame's categories include the labels that never turned up, so that users can compare with any."""
    normal_form: Callable[[str], str] = str.lower
    """Gives the same text for all the ways in which an expression may spell one label."""
    hides_constants: bool = False
    """Whether it is a mistake to compare its values with one of the game's constants that is not among its labels."""
    numerals: bool = False
    """Whether its labels are rising numbers, such as `4333`, that expressions and bounds write without quotes."""

    @functools.cached_property
    def positions(self) -> Mapping[str, int]:
        """The index of each label."""
        return {label: position for position, label in enumerate(self.labels)}


NUMBERS = Scale(NUMBER)
"""The scale of an expression whose values have no labels."""
PLAIN_LABELS = Scale(LABEL)
"""The scale of text about which nothing more is known."""
