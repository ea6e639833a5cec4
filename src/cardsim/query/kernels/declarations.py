"""The declarations of the kernels that every game shares."""

import enum

from cardsim.model.kernel import (
    LANE_BY_LANE,
    Alive,
    Argument,
    Arguments,
    Input,
    Inputs,
    Kernel,
    LookupTable,
    Output,
    Outputs,
    Place,
    RecordType,
    Workspace,
)

# Expressions


class Operation(enum.IntEnum):
    """What `Arithmetic` can do, with the operands a, b and c and the constants x and y. A test gives 0 or 1."""

    FILL = 0  # x
    BETWEEN = 1  # x <= a <= y
    SCALE = 2  # a * x + y
    ADD = 3
    SUBTRACT = 4
    MULTIPLY = 5
    DIVIDE = 6
    LESS = 7
    EQUAL = 8
    BOTH = 9
    EITHER = 10
    MINIMUM = 11
    MAXIMUM = 12
    CHOOSE = 13  # a ? b : c


class Arithmetic(Kernel):
    """One operation on 16 bits."""

    code = "arithmetic:compute"
    cost = 1
    operation = Argument()
    operands = Inputs()
    x = Argument()
    y = Argument()
    result = Output()


class WideArithmetic(Arithmetic):
    """One operation on 32 bits."""

    code = "arithmetic:compute_wide"
    operands = Inputs(bits=32)
    result = Output(bits=32)


class LongArithmetic(Arithmetic):
    """One operation on 64 bits. Only fractions need so many."""

    code = "arithmetic:compute_long"
    cost = 4
    operands = Inputs(bits=64)
    result = Output(bits=64)


class Copy(Kernel):
    """The base of the kernels that copy a row to one of another width. The values must fit."""

    cost = 1
    value = Input()
    result = Output()


class Widen(Copy):
    """Copy a row of 16 bits to one of 32."""

    code = "arithmetic:widen"
    result = Output(bits=32)


class Narrow(Copy):
    """Copy a row of 32 bits to one of 16."""

    code = "arithmetic:narrow"
    value = Input(bits=32)


class WidenToLong(Copy):
    """Copy a row of 32 bits to one of 64."""

    code = "arithmetic:widen_to_long"
    value = Input(bits=32)
    result = Output(bits=64)


class NarrowFromLong(Copy):
    """Copy a row of 64 bits to one of 32."""

    code = "arithmetic:narrow_from_long"
    value = Input(bits=64)
    result = Output(bits=32)


class SplitLong(Kernel):
    """Split a value of 63 bits in two, so that it is `high * 2**HALF_BITS + low`."""

    code = "arithmetic:split_long"
    cost = 4
    value = Input(bits=64)
    high = Output(bits=32)
    low = Output(bits=32)


class LookUp(Kernel):
    """Replace each index by its entry in a table."""

    code = "arithmetic:look_up"
    cost = LANE_BY_LANE
    index = Input()
    table = LookupTable("int16")
    result = Output()


class RandomBelow(Kernel):
    """`rnd`: a number from 0 toward a bound, which may be negative."""

    code = "arithmetic:random_below"
    cost = LANE_BY_LANE
    place = Place()
    bound = Input(bits=32)
    number = Argument()
    """Which of the scenario's uses of `rnd` this is."""
    result = Output(bits=32)


class SerialRandomBelow(Kernel):
    """The fields of a game's own `rnd`, which draws from the same generator as its deals. A block has one deal."""

    alive = Alive()
    bound = Input(bits=32)
    reached = Input()
    """Whether C would have come to this `rnd`. Only then does the generator move on."""
    earlier = Inputs(bits=32)
    """The draw before this one, if there is one. It is here only so that it is made first."""
    number = Argument()
    result = Output(bits=32)


# Dealing


class DrawCards(Kernel):
    """Deal distinct cards from a pack that may lack some."""

    code = "drawing:draw_cards"
    cost = 100
    given = Inputs()
    """The places in the pack of the first cards, if ranges have chosen them."""
    pack_size = Argument()
    gap_starts = Arguments()
    """The first card of each run of cards that the pack lacks, rising."""
    gap_lengths = Arguments()
    cards = Outputs()


class DrawNumbers(Kernel):
    """Draw independent numbers, each from 0 up to its bound."""

    code = "drawing:draw_numbers"
    cost = 20
    bounds = Arguments()
    numbers = Outputs()


TREE_NODE = RecordType(first_row="int64", first_choice="int64", choices="int64")
TREE_CHOICE = RecordType(threshold="int64", values="int64", next_node="int64")
"""It is taken if 63 random bits are below its threshold and not below the one before. `values` has a byte for each
row that it sets. A `next_node` of 0 ends the walk."""


class WalkTree(Kernel):
    """Draw from a tree of weighted choices, starting at node 0. Each choice sets some rows, and leads to a node."""

    code = "walking:walk_tree"
    cost = 10 * LANE_BY_LANE
    rows_per_choice = Argument()
    nodes = LookupTable(TREE_NODE)
    choices = LookupTable(TREE_CHOICE)
    values = Outputs()
    """Rows that no choice sets are 0."""


# Deciding which deals count


class OpenBlock(Kernel):
    """Number the lanes, and bring to life those that lie within the run. Every program starts with it."""

    code = "selection:open_block"
    cost = 1
    alive = Output()
    place = Output()


class Filter(Kernel):
    """Drop the deals that fail a test. If few are left, move them to the front, so later kernels have less to do."""

    code = "selection:filter_deals"
    cost = 3
    alive = Alive()
    test = Input()
    most_to_move = Argument()
    """The most survivors, out of a full block, for which moving pays."""
    narrow_rows = Inputs()
    """With the next two, all the rows that are still needed. They are moved in place."""
    wide_rows = Inputs(bits=32)
    long_rows = Inputs(bits=64)
    survivors = Workspace("int16")


class StopAtFault(Kernel):
    """End the run just before the first live deal whose fault is not 0, and leave that in `block.fault`."""

    code = "selection:stop_at_fault"
    cost = 1
    alive = Alive()
    place = Place()
    fault = Input(bits=32)


class CountMatches(Kernel):
    """Count the live deals as matches, and end the run just after the last one that `block.produce` wants."""

    code = "selection:count_matches"
    cost = 1
    alive = Alive()
    place = Place()


class SkipBlock(Kernel):
    """The whole of a program under which no deal can match."""

    code = "selection:skip_block"
    cost = 0


# Tallies. A run covers at most 2**30 lanes, so no sum of 32-bit values, or of halves of their squares, can overflow.

MOMENTS = RecordType(
    count="int64", sum="int64", squares_low="int64", squares_high="int64", least="int64", greatest="int64"
)
"""The low and the high 32 bits of the squares are added up apart."""


class _Tally(Kernel):
    cost = LANE_BY_LANE
    counted = Input()
    """1 for the deals to count: those that are alive, and pass the measure's own filter if it has one."""
    cell = Input(bits=None)
    """It has 16 bits if there are no more than `NARROW_CELLS`, and otherwise 32."""
    cell_count = Argument()


class CountCells(_Tally):
    """Count the matches in each cell."""

    code = "tallies:count_cells"
    totals = Workspace()


class WeighCells(_Tally):
    """Add the matches' weights to their cells."""

    code = "tallies:weigh_cells"
    weight_digits = Inputs()
    totals = Workspace()
    """For each cell, a sum for each digit."""


class GatherMoments(_Tally):
    """Add each match's value to its cell's moments."""

    code = "tallies:gather_moments"
    value = Input(bits=32)
    totals = Workspace(MOMENTS)


LONG_MOMENTS = RecordType(
    count="int64",
    sum_low="int64",
    sum_high="int64",
    **{f"{product}_{half}": "int64" for product in ("low_low", "low_high", "high_high") for half in ("low", "high")},
    least="int64",
    greatest="int64",
)
"""The sums of a value's two halves and of their three products. Each product is added up in two halves again."""


class GatherLongMoments(_Tally):
    """As `GatherMoments`, for a value of 63 bits."""

    code = "tallies:gather_long_moments"
    value = Input(bits=64)
    totals = Workspace(LONG_MOMENTS)


class NumberKeys(Kernel):
    """Give each pair of a cell and a value a cell of its own, as it turns up. This makes a sparse tally."""

    code = "tallies:number_keys"
    cost = LANE_BY_LANE
    counted = Input()
    cell = Input(bits=32)
    value = Input(bits=32)
    room = Argument()
    """How many new cells there may be. When the next block might need more, the run pauses."""
    new_cell = Output(bits=32)
    count = Workspace()
    """How many new cells there are, and then how many bits the number of a slot has so far."""
    pairs = Workspace(zeroed=False)
    """For each new cell, the old cell in the high 32 bits and the value in the low 32."""
    slots = Workspace("int32", zeroed=False)
    """A hash table, in which a slot has 0 or a new cell plus one. Its size is a power of 2, and at least twice `room`.

    The part in use starts small and doubles as it fills, so that a few keys need little memory.
    """


class KeepDeals(Kernel):
    """Store the matches that `block.keep` still wants."""

    code = "tallies:keep_deals"
    cost = LANE_BY_LANE
    alive = Alive()
    place = Place()
    values = Inputs(bits=None)
    value_bits = Arguments()
    count = Workspace()
    store = Workspace(zeroed=False)
    """For each stored deal, its number and then its values."""


# Arrays that a caller brings


class ReadColumns(Kernel):
    """Take each value of a deal from a column of a table. A column has a whole number of blocks."""

    code = "columns:read_columns"
    cost = 1
    columns = LookupTable("int16")
    column_length = Argument()
    values = Outputs()


class WriteColumns(Kernel):
    """Put each value of a deal in a column. No filter may come before it."""

    code = "columns:write_columns"
    cost = 1
    values = Inputs(bits=32)
    column_length = Argument()
    columns = Workspace("int32", zeroed=False)
