"""The declarations of the arithmetic game's kernels.

A *hand* is its row in the list of all the different hands that a deck can deal. A target's *column* is its place among
the targets. A hand's *number* is the sum of a term for each of its cards, taken in rising order, and tells it from
every other hand of its size.
"""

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
    RecordType,
    Workspace,
)


class SortCards(Kernel):
    """Put cards in rising order."""

    code = "dealing:sort_cards"
    cost = 20
    cards = Inputs()
    rising = Outputs()


class FindHands(Kernel):
    """From rising places in the pack to the hand."""

    code = "dealing:find_hands"
    cost = 4 * LANE_BY_LANE
    places = Inputs()
    terms = LookupTables("int32")
    """For each card of a hand, the term for each place in the pack."""
    hand_of_number = LookupTable("int32")
    hand = Output(wide=True)


class DrawAnyHand(Kernel):
    """Draw a hand, each as likely as any other."""

    code = "dealing:draw_any_hand"
    cost = 2 * LANE_BY_LANE
    hand_count = Argument()
    hand = Output(wide=True)


class ListHands(Kernel):
    """Go through each hand with each target."""

    code = "dealing:list_hands"
    cost = 4 * LANE_BY_LANE
    alive = Alive()
    hand_count = Argument()
    hand_size = Argument()
    hand_cards = LookupTable("int32")
    hand_ways = LookupTable()
    """The number of ways to deal each hand."""
    hands_have_weights = Argument()
    targets = Arguments()
    target_ways = Arguments()
    targets_share_pack = Argument()
    """Whether each card of a hand leaves one target fewer of its value."""
    hand = Output(wide=True)
    column = Output()
    weight_digits = Outputs()


class LookUpHand(Kernel):
    """An entry of a table that has a row for each hand."""

    code = "dealing:look_up_hand"
    cost = LANE_BY_LANE
    hand = Input(wide=True)
    column = Input()
    row_length = Argument()
    table = LookupTable("int32")
    entry = Output(wide=True)


STYLE = RecordType(skill="int64", search_ms="int64", bluff="int64")


class PlayGames(Kernel):
    """Play a whole game among model players in each live lane."""

    code = "playing:play_games"
    cost = 1000 * LANE_BY_LANE
    alive = Alive()
    styles = LookupTable(STYLE)
    point_limit = Argument()
    players_needed = Argument()
    """How many must still be in for the game to go on."""
    deadline_ms = Argument()
    barrings = Argument()
    """How many sets of barred operations there are."""
    bar_at_random = Argument()
    face_down = Argument()
    has_spare = Argument()

    hand_size = Argument()
    pack = Arguments()
    """Each card's place among the values."""
    put_back = Argument()
    target_count = Argument()
    target_is_card = Argument()
    terms = LookupTables()
    """For each card of a hand, the spare one included, the term for each value."""
    hand_of_number = LookupTables("int32")
    """For hands without the spare card, and then with it."""
    solutions = LookupTables("int32")
    """For each of those and each barring, a row of counts for each hand."""
    row_length = Argument()

    rounds = Output(wide=True)
    seconds = Output(wide=True)
    void_rounds = Output(wide=True)
    wrong_answers = Output(wide=True)
    players_left = Output(wide=True)
    points = Outputs(wide=True)

    drawn = Workspace()
    """The places in the pack of a round's cards so far, rising."""
    hand = Workspace()
    knocks = Workspace()
    found_ms = Workspace()
    """When each player finds a solution."""
    points_so_far = Workspace()


PART_LIST = RecordType(start="int64", size="int64", bounded="int64")
"""A list of what some cards make. Its start counts from 1, over all the items that there have ever been."""
SOLVER_STATE = RecordType(
    end="int64", flushed="int64", mask="int64", filled="int64", bounded="int64", below="int64", above="int64"
)
"""Where the items end, and how many have been let go; the hash table's size less one, and its load; whether a bound
has cut the list at hand; the nearest numbers made on either side of the window."""


class SolveHands(Kernel):
    """Solve the hands from `block.start` up to `block.stop`. It is called by itself, not as part of a program."""

    code = "solving:solve_hands"
    cost = 0
    hand_size = Argument()
    hand_cards = LookupTable("int32")
    hand_places = LookupTable("int32")
    """Each card's place among the deck's values."""
    terms = LookupTables()
    """For each card of a hand, the term for each value."""
    first_numbers = Arguments()
    """For each size of part, how many smaller parts there are."""
    targets = LookupTable()
    target_count = Argument()

    operations = Argument()
    """A bit for each that is allowed."""
    whole_steps = Argument()
    least_step = Argument()
    may_leave_cards = Argument()
    item_words = Argument()
    """1 to find the nearest numbers, or 3 to count solutions."""

    answers = Workspace("int32")
    """A row for each hand. For each target it has the nearest whole number made, or else the number of solutions."""
    row_length = Argument()
    reachable_column = Argument()
    """Where a row says how many targets can be made."""
    bounded_column = Argument()
    """Where it says whether a bound cut the search."""

    state = Workspace(SOLVER_STATE)
    parts = Workspace()
    """The number of each part of the hand at hand."""
    lists = Workspace(PART_LIST)
    """By the number of their part."""
    item_room = Argument()
    items = Workspace()
    slot_room = Argument()
    slots = Workspace()
    """A hash table of what the list at hand has."""
    window = Workspace()
    """A count for each number from the least target to the greatest."""
