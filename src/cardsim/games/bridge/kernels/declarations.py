"""The declarations of bridge's kernels.

A *holding* is a seat's cards in one suit, with a bit for each rank and the two lowest. A hand is four holdings:
spades, hearts, diamonds and clubs. A deal is 16: North's hand, then East's, South's and West's. A seat's *room* is
the number of cards that it has yet to get.
"""

from cardsim.jit.batches import BatchedDraws
from cardsim.model.kernel import (
    LANE_BY_LANE,
    Alive,
    Argument,
    Arguments,
    Input,
    Inputs,
    Kernel,
    LookupTable,
    LookupTables,
    Output,
    Outputs,
    OutputsInUse,
    RecordType,
    ScratchRow,
    Workspace,
)
from cardsim.query.kernels.declarations import SerialRandomBelow

# Functions of a deal


class CountCards(Kernel):
    """How many cards of some ranks one holding has, or the four of a hand."""

    code = "counting:count_cards"
    cost = 4
    holdings = Inputs()
    ranks = Argument()
    count = Output()


class _Solver(Kernel):
    cost = 10**9
    in_python = slow = True
    alive = Alive()


class SolveDeal(_Solver):
    """Each declarer's double-dummy tricks in one strain. They are 0 in a dead lane and for an unused declarer."""

    code = "solver:solve_deal"
    holdings = Inputs()
    strain = Argument()
    wanted = OutputsInUse()
    tricks = Outputs()


class FindPar(_Solver):
    """North-South's par score, and the first par contract."""

    code = "solver:find_par"
    tricks = Inputs()
    """For each strain, the tricks of the four declarers."""
    vulnerable = Argument()
    dealer = Argument()
    """A seat, or -1 if there is none."""
    score = Output()
    level = Output()
    strain = Output()
    doubled = Output()
    seats = Output()


# Making whole deals


class DealCards(BatchedDraws):
    """Give each card to a seat in proportion to the room that the seat has left, so all deals are equally likely.

    There is one batched draw for each card. Rooms come as three running totals: North's, North's and East's, and
    those of all but West.
    """

    code = "dealing:deal_cards"
    cost = 400
    predealt = Arguments()
    pack = Arguments()
    """Each suit's cards to deal."""
    has_own_rooms = Arguments()
    """For each suit, whether the seats' numbers of cards in it are already settled."""
    own_rooms = Inputs()
    """Three for each suit."""
    shared_rooms = Inputs()
    """Three, for all the suits that have none of their own."""
    stream = Argument()
    holdings = Outputs()
    draws = ScratchRow()


class JoinHands(Kernel):
    """Put together two parts of the pack that were dealt apart."""

    code = "dealing:join_hands"
    cost = 16
    first = Inputs()
    second = Inputs()
    holdings = Outputs()


class ExchangeHands(Kernel):
    """Follow each deal with copies in which the hands have changed seats."""

    code = "dealing:exchange_hands"
    cost = 16 * LANE_BY_LANE
    dealt = Inputs()
    orders = Arguments()
    """Four for each copy: whose hand each seat has."""
    holdings = Outputs()


class LoadDeals(Kernel):
    """Take deals from a table."""

    code = "dealing:load_deals"
    cost = 16 * LANE_BY_LANE
    deal_count = Argument()
    deals = LookupTable("int16")
    holdings = Outputs()


class ClassicShuffle(Kernel):
    """The deals of Debian's `dealer`, in order. It keeps the pack in 52 slots, 13 to a seat."""

    code = "classic:classic_shuffle"
    cost = 200 * LANE_BY_LANE
    seed = Argument()
    first_cards = Arguments()
    """The card in each slot before the first shuffle, as `16 * suit + rank`."""
    free_slots = Arguments()
    """The slots that have no predealt card."""
    draw_limit = Argument()
    """A draw that is not below this is made again."""
    exchange_from = Arguments()
    """With `exchange_to`, the two seats that change hands for each deal of a group. The first deal is shuffled."""
    exchange_to = Arguments()
    holdings = Outputs()


class ClassicRandomBelow(SerialRandomBelow):
    """`rnd` as Debian's `dealer` has it."""

    code = "classic:classic_random_below"
    cost = 1


CLASS_RUN = RecordType(end="int64", first_way="int64", first_other_way="int64", other_ways="int64")
"""A run is the classes in which the seats have given numbers of cards in each half. `end` is the number of the class
after its last. The other parts say which ways of each half it pairs."""


class ListClasses(Kernel):
    """Go through the classes of an enumeration: each way for one half of the pack, with each that fits for the other.

    Each half has a table for each holding and for each digit of its weights. All end in a vector of padding.
    """

    code = "listing:list_classes"
    cost = 4 * LANE_BY_LANE
    run_count = Argument()
    runs = LookupTable(CLASS_RUN)
    predealt = Arguments()
    half_holdings = LookupTables("int16")
    half_digits = LookupTables("int16")
    other_holdings = LookupTables("int16")
    other_digits = LookupTables("int16")
    holdings = Outputs()
    weight_digits = Outputs()


# Direct sampling, which `cardsim.games.bridge.direct.sampling` describes

HAND_CLASS = RecordType(
    case="int8", spades="int8", hearts="int8", diamonds="int8", clubs="int8", major_points="int8", minor_points="int8"
)
CLASS_ODDS = RecordType(threshold="int64", ceiling="float64")
"""A class is drawn if 62 random bits are below its threshold and not below the one before. Its ceiling is the most
that the second seat's chance to fit can be."""
HOLDING_GROUP = RecordType(count="int64", start="int64")
"""The holdings of one suit, length and number of points."""


class DrawFirstSeat(Kernel):
    """Choose which of a block's deals to draw, and draw the first seat's hand in each.

    The other deals cannot match, and are passed over. A lane holds a drawn deal, whose place is in `block.offsets`.
    """

    code = "direct:draw_first_seat"
    cost = 40 * LANE_BY_LANE
    alive = Alive()
    pack = Arguments()
    gap_scale = LookupTable("float64")
    """One entry: minus one over the logarithm of the chance that a deal is passed over."""
    classes = LookupTable(HAND_CLASS)
    class_odds = LookupTable(CLASS_ODDS)
    guide = LookupTable()
    """For the top bits of a draw, the first class that it may fall into."""
    guide_shift = Argument()

    point_counts = Arguments()
    """For each case, how many different numbers of points a suit can have."""
    holding_groups = LookupTables(HOLDING_GROUP)
    """For each case: by suit, then length, then points."""
    holdings = LookupTables("int16")
    """For each case, its allowed holdings in the order of `holding_groups`."""
    second_rooms = Arguments()
    third_rooms = Arguments()

    second_must_fit = Argument()
    group_cards = Arguments()
    """Four holdings for each group of cards from which the second seat takes."""
    first_takes = LookupTable("int32")
    """From the first seat's take, as a number in base 14, to its place in `fit_chances` and `running_ways`."""
    fit_chances = LookupTable("float64")
    take_count = Argument()
    takes = LookupTable()
    """The second seat's takes that fit, with a byte for each group."""
    running_ways = LookupTable()
    """For each take of the first seat, the running number of the second's hands over `takes`."""

    hand = Outputs()
    cards_left = Outputs()
    case = Output()
    second_take = Outputs()
    """How many cards the second seat takes from each group."""
    third_room = Output()


class TakeCards(Kernel):
    """A seat takes so many cards from each group, each card in proportion to the room that the seat has left."""

    code = "direct:take_cards"
    cost = 1500
    pack = Inputs()
    rooms = Inputs()
    """One for each group."""
    group_cards = Arguments()
    stream = Argument()
    hand = Outputs()
    cards_left = Outputs()


class PlaceHands(Kernel):
    """Put four hands in their seats, with the predealt cards."""

    code = "direct:place_hands"
    cost = 50
    case = Input()
    drawn = Inputs()
    """The hands in the order in which they were drawn."""
    turns = Arguments()
    """Four for each case: when each seat's hand was drawn."""
    predealt = Arguments()
    holdings = Outputs()


class DropOverlaps(Kernel):
    """A deal that fits several cases stays alive only where the first of them drew it."""

    code = "direct:drop_overlaps"
    cost = 4 * LANE_BY_LANE
    alive = Alive()
    case = Input()
    holdings = Inputs()
    seats = Arguments()
    """The seat of each case."""
    points = LookupTables("int16")
    """For each case: by suit and holding, its points, or -1 if it is not allowed."""
    total_counts = Arguments()
    """For each case, how many different totals of points a hand can have."""
    allowed = LookupTables("int16")
    """For each case: by the lengths of three suits and the total, whether such a hand is allowed."""


# Printing

TEMPLATE_PART = RecordType(kind="int64", column="int64", size="int64", text_start="int64", text_length="int64")
"""A `TemplatePart` of a template, with its text as a stretch of `template_text`."""


class PrintBoards(Kernel):
    """Fill a template with boards. It is called directly, not as part of a program."""

    code = "printing:print_boards"
    cost = 0
    board_count = Argument()
    column_count = Argument()
    boards = LookupTable()
    part_count = Argument()
    parts = LookupTable(TEMPLATE_PART)
    template_text = LookupTable("uint8")
    """It starts with 32 blanks and ends in 32 bytes of padding, since text is copied 32 bytes at a time."""
    text = Workspace("uint8")
    text_length = Workspace()
