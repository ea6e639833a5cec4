"""Read a scenario's questions: `define`, `condition`, `average`, `frequency` and `by`."""

from collections.abc import Collection, Iterator, Mapping

from cardsim.query.compiling.graph import INT32
from cardsim.query.questions import Binned, Definition, Measure, Questions, check_bins
from cardsim.study.keys import AXIS
from cardsim.text.entry import Entry
from cardsim.text.located import Text


def read_questions(entries: Mapping[str, Entry], own_names: Collection[str], preset: Questions | None) -> Questions:
    """The questions, added to those of a script.

    The scenario's own definitions, which `own_names` lists, replace the script's; those of the defaults do not.
    A measure replaces one of the script's with its label.
    """
    preset = preset or Questions({}, [])
    defined = entries["define"].fields() if "define" in entries else {}
    definitions = dict(preset.definitions)
    for name, entry in defined.items():
        if name in own_names or name not in definitions:
            definitions[name] = Definition(entry.key, entry, required=name in own_names)
    measures = [*preset.measures, *_averages(entries.get("average")), *_frequencies(entries.get("frequency"))]
    return Questions(
        definitions,
        [*preset.conditions, *([entries["condition"].text()] if "condition" in entries else [])],
        list({(measure.kind, measure.label): measure for measure in measures}.values()),
        entries["by"].texts() if "by" in entries else [],
    )


def _averages(entry: Entry | None) -> Iterator[Measure]:
    for label, measure in _labelled(entry).items():
        yield Measure("average", label, (Binned(measure.text()),))


def _frequencies(entry: Entry | None) -> Iterator[Measure]:
    for label, measure in _labelled(entry).items():
        axes = tuple(map(_axis, measure.items()))
        if len(axes) not in (1, 2):
            raise measure.error(f"the histogram {measure.key.quoted} takes one expression or two, not {len(axes)}")
        yield check_bins(Measure("frequency", label, axes), measure.at)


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
    fields = entry.fields(AXIS)
    if fields.keys() == {"of"}:
        return Binned(fields["of"].text())
    if missing := [key for key in AXIS if key not in fields]:
        raise entry.error(f"the histogram {entry.key.quoted} lacks '{missing[0]}': write {{of: ..., from: 0, to: 20}}")
    low = fields["from"].whole_number(*INT32)
    return Binned(fields["of"].text(), range(low, fields["to"].whole_number(low, INT32[1]) + 1))
