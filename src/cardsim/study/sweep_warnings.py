"""Warn of sweeps that are legal, but almost certainly do not mean what they seem to."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping

from cardsim.errors import InputError, quote
from cardsim.query.parsing.scanner import scan
from cardsim.query.parsing.syntax import LEVELS
from cardsim.study.references import EXPRESSION_KEYS, EmptyCell, find_references
from cardsim.study.sweeps import Sweep
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text, plain
from cardsim.text.warnings import warn

_MOST_ROWS = 1000
_SPAN = re.compile(r" *([0-9]{1,9}) *- *([0-9]{1,9}) *")
_SPAN_LABELS = ({"from", "to"}, {"start", "stop"}, {"start", "end"})
_MAY_HAVE_OPERATOR = re.compile(r".(?:[^\w\s(),]|\b(?:and|or)\b)", re.DOTALL)
_LEVELS = {"?": -1, **LEVELS}
_REGROUPS_SAFELY = {"+": {"+", "-"}, "*": {"*"}, "and": {"and"}, "or": {"or"}}
"""For each operator, those of equal precedence that need no brackets after it: `a + b - c` is `a + (b - c)`."""


def lint_sweep(sweep: Sweep, entries: Mapping[str, Entry]) -> None:
    """Warn of likely mistakes in a scenario's sweep, and in how its values are substituted into expressions."""
    if not sweep.values:
        return
    written = entries["sweep"].fields() if "sweep" in entries else {}
    for entry in written.values():
        _check_span(entry)
    for reference in find_references(entries):
        name = reference.name
        if sweep.rows and name in written and sweep.rows.find(name):
            message = f"{reference.at.quoted} stands for the sweep, and not for the column of that name in 'rows'"
            warn(reference.at, "sweep hides a column", f"{message}; rename one of them")
        for value in _values_with_operators(sweep, name) if reference.key in EXPRESSION_KEYS else ():
            _check_value(reference.within, reference.at, value)


def _values_with_operators(sweep: Sweep, name: str) -> Iterator[Text]:
    """The values of a sweep, or the first cells of a column, that may have an operator in them."""
    values: Iterable[Entry | EmptyCell] = ()
    if sweep.rows and (column := sweep.column(name)):
        values = (sweep.rows.value(row, column) for row in range(min(len(column), _MOST_ROWS)))
    elif name in sweep.values:
        values = sweep.values[name].outline().values()
    texts = (value.content for value in values if isinstance(value, Entry) and isinstance(value.content, Text))
    return (text for text in texts if _MAY_HAVE_OPERATOR.search(text.value))


def _check_span(sweep: Entry) -> None:
    """Warn of `10-14` or `{from: 10, to: 14}`, which look like a span of numbers but are not one."""
    content = sweep.content
    if isinstance(content, Text):
        _check_dashed_span(content, "is one value", "; if one value is meant, put it in [ ]")
    elif isinstance(content, Mapping) and content.keys() - {"step", "by"} in _SPAN_LABELS:
        labels = " and ".join(map(quote, content))
        message = f"the sweep {sweep.key.quoted} has one value for each of the labels {labels}, and none between"
        warn(sweep.key, "span in a sweep", f"{message}; write a span as 10..14, or 10..30 step 5")


def _check_dashed_span(value: Text, meaning: str, ending: str = "") -> bool:
    """Warn if a value looks like `10-14`, and return whether it does."""
    if not (span := _SPAN.fullmatch(plain(value.value))) or int(span[1]) >= int(span[2]):
        return False
    warn(value, "span in a sweep", f"{value.quoted} {meaning}, not a span; write that as {span[1]}..{span[2]}{ending}")
    return True


def _check_value(text: Text, reference: Text, value: Text) -> None:
    """Warn if a value needs brackets. It is substituted as text, so `2 * ${x}` with `a + b` becomes `2 * a + b`."""
    if _check_dashed_span(value, "is a subtraction here"):
        return
    with contextlib.suppress(InputError):  # it is reported when the expression is read
        inner = _loosest_operators(value)
        before = _token_kinds(text.source.content[text.start : reference.start])
        after = _token_kinds(text.source.content[reference.stop : text.stop])
        if inner and (
            _is_split_by_preceding_operator(before, inner)
            or (after and _LEVELS.get(after[0], -1) > _lowest_precedence(inner))
        ):
            warn(
                reference,
                "sweep value without brackets",
                f"in {text.quoted} the value {value.quoted} is put in as it stands, so an operator beside it takes "
                f"only a part of it; write {quote(f'({reference.value})')}",
            )


def _is_split_by_preceding_operator(before: list[str], inner: set[str]) -> bool:
    """Whether the last of the tokens `before` a value binds to only a part of it. `inner` are its loosest operators."""
    last = before[-1] if before else ""
    if last == "not":
        return True
    if last not in LEVELS:
        return False
    if last == "-" and not _ends_operand(before[-2] if len(before) > 1 else ""):
        return _lowest_precedence(inner) < LEVELS["*"]
    return LEVELS[last] > _lowest_precedence(inner) or (
        LEVELS[last] == _lowest_precedence(inner) and not inner <= _REGROUPS_SAFELY.get(last, set())
    )


def _loosest_operators(value: Text) -> set[str]:
    """The operators of lowest precedence outside any brackets. A fragment, such as `>= 15`, has none."""
    kinds, depth, found = _token_kinds(value.value), 0, set[str]()
    if not kinds or not _ends_operand(kinds[-1]) or (kinds[0] in _LEVELS and kinds[0] != "-"):
        return found
    for previous, kind in zip(["", *kinds], kinds, strict=False):
        depth += (kind in "({") - (kind in ")}")
        if depth == 0 and kind in _LEVELS and _ends_operand(previous):
            found.add(kind)
    return {operator for operator in found if _LEVELS[operator] == _lowest_precedence(found)}


def _lowest_precedence(operators: set[str]) -> int:
    return min(_LEVELS[operator] for operator in operators)


def _ends_operand(kind: str) -> bool:
    return kind in ("word", "decimal", ")", "}")


def _token_kinds(content: str) -> list[str]:
    return [token.kind for token in scan(Text.of(Source(content, "")))]
