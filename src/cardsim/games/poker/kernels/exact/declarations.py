"""The declarations of the kernels that enumerate. They choose which lanes are alive, and put those at the front."""

from cardsim.games.poker.kernels.declarations import RankingRules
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


class FoldedSuits(Kernel):
    """The fields of an enumeration that folds suits, as `Symmetry` describes.

    Of the deals that differ only by an exchange of interchangeable suits, just one is listed: the one in which no
    suit's cards sort before those of its twin. Its weight is the number of different deals that it stands for.
    """

    suit_exchanges = Argument()
    """`Symmetry.ways`."""
    twins = Arguments()
    """`Symmetry.twins`: for each suit, the nearest earlier one that it is interchangeable with, or -1."""


class ListDeals(FoldedSuits):
    """Count through the deals as an odometer does. Each wheel is a range, or a pile of cards from the pack.

    A *pile* is some cards whose order does not matter, and its wheel goes through their combinations.
    """

    code = "listing:list_deals"
    cost = LANE_BY_LANE
    alive = Alive()
    known_cards = Argument()
    position_count = Argument()
    """How many settings all the wheels have together."""
    wheel_cards = Arguments()
    """The number of cards of each wheel but the last. The ranges come first."""
    wheel_choices = Arguments()
    """The number of choices of each of those wheels."""
    last_wheel_cards = Argument()
    """The last wheel is a pile, which may be empty."""
    range_hands = LookupTables()
    range_levels = LookupTables("uint16")
    """For each range, each hand's index into its `range_weights`."""
    range_weights = LookupTables()
    binomials = LookupTable()
    cards = Outputs()
    """The cards of the first wheel, then those of the second, and so on."""
    weight_digits = Outputs()
    current_cards = Workspace("int16")
    """An entry for each of `cards`."""
    current_weight = Workspace("int16")
    """An entry for each of `weight_digits`."""
    pack = Workspace("int16")
    """The cards that the earlier wheels have left. It is a vector longer, so that one can be loaded at any card."""
    pile = Workspace("int16")
    """The positions in that pack of a pile's cards, from the highest."""


class ListBoards(FoldedSuits):
    """Go through the ways to complete a board, by *pattern*: how many cards they have in each suit."""

    code = "listing:list_boards"
    cost = LANE_BY_LANE
    alive = Alive()
    out_of_play = Arguments()
    """The set of cards that cannot be dealt."""
    holdings = LookupTable("int16")
    """Every holding of one suit, by length."""
    pattern_ends = Arguments()
    """The position at which each pattern ends. No block has boards of two patterns."""
    first_holdings = Arguments()
    """For each pattern and each suit, where the `holdings` of that suit's length start."""
    holding_counts = Arguments()
    """For each pattern and each suit, how many such holdings there are."""
    boards = Outputs()
    """The dealt cards, as a set."""
    weight = Output()
    chosen = Workspace()
    """The index of the current holding in each of the first three suits."""


class ListRunOuts(Kernel):
    """Go through many spots of one shape, and through every way to deal the unknown cards of each.

    A deal's position is `spot * run_outs + run_out`. The unknown cards are in piles, as in `ListDeals`. The lowest few
    cards of the last pile are *tabled*: they come from `combinations`, a vector at a time.
    """

    code = "run_outs:list_run_outs"
    cost = LANE_BY_LANE
    spots = LookupTable()
    """For each spot, the set of the known cards of each holder, and last the set of the dead cards."""
    spot_count = Argument()
    sets_per_spot = Argument()
    stripped = Argument()
    """The set of the cards that the deck lacks."""
    run_outs = Argument()
    pile_cards = Arguments()
    pile_choices = Arguments()
    combinations = LookupTables("int16")
    """For each tabled card, its place in the pack in each combination, padded by one vector.

    The combinations of the first n places come before all others, whatever n is.
    """
    binomials = LookupTable()
    spot = Output()
    cards = Outputs()
    """The known cards of each holder in turn, and then the cards of each pile."""
    current_cards = Workspace("int16")
    """An entry for each of `cards`."""


class HeadsUp(RankingRules):
    """The fields of a kernel that plays two hold'em ranges against each other on each board of a block.

    It replaces the block's boards by three weighted deals: the first player's losses, ties and wins.
    """

    cost = 100 * LANE_BY_LANE
    alive = Alive()
    dealt_board = Inputs()
    known_board = Arguments()
    board_weight = Input()
    combo_count = Argument()
    own_combo_count = Argument()
    """How many of the combos, from the start, are the first player's. Those are called *own*, the rest *other*."""
    winners = Outputs()
    """For both players, as `FindWinners` gives them."""
    weight_digits = Outputs()


COMBO = RecordType(high="int64", low="int64")
CLASH = RecordType(own="int64", other="int64")
"""The indexes of two combos, one from each range, that share a card."""


class CompareKinds(HeadsUp):
    """Compare every combo with every other, a vector of boards at a time. It suits short ranges with no weights.

    Combos with the same ranks have the same strength, unless they differ in the one suit that can make a flush. Such
    combos form a *kind*, which is ranked only once. Each kind is compared with each of the other player's, and the
    pairs of combos that share a card are then subtracted.
    """

    code = "heads_up:compare_kinds"
    combos = LookupTable(COMBO)
    """The first player's and then the second's. Within each, the combos of the same ranks are together."""
    clash_count = Argument()
    clashes = LookupTable(CLASH)
    kind_of_combo = Workspace()
    kinds = Workspace()
    """For each kind, its two ranks in four bits each, and above them its holding in the flush suit. One is spare."""
    unblocked = Workspace("int32")
    """A vector for each combo: 1 where the board has neither of its cards."""
    kind_counts = Workspace("int32")
    """A vector for each kind: how many of its combos each board leaves unblocked."""
    kind_strengths = Workspace("int32")
    """A vector for each kind: its strength on each board."""


WEIGHTED_COMBO = RecordType(high="int64", low="int64", own_weight="int64", other_weight="int64")
COMBO_SUMS = RecordType(met="int64", not_lost="int64", won="int64")
"""The weight of the opposing combos that one combo meets, that it ties or beats, and that it beats."""
STRENGTH_SLOTS = 1024
"""The size of a hash table of strengths. On one board, the combos have fewer than 200 different ones."""


class SweepCombos(HeadsUp):
    """Sort the combos by strength on each board, and sweep through them once. It suits any ranges.

    The sweep goes from the weakest up, and keeps the total weight of the second range's combos that it has passed. A
    combo beats that total, less the weight of the passed combos that hold one of its own two cards.
    """

    code = "heads_up:sweep_combos"
    combos = LookupTable(WEIGHTED_COMBO)
    """The combos of both ranges. One that is in both is listed once, with both weights."""
    combo_suits = LookupTables("int16")
    """The combos as sets: a table for each suit, padded by one vector."""
    strengths = Workspace("int32")
    """The strength of each combo on the current board, padded by one vector."""
    chain_heads = Workspace()
    """A hash table. Combos of equal strength form a linked list, and a slot has its first combo plus 1, or 0."""
    next_in_chain = Workspace()
    """For each combo, the next of equal strength, or -1."""
    chain_order = Workspace()
    """For each strength from the weakest, `strength * STRENGTH_SLOTS + slot`."""
    passed_with_card = Workspace()
    """For each card, the weight of the passed combos that hold it."""
    sums = Workspace(COMBO_SUMS)
    """Each combo's sums over the block's boards. Only the first player's are used."""
