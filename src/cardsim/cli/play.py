"""`cardsim play`."""

import click

from cardsim.cli.arguments import PastedCommand, seed_option


@click.command(cls=PastedCommand)
@seed_option("Deal the same cards on every run.")
def play(seed: int | None) -> None:
    """Play the arithmetic card game in a window.

    Play with others at one keyboard, against the computer, or alone.

    \b
    Example:
      cardsim play
      cardsim play --seed 7
    """
    from cardsim.gui import open_window

    open_window(seed)
