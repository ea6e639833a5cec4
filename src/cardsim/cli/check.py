"""`cardsim check`."""

import itertools
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardsim.cli.arguments import PastedCommand, strict_option
from cardsim.cli.console import write_duration
from cardsim.errors import plural, printable
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    from cardsim.model.plan import Plan
    from cardsim.model.scenario import Scenario

_MAX_PILOTS = 30


@click.command(cls=PastedCommand)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@strict_option
@click.option("--program", "listed", is_flag=True, help="Also list each scenario's instructions.")
def check(file: Path, strict: bool, listed: bool) -> None:
    """Validate a study or a dealer script, and show its plan.

    A condition gets a pilot of a moment, for its share of matches and the time to expect. Nothing is stored.

    \b
    Example:
      cardsim check poker.yaml
    """
    from cardsim.study.reading import read_study_or_script

    with collect_warnings(strict=strict):
        study = read_study_or_script(file)
    seed = "a seed drawn at the first run" if study.seed is None else f"seed {study.seed}"
    count, descriptions = study.size, _descriptions(study.planned(), listed)
    if not all(item.sweep.typed for item in study.items):  # only planning tells how many cases it leaves out
        count, descriptions = len(held := list(descriptions)), iter(held)
    click.echo(printable(f"{file}: {plural(count, 'scenario')}, {seed}"))
    for description in descriptions:
        click.echo(description)


def _descriptions(scenarios: Iterable["Scenario"], listed: bool) -> Iterator[str]:
    """The text about each scenario. A plan may be large, so none is kept."""
    pilots = itertools.count()
    first_with_key: dict[str, str] = {}
    for scenario in scenarios:
        plan = scenario.plan
        measures = [
            *(["equity"] if plan.players else []),
            *(f"average {average.label}" for average in plan.averages),
            *(f"frequency {frequency.label}" for frequency in plan.frequencies),
            *(f"compare {comparison.label}" for comparison in plan.comparisons),
        ]
        first = first_with_key.setdefault(scenario.deals_key(0), scenario.name)
        facts = {
            scenario.game: plan.summary,
            "condition": plan.condition + ("  (no deal can meet this)" if plan.always is False else ""),
            "measures": ", ".join(measures),
            "by": "; ".join(plan.by),
            "keep": f"{scenario.keep:,}" if scenario.keep else "",
            "limits": str(scenario.limits),
            "method": f"{scenario.method}, {plural(len(plan.program.instructions), 'instruction')} for each block",
            "direct": plan.approach,
            "expect": _expectation(scenario) if _has_pilot(scenario) and next(pilots) < _MAX_PILOTS else "",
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


def _has_pilot(scenario: "Scenario") -> bool:
    """Whether a pilot run is useful and quick. One that calls a solver or must build a table could take minutes."""
    program = scenario.plan.program
    return (
        scenario.plan.always is None
        and not (scenario.exact or program.slow or program.slow_tables)
        and program.deal_seconds < 1e-6
    )


def _expectation(scenario: "Scenario") -> str:
    """Run a pilot, and describe its rate of matches and the time that the scenario should take."""
    from cardsim.runs.forecast import forecast

    matches, deals, seconds = forecast(scenario)
    if not matches:
        share = f"none of the pilot's {deals:,} deals match"
    else:
        share = f"about 1 deal in {float(f'{deals / matches:.2g}'):,.{int(deals < 10 * matches)}f} matches"
    return f"{share}; about {write_duration(max(seconds, 1))} on one core" if math.isfinite(seconds) else share
