"""The declarations of the arithmetic game's kernels.

A *hand* is given as its row in the list of all the distinct hands that a deck can deal. A target is given as its
*column*, which is its position among the possible targets. A hand's *index* is the sum of one *term* for each of its
cards, as `hands.py` explains.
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
    """Sort each deal's cards into ascending order."""

    code = "dealing:sort_cards"
    cost = 20
    cards = Inputs()
    ascending = Outputs()


class FindHands(Kernel):
    """Find the hand that some cards make. They are given as their places in the pack, in ascending order."""

    code = "dealing:find_hands"
    cost = 4 * LANE_BY_LANE
    places = Inputs()
    terms = LookupTables("int32")
    """For each card of a hand, the term for each place in the pack."""
    hand_of_index = LookupTable("int32")
    hand = Output(bits=32)


class DrawAnyHand(Kernel):
    """Draw a hand, each as likely as any other."""

    code = "dealing:draw_any_hand"
    cost = 2 * LANE_BY_LANE
    hand_count = Argument()
    hand = Output(bits=32)


class ListHands(Kernel):
    """Enumerate each hand with each target, weighted by the number of ways to deal them."""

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
    """The number of ways to deal each target. It is empty if there is one way for each."""
    targets_share_pack = Argument()
    """Whether the target is dealt from the same pack, so that each equal card in the hand leaves one way fewer."""
    hand = Output(bits=32)
    column = Output()
    weight_digits = Outputs()


class LookUpHand(Kernel):
    """An entry of a table that has a row for each hand."""

    code = "dealing:look_up_hand"
    cost = LANE_BY_LANE
    hand = Input(bits=32)
    column = Input()
    row_length = Argument()
    table = LookupTable("int32")
    entry = Output(bits=32)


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
    """For each card of the pack, the position of its value among the deck's values."""
    put_back = Argument()
    """Whether cards are drawn with replacement."""
    target_count = Argument()
    target_is_card = Argument()
    terms = LookupTables()
    """For each card of a hand, the spare one included, the term for each value."""
    hand_of_index = LookupTables("int32")
    """The table for hands without the spare card, and then the one for hands with it."""
    solutions = LookupTables("int32")
    """A table of solution counts for each of those hand sizes and each set of barred operations."""
    row_length = Argument()

    rounds = Output(bits=32)
    seconds = Output(bits=32)
    void_rounds = Output(bits=32)
    wrong_answers = Output(bits=32)
    players_left = Output(bits=32)
    points = Outputs(bits=32)

    drawn = Workspace()
    """The places in the pack of the cards that this round has drawn so far, in ascending order."""
    hand = Workspace()
    knocks = Workspace()
    """This round's knocks, in order of time."""
    found_ms = Workspace()
    """When each player finds a solution."""
    points_so_far = Workspace()


VALUE_LIST = RecordType(start="int64", size="int64", bounded="int64")
"""Where the list of one sub-hand's values lies in `SolveHands.items`, and whether a bound cut it short.

`start` counts from 1, and includes all the words that have been discarded. So a list is missing or out of date exactly
when its start is not greater than `discarded`.
"""
SOLVER_STATE = RecordType(
    end="int64", discarded="int64", mask="int64", filled="int64", bounded="int64", below="int64", above="int64"
)
"""What the solver keeps between its steps.

- `end`: how many words of `items` are in use.
- `discarded`: how many words have been thrown away to make room.
- `mask`, `filled`: the size of the hash table less one, and how many of its slots are taken.
- `bounded`: whether a bound has cut short the list that is being built.
- `below`, `above`: the nearest numbers made so far below the window and above it.
"""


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
    first_indices = Arguments()
    """For each size of sub-hand, the index at which sub-hands of that size start."""
    targets = LookupTable()
    target_count = Argument()

    operations = Argument()
    """A bit mask of the allowed operations."""
    whole_steps = Argument()
    """Whether every step must give a whole number."""
    least_step = Argument()
    """The least value that a step may give."""
    may_leave_cards = Argument()
    item_words = Argument()
    """The words in one item of a list: 1 to find the nearest numbers, or 3 to count solutions."""

    answers = Workspace("int32")
    """A row for each hand of the block, with the nearest whole number to each target, or its number of solutions."""
    row_length = Argument()
    reachable_column = Argument()
    """The column that says how many of the targets can be made."""
    bounded_column = Argument()
    """The column that says whether a bound cut the search short."""

    state = Workspace(SOLVER_STATE)
    parts = Workspace()
    """The index of each sub-hand of the current hand, by its bit mask."""
    lists = Workspace(VALUE_LIST)
    """The list of each sub-hand, by its index."""
    item_room = Argument()
    items = Workspace(zeroed=False)
    """The items of all the lists, end to end."""
    slot_room = Argument()
    slots = Workspace(zeroed=False)
    """A hash table of the items in the list that is being built, to drop duplicates."""
    window = Workspace()
    """For each number from `window_start` on, whether the current hand has made it, or by how many formulas.

    It covers the targets, and perhaps a margin on either side. A vector of spare entries follows.
    """
    window_start = Argument()
    window_size = Argument()


class SolveWholeHands(SolveHands):
    """The same, but quicker, for whole steps with no powers or roots. It cannot count solutions."""

    code = "solving_whole:solve_whole_hands"
    window_bits = Workspace("uint32")
    """The window as a bitmap, in whole vectors."""
