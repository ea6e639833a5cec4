"""`cardsim merge`."""

from pathlib import Path

import click

from cardsim.cli.arguments import PastedCommand
from cardsim.cli.run import report_and_exit


@click.command(cls=PastedCommand)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option("--partial", is_flag=True, help="Use the work so far, and mark unfinished scenarios as interrupted.")
def merge(folder: Path, partial: bool) -> None:
    """Turn the work of shards into the tables of a single run.

    A shard is the part of a study that 'cardsim run --shard I/N' deals, often on one node of a cluster.

    \b
    Example:
      cardsim merge results/poker
    """
    from cardsim.runs.merge import merge as merge_folder

    report_and_exit(merge_folder(folder, partial=partial), folder)
