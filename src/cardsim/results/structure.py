"""The structure behind the tables' text: sweeps, the parts of each group, and the scale of each axis.

The tables are flat, so a scenario is called `fit[length=4]` and a group `3, FLUSH`. Labels may contain commas and
brackets themselves, so that text cannot always be taken apart again. The structure is therefore stored as well: see
`stored_structure`.
"""

import base64
import functools
import json
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.partial_result import Result
from cardsim.model.plan import Axis, MeasureText, Plan, as_number
from cardsim.model.scales import PLAIN_LABELS, LabelGrid, Scale
from cardsim.model.scenario import Likelihood, Origin, Weighting
from cardsim.model.tally import Key, Tally

METADATA_KEY = b"cardsim.structure"
_LABELS_KEY = b"cardsim.labels"
GROUP_SEPARATOR = ", "
"""Stands between the values of `by` in the `group` column."""
MOST_DESCRIBED = 10_000
"""Only so many of a study's first scenarios have their `note`, `measures` and `definitions` stored."""


class Dimension(NamedTuple):
    """Something along which results vary: a sweep, an expression of `by`, or an axis of a histogram."""

    title: str
    """The sweep's name, or the expression. It is empty if the folder does not record the expression."""
    scale: Scale
    name: str | None = None
    """For an expression of `by`, the name of its column if it has one. See `added_columns`."""
    width: float | None = None
    """For an axis of a histogram, the width of its bins if each takes in several values."""


class ScenarioStructure(NamedTuple):
    """The structure of one scenario's rows."""

    base_name: str
    """Its name as the study wrote it, before any sweep's values were added."""
    name_scale: Scale
    """The scale of that name, for a plot that compares scenarios by their names."""
    sweeps: tuple[Dimension, ...]
    point: tuple[str, ...]
    """The label of its value in each of the sweeps."""
    condition: tuple[str, ...]
    """The condition, and then each definition that it uses. It is empty if there is no condition."""
    by: tuple[Dimension, ...]
    groups: Mapping[str, tuple[str, ...]]
    """From a group's text to its label for each expression of `by`, where a label has the separator in it."""
    histograms: Mapping[str, tuple[Dimension, ...]]
    """The one or two axes of each histogram, by the name of its measure."""
    note: str = ""
    """The scenario's own note, as plain text with its sweep's values put in. It may have line breaks."""
    measures: tuple[MeasureText, ...] = ()
    """Its averages, histograms and comparisons as they were written. An older folder has none."""
    definitions: tuple[str, ...] = ()
    """Each definition that the measures or `by` use, as `name = expression`, unless `condition` has it."""
    weighting: Weighting | None = None
    """Set if it comes from a sweep or from rows, except in an older folder. `weights` reads this and the next two."""
    likelihood: Likelihood | None = None
    """Set in a sweep over a game's list, unless it was answered in a batch."""
    same_deals: int | None = None
    """A number that it shares with the other scenarios of sweeps that sampled the same deals, if there are any."""

    @property
    def item_name(self) -> str:
        """The name of the study's item that it comes from, as written. It may have `${...}` in it."""
        return self.weighting.name if self.weighting else self.base_name

    def measure(self, kind: str, label: str) -> MeasureText | None:
        """How an `average`, a `frequency` or a `compare` was written, if the folder records that."""
        return next((one for one in self.measures if one.label == label and one.kind == kind), None)

    def is_test(self, kind: str, label: str) -> bool:
        """Whether a measure is known to be true or false in each deal, so that its mean is shown as a percentage."""
        return bool((text := self.measure(kind, label)) and text.is_test)

    def group_parts(self, group: str) -> tuple[str, ...]:
        """A group's label for each expression of `by`."""
        return (self.groups.get(group) or tuple(group.split(GROUP_SEPARATOR))) if len(self.by) > 1 else (group,)


Structure: TypeAlias = Mapping[str, ScenarioStructure]
"""The structure of a whole study, by the name of each scenario."""


def sweep_label(value: object) -> str:
    """A value in a sweep's column, as the study wrote it. In a column with nulls or decimals, 3 has become 3.0.

    >>> sweep_label(3.0), sweep_label(0.000001), sweep_label(100)
    ('3', '0.000001', '100')
    """
    return f"{value:f}".rstrip("0").removesuffix(".") if isinstance(value, float) else str(value)


def build_structure(results: Iterable[Result]) -> Structure:
    """The structure of the tables that `build_tables` makes from the same results."""
    return {result.scenario.name: scenario_structure(result) for result in results}


def scenario_structure(result: Result) -> ScenarioStructure:
    """The structure of one scenario's rows."""
    scenario, plan = result.scenario, result.scenario.plan
    base_name, name_scale, sweeps = scenario.origin or Origin(scenario.name, PLAIN_LABELS, {})
    condition = plan.condition
    return ScenarioStructure(
        base_name,
        name_scale,
        tuple(map(Dimension, sweeps, sweeps.values())),
        tuple(map(scenario.swept.__getitem__, sweeps)),
        (condition, *plan.definitions) if condition else (),
        tuple(map(Dimension, plan.by, [axis.scale for axis in plan.groups], plan.by_names)),
        _ambiguous_groups(plan, result.total.tally) if len(plan.by) > 1 else {},
        {one.label: _dimensions(one.expressions, one.axes) for one in plan.frequencies},
        measures=plan.measures,
        definitions=plan.measure_definitions,
    )


def _ambiguous_groups(plan: Plan, tally: Tally) -> dict[str, tuple[str, ...]]:
    """The labels of the groups whose text cannot simply be split at each separator."""
    if not any(GROUP_SEPARATOR in "".join(axis.scale.labels) for axis in plan.groups):
        return {}
    groups = (tuple(map(Axis.label, plan.groups, key)) for key in _groups_seen(plan, tally))
    return {GROUP_SEPARATOR.join(labels): labels for labels in groups if GROUP_SEPARATOR in "".join(labels)}


def _dimensions(expressions: Iterable[str], axes: Iterable[Axis]) -> tuple[Dimension, ...]:
    return tuple(
        Dimension(expression, axis.scale, width=_width(axis))
        for expression, axis in zip(expressions, axes, strict=True)
    )


def _width(axis: Axis) -> float | None:
    return as_number(axis.unit * (axis.bounds.step if axis.bounds else 1)) if axis.binned else None


def _groups_seen(plan: Plan, tally: Tally) -> list[Key]:
    """The values of `by` that turned up. Every key of a measure's tally starts with them."""
    tables: list[Iterable[Key]] = [tally.moments.get(average.table, ()) for average in plan.averages]
    tables += [tally.moments.get(score.average.table, ()) for one in plan.comparisons for score in one.scores]
    tables += [tally.counts.get(player.table, ()) for player in plan.players]
    tables += [tally.counts.get(frequency.table, ()) for frequency in plan.frequencies]
    return sorted({key[: len(plan.groups)] for table in tables for key in table})


def label_metadata(scales: Mapping[str, Scale]) -> dict[bytes, bytes] | None:
    """The Parquet metadata of a table of kept deals, given the scale of each of its columns of labels."""
    if not scales:
        return None
    document = {column: scale_fields(scale) for column, scale in scales.items()}
    return {_LABELS_KEY: base64.b64encode(zlib.compress(json.dumps(document).encode()))}


def label_scales(schema: Any) -> Mapping[str, Scale]:
    """The inverse of `label_metadata`, given an Arrow schema. It raises `ValueError` if that has been damaged."""
    stored = (schema.metadata or {}).get(_LABELS_KEY)
    return _decode_scales(stored) if stored else {}


@functools.lru_cache(maxsize=16)
def _decode_scales(stored: bytes) -> Mapping[str, Scale]:
    """The scenarios of a sweep mostly store the same bytes, and so share their scales."""
    try:
        document = json.loads(zlib.decompress(base64.b64decode(stored)))
        return {column: read_scale(fields) for column, fields in document.items()}
    except (zlib.error, LookupError, TypeError, AttributeError) as error:
        raise ValueError("the stored labels are damaged") from error


def scale_fields(scale: Scale) -> dict[str, Any]:
    """A scale as plain data, for JSON."""
    return {
        "kind": scale.kind,
        "labels": scale.labels,
        "grid": scale.grid._asdict() if scale.grid else None,
        "precedence": scale.precedence,
        "usual_order": scale.usual_order,
        "lists_unseen": scale.lists_unseen,
    }


def read_scale(fields: Mapping[str, Any]) -> Scale:
    """The inverse of `scale_fields`."""
    grid = fields["grid"]
    return Scale(
        kind=fields["kind"],
        labels=tuple(fields["labels"]),
        grid=LabelGrid(tuple(grid["headings"]), tuple(map(tuple, grid["rows"])), grid["explanation"]) if grid else None,
        precedence=fields["precedence"],
        usual_order=tuple(fields["usual_order"]),
        lists_unseen=fields["lists_unseen"],
    )
