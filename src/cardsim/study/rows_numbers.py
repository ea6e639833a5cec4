"""Rewrite the numbers of a CSV file that have decimal commas or thousands marks, and leave ranges such as `22,33`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsim.study.keys import ANY_GAME
from cardsim.study.references import Reference
from cardsim.study.rows import Column, all_match, column_key
from cardsim.text.keys import AnyOf, Fields, MappingOf, OneOrList, RealNumber, Shape

_ENDING = r"([eE][-+]?[0-9]+)? ?[%smhkM]?"
_GROUP_MARKS = " '\xa0\u202f\u2019"


def _column_of(decimal: str, groups: str) -> str:
    """A pattern for a cell that is empty, or is a number with this decimal mark and any of these thousands marks."""
    return rf"^([-+]?([0-9]+|[1-9][0-9]{{0,2}}([{groups}{_GROUP_MARKS}][0-9]{{3}})+)([{decimal}][0-9]+)?{_ENDING})?$"


_WITH_DECIMAL_COMMA, _WITH_DECIMAL_POINT = _column_of(",", "."), _column_of(".", ",")
_WITH_EITHER_MARK = rf"^([-+]?[0-9]+([.,][0-9]+)?{_ENDING})?$"
_BOTH = "*"
"""Stands for the decimal mark of a column that has `1.5` in one cell and `2,5` in another."""
_RANKS_ONLY = r"^([2-9]{2,7}[so]?(,[2-9]{2,7}[so]?)*)?$"
"""`22,33` and `76s,65s` are ranges."""
_IN_RANGE = re.compile(r"range *\([^()]*$", re.IGNORECASE)


class ColumnUses(NamedTuple):
    """How a scenario uses its columns, by `column_key`. That tells a number from a list."""

    all: frozenset[str]
    as_notation: frozenset[str]
    """Those that stand for cards, ranges or anything else in a game's own notation."""

    @classmethod
    def of(cls, references: Iterable[Reference]) -> "ColumnUses":
        """The uses that some references make."""
        uses = [(column_key(one.name), _is_notation(one)) for one in references]
        return cls(frozenset(name for name, _ in uses), frozenset(name for name, notation in uses if notation))


def _is_notation(reference: Reference) -> bool:
    if reference.key in ANY_GAME:
        return _DECIMAL_KEYS.isdisjoint((reference.key, reference.inner_key))
    return bool(_IN_RANGE.search(reference.before))


def _decimal_keys(name: str, shape: Shape) -> Iterator[str]:
    """The name of a key if it takes decimals, and those of the keys below it that do."""
    match shape:
        case RealNumber():
            yield name
        case OneOrList(inner) | MappingOf(inner):
            yield from _decimal_keys(name, inner)
        case Fields(keys):
            yield from (found for inner, key in keys.items() for found in _decimal_keys(inner, key.shape))
        case AnyOf():
            yield from (found for inner in shape.shapes for found in _decimal_keys(name, inner))


_DECIMAL_KEYS = {"timer", *_decimal_keys("", Fields(ANY_GAME))}


def with_plain_numbers(columns: Sequence[Column], delimiter: str, uses: ColumnUses) -> list[Column]:
    """The columns, with a decimal point and no thousands marks in each that has only numbers.

    A column such as `1,500` can be read in two ways. It follows the other columns, or else the delimiter: spreadsheets
    part cells by semicolons where the comma marks decimals.
    """
    marks = {column: _decimal_marks(column, uses) for column in columns}
    certain = {found for found in marks.values() if found in (",", ".")}
    usual = certain.pop() if len(certain) == 1 else ""
    for column, found in marks.items():
        if found == ",.":
            has_commas = not all_match(column.cells, "^[^,]*$")
            marks[column] = usual or ({";": ",", ",": "."}.get(delimiter, "") if has_commas else ".")
    return [_rewritten(column, mark) if mark else column for column, mark in marks.items()]


def _decimal_marks(column: Column, uses: ColumnUses) -> str:
    """The decimal marks with which a column can be read as numbers. There are none if it is to be left as it is."""
    cells, name = column.cells, column.name
    if name in uses.as_notation or all_match(cells, f"^[^.,{_GROUP_MARKS}]*$"):
        return ""
    if name not in uses.all and (all_match(cells, _RANKS_ONLY) or all_match(cells, "^[^.,]*$")):
        return ""
    marks = "," * all_match(cells, _WITH_DECIMAL_COMMA) + "." * all_match(cells, _WITH_DECIMAL_POINT)
    return marks or _BOTH * all_match(cells, _WITH_EITHER_MARK)


def _rewritten(column: Column, decimal_mark: str) -> Column:
    import pyarrow.compute as pc

    thousands = {",": ".", ".": ",", _BOTH: ""}[decimal_mark]
    cells = pc.replace_substring_regex(column.cells, f"[{thousands}{_GROUP_MARKS}]([0-9])", r"\1")
    return Column(column.name, pc.replace_substring(cells, ",", "."))
