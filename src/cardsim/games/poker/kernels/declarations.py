"""The declarations of poker's kernels, and the encodings that they share.

- A *card* is `4 * rank + suit`, where the two is rank 0 and the ace rank 12.
- A *set* of cards is four rows or four arguments, one for each suit, with a bit for each rank. One suit of a set is
  called a *holding*. Where a kernel works on one deal at a time, a set is one number with a bit for each card.
- A *hand* from a range is one number with a card in each byte.
- A *strength* is two 16-bit values, which are compared in turn. A better hand's is greater. The top three bits of
  `major` are the hand's *class*, such as two pair. Its other 13 bits mark the ranks of the pairs, trips or quads (in a
  full house, only the trips). `minor` marks the ranks that break ties. A hand with no pair has the class of one pair,
  with no rank marked, so that nine rankings fit in three bits.

For example, KK774 has the class of two pair and the bits of the king and the seven in `major`, and the four in `minor`.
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
    ScratchRow,
    ScratchRows,
    Workspace,
)

# Ranking hands


class AddCards(Kernel):
    """Add single cards to a set."""

    code = "sets:add_cards"
    cost = 30
    before = Inputs()
    cards = Inputs()
    after = Outputs()


class RankingRules(Kernel):
    """The fields that say how a variant ranks hands. `Variant.rules` gives their values."""

    low_ace = Argument()
    """The bit to which an ace is copied so that it can start the lowest straight, or 0 if it cannot."""
    trips_class = Argument()
    """This and the next three are the classes of the rankings whose order differs between variants."""
    straight_class = Argument()
    flush_class = Argument()
    full_house_class = Argument()


class _OneSet(Kernel):
    dealt = Inputs()
    known = Arguments()
    """The hand is the union of the dealt set and the known one."""


class RankHand(_OneSet, RankingRules):
    """The strength of the best five of 5 to 9 cards."""

    code = "ranking:rank_hand"
    cost = 100
    card_count = Argument()
    major = Output()
    minor = Output()


class RankAceToFive(_OneSet):
    """For razz: the strength of the lowest five cards, measured as a high hand, so that less is better.

    Aces are low, and straights and flushes do not count.
    """

    code = "ranking:rank_ace_to_five"
    cost = 80
    major = Output()
    minor = Output()


class RankEightOrBetter(_OneSet):
    """The best low of eight or better from any five cards. It is 0 if there is none, and greater for a better low."""

    code = "ranking:rank_eight_or_better"
    cost = 30
    low = Output()


class OmahaHand(Kernel):
    """The fields of a hand that plays exactly two hole cards. Hole and board each have a dealt and a known set."""

    dealt_hole = Inputs()
    known_hole = Arguments()
    dealt_board = Inputs()
    known_board = Arguments()


class RankOmaha(OmahaHand):
    """The strength of the best high hand."""

    code = "omaha:rank_omaha"
    cost = 400
    major = Output()
    minor = Output()


class RankOmahaLow(OmahaHand):
    """The best low of eight or better, as `RankEightOrBetter` gives it."""

    code = "omaha:rank_omaha_low"
    cost = 50
    low = Output()


class Classify(Kernel):
    """From the major value of a high hand's strength to its ranking: 0 for nothing, up to 8."""

    code = "pots:classify"
    cost = 4
    major = Input()
    ranking = Output()


class FindWinners(Kernel):
    """For each player, how many share the best hand if this player is among them, and otherwise 0."""

    code = "pots:find_winners"
    cost = 20
    majors = Inputs()
    minors = Inputs()
    winners = Outputs()


# What a hand has with a board


class SuitSymmetric(Kernel):
    """A kernel whose outputs stay the same if two suits are exchanged in all its sets of cards.

    A function may give cards to any other kernel only if it declares that it looks at all four suits by name.
    """


class BoardTexture(SuitSymmetric):
    """Whether a board is paired, how many suits it has, and the value of its highest card."""

    code = "features:board_texture"
    cost = 40
    board = Inputs()
    paired = Output()
    suits = Output()
    high_card = Output()


class Pairings(SuitSymmetric):
    """Whether a hand has top pair, an overpair and a set."""

    code = "features:pairings"
    cost = 50
    hole = Inputs()
    board = Inputs()
    top_pair = Output()
    overpair = Output()
    set = Output()


class Draws(SuitSymmetric):
    """Whether a hand has a flush draw, and how many ranks would give it a straight.

    A flush draw must use a hole card. A rank counts only if its straight is higher than any on the board alone.
    """

    code = "features:draws"
    cost = 1000
    hole = Inputs()
    board = Inputs()
    is_omaha = Argument()
    lowest_rank = Argument()
    flush_draw = Output()
    straight_draw = Output()


class UnseenPair(Kernel):
    """The best two unseen cards of two given ranks that an opponent could hold, and whether there are any."""

    code = "features:unseen_pair"
    cost = 80
    seen = Inputs()
    board = Inputs()
    first_rank = Argument()
    second_rank = Argument()
    first_card = Output()
    second_card = Output()
    possible = Output()


# Ranges

ALIAS = RecordType(combo="uint16", other_combo="uint16", threshold_low="uint16", threshold_high="uint16")
"""A column of Walker's alias table. The other combo is taken if 32 random bits are at least the threshold."""


class DrawCombos(Kernel):
    """Give each seat two cards from its range, by rejection sampling: on any clash, all seats draw again.

    The cards are given as positions in the pack, which lacks the known cards. A combo has one in each of its two bytes.
    """

    code = "ranges:draw_combos"
    cost = 4 * LANE_BY_LANE
    combo_counts = Arguments()
    is_weighted = Arguments()
    combos = LookupTables("uint16")
    """The combos of each seat that has no weights. The table is empty for the others."""
    alias_tables = LookupTables(ALIAS)
    """The alias table of each seat that has weights. It is empty for the others."""
    positions = Outputs()
    """Two cards for each seat."""
    candidates = ScratchRows()
    """For each seat, the combos that have been drawn but not yet checked for clashes."""
    accepted = ScratchRow()
    coin_low = ScratchRow()
    coin_high = ScratchRow()
    """The two halves of the random number that is compared with an alias threshold."""


GROUP_CHOICE = RecordType(
    threshold="int64", first_hand="int64", hands="int64", first_next_choice="int64", next_choices="int64"
)
"""One group of hands that a seat can choose. `sampling.counting` makes these, and explains the groups.

The seat takes the first of its choices whose `threshold` is above 62 random bits. The record says where the group is in
the seat's list of hands, and where the next seat's choices then are in this table.
"""


class DrawHands(Kernel):
    """Give each seat a hand of any size from its range, by rejection sampling: at the first failure, all draw again.

    A narrow range draws a hand from its list, and fails if that clashes. A wide one is dealt unused cards from the
    pack, and fails unless they lie in the range. The cards are given as positions in the pack.
    """

    code = "ranges:draw_hands"
    cost = 20 * LANE_BY_LANE
    known_cards = Argument()
    first_cards = Arguments()
    """For each seat, which of the `positions` is its first card."""
    hand_sizes = Arguments()
    from_pack = Arguments()
    """For each seat, 1 if it is dealt from the pack, and 0 if it draws from its list."""
    hand_lists = LookupTables()
    """The hands of each seat that draws from its list. The table is empty for the others."""
    level_tables = LookupTables("uint8")
    """For each seat that is dealt from the pack, the level of weight of every possible hand, by its index."""
    level_chances = LookupTables()
    """For each such seat, the chance that a hand of each level is accepted, where 2**62 is certainty."""
    binomials = LookupTable()
    choices = LookupTable(GROUP_CHOICE)
    first_seat_choices = Argument()
    """How many of the `choices`, from the start, belong to the first seat that draws from its list."""
    positions = Outputs()


class FindInTable(Kernel):
    """Whether a hand lies in a range, given the level of weight of every possible hand."""

    code = "ranges:find_in_table"
    cost = 2 * LANE_BY_LANE
    cards = Inputs()
    binomials = LookupTable()
    levels = LookupTable("uint8")
    found = Output()


class FindInList(Kernel):
    """Whether a stud hand lies in a range, given its hands in rising order."""

    code = "ranges:find_in_list"
    cost = 10 * LANE_BY_LANE
    cards = Inputs()
    hand_count = Argument()
    hands = LookupTable()
    found = Output()


# Enumerations. These kernels choose which lanes are alive, and put those at the front.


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
