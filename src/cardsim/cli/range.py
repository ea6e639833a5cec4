"""`cardsim range`."""

import click

from cardsim.cli.arguments import PastedCommand, seed_option
from cardsim.text.located import Source, Text


@click.command("range", cls=PastedCommand)
@click.argument("hands", metavar="RANGE")
@click.option("--board", metavar="CARDS", help="The board so far, or a pattern such as K72r.  [default: all flops]")
@click.option("--dead", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--variant", metavar="NAME", help="holdem, short_deck, omaha and others.  [default: holdem]")
@seed_option("Where it must sample, give the same digits on every run.")
def show_range(hands: str, seed: int | None, **keys: str | None) -> None:
    """Show a range's grid and combos, and its made hands and draws on a board.

    \b
    Example:
      cardsim range '22+,A2s+,KTs+,AJo+' --board Kh7h2c
      cardsim range 20% --board 'A**r'
    """
    from cardsim.model.scenario import draw_seed
    from cardsim.runs.range_summary import summarise_range

    given = {key: Text.of(Source(value, f"--{key}", None)) for key, value in keys.items() if value is not None}
    text = Text.of(Source(hands, "the range", None))
    click.echo(summarise_range(text, given, draw_seed() if seed is None else seed), nl=False)
