"""Describe one poker range, for `cardsim range`: its grid, its combos, and how it hits a board."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import printable
from cardsim.games.poker.keys import KEYS
from cardsim.games.poker.range_grid import grid_lines, weighted_combos
from cardsim.games.poker.table import Table, read_table
from cardsim.model.cards import Card
from cardsim.model.estimates import write_estimate, write_share
from cardsim.report.rows import short_number
from cardsim.results.rows import Row
from cardsim.results.tables import build_tables
from cardsim.runs.poker import read_scenario
from cardsim.runs.single import run_scenario
from cardsim.study.plain_entries import from_plain
from cardsim.text.entry import declare
from cardsim.text.located import Text, read_file
from cardsim.text.warnings import collect_warnings

_TRIALS = 30_000_000
_STREETS = ("flop", "turn", "river")
_DRAWS = {
    "flush draw": "flush_draw(p1, {0})",
    "nut flush draw": "nut_flush_draw(p1, {0})",
    "backdoor flush draw": "backdoor_flush_draw(p1, {0})",
    "straight draw to two ranks or more": "straight_draw(p1, {0}) >= 2",
    "gutshot": "straight_draw(p1, {0}) == 1",
    "flush and straight draw": "flush_draw(p1, {0}) and straight_draw(p1, {0})",
    "two overcards and no pair": "overcards(p1, {0}) >= 2 and made(p1, {0}) <= ACE_HIGH",
}


class _Share(NamedTuple):
    label: str
    share: float
    stderr: float | None


@collect_warnings()
def summarise_range(hands: Text, keys: Mapping[str, Text], seed: int) -> str:
    """The text to print. `keys` are further keys of a poker scenario, such as `board`."""
    entries: dict[str, Any] = {"players": [hands], "trials": _TRIALS, **keys}
    table = _read_table(entries)
    combos, possible = weighted_combos(table)
    part = write_share(float(combos / possible), 1)
    lines = [f"{printable(table.labels[0])}: {_amount(combos)} of {possible:,} combos, {part}"]
    if table.variant.hole == 2:
        lines += ["", *grid_lines(table)]

    street, title, is_known = _street(table)
    entries["frequency"] = {"made": f"made(p1, {street})" if table.board else "rank(p1)"}
    if street in _STREETS[:2]:
        entries["average"] = {label: test.format(street) for label, test in _DRAWS.items()}
    scenario = read_scenario(entries)
    tables = build_tables([run_scenario(scenario, scenario.deals_key(seed))])
    lines += ["", title + ("" if scenario.exact else f", from {_TRIALS:,} deals with seed {seed}")]
    made = [_share(row["label"].replace("_", " ").lower(), row, "share") for row in reversed(tables["frequencies"])]
    draws = [_share(row["measure"], row, "mean") for row in tables["averages"]]
    for heading, shares in (("made hands", made), ("draws", draws)):
        lines += _breakdown(heading, shares, combos if is_known else None)
    return "\n".join(lines) + "\n"


def _read_table(entries: Mapping[str, Any]) -> Table:
    """The table of the scenario. Its file, if it names one, is relative to the current folder."""
    given = from_plain({"game": "poker", "frequency": "rank(p1)", **entries}).fields()
    return read_table({**given, **declare(given, KEYS)}, lambda name, _=None: read_file(Path(name.text().value)))


def _street(table: Table) -> tuple[str, str, bool]:
    """The last street that the board has reached, a title for it, and whether all its cards are known."""
    if not table.board:
        return "", "At the showdown", False
    known = [place for place, slot in enumerate(table.board, 1) if isinstance(slot, Card)]
    cards = max(3, *known, table.board_range.cards if table.board_range else 0)
    letters = " ".join(f"{slot:T}" if isinstance(slot, Card) else "??" for slot in table.board[:cards])
    title = f"On {printable(table.board_pattern) or letters}" if known or table.board_pattern else "On all flops"
    return _STREETS[cards - 3], title, len(known) == cards


def _share(label: str, row: Row, column: str) -> _Share:
    return _Share(label, row[column], None if row["exact"] else row["stderr"])


def _breakdown(heading: str, shares: Sequence[_Share], combos: Fraction | None) -> Iterator[str]:
    """The shares that are not 0. With `combos`, each is also given as a number of those."""
    if shares := [one for one in shares if one.share]:
        yield from ("", f"  {heading}")
    for label, share, stderr in shares:
        figure = write_share(share, 2) if stderr is None else write_estimate(share, stderr, percent=True)
        count = "" if combos is None else f"{_amount(share * combos):>9}"
        yield f"    {label:<35}{count}  {figure:>7}  {'#' * round(40 * share)}".rstrip()


def _amount(combos: Fraction | float) -> str:
    return short_number(round(float(combos), 2), ",")
