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

from cardsim.model.kernel import Argument, Arguments, Input, Inputs, Kernel, Output, Outputs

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


class RankBadugi(_OneSet):
    """The best cards that all differ in rank and in suit. Less is better.

    `major` is how many of four cards they lack, and `minor` marks their ranks, with the ace low.
    """

    code = "ranking:rank_badugi"
    cost = 120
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


class Texture(SuitSymmetric):
    """Whether some cards have a pair, how many suits they have, and the value of the highest."""

    code = "texture:texture"
    cost = 40
    cards = Inputs()
    paired = Output()
    suits = Output()
    high_card = Output()


class CountSuitsAndRanks(SuitSymmetric):
    """Of some cards: the most of one suit, the different ranks, those up to eight, and whether three fit a straight."""

    code = "texture:count_suits_and_ranks"
    cost = 70
    cards = Inputs()
    lowest_rank = Argument()
    longest_suit = Output()
    ranks = Output()
    low_ranks = Output()
    three_to_a_straight = Output()


class WithBoard(SuitSymmetric):
    """The fields of a kernel that looks at a player's cards and a board."""

    hole = Inputs()
    board = Inputs()


class Pairings(WithBoard):
    """Whether a hand has top pair, an overpair and a set; its cards above the board; and its ranks on the board."""

    code = "made_hands:pairings"
    cost = 80
    top_pair = Output()
    overpair = Output()
    set = Output()
    overcards = Output()
    hits = Output()


NOTHING, ACE_HIGH, WEAK_PAIR, MIDDLE_PAIR, POCKET_PAIR, TOP_PAIR, OVERPAIR, TWO_PAIR = range(8)
TRIPS, SET, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(8, 15)
"""The positions of the labels in `scales.MADE_HANDS`."""


class MadeHand(WithBoard, RankingRules):
    """What the hole cards add to the board, as one of those positions."""

    code = "made_hands:made_hand"
    cost = 100
    major = Input()
    minor = Input()
    board_major = Input()
    """With the next, the strength of the board if it can play by itself, and otherwise that of no pair."""
    board_minor = Input()
    label = Output()


class CountHoleCardsUsed(WithBoard, RankingRules):
    """The most of two hole cards that can play in the best five, given the strength of those."""

    code = "made_hands:count_hole_cards_used"
    cost = 80
    major = Input()
    minor = Input()
    used = Output()


class FlushDraws(WithBoard):
    """Whether a hand with no flush needs one card for one, has the best card of that suit too, and needs two cards.

    A draw must use a hole card, or in Omaha two.
    """

    code = "draws:flush_draws"
    cost = 100
    dead = Inputs()
    is_omaha = Argument()
    two_to_come = Argument()
    flush_draw = Output()
    nut_flush_draw = Output()
    backdoor_flush_draw = Output()


class StraightDraws(WithBoard):
    """How many ranks would give a straight to a hand that has none. It must be higher than any on the board alone."""

    code = "draws:straight_draws"
    cost = 100
    is_omaha = Argument()
    lowest_rank = Argument()
    straight_draw = Output()


class CountOuts(WithBoard, RankingRules):
    """How many unseen cards would give a hand a certain ranking, to which its hole cards add more than a kicker."""

    code = "draws:count_outs"
    cost = 15_000
    dead = Inputs()
    board_cards = Argument()
    is_omaha = Argument()
    lowest_rank = Argument()
    ranking = Argument()
    outs = Output()


class UnseenPair(Kernel):
    """The best two unseen cards of two given ranks that an opponent could hold, and whether there are any."""

    code = "rivals:unseen_pair"
    cost = 80
    seen = Inputs()
    board = Inputs()
    first_rank = Argument()
    second_rank = Argument()
    first_card = Output()
    second_card = Output()
    possible = Output()
