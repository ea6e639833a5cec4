"""Describe a table in words, for the reports and for `cardsim check`."""

from cardsim.errors import plural
from cardsim.games.poker.functions.hole_cards import RangeArguments
from cardsim.games.poker.notation.cards import Slot
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.model.plan import write_number


def named_boards(table: Table) -> list[tuple[str, tuple[Slot, ...]]]:
    """Each board with its name: `board`, `board2` and so on."""
    return [(f"board{number if number > 1 else ''}", board) for number, board in enumerate(table.boards, 1)]


def summarise(table: Table) -> str:
    """One line that says what is dealt: the variant, the hands, the known cards and the stakes."""
    parts = [plural(len(table.hands), "hand") if table.course else f"{table.variant.title}, {' v '.join(table.labels)}"]
    parts += [plural(len(table.boards), "board")] * bool(table.other_boards)
    parts += [f"board {table.board_pattern}"] * bool(table.board_pattern)
    for what, slots in (*named_boards(table), ("dead", table.dead)):
        if letters := " ".join(f"{slot:T}" if isinstance(slot, Card) else "??" for slot in slots).rstrip("? "):
            parts.append(f"{what} {letters}")
    if stakes := table.stakes:
        parts.append(f"stacks {' '.join(write_number(float(stack)) for stack in stakes.stacks)}")
        parts += [f"dead money {write_number(float(stakes.dead_money))}"] * bool(stakes.dead_money)
    return ", ".join([*parts, describe_unknown_cards(table.dealt, 52 - table.removed.bit_count())])


def describe_unknown_cards(dealt: int, pack_size: int) -> str:
    """The end of that line. It is stored in `setup_text`, so it keeps the released wording."""
    return f"{plural(dealt, 'card')} dealt from {pack_size}"


def describe_ranges(table: Table, range_arguments: RangeArguments) -> list[str]:
    """A line for each player's range and each range in `in_range`, for `cardsim check`."""
    asked = range_arguments.distinct()
    if not (table.drawn_ranges or asked):
        return []
    from cardsim.games.poker.ranges import describe_range  # it needs NumPy

    lines = [f"p{seat + 1} has {describe_range(hands, table.removed)}" for seat, hands in table.ranges.items()]
    lines += [f"the board has {describe_range(table.board_range, table.removed)}"] if table.board_range else []
    return lines + [f"in_range tests for {describe_range(hands, 0)}" for hands in asked]
