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
    """Go through the ways to complete a board, by *pattern*: how many cards they have in each suit.

    The boards are listed a *span* at a time. A later kernel may need several blocks to get through one span.
    """

    code = "listing:list_boards"
    cost = LANE_BY_LANE
    alive = Alive()
    out_of_play = Arguments()
    """The set of cards that cannot be dealt."""
    holdings = LookupTable("int16")
    """Every holding of one suit, by length."""
    pattern_ends = Arguments()
    """The number of the board at which each pattern ends. No span has boards of two patterns."""
    span = Argument()
    """How many numbers a span has: a power of two, up to a block's. Some belong to no board that is listed."""
    blocks_per_span = Argument()
    lists_again = Argument()
    """Whether every block gets its span's boards. If not, only the first block of a span, or of a run, does."""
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


class OnBoards(RankingRules):
    """The fields of a kernel that plays hold'em ranges against each other on the boards from `ListBoards`."""

    cost = 100 * LANE_BY_LANE
    alive = Alive()
    dealt_board = Inputs()
    known_board = Arguments()
    board_weight = Input()


class Outcomes(OnBoards):
    """The fields of such a kernel that replaces the boards by weighted deals."""

    winners = Outputs()
    """For each player, as `FindWinners` gives them."""
    weight_digits = Outputs()


COMBO = RecordType(high="int64", low="int64", weight="int64")
CLASH = RecordType(own="int32", other="int32")
"""The indexes of two combos that share a card."""


class ByKinds(Kernel):
    """The fields of a kernel that ranks the combos of some ranges on a vector of boards at a time.

    Combos with the same ranks have the same strength, unless they differ in the one suit that can make a flush. Those
    of one range form a *kind*, which is ranked only once.
    """

    combos = LookupTable(COMBO)
    """Those of each range in turn. Within a range, the combos of the same ranks are together."""
    first_combos = Arguments()
    """Where each range starts, and then where the last one ends."""
    first_kinds = Workspace()
    """The same for the kinds."""
    kind_of_combo = Workspace()
    kinds = Workspace()
    """For each kind, its two ranks in four bits each, and above them its holding in the flush suit. One is spare."""
    combo_weights = Workspace("int32")
    """A vector for each combo: its weight where the board has neither of its cards, and otherwise 0."""
    kind_weights = Workspace("int32")
    """A vector for each kind: the sum of those."""
    kind_strengths = Workspace("int32")
    """A vector for each kind: its strength on each board."""


class CompareKinds(Outcomes, ByKinds):
    """Add up the first player's losses, ties and wins. It suits two short ranges with no weights.

    Each kind is compared with each of the other player's, and the pairs of combos that share a card are subtracted.
    """

    code = "heads_up:compare_kinds"
    clash_count = Argument()
    clashes = LookupTable(CLASH)


class Multiway(Outcomes, ByKinds):
    """The fields of a kernel that adds up the weight of the deals that each set of players wins, for three or more.

    It sums over the widest range or the widest two, and loops over the *tuples* of a combo for each other player.
    Each block of a span takes a share of the tuples. The lane of an outcome has a bit for each of its winners.
    """

    blocks_per_span = Argument()
    tuples_per_block = Argument()
    tuple_count = Argument()
    is_heavy = Argument()
    """Whether a sum on one board may need more than 30 bits. It never needs 60."""
    tied_seats = Workspace("int32")
    """A vector with a bit for each player of a tuple who has the best strength among them."""


class SumOverOneRange(Multiway):
    """Compare each tuple's best strength with the widest range's kinds, and subtract the combos that clash with it.

    It suits tables at which all the other ranges are short.
    """

    code = "multiway:sum_over_one_range"
    seat_order = Arguments()
    """The seats of a tuple, and then the widest."""
    holder_starts = Arguments()
    """For each card, where its `holders` start, and then where the last card's end."""
    holders = LookupTable()
    """The widest range's combos that hold each card."""


class SumOverTwoRanges(Multiway):
    """Count each deal under its first winner, the *hero*, and sum over the two widest ranges besides the hero's.

    Those two need no loop over their pairs of combos. Take the weight of each one's combos that lose to the hero, and
    multiply. Then subtract the same product for the combos that hold each card, and add back the pairs of equal combos,
    which have been subtracted twice. Ties are counted likewise.
    """

    code = "multiway:sum_over_two_ranges"
    seat_orders = Arguments()
    """For each hero, all the seats: the hero's, then the others of a tuple, and then the widest two."""
    tuple_ends = Arguments()
    """The tuples are numbered, and each hero's end here."""
    shared_cards = Arguments()
    """For each hero, the set of the cards that both of the widest ranges may hold."""
    weight_by_cards = LookupTables("int32")
    """For each seat, the weight of the combo at `52 * high + low`."""
    card_sums = Workspace("int32")
    """For each of the widest two, and for its losses and its ties: a vector for each card, and one for all combos."""
    twin_sums = Workspace()
    """For the losses and for the ties, a vector with the product of the two ranges' weights, summed over the combos."""


IMAGE = RecordType(suits="int32", inversions="int32")
"""An exchange of suits. `suits` has the new suit of each, in two bits.

`inversions` has bit `4 * a + b` for each pair of interchangeable suits `a < b` that it puts in the opposite order.
"""


class CompareEachCombo(Outcomes, ByKinds):
    """For each combo of one player and each board, add up the other's combos that win, tie and lose.

    This is the method of `CompareKinds`, with the sums kept apart. The first block of a span finds them all. Then each
    vector of deals has one combo, one outcome, and a vector of boards in one *arrangement*: an order of their dealt
    cards, under one exchange of suits. The questions need not see both the hand and the board. If not, the sums are
    added up over the other, and there are far fewer deals.
    """

    code = "one_player:compare_each_combo"
    own_seat = Argument()
    """The seat of the player whose range is first in `combos`."""
    sees_hand = Argument()
    sees_board = Argument()
    blocks_per_span = Argument()
    clash_ends = LookupTable()
    """For each of the player's combos, where its `clashes` end."""
    clashes = LookupTable(CLASH)
    orbits = LookupTable()
    """For each of the player's combos, the first one that an exchange of interchangeable suits makes of it."""
    orders = Arguments()
    """For each order of the dealt board cards, which of them goes to each place, in three bits."""
    images = LookupTable(IMAGE)
    image_count = Argument()
    """If this is 0, the questions cannot tell interchangeable suits apart, and each board keeps its weight."""
    hand = Outputs()
    board = Outputs()
    """The dealt cards of each."""
    board_vectors = Workspace()
    """How many vectors of boards the span has."""
    board_cards = Workspace("int16")
    """For each of those, a vector for each dealt card, and one that marks equal suits as `inversions` does."""
    kind_sums = Workspace("int32")
    """Two vectors for each of the player's kinds: the weight of the other's combos that it beats, and that it ties."""
    sums = Workspace()
    """For each vector of boards, each combo, and a loss, a tie and a win: a vector of weights."""
    orbit_sums = Workspace()
    """For each orbit, the sum for each outcome, and its number of combos."""


class CompareAllRanges(OnBoards, ByKinds):
    """Play each of many ranges against itself and each later one, as `CompareKinds` does. It leaves no deals."""

    code = "matchups:compare_all_ranges"
    clash_ends = LookupTable()
    """For each of those pairs of ranges in turn, where its `clashes` end."""
    clashes = LookupTable(CLASH)
    totals = Workspace()
    """For each pair, the earlier range's losses, ties and wins."""


WEIGHTED_COMBO = RecordType(high="int64", low="int64", own_weight="int64", other_weight="int64")
COMBO_SUMS = RecordType(met="int64", not_lost="int64", won="int64")
"""The weight of the opposing combos that one combo meets, that it ties or beats, and that it beats."""
STRENGTH_SLOTS = 1024
"""The size of a hash table of strengths. On one board, the combos have fewer than 200 different ones."""


class SweepCombos(Outcomes):
    """Sort the combos by strength on each board, and sweep through them once. It suits any two ranges.

    The sweep goes from the weakest up, and keeps the total weight of the second range's combos that it has passed. A
    combo beats that total, less the weight of the passed combos that hold one of its own two cards.
    """

    code = "heads_up:sweep_combos"
    combo_count = Argument()
    own_combo_count = Argument()
    """How many of the combos, from the start, are the first player's. Those are called *own*, the rest *other*."""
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
