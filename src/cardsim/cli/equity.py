"""`cardsim equity`."""

import json
import re

import click

from cardsim.cli.arguments import PastedCommand, seed_option
from cardsim.text.located import Source, Text
from cardsim.text.warnings import warn


@click.command(cls=PastedCommand)
@click.argument("players", metavar="HAND HAND...", nargs=-1, required=True)
@click.option("--board", metavar="CARDS", help="The board so far, or a pattern such as K72r.")
@click.option("--dead", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--boards", metavar="N", help="Deal so many boards. Or give each board's own cards: 'Kc7d2h, 9s8s3c'.")
@click.option("--stacks", metavar="CHIPS", help="Each player's chips, with commas between them. All are all in.")
@click.option("--pot", metavar="CHIPS", help="With --stacks: dead money in the main pot.")
@click.option("--variant", metavar="NAME", help="holdem, omaha, stud, razz and others.  [default: holdem]")
@click.option("--trials", metavar="N", help="Deal this many times.  [default: for up to about a second]")
@click.option("--method", metavar="NAME", help="exact, sample, or auto for whichever is quicker.  [default: auto]")
@seed_option("Give the same digits on every run.")
@click.option("--json", "as_json", is_flag=True, help="Print an object whose 'players' are the rows of equity.parquet.")
def equity(players: tuple[str, ...], seed: int | None, as_json: bool, **keys: str | None) -> None:
    """Show each player's wins, ties and equity. A HAND is cards, a range, file:PATH or 'random'.

    \b
    Example:
      cardsim equity AsAh 'QQ+,AKs' --board Kc7d2h
      cardsim equity '[Ah Qh]' '22+!AA' --board '[Kh 7h 2c]'
      cardsim equity 'AA$ds' 15% --variant omaha
      cardsim equity AsAh KdKc QhJh --stacks 20,50,100 --pot 1.5
      cardsim equity AsAh KdQd --board Jd7d2c --boards 2
    """
    from cardsim.model.columns import COLUMNS
    from cardsim.model.scenario import draw_seed
    from cardsim.report.text import TextReport
    from cardsim.results.structure import build_structure
    from cardsim.results.tables import build_tables
    from cardsim.runs.poker import run_equity

    if len(players) < 2:
        raise click.UsageError("give two hands or more; 'random' is any hand")
    hands = [Text.of(Source(hand, f"player {number}", None)) for number, hand in enumerate(players, 1)]
    for hand in hands[:-1]:
        if hand.value.endswith(","):
            warn(hand, "unquoted range", f"{hand.quoted} ends at the blank; a range with blanks needs quotes")
    given = {key: _value(key, value) for key, value in keys.items() if value is not None}
    seed = draw_seed() if seed is None else seed
    results = [run_equity(hands, given, seed)]
    tables = build_tables(results)
    if as_json:
        rows = [dict.fromkeys(COLUMNS["equity"]) | row for row in tables["equity"]]
        for row, chips in zip(rows, tables["averages"], strict=False):
            row |= {"chips": chips["mean"], "chips_stderr": chips["stderr"], "chips_exact": chips["exact"]}
        (run,) = tables["scenarios"]
        click.echo(
            json.dumps({"seed": seed, "method": run["method"], "deals": run["deals"], "players": rows}, indent=1)
        )
    else:
        click.echo(TextReport(tables, build_structure(results), seed, with_setup=False).full, nl=False)


def _value(key: str, written: str) -> Text | list[Text]:
    """An option as a study would have it. Stacks and boards may be lists."""
    parts = re.split("[,;]", written) if key == "boards" else re.split(r"[\s,;]+", written.strip("[] "))
    is_list = (key == "stacks" and len(parts) > 1) or (key == "boards" and not written.strip().isdigit())
    texts = [Text.of(Source(part, f"--{key}", None)) for part in (parts if is_list else [written])]
    return texts if is_list else texts[0]
