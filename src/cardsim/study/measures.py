"""Read `average` and `frequency`."""

import math
from collections.abc import Mapping

from cardsim.model.entry import Entry
from cardsim.model.text import Text
from cardsim.query.graph import INT32
from cardsim.query.planning import Binned

MAX_BINS = 100_000


def read_averages(entry: Entry | None) -> dict[str, Text]:
    """Each label's expression."""
    return {label: measure.text() for label, measure in _labelled(entry).items()}


def read_frequencies(entry: Entry | None) -> dict[str, list[Binned]]:
    """Each label's one or two axes."""
    frequencies = {}
    for label, measure in _labelled(entry).items():
        axes = frequencies[label] = [_axis(item) for item in measure.items()]
        if len(axes) not in (1, 2):
            raise measure.error(f"the histogram {measure.key.quoted} takes one expression or two, not {len(axes)}")
        if (bins := math.prod(len(axis.bounds or [0]) for axis in axes)) > MAX_BINS:
            raise measure.error(f"the histogram {measure.key.quoted} has {bins:,} bins, and {MAX_BINS:,} is the most")
    return frequencies


def _labelled(entry: Entry | None) -> Mapping[str, Entry]:
    """An expression with no label goes by its own text."""
    if entry and isinstance(entry.content, Text):
        return {" ".join(entry.text().value.split()): entry}
    measures = entry.fields() if entry else {}
    if entry and entry.key.value == "frequency" and "of" in measures and measures.keys() & {"from", "to"}:
        raise entry.error("this histogram needs a label, as in 'frequency: {points: {of: ..., from: 0, to: 20}}'")
    return measures


def _axis(entry: Entry) -> Binned:
    if not isinstance(entry.content, Mapping):
        return Binned(entry.text())
    fields = entry.fields(("of", "from", "to"))
    if fields.keys() == {"of"}:
        return Binned(fields["of"].text())
    if missing := [key for key in ("of", "from", "to") if key not in fields]:
        raise entry.error(f"the histogram {entry.key.quoted} lacks '{missing[0]}': write {{of: ..., from: 0, to: 20}}")
    low = fields["from"].whole_number(*INT32)
    return Binned(fields["of"].text(), range(low, fields["to"].whole_number(low, INT32[1]) + 1))
