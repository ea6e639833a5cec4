"""Record each measure as it was written, so that the reports can say what was measured."""

from collections.abc import Iterable

from cardsim.model.plan import MeasureText
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.measures import BoundMeasure
from cardsim.query.compiling.terms import COMPARISONS, Term
from cardsim.query.parsing.syntax import Call, Chain, Name, Node, Prefix, bare
from cardsim.query.questions import Expression, spelling


def measure_texts(binder: Binder, measures: Iterable[BoundMeasure]) -> tuple[MeasureText, ...]:
    """The text of each measure. One that only adds further means to a comparison has none of its own."""
    texts: dict[tuple[str, str], MeasureText] = {}
    for measure, terms, _ in measures:
        kind, label, expressions = measure.kind, measure.label, [axis.expression for axis in measure.axes]
        if kind != "value" and (kind, label) not in texts:
            where = spelling(measure.where) if measure.where else None
            is_test = all(_is_test(binder, *pair) for pair in zip(expressions, terms, strict=True))
            written = tuple(map(spelling, expressions))
            texts[kind, label] = MeasureText(kind, label, written, measure.options, where, is_test)
    return tuple(texts.values())


def _is_test(binder: Binder, expression: Expression, term: Term) -> bool:
    """Whether a term can only be 0 or 1. A constant may be a count that the given cards settle, so its text decides."""
    if term.unit is not None or term.labels or term.value.low < 0 or term.value.high > 1:
        return False
    return term.value.constant is None or _is_written_as_test(binder, binder.tree(expression))


def _is_written_as_test(binder: Binder, node: Node | None) -> bool:
    while isinstance(node := node and bare(node), Name | Call):
        node = binder.body(node.text.value) if isinstance(node, Name) else binder.expansion_of(node)
    if isinstance(node, Chain):
        return node.rest[0][0] in (*COMPARISONS, "and", "or")
    return isinstance(node, Prefix) and node.operator != "-"
