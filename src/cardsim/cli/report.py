"""`cardsim report`."""

from pathlib import Path

import click

from cardsim.cli.console import note


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
def report(folder: Path) -> None:
    """Make report.txt and report.html again from a folder's tables, and print the first.

    \b
    Example:
      cardsim report results/demo
    """
    from cardsim.api.reporting import remake_reports
    from cardsim.results.folder import Folder

    click.echo(remake_reports(Folder(folder)), nl=False)
    note(f"to read it in a browser, open {Folder(folder).page}")
