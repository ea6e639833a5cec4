"""`cardsim solve`."""

import sys
from typing import TYPE_CHECKING

import click

from cardsim.cli.arguments import PastedCommand, seed_option
from cardsim.model.errors import plural, printable
from cardsim.model.text import Source, Text

if TYPE_CHECKING:
    from cardsim.games.arithmetic.puzzle import Puzzle


@click.command(cls=PastedCommand)
@click.argument("operands", metavar="[CARD]...", nargs=-1)
@click.option("--target", metavar="N", help="The number to make. With --random, also a span such as 1-100.")
@click.option("--random", "cards", metavar="N", help="Draw N cards and a target, and wait before the answer.")
@click.option("--check", "answer", metavar="EXPR", help="Judge an answer. The exit code is 1 if it is wrong.")
@click.option("--targets", "all_targets", is_flag=True, help="List the whole numbers that can be made.")
@click.option("--preset", metavar="NAME", help="twenty_four, krypto or countdown.")
@click.option(
    "--operations",
    metavar="LIST",
    help="Of add, subtract, multiply, divide, power, root, concatenate.  [default: the first four]",
)
@click.option("--allow", metavar="LIST", help="Operations to add to those.")
@click.option("--bar", "--barred", "barred", metavar="LIST", help="Operations to take from them.")
@click.option("--intermediates", metavar="KIND", help="fractions, integers or positive_integers.  [default: fractions]")
@click.option("--use", metavar="all|some", help="How many of the cards an answer takes.  [default: all]")
@click.option("--values", metavar="LIST", help="The deck's values, for --random.  [default: 1-10]")
@click.option("--copies", metavar="N|unlimited", help="Of each value.  [default: 4]")
@seed_option("Draw the same cards on every run.")
def solve(
    operands: tuple[str, ...], answer: str | None, all_targets: bool, seed: int | None, **flags: str | None
) -> None:
    """List every distinct way to combine cards into a target.

    Two solutions are the same if algebra turns one into the other, once each number but 1 is taken for a letter.

    \b
    Example:
      cardsim solve 1 3 4 6 --target 24
      cardsim solve --random 6 --preset countdown
    """
    if bool(operands) == (flags["cards"] is not None):
        raise click.UsageError("give either the cards or --random N")
    if answer is not None and (all_targets or not operands):
        raise click.UsageError("--check judges an answer for cards that are given, and for one target")
    puzzle = _puzzle(operands, flags, seed, needs_target=not all_targets)
    if not operands:
        click.echo(f"Cards: {' '.join(map(str, puzzle.operands))}\nTarget: {puzzle.target}")
        if sys.stdin and sys.stdin.isatty() and not click.confirm("Show the answer?", default=True, err=True):
            return
    if answer is not None:
        verdict = puzzle.check(answer)
        click.echo(printable(f"{'Right' if verdict else 'Wrong'}: {verdict.reason}."))
        sys.exit(0 if verdict else 1)
    lines, caveat = _targets(puzzle) if all_targets else _solutions(puzzle)
    click.echo("\n".join([*lines, *([f"There may be more: {caveat}."] if caveat else [])]))


def _puzzle(
    operands: tuple[str, ...], flags: dict[str, str | None], seed: int | None, *, needs_target: bool
) -> "Puzzle":
    import random

    from cardsim.games.arithmetic.keys import located, read_operations, read_preset
    from cardsim.games.arithmetic.puzzle import Puzzle
    from cardsim.games.arithmetic.rules import MAX_CARDS, MAX_VALUE, Rules
    from cardsim.model.entry import Entry

    names = {"cards": "--random", "barred": "--bar", "operands": "the cards"}
    given = flags | {"operands": " ".join(operands) if operands else None}
    places = {key: names.get(key, f"--{key}") for key, value in given.items() if value is not None}
    texts = {key: [Text.of(Source(text or "", at, None)) for text in (at, given[key])] for key, at in places.items()}
    entries = {key: Entry(name, text, text) for key, (name, text) in texts.items()}
    deck, rules = read_preset(entries, MAX_CARDS, MAX_VALUE)
    allowed, barred = (read_operations(entries[key]) if key in entries else [] for key in ("allow", "barred"))
    rules = Rules([*rules.operations, *allowed], rules.intermediates, rules.use).without(*barred)
    if operands:
        if needs_target and len(deck.targets or ()) != 1:
            raise click.UsageError("give one number to make, as in --target 24; --targets lists all that can be")
        return Puzzle(deck.operands, deck.targets[0] if deck.targets else 0, rules)
    with located(entries["cards"].at):
        deck.check()
    cards, target, _ = deck.deal(random.Random(seed).randrange)
    return Puzzle(cards, target, rules)


def _solutions(puzzle: "Puzzle") -> tuple[list[str], str]:
    solutions = puzzle.solutions()
    if solutions:
        return [
            *(f"{text} = {puzzle.target}" for text in solutions),
            plural(len(solutions), "solution"),
        ], solutions.caveat
    misses = puzzle.nearest_misses()
    lines = [f"Nearest miss: {text} = {value}" for value, text in misses]
    caveat = solutions.caveat or misses.caveat
    return ["No solution was found." if solutions.caveat else "No solution.", *lines], caveat


def _targets(puzzle: "Puzzle") -> tuple[list[str], str]:
    import textwrap

    targets = puzzle.targets()
    return [
        *textwrap.wrap(" ".join(map(str, targets)), 100, break_on_hyphens=False),
        plural(len(targets), "target"),
    ], targets.caveat
