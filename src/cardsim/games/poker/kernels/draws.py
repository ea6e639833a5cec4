"""Find a hand's draws to a flush and to a straight, and count its outs."""

import numpy as np

from cardsim.games.poker.kernels.declarations import ACE_HIGH, CountOuts, FlushDraws, StraightDraws
from cardsim.games.poker.kernels.made_hands import made_label
from cardsim.games.poker.kernels.omaha import omaha_high
from cardsim.games.poker.kernels.pots import ranking_of
from cardsim.games.poker.kernels.ranking import PAIR, best_five, rules_of, top, with_low_ace
from cardsim.games.poker.kernels.sets import set_at
from cardsim.jit.intrinsics import cast, popcount, splat, where
from cardsim.jit.kernel import Block

_RANKS = 0x1FFF


def flush_draws(call: FlushDraws, block: Block) -> None:
    """Count the cards of each suit that could play."""
    for v in range(block.vectors):
        made = drawing = to_the_nuts = backdoor = splat(0, np.int16)
        for suit in range(4):
            own, board = call.hole[suit][v], call.board[suit][v]
            held, shown = popcount(own), popcount(board)
            length = where(held >= 2, shown + 2, 0) if call.is_omaha else where(held > 0, held + shown, 0)
            # A holding has the best card that is left if, as a number, it is greater than all the others that are left.
            has_best = own > _RANKS ^ (own | board | call.dead[suit][v])
            made, backdoor = where(length >= 5, 1, made), where(length == 3, call.two_to_come, backdoor)
            drawing, to_the_nuts = where(length == 4, 1, drawing), where((length == 4) & has_best, 1, to_the_nuts)
        call.flush_draw[v], call.nut_flush_draw[v] = where(made != 0, 0, drawing), where(made != 0, 0, to_the_nuts)
        call.backdoor_flush_draw[v] = where(made != 0, 0, backdoor)


def straight_draws(call: StraightDraws, block: Block) -> None:
    """Try all the straights at once. Bit n of a mask of straights stands for the five ranks from n up."""
    lowest, hole = call.lowest_rank, call.hole
    for v in range(block.vectors):
        s, h, d, c = set_at(call.board, v)
        board = with_low_ace(s | h | d | c, lowest)
        own = with_low_ace(hole[0][v] | hole[1][v] | hole[2][v] | hole[3][v], lowest)
        both, playable, made_already = own | board, splat(-1, np.int16), splat(-1, np.int16)
        if call.is_omaha:  # two ranks must come from the hole, and three from the board once the card has come
            own_one, board_one = own, board
            own_two = board_two = board_three = splat(0, np.int16)
            for place in range(1, 5):
                own_one, own_two = own_one | own >> place, own_two | (own_one & own >> place)
                board_three |= board_two & board >> place
                board_one, board_two = board_one | board >> place, board_two | (board_one & board >> place)
            playable, made_already = own_two & board_two, own_two & board_three

        # Take the place of the missing rank from the top down, so that a higher straight overrules a lower one.
        outs = completing = splat(0, np.int16)
        for missing in range(4, -1, -1):
            straights, on_board = playable & 0x3FF, splat(0 if call.is_omaha else -1, np.int16)
            for place in range(5):
                if place != missing:
                    straights, on_board = straights & both >> place, on_board & board >> place
            outs = (outs | straights << missing) ^ (straights & on_board) << missing
            completing, made_already = completing | straights << missing, made_already & both >> missing
        outs &= (board ^ -1) & -1 << lowest
        # The low ace counts only if the ace completes no higher straight. A rank in the hole four times cannot come.
        low_ace = where(top(completing) == 1 << 13, 0, outs >> lowest << 12 & 1 << 12)
        ranks = (outs >> lowest + 1 << lowest | low_ace) & (hole[0][v] & hole[1][v] & hole[2][v] & hole[3][v] ^ -1)
        call.straight_draw[v] = where(made_already != 0, 0, popcount(ranks))


def count_outs(call: CountOuts, block: Block) -> None:
    """Add each card to the board in turn, and rank the hand again."""
    rules, spare = rules_of(call), call.board_cards - 2
    for v in range(block.vectors):
        own, board, outs = set_at(call.hole, v), set_at(call.board, v), splat(0, np.int16)
        for card in range(4 * call.lowest_rank, 52):
            suit, bit = card & 3, 1 << (card >> 2)
            s, h = board[0] | bit * (suit == 0), board[1] | bit * (suit == 1)
            d, c = board[2] | bit * (suit == 2), board[3] | bit * (suit == 3)
            alone = splat(PAIR, np.int16), splat(0, np.int16)
            if call.is_omaha:
                hand = omaha_high(own, (s, h, d, c))
            else:
                hand = best_five(s | own[0], h | own[1], d | own[2], c | own[3], spare, 2, rules)
                if spare == 2:
                    alone = best_five(s, h, d, c, 0, 2, rules)
            is_unseen = (call.hole[suit][v] | call.board[suit][v] | call.dead[suit][v]) & bit == 0
            counts = (ranking_of(hand[0]) == call.ranking) & (
                made_label(hand, alone, own, (s, h, d, c), rules) > ACE_HIGH
            )
            outs += cast(is_unseen & counts, np.int16)
        call.outs[v] = outs
