"""`cardsim status`."""

import json
from pathlib import Path

import click

from cardsim.cli.arguments import PastedCommand
from cardsim.cli.console import write_duration
from cardsim.engine.shards import write_numbers
from cardsim.errors import plural, printable

_MAX_SCENARIOS = 50


@click.command(cls=PastedCommand)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every scenario.")
def status(folder: Path, as_json: bool) -> None:
    """Show the work that a folder has saved.

    It may be asked during a run or after, and covers all the shards.

    \b
    Example:
      cardsim status results/poker
    """
    from cardsim.report.captions import describe_ending
    from cardsim.results.folder import Folder
    from cardsim.runs.status import StoredWork

    found = StoredWork(Folder(folder)).status()
    if as_json:
        click.echo(json.dumps(found, indent=1))
        return
    left = f", about {write_duration(found['seconds_left'])} left" if found["seconds_left"] else ""
    lines = [f"{folder}: {found['state']}, {plural(found['deals'], 'deal')} saved{left}"]
    if shards := found["shards"]:
        states = [
            f"{state} {write_numbers(shards[state])}" for state in ("finished", "running", "missing") if shards[state]
        ]
        lines.append(f"{plural(shards['of'], 'shard')}: {'; '.join(states)}")
    rows = sorted(found["scenarios"], key=lambda row: bool(row["stopped_by"]))
    width = max(len(row["scenario"]) for row in rows[:_MAX_SCENARIOS])
    states = [
        describe_ending(row["stopped_by"]) if row["stopped_by"] else f"{int(100 * row['fraction'])}%"
        for row in rows[:_MAX_SCENARIOS]
    ]
    for row, state in zip(rows, states, strict=False):
        done = f"{row['deals']:>19,} deals  {state:<{max(map(len, states))}}"
        lines.append(f"  {row['scenario']:<{width}}  {done}  {row['estimate']}".rstrip())
    if len(rows) > _MAX_SCENARIOS:
        lines.append(f"  ... and {len(rows) - _MAX_SCENARIOS:,} more, which --json lists")
    click.echo("\n".join(map(printable, lines)))
