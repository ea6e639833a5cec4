"""Read a scenario's questions: `define`, `condition`, `average`, `frequency` and `by`."""

from collections.abc import Collection, Iterator, Mapping

from cardsim.query.questions import Binned, Definition, Measure, Questions, check_bins
from cardsim.study.keys import AXIS
from cardsim.text.entry import Entry
from cardsim.text.located import Text


def read_questions(entries: Mapping[str, Entry], own_names: Collection[str], preset: Questions | None) -> Questions:
    """Read a scenario's questions, and add them to those of its script (the `preset`), if it has one.

    A definition that the scenario itself gives, as `own_names` lists them, replaces the script's definition of that
    name. One that comes from the defaults does not. A measure replaces the script's measure of the same label.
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
    """The measures under `average` or `frequency`, by label. A lone expression is its own label."""
    if entry and isinstance(entry.content, Text):
        return {" ".join(entry.text().value.split()): entry}
    measures = entry.fields() if entry else {}
    if entry and entry.key.value == "frequency" and "of" in measures and measures.keys() & {"from", "to"}:
        raise entry.error("this histogram needs a label, as in 'frequency: {points: {of: ..., from: 0, to: 20}}'")
    return measures


def _axis(entry: Entry) -> Binned:
    """Read one axis of a histogram: an expression, or `{of: E, from: 0, to: 20}`."""
    if not isinstance(entry.content, Mapping):
        return Binned(entry.text())
    fields = entry.fields()
    if fields.keys() == {"of"}:
        return Binned(fields["of"].text())
    if missing := [key for key in AXIS if key not in fields]:
        raise entry.error(f"the histogram {entry.key.quoted} lacks '{missing[0]}': write {{of: ..., from: 0, to: 20}}")
    low = fields["from"].whole_number()
    return Binned(fields["of"].text(), range(low, fields["to"].whole_number(least=low) + 1))
