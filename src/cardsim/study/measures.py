"""Read a scenario's questions: `define`, `condition`, `average`, `frequency`, `compare` and `by`."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction

from cardsim.errors import plural
from cardsim.query.compiling.graph import INT32
from cardsim.query.questions import Binned, Bins, Definition, Measure, Questions, check_bins, check_parameters
from cardsim.study.limits import LIMIT_KEYS
from cardsim.text.entry import Entry, exact_number
from cardsim.text.located import Text
from cardsim.text.warnings import warn

MAX_OPTIONS = 64
MAX_PAIRS = 5000
"""The most pairs of options in all of a scenario's comparisons. Each pair has a tally for each scoring."""

_WITH_PARAMETERS = re.compile(r"\s*+(?P<name>[^\s(]++)\s*+\((?P<parameters>[^()]*+)\)\s*+")
_A_SETTING = re.compile(r"\s*+[0-9][\w.,%-]*+\s*+")
_PARAMETER = re.compile(r"[^\s,](?:[^,]*[^\s,])?")


def read_questions(entries: Mapping[str, Entry], own_names: Collection[str], preset: Questions | None) -> Questions:
    """Read a scenario's questions, and add them to those of its script (the `preset`), if it has one.

    A definition that the scenario itself gives, as `own_names` lists them, replaces the script's definition of that
    name. One that comes from the defaults does not. A measure replaces the script's measure of the same label.
    """
    preset = preset or Questions({}, [])
    definitions = dict(preset.definitions)
    for name, definition in _definitions(entries.get("define"), own_names).items():
        if definition.required or name not in definitions:
            definitions[name] = definition
    measures = [*preset.measures, *_averages(entries.get("average")), *_frequencies(entries.get("frequency"))]
    measures += _comparisons(entries.get("compare"))
    measures = list({(measure.kind, measure.label, measure.mean_name): measure for measure in measures}.values())
    by = _groups(entries.get("by"), definitions)
    return Questions(
        definitions,
        [*preset.conditions, *([entries["condition"].text()] if "condition" in entries else [])],
        sorted(measures, key=lambda measure: measure.is_unasked),
        [expression for _, expression in by],
        [name for name, _ in by],
    )


def _definitions(entry: Entry | None, own_names: Collection[str]) -> dict[str, Definition]:
    """The definitions by name. The scenario's own replaces one from the defaults, whatever their parameters."""
    definitions: dict[str, Definition] = {}
    for key, body in entry.fields().items() if entry else ():
        definition = Definition(body.key, body, required=key in own_names)
        source, start, stop = body.key.plain()
        if match := _WITH_PARAMETERS.fullmatch(source.content, start, stop):
            name, listed = Text(source, *match.span("name")), Text(source, *match.span("parameters"))
            parameters = check_parameters(name, [parameter for _, parameter in listed.find_all(_PARAMETER)])
            definition = definition._replace(name=name, parameters=parameters)
        other = definitions.get(definition.name.value)
        if other and other.required == definition.required:
            raise body.key.error(f"{definition.name.quoted} is defined twice; the other is at {other.name.place}")
        if not other or definition.required:
            definitions[definition.name.value] = definition
    return definitions


def _groups(entry: Entry | None, definitions: Collection[str]) -> list[tuple[str | None, Text]]:
    """Each expression of `by`, after the name of its column. A definition gives its own name."""
    if entry and isinstance(entry.content, Mapping):
        if blank := [field for name, field in entry.content.items() if not name.strip()]:
            raise blank[0].key.error("a name in 'by' is empty")
        return [(name, field.text()) for name, field in entry.content.items()]
    named = ((text.plain().value.strip(), text) for text in (entry.texts() if entry else ()))
    return [(name if name in definitions else None, text) for name, text in named]


def _averages(entry: Entry | None) -> Iterator[Measure]:
    for label, measure in _labelled(entry).items():
        fields = _fields(measure, "average")
        yield Measure("average", label, (Binned(fields["of"].text()),), _where(fields))


def _frequencies(entry: Entry | None) -> Iterator[Measure]:
    for label, measure in _labelled(entry).items():
        items = measure.items()
        axes = [_fields(item, "histogram") for item in items]
        if len(axes) not in (1, 2):
            raise measure.error(f"the histogram {measure.key.quoted} takes one expression or two, not {len(axes)}")
        filters = list(filter(None, map(_where, axes)))
        if len(filters) > 1:
            raise filters[1].error(f"the histogram {measure.key.quoted} takes one 'where': join the two with 'and'")
        binned = tuple(map(_axis, items, axes))
        yield check_bins(Measure("frequency", label, binned, next(iter(filters), None)), measure.at)


def _comparisons(entry: Entry | None) -> Iterator[Measure]:
    pairs = 0
    for label, comparison in entry.fields().items() if entry else ():
        if not isinstance(comparison.content, Mapping):
            example = "compare: {longest: {spades: spades(north), hearts: hearts(north)}}"
            raise comparison.key.error(f"a comparison needs a label and then its options, as in '{example}'")
        options, where = comparison.fields(), None
        if "of" in options and isinstance(options["of"].content, Mapping) and options.keys() <= {"of", "where"}:
            options, where = options["of"].fields(), _where(options)
        if not 2 <= len(options) <= MAX_OPTIONS:
            has = f"the comparison {comparison.key.quoted} has {plural(len(options), 'option')}"
            raise comparison.key.error(f"{has}, and needs 2 to {MAX_OPTIONS}")
        if (pairs := pairs + math.comb(len(options), 2)) > MAX_PAIRS:
            raise comparison.key.error(f"with this one the comparisons have over {MAX_PAIRS:,} pairs of options")
        expressions = tuple(Binned(option.text()) for option in options.values())
        yield Measure("compare", label, expressions, where, tuple(options))


def _labelled(entry: Entry | None) -> Mapping[str, Entry]:
    """The measures under `average` or `frequency`, by label. A lone expression is its own label."""
    if entry and isinstance(entry.content, Text):
        return {" ".join(entry.text().value.split()): entry}
    measures = entry.fields() if entry else {}
    if entry and entry.key.value == "frequency" and "of" in measures and measures.keys() & {"from", "to"}:
        raise entry.error("this histogram needs a label, as in 'frequency: {points: {of: ..., from: 0, to: 20}}'")
    if entry and "of" in measures and (others := sorted(measures.keys() & {"where", "width"})):
        meant = f"one measure needs a label, as in '{entry.key.value}: {{label: {{of: ..., {others[0]}: ...}}}}'"
        warn(entry.key, "measure with no label", f"this makes measures called 'of' and '{others[0]}'; {meant}")
    for label in measures.keys() & {*LIMIT_KEYS, "keep", "replicate"}:
        if entry and isinstance(value := measures[label].content, Text) and _A_SETTING.fullmatch(value.value):
            meant = f"to set the scenario's '{label}', indent it as far as '{entry.key.value}'"
            warn(measures[label].key, "setting as a measure", f"this makes a measure called '{label}'; {meant}")
    return measures


def _fields(entry: Entry, what: str) -> Mapping[str, Entry]:
    """The keys of an average, or of one axis of a histogram. An expression by itself is its `of`."""
    if not isinstance(entry.content, Mapping):
        return {"of": entry}
    if "of" not in (fields := entry.fields()):
        raise entry.error(f"the {what} {entry.key.quoted} lacks 'of', which is its expression")
    return fields


def _where(fields: Mapping[str, Entry]) -> Text | None:
    return fields["where"].text() if "where" in fields else None


def _axis(entry: Entry, fields: Mapping[str, Entry]) -> Binned:
    """Read one axis of a histogram. `from` and `to` go together, with or without a `width`."""
    expression = fields["of"].text()
    if len(missing := {"from", "to"} - fields.keys()) == 1:
        advice = "write {of: ..., from: 0, to: 20}"
        raise entry.error(f"the histogram {entry.key.quoted} lacks '{missing.pop()}': {advice}")
    first, last, width = (_number(fields[key]) if key in fields else None for key in ("from", "to", "width"))
    if width is not None and width <= 0:
        raise fields["width"].error(f"'width' must be above 0, not {fields['width'].text().quoted}")
    if first is None or last is None:
        return Binned(expression, bins=Bins(None, None, width) if width else None)
    if last < first:
        raise fields["to"].error(f"'to' must be at least {fields['from'].word}, not {fields['to'].text().quoted}")
    if width is None and isinstance(first, int) and isinstance(last, int) and INT32[0] <= first <= last <= INT32[1]:
        return Binned(expression, range(first, last + 1))
    return Binned(expression, bins=Bins(first, last, width))


def _number(entry: Entry) -> int | Fraction:
    return exact_number(entry.text(), entry.key.quoted)
