"""`cardsim run`."""

import math
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from cardsim.cli.arguments import PastedCommand, read_with, seed_option, strict_option
from cardsim.cli.console import note, progress_display, shell_word
from cardsim.engine.cores import MAX_WORKERS
from cardsim.engine.shards import MAX_SHARDS, Shard
from cardsim.errors import printable
from cardsim.text.entry import read_seconds, whole_number
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    from cardsim.runs.output import RunSummary

_SHARD_PLANS = 20
"""A shard checks only so many scenarios before it starts, since most of them are for other shards."""


def _read_shard(text: Text) -> Shard:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.value)
    if not match or not int(match[1]) < int(match[2]) <= MAX_SHARDS:
        raise text.error(f"{text.quoted} is not I/N, with I from 0 to N - 1 and N at most {MAX_SHARDS:,}, as in 0/8")
    return Shard(int(match[1]), int(match[2]))


@click.command(cls=PastedCommand)
@click.argument("study", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    help="The results folder.  [default: results/<study name>]",
)
@click.option(
    "--workers",
    metavar="N",
    callback=read_with(lambda text: whole_number(text, "the number of workers", 1, MAX_WORKERS)),
    help="Threads to deal on.  [default: the cores granted]",
)
@seed_option("Use this seed in place of the study's.")
@click.option(
    "--time",
    "seconds",
    metavar="8h",
    callback=read_with(read_seconds),
    help="Stop after this long, with the scenarios advanced evenly.",
)
@click.option("--fresh", is_flag=True, help="First remove all that cardsim wrote in the folder.")
@click.option(
    "--shard",
    metavar="I/N",
    callback=read_with(_read_shard),
    help="Do only part I, from 0, of N; then use 'cardsim merge'.",
)
@click.option("--dask", metavar="ADDRESS", help="Deal on the Dask cluster with this scheduler.")
@strict_option
def run(
    study: Path,
    out: Path | None,
    workers: int | None,
    seed: int | None,
    seconds: float | None,
    fresh: bool,
    shard: Shard | None,
    dask: str | None,
    strict: bool,
) -> None:
    """Run a study into Parquet tables, and print its report or a summary.

    Run again, it goes on from where it stopped, and deals only what has changed.

    \b
    Example:
      cardsim run poker.yaml
      cardsim run poker.yaml --out results/night --time 8h
    """
    from cardsim.study.reading import read_study

    with collect_warnings(strict=strict):  # a mistake need not wait for the engine to load
        parsed = read_study(study, **({"most_plans": _SHARD_PLANS} if shard else {}))
    from cardsim.runs.run import Options, default_folder, run_study

    out = out or default_folder(study)
    with progress_display() as on_progress:
        summary = run_study(parsed, out, Options(workers, dask, seed, seconds or math.inf, fresh, shard, on_progress))
    if not summary.finished:
        note(f"{'interrupted' if summary.signal else 'time is up'}: the work is saved; run again to go on with it")
    elif shard:
        note(f"shard {shard} is finished; when all are, run: cardsim merge {shell_word(out)}")
    if parsed.warnings and _is_one_screen():
        summary = summary._replace(report=_without_section(summary.report, printable(parsed.warnings[0])))
    report_and_exit(summary, out)


def _is_one_screen() -> bool:
    """Whether stdout and stderr go to the same place, so that the report need not repeat the warnings."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (AttributeError, OSError, ValueError):  # a stream may be missing, closed or not a file
        return False


def _without_section(report: str, first_line: str) -> str:
    return "\n\n".join(section for section in report.split("\n\n") if not section.startswith(first_line))


def report_and_exit(summary: "RunSummary", out: Path) -> NoReturn:
    """Print the report and any failures, and exit with the code for how the run ended."""
    if summary.report:
        click.echo(summary.report, nl=False)
        note(f"the tables are in {out}; for the charts, open {out / 'report.html'}")
    for failure in summary.failures:
        note(failure)
    sys.exit(128 + summary.signal if summary.signal else 1 if summary.failures else 0)
