"""`cardsim report`."""

from pathlib import Path

import click

from cardsim.cli.console import note


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
def report(folder: Path) -> None:
    """Make a folder's reports again from its tables.

    It writes report.html and report.txt, and prints the second, or a summary if it is long.

    \b
    Example:
      cardsim report results/poker
    """
    from cardsim.results.folder import Folder
    from cardsim.runs.reporting import remake_reports

    click.echo(remake_reports(Folder(folder)), nl=False)
    note(f"to read it in a browser, open {Folder(folder).page}")
