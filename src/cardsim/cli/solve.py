"""`cardsim solve`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from cardsim.cli.arguments import PastedCommand, seed_option
from cardsim.errors import plural, printable
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    from cardsim.games.arithmetic.solver.puzzle import Found, Puzzle
    from cardsim.text.entry import Entry

_DEFAULT_NUMBER = "usual"
"""The value of --random when no number follows it."""


@click.command(cls=PastedCommand)
@click.argument("operands", metavar="[CARD]...", nargs=-1)
@click.option("--target", metavar="N", help="The number to make. With --random, also a span such as 1-100.")
@click.option(
    "--random",
    "cards",
    is_flag=False,
    flag_value=_DEFAULT_NUMBER,
    metavar="[N]",
    help="Draw N cards and a target, and wait before the answer.  [default: 4, or the preset's number]",
)
@click.option("--check", "answer", metavar="EXPR", help="Judge an answer. The exit code is 1 if it is wrong.")
@click.option("--targets", "all_targets", is_flag=True, help="List the whole numbers that can be made.")
@click.option("--limit", metavar="N", help="List only N. With more than six cards, stop as soon as N are found.")
@click.option("--max-steps", metavar="N", help="The search's bound. A million take about a second.  [default: 5M]")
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

    A card is a number or a playing card: A is 1, J 11, Q 12 and K 13, with or without a suit.
    Two solutions are the same if algebra turns one into the other, once each number but 1 is taken for a letter.

    \b
    Example:
      cardsim solve 1 3 4 6 --target 24
      cardsim solve A 2 J K --preset twenty_four --limit 3
      cardsim solve --random --preset countdown
    """
    if bool(operands) == (flags["cards"] is not None):
        raise click.UsageError("give either the cards or --random")
    if answer is not None and (all_targets or not operands):
        raise click.UsageError("--check judges an answer for cards that are given, and for one target")
    with collect_warnings():
        entries = _entries(operands, flags)
        limit, max_steps = _read_bounds(entries)
        puzzle = _puzzle(entries, seed, needs_target=not all_targets)
    if not operands:
        click.echo(f"Cards: {' '.join(map(str, puzzle.operands))}\nTarget: {puzzle.target}")
        if sys.stdin and sys.stdin.isatty() and not click.confirm("Show the answer?", default=True, err=True):
            return
    if answer is not None:
        verdict = puzzle.check(answer)
        click.echo(printable(f"{'Right' if verdict else 'Wrong'}: {verdict.reason}."))
        sys.exit(0 if verdict else 1)
    click.echo("\n".join((_targets if all_targets else _solutions)(puzzle, limit, max_steps)))


def _entries(operands: tuple[str, ...], flags: dict[str, str | None]) -> dict[str, "Entry"]:
    """Turn the arguments into study entries, so that the code that reads a study's keys can read them too."""
    from cardsim.text.entry import Entry

    names = {"cards": "--random", "barred": "--bar", "operands": "the cards", "max_steps": "--max-steps"}
    given = flags | {"operands": " ".join(operands) if operands else None}
    if given["cards"] == _DEFAULT_NUMBER:
        del given["cards"]
    places = {key: names.get(key, f"--{key}") for key, value in given.items() if value is not None}
    texts = {key: [Text.of(Source(text or "", at, None)) for text in (at, given[key])] for key, at in places.items()}
    return {key: Entry(name, text, text) for key, (name, text) in texts.items()}


def _read_bounds(entries: dict[str, "Entry"]) -> tuple[int | None, int]:
    """Read `--limit` and `--max-steps`."""
    from cardsim.games.arithmetic.solver.puzzle import MAX_LIMIT
    from cardsim.games.arithmetic.solver.search import DEFAULT_STEPS, MAX_STEPS

    limit = entries["limit"].whole_number(1, MAX_LIMIT) if "limit" in entries else None
    return limit, entries["max_steps"].whole_number(1, MAX_STEPS) if "max_steps" in entries else DEFAULT_STEPS


def _puzzle(entries: dict[str, "Entry"], seed: int | None, *, needs_target: bool) -> "Puzzle":
    """Make the puzzle from the given cards, or from cards drawn at random."""
    import random

    from cardsim.games.arithmetic.keys import KEYS, located, read_operations, read_preset
    from cardsim.games.arithmetic.rules.bounds import MAX_CARDS, MAX_VALUE
    from cardsim.games.arithmetic.rules.ruleset import Rules
    from cardsim.games.arithmetic.solver.puzzle import Puzzle
    from cardsim.text.entry import declare

    deck, rules = read_preset(declare(entries, KEYS), MAX_CARDS, MAX_VALUE)
    allowed, barred = (read_operations(entries[key]) if key in entries else [] for key in ("allow", "barred"))
    rules = Rules([*rules.operations, *allowed], rules.intermediates, rules.use).without(*barred)
    if deck.operands:
        if needs_target and len(deck.targets or ()) != 1:
            raise click.UsageError("give one number to make, as in --target 24; --targets lists all that can be")
        return Puzzle(deck.operands, deck.targets[0] if deck.targets else 0, rules)
    with located(Text.of(Source("", "--random", None))):
        deck.check()
    cards, target, _ = deck.deal(random.Random(seed).randrange)
    return Puzzle(cards, target, rules)


def _solutions(puzzle: "Puzzle", limit: int | None, max_steps: int) -> list[str]:
    solutions = puzzle.solutions(limit=limit, max_steps=max_steps)
    if solutions:
        lines = [f"{text} = {puzzle.target}" for text in solutions]
        return [*lines, _count(solutions, "solution"), *_caveat(solutions, "more")]
    misses = puzzle.nearest_misses(max_steps=max_steps)
    lines = [f"Nearest miss: {text} = {value}" for value, text in misses]
    caveat = _caveat(solutions, "more") or _caveat(misses, "a nearer miss")
    return ["No solution was found." if solutions.caveat else "No solution.", *lines, *caveat]


def _targets(puzzle: "Puzzle", limit: int | None, max_steps: int) -> list[str]:
    import textwrap

    targets = puzzle.targets(limit=limit, max_steps=max_steps)
    lines = textwrap.wrap(" ".join(map(str, targets)), 100, break_on_hyphens=False)
    return [*lines, _count(targets, "target"), *_caveat(targets, "more")]


def _count(found: "Found[Any]", noun: str) -> str:
    total = plural(len(found) + found.left_out, noun)
    return f"{len(found):,} of {total}" if found.left_out else total


def _caveat(found: "Found[Any]", missing: str) -> list[str]:
    """A line that says why the search may have missed something, or no line if it was complete."""
    advice = " --max-steps raises that bound." if found.out_of_steps else ""
    return [f"There may be {missing}: {found.caveat}.{advice}"] if found.caveat else []
