"""`cardsim poker`."""

from pathlib import Path

import click

from cardsim.cli.arguments import PastedCommand, read_with, seed_option
from cardsim.text.entry import whole_number
from cardsim.text.located import read_file


@click.command(cls=PastedCommand)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("trials", default="10000", callback=read_with(lambda text: whole_number(text, "the number of trials")))
@seed_option("Give the same counts on every run.")
def poker(file: Path, trials: int, seed: int | None) -> None:
    """Count outright wins, as the course's poker program does.

    FILE has one hand to a line, such as 'As Ah Kc Qd 6c ?0 ?1'. TRIALS is 10000 unless given.

    \b
    Example:
      cardsim poker hands.txt 1e6
    """
    from cardsim.model.scenario import draw_seed
    from cardsim.runs.poker import run_hands_file

    result = run_hands_file(read_file(file), trials, draw_seed() if seed is None else seed)
    ties = trials
    for number, player in enumerate(result.scenario.plan.players):
        counts = result.total.tally.counts[player.table]
        wins = sum(count for (outcome,), count in counts.items() if player.shares[outcome] == 1)
        click.echo(f"Hand {number} won {wins} / {trials} times ({100 * wins / trials:.2f}%)")
        ties -= wins
    click.echo(f"And there were {ties} ties")
