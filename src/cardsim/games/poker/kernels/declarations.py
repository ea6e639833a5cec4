"""The declarations of poker's kernels.

A *card* is `4 * rank + suit`, with the two as rank 0. A *set* of cards is four rows or arguments, one for each suit,
with a bit for each rank. Outside the rows, a set may also be one 52-bit number, and a *hand* one with a card to a byte.

A hand's *strength* is two values that are compared in turn, and a better hand's is greater. The `major` value has a
class in its top three bits, above the ranks that are grouped; a hand with nothing is in the class of a pair, with no
pair. The `minor` value has the ranks that break ties.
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
    """The bit below the lowest rank, at which an ace may start a straight; or 0."""
    trips_class = Argument()
    straight_class = Argument()
    flush_class = Argument()
    full_house_class = Argument()


class _OneSet(Kernel):
    dealt = Inputs()
    known = Arguments()
    """The hand is these two sets together."""


class RankHand(_OneSet, RankingRules):
    """The strength of the best five of 5 to 9 cards."""

    code = "ranking:rank_hand"
    cost = 100
    card_count = Argument()
    major = Output()
    minor = Output()


class RankAceToFive(_OneSet):
    """The strength, as a high hand, of the lowest five. Aces are low, and there is no straight or flush."""

    code = "ranking:rank_ace_to_five"
    cost = 80
    major = Output()
    minor = Output()


class RankEightOrBetter(_OneSet):
    """The best low of any five cards: 0 for none, and else greater for a better one."""

    code = "ranking:rank_eight_or_better"
    cost = 30
    low = Output()


class OmahaHand(Kernel):
    """The fields of a hand that plays exactly two hole cards. Its hole and its board each have two sets."""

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
    """Among how many each player splits the pot; 0 for a loser."""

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
    """Whether a rank repeats, how many suits there are, and the highest value."""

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
    """Whether one more card could make a flush with a hole card, and how many ranks would make a straight.

    A rank counts if the straight that it makes is higher than any on the board alone.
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
    """The best two cards of given ranks that a rival could hold, and whether there are any."""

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
"""A column of Walker's alias table. From its 32-bit threshold on, the other combo is taken."""


class DrawCombos(Kernel):
    """Give each seat two cards from its range, by rejection sampling: on any clash, all seats draw again.

    A combo has a place in the pack in each of its two bytes.
    """

    code = "ranges:draw_combos"
    cost = 4 * LANE_BY_LANE
    combo_counts = Arguments()
    is_weighted = Arguments()
    combos = LookupTables("uint16")
    """For each seat; empty if it is weighted."""
    alias_tables = LookupTables(ALIAS)
    """For each seat; empty unless it is weighted."""
    places = Outputs()
    """Two for each seat."""
    candidates = ScratchRows()
    """One for each seat."""
    accepted = ScratchRow()
    coin_low = ScratchRow()
    coin_high = ScratchRow()


GROUP_CHOICE = RecordType(
    threshold="int64", first_hand="int64", hands="int64", first_next_choice="int64", next_choices="int64"
)
"""A seat's choice of a stretch of its list of hands, by a threshold on 62 random bits; and the next seat's choices."""


class DrawHands(Kernel):
    """Give each seat a hand of any size from its range, by rejection sampling: at the first failure, all draw again.

    A narrow range draws from its list, and fails on a clash. A wide one is dealt cards, and fails if it lacks them.
    """

    code = "ranges:draw_hands"
    cost = 20 * LANE_BY_LANE
    known_cards = Argument()
    first_places = Arguments()
    """For each seat, which of `places` has its first card."""
    hand_sizes = Arguments()
    is_wide = Arguments()
    hand_lists = LookupTables()
    """For each seat; empty if it is wide."""
    level_tables = LookupTables("uint8")
    """For each seat, the level of weight of every possible hand; empty unless it is wide."""
    level_chances = LookupTables()
    """For each seat, the chance that a hand of each level is taken, in 62 bits."""
    binomials = LookupTable()
    choices = LookupTable(GROUP_CHOICE)
    first_seat_choices = Argument()
    """So many, from the start, are those of the first narrow seat."""
    places = Outputs()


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

    Of the deals that differ only by exchanging suits that nothing tells apart, the one is kept in which no suit is
    less than its twin. It weighs as much as all of them.
    """

    suit_exchanges = Argument()
    twins = Arguments()


class ListDeals(FoldedSuits):
    """Count through the deals as an odometer does. Each wheel is a range, or a pile of cards from the pack."""

    code = "listing:list_deals"
    cost = LANE_BY_LANE
    alive = Alive()
    known_cards = Argument()
    place_count = Argument()
    """How many settings all the wheels have together."""
    wheel_cards = Arguments()
    """The number of cards of each wheel but the last. The ranges come first."""
    wheel_choices = Arguments()
    last_wheel_cards = Argument()
    """The last wheel is a pile, which may be empty."""
    range_hands = LookupTables()
    range_levels = LookupTables("uint16")
    """For each range, each hand's place among its `range_weights`."""
    range_weights = LookupTables()
    binomials = LookupTable()
    cards = Outputs()
    """Wheel by wheel."""
    weight_digits = Outputs()
    current_cards = Workspace("int16")
    """An entry for each of `cards`."""
    current_weight = Workspace("int16")
    """An entry for each of `weight_digits`."""
    pack = Workspace("int16")
    """The cards that the earlier wheels have left, and room for a vector that starts at the last of them."""
    pile = Workspace("int16")
    """The places in that pack of a pile's cards, from the highest."""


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
    """The place at which each pattern ends. Each has whole blocks to itself."""
    first_holdings = Arguments()
    """Four for each pattern: where the holdings of each suit's length start."""
    holding_counts = Arguments()
    """Likewise, how many there are."""
    boards = Outputs()
    """The dealt cards, as a set."""
    weight = Output()
    chosen = Workspace()
    """The holding at hand in each of the first three suits."""


class HeadsUp(RankingRules):
    """The fields for two hold'em ranges over a block of boards. Each combo is ranked once a board, not once a pairing.

    Three deals are left in the block: the first player's losses, ties and wins, each with its weight.
    """

    cost = 100 * LANE_BY_LANE
    alive = Alive()
    dealt_board = Inputs()
    known_board = Arguments()
    board_weight = Input()
    combo_count = Argument()
    own_combo_count = Argument()
    """So many of the combos, from the start, are the first player's."""
    winners = Outputs()
    """For both players, as `FindWinners` gives them."""
    weight_digits = Outputs()


COMBO = RecordType(high="int64", low="int64")
CLASH = RecordType(own="int64", other="int64")
"""Two combos that share a card."""


class CompareKinds(HeadsUp):
    """For short ranges with no weights. A lane is a board.

    Combos of the same ranks are of one *kind*, unless they differ in the one suit that can make a flush. Each kind
    meets each of the other player's, and the pairs of combos that share a card are then taken back.
    """

    code = "heads_up:compare_kinds"
    combos = LookupTable(COMBO)
    """Each player's, with equal ranks together."""
    clash_count = Argument()
    clashes = LookupTable(CLASH)
    kind_of_combo = Workspace()
    kinds = Workspace()
    """Each kind's two ranks in four bits each, and above them its ranks in the flush suit; and an entry to spare."""
    unblocked = Workspace("int32")
    """A vector for each combo: whether the board leaves it."""
    kind_counts = Workspace("int32")
    """A vector for each kind: how many of it the board leaves."""
    kind_strengths = Workspace("int32")
    """A vector for each kind."""


WEIGHTED_COMBO = RecordType(high="int64", low="int64", own_weight="int64", other_weight="int64")
COMBO_SUMS = RecordType(met="int64", not_lost="int64", won="int64")
STRENGTH_SLOTS = 1024
"""A board gives the combos fewer than 200 different strengths."""


class SweepCombos(HeadsUp):
    """For any ranges. A lane is a combo. They are passed from the weakest up, adding the second range's weights.

    A combo beats what has been passed, less the part of that which holds one of its own two cards.
    """

    code = "heads_up:sweep_combos"
    combos = LookupTable(WEIGHTED_COMBO)
    """One that both players have is listed once."""
    combo_suits = LookupTables("int16")
    """The combos as sets: a table for each suit, with a vector to spare."""
    strengths = Workspace("int32")
    """For each combo, with a vector to spare."""
    chain_heads = Workspace()
    """A hash table of `STRENGTH_SLOTS`: for each strength, its first combo plus one."""
    next_in_chain = Workspace()
    """For each combo, the next of equal strength, or -1."""
    chain_order = Workspace()
    """For each strength from the weakest, `strength * STRENGTH_SLOTS + slot`."""
    passed_with_card = Workspace()
    """For each card, the weight of the passed combos that hold it."""
    sums = Workspace(COMBO_SUMS)
    """For each combo. Only those of the first player are read."""
