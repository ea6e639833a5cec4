"""`report.html`: one file that needs no network and no script, and that stays small whatever the study's size."""

import collections
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, cast

import jinja2
from markupsafe import Markup

from cardsim.errors import plural, printable
from cardsim.model.version import VERSION
from cardsim.report import starting_hands
from cardsim.report.page.cards import holdings, with_suits
from cardsim.report.page.charts import Chart
from cardsim.report.page.outline import Entry, Family, families
from cardsim.report.page.sections import scenario_charts, sweep_charts
from cardsim.results.tables import Row, Tables

FirstDeals: TypeAlias = Callable[[str, int], Sequence[Row]]
"""From a scenario's name and a number to so many of its kept deals."""

_SWEEP_BYTES, _SCENARIO_BYTES, _LIST_BYTES = 2_500_000, 2_500_000, 4_000_000
"""Room for the charts of sweeps, for scenarios in full, and for lists with a line for each scenario."""
_MOST_IN_FULL = 400
_LEAST_IN_FULL = 3
"""Of a sweep that is too long to show in full, the first few are still shown."""
_MOST_DEALS = 12
_MOST_COLUMNS = 4
_LONGEST_TEXT = 4000


class _Room:
    """So many bytes for parts of the page. Once one has not fitted, no more are made."""

    def __init__(self, size: int) -> None:
        self.left = size
        self.overflowed = False

    def fill(self, parts: Iterable[Markup]) -> Iterator[Markup]:
        """The first parts."""
        for part in () if self.overflowed else parts:
            self.left -= len(part.encode())
            if self.left < 0:
                self.overflowed = True
                return
            yield part


class _Page:
    def __init__(self, sections: Sequence[Family], first_deals: FirstDeals) -> None:
        self.rooms = self._sweeps, self._scenarios, self._lists = tuple(
            map(_Room, (_SWEEP_BYTES, _SCENARIO_BYTES, _LIST_BYTES))
        )
        self._first_deals = first_deals
        self._parts = cast(Any, _templates().get_template("parts.html").module)
        self.in_full = {
            entry.number: part
            for entry in _to_show_in_full(sections)
            for part in self._scenarios.fill(self._full(entry))
        }
        self.summary = list(self._lists.fill(self._parts.summary_row(one, self._has_section(one)) for one in sections))

    def sweep(self, family: Family) -> Markup:
        """A sweep's charts, and a line for each of its scenarios."""
        names = family.figure_names[:_MOST_COLUMNS]
        rows = (self._parts.sweep_row(entry, names, entry.number in self.in_full) for entry in family.entries)
        charts = list(self._sweeps.fill(map(self._chart, sweep_charts(family))))
        return Markup(self._parts.sweep(family, charts, names, list(self._lists.fill(rows))))

    def _has_section(self, family: Family) -> bool:
        return bool(family.sweeps) or family.entries[0].number in self.in_full

    def _full(self, entry: Entry) -> Iterator[Markup]:
        room = _Room(_SCENARIO_BYTES // 4)
        charts = list(room.fill(map(self._chart, scenario_charts(entry))))
        deals = self._first_deals(entry.name, _MOST_DEALS)
        # A sweep's column says nothing new, but a hand or a measure may have taken its name.
        swept = {name for name in entry.swept if all(deal.get(name) == entry.row[name] for deal in deals)}
        deals = [{name: value for name, value in deal.items() if name not in swept} for deal in deals]
        yield self._parts.scenario(entry, charts, room.overflowed, deals)

    def _chart(self, chart: Chart) -> Markup:
        return Markup(getattr(self._parts, type(chart).__name__.lower())(chart))


def html_report(
    tables: Tables, title: str, seed: int | None, first_deals: FirstDeals, warnings: Sequence[str] = ()
) -> str:
    """The whole page."""
    sections = families(tables)
    page = _Page(sections, first_deals)
    entries = [entry for family in sections for entry in family.entries]
    return (
        _templates()
        .get_template("page.html")
        .render(
            title=title,
            seed=seed,
            warnings=warnings,
            version=VERSION,
            families=sections[: len(page.summary)],
            page=page,
            scenarios=len(entries),
            sampled=sum(entry.row["deals"] or 0 for entry in entries if entry.row["method"] != "exact"),
            marks=collections.Counter(entry.mark for entry in entries),
        )
    )


def _to_show_in_full(sections: Sequence[Family]) -> list[Entry]:
    """Whole families from the smallest up, so that one long sweep does not crowd out the rest."""
    chosen: list[Entry] = []
    for family in sorted(sections, key=lambda family: len(family.entries)):
        fits = len(chosen) + len(family.entries) <= _MOST_IN_FULL and len(family.entries) <= _MOST_IN_FULL // 8
        chosen += family.entries if fits else family.entries[:_LEAST_IN_FULL]
    return chosen[:_MOST_IN_FULL]


def _as_text(value: object) -> object:
    """Jinja escapes whatever is not `Markup`. This also spells out control codes, and cuts endless text."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(_shortened(value))
    return value


def _shortened(text: str, most: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "with_suits": lambda text, most=_LONGEST_TEXT: with_suits(_shortened(text, most)),
        "shortened": _shortened,
        "holdings": holdings,
        "plural": plural,
    }
    values = starting_hands.VALUES
    templates.globals["hand_at"] = {(values[a], values[b]): hand for hand, (a, b) in starting_hands.PLACES.items()}
    return templates
