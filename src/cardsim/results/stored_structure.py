"""Store a study's structure in the Parquet metadata of `scenarios.parquet`, and read it back as it is wanted.

There it is always replaced together with the rows that it describes. Whatever a scenario's row says without ambiguity
is left out: the values of its sweeps, and its condition. What remains is its *outline*, which most scenarios of a sweep
share. The stored text has a line of JSON for each of these, in this order:

1. A header, with the number of each scenario's outline, the study's title and note, and for those scenarios that
   have them their `likelihood` and `same_deals`.
2. Each distinct scale.
3. Each distinct outline, which refers to scales by their numbers.

It is compressed by zlib, whose checksum covers it as Parquet's do not, and is written in Base64.
"""

import array
import base64
import functools
import json
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.model.columns import added_columns
from cardsim.model.plan import MeasureText
from cardsim.model.scales import Scale
from cardsim.model.scenario import Likelihood, Preface, Weighting
from cardsim.results.parquet import unreadable
from cardsim.results.rows import TEXT_SEPARATOR
from cardsim.results.structure import (
    GROUP_SEPARATOR,
    METADATA_KEY,
    MOST_DESCRIBED,
    Dimension,
    ScenarioStructure,
    Structure,
    read_scale,
    scale_fields,
    sweep_label,
)

_DAMAGE = (zlib.error, ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What decoding may raise if the text is not as it was written."""
_CACHED_OUTLINES = 1024


def _read_measures(stored: Iterable[Sequence[Any]]) -> tuple[MeasureText, ...]:
    return tuple(
        MeasureText(kind, label, tuple(expressions), tuple(options), where, is_test)
        for kind, label, expressions, options, where, is_test in stored
    )


_LATER_FIELDS: Mapping[str, Callable[[Any], Any]] = {
    "note": str,
    "measures": _read_measures,
    "definitions": tuple,
    "weighting": lambda stored: Weighting(*stored)._replace(listed=tuple(stored[2])),
}
"""The fields that an older folder lacks, each with the function that reads it. An empty one is not stored."""


class StructureEncoder:
    """Takes in the structure of each scenario, in any order. It holds the distinct outlines, and a few numbers."""

    def __init__(self, sweeps: Iterable[str]) -> None:
        """`sweeps` names the columns that the study's sweeps add."""
        self._sweep_columns, _ = added_columns("scenarios", list(sweeps), ())
        self._scale_numbers = weakref.WeakKeyDictionary[Scale, int]()
        self._scales: dict[str, int] = {}
        self._outlines: dict[str, int] = {}
        self._last: tuple[object, int] = None, 0
        self._positions, self._numbers, self._checksums = array.array("q"), array.array("I"), array.array("I")
        self._likelihoods: dict[int, list[object]] = {}
        self._deals = array.array("q")
        """The position and the `same_deals` of each scenario that has that, in turn."""

    def add(self, positions: Sequence[int], names: Iterable[str], structure: ScenarioStructure) -> None:
        """Take in some scenarios that have the same structure, apart from the values of their sweeps."""
        is_in_row = TEXT_SEPARATOR not in "".join(structure.condition)
        outline = structure._replace(
            point=(), condition=() if is_in_row else structure.condition, likelihood=None, same_deals=None
        )
        if likelihood := structure.likelihood:
            self._likelihoods[positions[0]] = [str(likelihood.ways), round(likelihood.error, 6)]
        if structure.same_deals is not None:
            self._deals.extend([positions[0], structure.same_deals])
        if positions[0] >= MOST_DESCRIBED:
            outline = outline._replace(note="", measures=(), definitions=())
        if outline != self._last[0]:
            self._last = outline, self._outlines.setdefault(self._outline_text(outline), len(self._outlines))
        self._positions.extend(positions)
        self._numbers.extend([self._last[1]] * len(positions))
        self._checksums.extend(map(_checksum, names))

    def encode(self, preface: Preface) -> bytes:
        """The text to store. It is the same in whatever order the scenarios came."""
        order = np.argsort(self._positions, kind="stable")
        numbers = np.array(self._numbers)[order].tolist()
        outlines, scales = _Renumbering(), _Renumbering()
        header: dict[str, Any] = {
            "outlines": [outlines[number] for number in numbers],
            "sweep_columns": self._sweep_columns,
        }
        header |= preface._asdict() | self._by_row(np.array(self._positions)[order])
        outline_texts, scale_texts = list(self._outlines), list(self._scales)
        lines = []
        for number in outlines:
            fields, used = json.loads(outline_texts[number])
            lines.append(json.dumps([fields, [scales[scale] for scale in used]]))
        checks = {"scales": len(scales), "names": _checksum_of_all(np.array(self._checksums)[order])}
        text = "\n".join([json.dumps(header | checks), *(scale_texts[number] for number in scales), *lines])
        return base64.b64encode(zlib.compress(text.encode()))

    def _by_row(self, positions: Any) -> dict[str, Any]:
        """The likelihoods and the shared deals, by the number of the row. `positions` has that of each row."""
        weighed = sorted(self._likelihoods)
        likelihoods = zip(positions.searchsorted(weighed).tolist(), map(self._likelihoods.get, weighed), strict=True)
        pairs = np.array(self._deals, np.int64).reshape(-1, 2)
        pairs = pairs[pairs[:, 0].argsort()]
        _, numbers, counts = np.unique(pairs[:, 1], return_inverse=True, return_counts=True)
        shared = counts[numbers] > 1
        same_deals = zip(positions.searchsorted(pairs[shared, 0]).tolist(), numbers[shared].tolist(), strict=True)
        return {"likelihoods": dict(likelihoods), "same_deals": dict(same_deals)}

    def _outline_text(self, outline: ScenarioStructure) -> str:
        """An outline as two lists: its fields, and the scale of its name and of each of its dimensions."""
        lists = [outline.sweeps, outline.by, *outline.histograms.values()]
        dimensions = [[(title, name, width) for title, _, name, width in one] for one in lists]
        scales = [outline.name_scale, *(dimension.scale for one in lists for dimension in one)]
        groups, histograms = list(outline.groups.values()), list(outline.histograms)
        later = {name: value for name in _LATER_FIELDS if (value := getattr(outline, name))}
        fields = [outline.base_name, outline.condition or None, groups, histograms, dimensions, later]
        return json.dumps([fields, list(map(self._scale_number, scales))])

    def _scale_number(self, scale: Scale) -> int:
        """Equal scales get one number, although each plan may make its own."""
        if (number := self._scale_numbers.get(scale)) is None:
            number = self._scales.setdefault(json.dumps(scale_fields(scale)), len(self._scales))
            self._scale_numbers[scale] = number
        return number


class _Renumbering(dict[int, int]):
    """Gives numbers new ones, in the order in which they are first looked up."""

    def __missing__(self, old: int) -> int:
        return self.setdefault(old, len(self))


class StoredStructure(Structure):
    """A study's structure, of which each part is decoded only when it is wanted."""

    def __init__(self, path: Path, scenarios: Any) -> None:
        """`scenarios` is the Arrow table that was read from `path`, or the first of its rows."""
        self._path, self._table = path, scenarios
        self._names: list[str] = scenarios["scenario"].to_pylist()
        try:
            first, *lines = zlib.decompress(base64.b64decode(scenarios.schema.metadata[METADATA_KEY])).split(b"\n")
            header = json.loads(first)
            self._numbers, self._sweep_columns = list(header["outlines"]), header["sweep_columns"]
            self._scale_texts, self._outline_texts = lines[: header["scales"]], lines[header["scales"] :]
            self._names_checksum = header["names"]
            self.preface = Preface(header.get("title", ""), header.get("note", ""))
            self._likelihoods, self._same_deals = header.get("likelihoods", {}), header.get("same_deals", {})
        except _DAMAGE:
            raise unreadable(path) from None
        self._column = functools.cache(lambda name: scenarios[name].to_pylist())
        self._scale = functools.cache(functools.partial(_decode_scale, self._scale_texts))
        self._outline = functools.lru_cache(_CACHED_OUTLINES)(self._decode_outline)

    def describes(self, names: Iterable[str]) -> bool:
        """Whether it was stored for these scenarios in this order. Another program may have sorted or cut the rows."""
        return bool(self._names_checksum == _checksum_of_all(np.fromiter(map(_checksum, names), np.uint32)))

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __getitem__(self, name: str) -> ScenarioStructure:
        return self._at(self._rows[name])

    def alike(self) -> Iterator[tuple[ScenarioStructure, Sequence[str]]]:
        """See the function `alike`."""
        rows: dict[int, list[int]] = {}
        try:
            for row in range(len(self)):
                rows.setdefault(self._numbers[row], []).append(row)
        except _DAMAGE:
            raise unreadable(self._path) from None
        return ((self._at(some[0]), [self._names[row] for row in some]) for some in rows.values())

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self._names)}

    def _at(self, row: int) -> ScenarioStructure:
        try:
            outline = self._outline(self._numbers[row])
            sweeps, condition = outline.sweeps, outline.condition
            point = tuple([sweep_label(self._column(self._sweep_columns[one.title])[row]) for one in sweeps])
            if not condition and (text := self._column("condition_text")[row]):
                condition = tuple(text.split(TEXT_SEPARATOR))
            stored, same_deals = self._likelihoods.get(str(row)), self._same_deals.get(str(row))
            likelihood = stored and Likelihood(Fraction(stored[0]), stored[1])
        except _DAMAGE:
            raise unreadable(self._path) from None
        return outline._replace(point=point, condition=condition, likelihood=likelihood, same_deals=same_deals)

    def _decode_outline(self, number: int) -> ScenarioStructure:
        (base_name, condition, groups, measures, dimensions, *rest), used = json.loads(self._outline_texts[number])
        name_scale, *scales = map(self._scale, used)
        sweeps, by, *axes = [
            tuple([Dimension(title, scales.pop(0), name, width) for title, name, width in one]) for one in dimensions
        ]
        parts = {GROUP_SEPARATOR.join(labels): tuple(labels) for labels in groups}
        histograms = dict(zip(measures, axes, strict=True))
        later = {name: _LATER_FIELDS[name](value) for fields in rest for name, value in fields.items()}
        condition = tuple(condition or ())
        return ScenarioStructure(base_name, name_scale, sweeps, (), condition, by, parts, histograms, **later)


def alike(structure: Structure) -> Iterator[tuple[ScenarioStructure, Sequence[str]]]:
    """Go quickly through a large study's structure: yield one scenario's, with the names of those that are like it.

    They may differ in their `point`, `condition`, `likelihood` and `same_deals`, and in nothing else.
    """
    if isinstance(structure, StoredStructure):
        return structure.alike()
    return ((one, [name]) for name, one in structure.items())


def preface_of(structure: Structure | None) -> Preface:
    """The study's title and note, if they were stored with this structure."""
    return structure.preface if isinstance(structure, StoredStructure) else Preface()


def _decode_scale(texts: Sequence[bytes], number: int) -> Scale:
    return read_scale(json.loads(texts[number]))


def _checksum(name: str) -> int:
    return zlib.crc32(name.encode())


def _checksum_of_all(checksums: Any) -> int:
    return zlib.crc32(checksums.astype("<u4").tobytes())
