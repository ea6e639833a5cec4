"""The declarations of the kernels that draw hands from ranges, and look hands up in them."""

from cardsim.model.kernel import (
    LANE_BY_LANE,
    Argument,
    Arguments,
    Inputs,
    Kernel,
    LookupTable,
    LookupTables,
    Output,
    Outputs,
    RecordType,
    ScratchRow,
    ScratchRows,
)

ALIAS_BITS = 40
ALIAS = RecordType(threshold="int64", entries="int64")
"""A column of Walker's alias table, with two entries of 32 bits.

The low entry is taken if `ALIAS_BITS` random bits are below the threshold, and otherwise the high one.
"""


class DrawCombos(Kernel):
    """Give each seat two cards from its range, by rejection sampling: on any clash, all seats draw again.

    Each *list* serves one seat or two. An entry has their four cards in its four bytes, as positions in the pack,
    which lacks the known cards. A list for one seat has that seat's cards twice.
    """

    code = "combos:draw_combos"
    cost = 4 * LANE_BY_LANE
    list_sizes = Arguments()
    is_weighted = Arguments()
    lists = LookupTables("int32")
    """The entries of each list that has no weights. The table is empty for the others."""
    alias_tables = LookupTables(ALIAS)
    """The alias table of each list that has weights. It is empty for the others."""
    card_bytes = Arguments()
    """For each of the `positions`, four times the number of its list, plus its byte in an entry."""
    positions = Outputs()
    candidates = ScratchRows(bits=32)
    """For each list, the entries that have been drawn but not yet checked for clashes."""
    accepted = ScratchRows(bits=32)
    """For each list, those that had no clash."""
    survivors = ScratchRow()
    words = ScratchRow(bits=64)


SUIT_DIGITS = 12
"""A number below this chooses evenly among one, two, three or four suits."""
NO_RANK = 60
"""In `WAY.ranks`, this stands where there is no card to deal."""

STATE = RecordType(first_column="int32", columns="int32")
"""Where the alias table of a state's choices is. `sampling.counting` explains states, ways and parts."""
WAY = RecordType(ranks="int64", first_part="int64", last_suiting="int64", slots="int64", surplus="int64")
"""One way for a seat to draw a hand.

Each byte of `ranks` is four times the rank of a card, which gets one of that rank's unused suits. Those suits, as
digits from the lowest, are the *suiting*. It says which part the hand comes from. The hand is the one in a random slot
of that part, and the draw fails if the part is too short to fill that slot.

All those choices are the digits of one random word. The draw also fails if what is left of the word is below
`surplus`, which makes the digits exactly uniform, as in Lemire's method.
"""
PART = RecordType(first_hand="int32", hands="int32")
"""Some neighbouring hands of a seat's list."""


class DrawHands(Kernel):
    """Give each seat a hand of any size from its range, by rejection sampling: at the first failure, all draw again.

    Many attempts go round the table together, and those that fail at a seat are dropped there. A narrow range draws a
    hand from its list, and fails if that clashes. A wide one is dealt unused cards from the pack, and fails unless they
    lie in the range. Each list of fields has an item for each seat, in the order in which they draw. A table is empty
    for a seat that does not use it.
    """

    code = "hands:draw_hands"
    cost = 20 * LANE_BY_LANE
    known_cards = Argument()
    attempts_per_vector = Argument()
    """About how many attempts it takes to fill a vector with deals."""
    first_cards = Arguments()
    """Which of the `positions` is the seat's first card."""
    hand_sizes = Arguments()
    from_pack = Arguments()
    """1 if the seat is dealt from the pack, and 0 if it draws from its list."""
    hand_lists = LookupTables()
    states = LookupTables(STATE)
    columns = LookupTables(ALIAS)
    """An entry has the number of a way in its low `way_bits`, and above them the next seat's state."""
    way_bits = Arguments()
    ways = LookupTables(WAY)
    dealt_suits = Arguments()
    """The most cards that any of the seat's ways gives a suit."""
    parts = LookupTables(PART)
    unused_suits = LookupTable("int8")
    """At `16 * used + digit`, the suit that a digit chooses when the mask `used` has the suits that are taken."""
    level_tables = LookupTables("uint8")
    """For a seat that is dealt from the pack, the level of weight of every possible hand, by its index."""
    level_chances = LookupTables()
    """For such a seat, the chance that a hand of each level is accepted, where 2**62 is certainty."""
    binomials = LookupTable()
    positions = Outputs()
    """The cards, as positions in the pack."""
    hands = ScratchRows(bits=64)
    """The seat's hand in each attempt."""
    attempt = ScratchRow()
    """This and the next two are the number, the state and the used cards of each attempt that has not failed."""
    state = ScratchRow(bits=32)
    used = ScratchRow(bits=64)
    choice = ScratchRow(bits=32)
    words = ScratchRow(bits=64)


class FindInTable(Kernel):
    """Whether a hand lies in a range, given the level of weight of every possible hand."""

    code = "lookup:find_in_table"
    cost = 2 * LANE_BY_LANE
    cards = Inputs()
    binomials = LookupTable()
    levels = LookupTable("uint8")
    found = Output()


class FindInList(Kernel):
    """Whether some cards lie in an ordered range, given its hands in rising order."""

    code = "lookup:find_in_list"
    cost = 10 * LANE_BY_LANE
    cards = Inputs()
    unordered = Argument()
    """The number of first cards whose order does not matter."""
    hand_count = Argument()
    hands = LookupTable()
    found = Output()
