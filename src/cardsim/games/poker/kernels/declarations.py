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
