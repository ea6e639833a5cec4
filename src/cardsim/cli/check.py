"""`cardsim check`."""

import itertools
import math
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardsim.cli.arguments import PastedCommand, strict_option
from cardsim.cli.console import MAX_WRITTEN_SECONDS, write_count, write_duration
from cardsim.errors import plural, printable
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    from cardsim.model.plan import Plan
    from cardsim.model.scenario import Scenario
    from cardsim.runs.forecast import Forecast
    from cardsim.runs.study_forecast import StudyForecast

_MOST_LISTED_IN_FULL, _FIRST_LISTED = 200, 30
"""Of a study with more scenarios than the first number, only the second number are listed."""


@click.command(cls=PastedCommand)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@strict_option
@click.option("--program", "listed", is_flag=True, help="Also list each scenario's instructions.")
@click.option("--all", "lists_all", is_flag=True, help="List every scenario, even of a large study.")
def check(file: Path, strict: bool, listed: bool, lists_all: bool) -> None:
    """Validate a study or a dealer script, and show its plan.

    Short pilots give each scenario's size and time, and a total for this machine. Nothing is stored.

    \b
    Example:
      cardsim check poker.yaml
    """
    from cardsim.runs.study_forecast import StudyForecast
    from cardsim.study.reading import read_study_or_script

    began = time.process_time()
    with collect_warnings(strict=strict):
        study = read_study_or_script(file)
    forecasts = StudyForecast(study, time.process_time() - began)

    count = forecasts.scenarios
    seed = "a seed drawn at the first run" if study.seed is None else f"seed {study.seed}"
    click.echo(printable(f"{file}: {plural(count, 'scenario')}, {seed}"))
    shown = count if lists_all or count <= _MOST_LISTED_IN_FULL else _FIRST_LISTED
    for description in _descriptions(itertools.islice(study.planned(), shown), forecasts, listed):
        click.echo(description)
    if shown < count:
        click.echo(f"\n... and {count - shown:,} more, which --all lists")
    click.echo(f"\n{_total(forecasts)}")


def _descriptions(scenarios: Iterable["Scenario"], forecasts: "StudyForecast", listed: bool) -> Iterator[str]:
    """The text about each scenario. A plan may be large, so none is kept."""
    first_with_key: dict[str, str] = {}
    for scenario in scenarios:
        plan = scenario.plan
        measures = [
            *(["equity"] if plan.players else []),
            *(f"average {average.label}" for average in plan.averages),
            *(f"frequency {frequency.label}" for frequency in plan.frequencies),
            *(f"compare {comparison.label}" for comparison in plan.comparisons),
        ]
        dealt = scenario.groups()[0] if scenario.only_fills_quotas else scenario
        first = first_with_key.setdefault(dealt.deals_key(0), scenario.name)
        facts = {
            scenario.game: plan.summary,
            "condition": plan.condition + ("  (no deal can meet this)" if plan.always is False else ""),
            "measures": ", ".join(measures),
            "by": "; ".join(plan.by),
            "keep": f"{scenario.keep:,}" if scenario.keep else str(scenario.quotas or ""),
            "limits": "until the groups are full" if scenario.only_fills_quotas else str(scenario.limits),
            "method": f"{scenario.method}, {plural(len(plan.program.instructions), 'instruction')} for each block",
            "direct": plan.approach,
            **(_forecast_facts(scenario, forecasts) if scenario.name in forecasts.first else {}),
            "caveat": plan.caveat or "",
            "note": f"shares its deals with {first}; 'replicate' gives it others" if first != scenario.name else "",
        }
        lines = ["", scenario.name]
        lines += [f"  {what:<10} {' '.join(fact.split())}" for what, fact in facts.items() if fact]
        lines += [f"  {'':<10} {detail}" for detail in plan.details()]
        lines += _listing(plan) if listed else []
        yield "\n".join(map(printable, lines))


def _listing(plan: "Plan") -> list[str]:
    """The lines that `--program` adds: the instructions of each of the plan's programs."""
    from cardsim.query.compiling.listing import list_program

    lines = ["  program", *list_program(plan.program)]
    if plan.direct_program:
        lines += [f"  program from deal {plan.plain_deals + 1:,} on", *list_program(plan.direct_program)]
    return lines


def _forecast_facts(scenario: "Scenario", forecasts: "StudyForecast") -> dict[str, str]:
    """A scenario's size, the tables that it must solve first, and the time that it should take."""
    expected, limit = forecasts.first[scenario.name], scenario.limits.seconds or math.inf
    if not scenario.exact:
        expected = expected.within(limit)
    parts = [_share_of_matches(expected), f"{_about(expected.seconds, expected.at_least)} on one core"]
    if expected.seconds > limit:
        parts.append("it gives no figures if 'time' ends it first")
    tables, solving = scenario.plan.program.slow_tables, ""
    if tables:
        rows, seconds = sum(table.rows for table in tables), sum(forecasts.tables[table] for table in tables)
        solving = f"{plural(rows, 'hand')} to solve first: {_about(seconds)} on one core"
    return {"size": _size(scenario, expected), "table": solving, "expect": "; ".join(filter(None, parts))}


def _size(scenario: "Scenario", expected: "Forecast") -> str:
    bound = "at least" if expected.at_least else "about"
    if scenario.exact:
        return f"about {write_count(expected.deals)} outcomes"
    is_known = expected.deals == scenario.most_deals or (
        scenario.plan.always and expected.deals == scenario.limits.produce
    )
    deals = plural(int(expected.deals), "deal") if is_known else f"{bound} {write_count(expected.deals)} deals"
    return f"{deals}; {bound} {write_count(expected.solves)} double-dummy solves" if expected.solves else deals


def _share_of_matches(expected: "Forecast") -> str:
    if not expected.pilot:
        return ""
    deals, matches = expected.pilot.deals, expected.pilot.matches
    if not matches:
        return f"none of the pilot's {deals:,} deals match"
    return f"about 1 deal in {float(f'{deals / matches:.2g}'):,.{int(deals < 10 * matches)}f} matches"


def _total(forecasts: "StudyForecast") -> str:
    if forecasts.planning_seconds + forecasts.dealing_seconds < 1 and not forecasts.at_least:
        return "in all: under a second"
    cores = forecasts.cores
    total = f"in all: {_about(forecasts.seconds, forecasts.at_least)} on this machine's {plural(cores, 'core')}"
    if forecasts.planning_seconds >= max(1, forecasts.seconds / 10):
        total += f", of which {write_duration(forecasts.planning_seconds)} is planning and writing"
    return total


def _about(seconds: float, at_least: bool = False) -> str:
    if seconds >= MAX_WRITTEN_SECONDS:
        return "over a century"
    if at_least:
        return f"at least {write_duration(seconds)}"
    return f"about {write_duration(seconds)}" if seconds >= 1 else "under a second"
