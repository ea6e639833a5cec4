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
    Cache,
    Input,
    Inputs,
    Kernel,
    LookupTable,
    LookupTables,
    Output,
    Outputs,
    RecordType,
    ScratchRow,
    SolverKernel,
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


class SolveDeal(SolverKernel):
    """Declarer's double-dummy tricks in one strain, for some declarers and opening leads."""

    code = "solver:solve_deal"
    holdings = Inputs()
    strain = Argument()
    declarers = Arguments()
    leads = Arguments()
    """For each output, a card or `BEST_LEAD`."""
    tricks = Outputs()


class FindPar(Kernel):
    """North-South's par score, and the first par contract."""

    code = "solver:find_par"
    cost = 10**6
    in_python = slow = True
    alive = Alive()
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
    tables = LookupTable("uint8")
    """For each deal, an entry for each of `tricks`."""
    holdings = Outputs()
    tricks = Outputs()
    """Twenty, or none."""


WINDOW_DEALS = 1 << 15
"""A library is read this many deals at a time, which is a whole number of blocks."""
WINDOW_COLUMNS = (0, 3, 6, 9, 13, 15, 19)
"""A window has a column of 32-bit words for each of these bytes of a `.zrd` record: one for each suit's cards, and then
the tricks in notrump, in spades and hearts, and in diamonds and clubs."""


class LoadLibrary(Kernel):
    """Take deals from a `.zrd` file, of which it holds one window."""

    code = "dealing:load_library"
    cost = 600
    reader = LookupTable()
    """One entry: the address of a function that fills `window` with the window that has the current block."""
    window = Cache("int32")
    window_end = Cache()
    """One entry: the deal after those in `window`, or 0 if that holds none."""
    holdings = Outputs()
    tricks = Outputs()
    """Twenty, or none."""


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
    """The `rnd` of Debian's `dealer`, which draws from the same generator as its shuffle."""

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

THRESHOLD_BITS = 62
TAKE_BITS = 4
HOLDING_GROUP = RecordType(count="uint16", start="uint16", surplus="uint16")
"""The holdings of one case, suit, length and number of points. `surplus` is 2**32 modulo their count."""


class ChooseDeals(Kernel):
    """Choose which of a block's deals to draw. The others cannot match, and are passed over.

    Each drawn deal gets a lane, and its place goes into `block.offsets`.
    """

    code = "direct:choose_deals"
    cost = 4 * LANE_BY_LANE
    alive = Alive()
    gap_scale = LookupTable("float64")
    """One entry: one over the logarithm of the chance that a deal is passed over."""
    stream = Argument()
    zero = Output()
    """0 in every lane. The next step reads it, and so comes after this one."""
    words = ScratchRow(bits=64)


class DrawOutcome(Kernel):
    """Draw an outcome from one of several distributions. The outcomes of all of them are numbered consecutively."""

    code = "direct:draw_outcome"
    cost = 5 * LANE_BY_LANE
    distribution = Input()
    thresholds = LookupTable()
    """An outcome is drawn if `THRESHOLD_BITS` random bits are below its threshold, and not below the one before."""
    guide = LookupTable("int32")
    """By distribution and the top `guide_bits` of the draw, the first outcome that the draw may fall into."""
    guide_bits = Argument()
    columns = LookupTables("int16")
    """For each of the `values`, its entry for each outcome."""
    stream = Argument()
    values = Outputs()
    words = ScratchRow(bits=64)


class PickHoldings(Kernel):
    """In each suit, draw one of the holdings of a group, each as likely as any other."""

    code = "direct:pick_holdings"
    cost = 8 * LANE_BY_LANE
    group_numbers = Inputs()
    groups = LookupTables(HOLDING_GROUP)
    holdings = LookupTables("int16")
    """For each suit, the holdings in the order of its groups."""
    pack = Arguments()
    stream = Argument()
    hand = Outputs()
    cards_left = Outputs()
    words = ScratchRow(bits=32)


class TakeCards(BatchedDraws):
    """A seat takes a given number of cards from each group of cards, at random.

    Each group uses `most_left` of the batched draws, whose bounds are 1, 2, 3 and so on.
    """

    code = "direct:take_cards"
    cost = 1500
    pack = Inputs()
    room = Input()
    take = Input()
    """How many cards it takes from each group, in `TAKE_BITS` each. The last group fills the rest of its room."""
    group_cards = Arguments()
    """Four holdings for each group."""
    most_left = Arguments()
    """For each group, the most of its cards that the pack can have. That is 39 at most."""
    stream = Argument()
    hand = Outputs()
    cards_left = Outputs()
    draws = ScratchRow()
    pattern = ScratchRow()


class IsInSet(Kernel):
    """Whether a hand is in a set of hands, such as one case's."""

    code = "direct:is_in_set"
    cost = 4 * LANE_BY_LANE
    hand = Inputs()
    terms = LookupTables("int32")
    """For each suit, what each holding adds to the hand's place in `allowed`. A negative place counts as 0."""
    allowed = LookupTable("uint8")
    result = Output()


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


# Printing

TEMPLATE_PART = RecordType(kind="int64", column="int64", size="int64", text_start="int64", text_length="int64")
"""A `TemplatePart`, with its text as a slice of `template_text`."""
LOW_RANKS = 7
"""A holding is printed in two pieces, of which the second has this many ranks."""


class PrintBoards(Kernel):
    """Fill a template with boards. It is called directly, not as part of a program."""

    code = "printing:print_boards"
    cost = 0
    board_count = Argument()
    column_count = Argument()
    boards_address = Argument()
    """Where the table of boards starts. Its entries have 64 bits."""
    part_count = Argument()
    parts = LookupTable(TEMPLATE_PART)
    template_text = LookupTable("uint8")
    """It starts with 32 blanks and ends in 32 bytes of padding, since text is copied 32 bytes at a time."""
    ranks_text = LookupTable("uint8")
    """32 bytes for each set of the low ranks, and then for each set of the high ones."""
    spaced_ranks_text = LookupTable("uint8")
    """The same with a blank after each rank."""
    text = Workspace("uint8")
    text_length = Workspace()
