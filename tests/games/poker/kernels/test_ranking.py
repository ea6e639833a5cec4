import itertools
import math
import random

import numpy as np
import pytest

from cardsim.games.poker.kernels.declarations import Classify, RankHand
from cardsim.games.poker.variants import HOLDEM
from cardsim.query.compiling.evaluating import BATCH_ROWS, Evaluator, read_columns
from cardsim.query.compiling.graph import Graph
from tests.oracles.poker import best_five, read_cards

# Hands of each ranking, from nothing up, and then the distinct strengths. These are the textbook counts.
PUBLISHED = {
    5: ([1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40], 7462),
    7: ([23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584], 4824),
}


def rank(suits, lanes, size, known=(0, 0, 0, 0)):
    """Each hand's ranking, and its strength as one number."""
    graph = Graph()
    dealt, ranges = read_columns(graph, [(0, 8191)] * 4), {"major": (-(2**15), 2**15 - 1), "minor": (0, 8191)}
    hand = graph.call(RankHand, dealt=dealt, known=known, card_count=size, **HOLDEM.rules, **ranges)
    ranking = graph.call(Classify, major=hand.major, ranking=(0, 8)).ranking
    evaluator = Evaluator(graph, dealt, [ranking, graph.add(graph.scale(hand.major, 2**13, 2**28), hand.minor)])
    results = np.empty((2, lanes), np.int32)
    for start in range(0, lanes, BATCH_ROWS):
        count = min(BATCH_ROWS, lanes - start)
        evaluator.inputs[:, :count] = suits[:, start : start + count]
        results[:, start : start + count] = evaluator.run(count)
    return results


def as_suits(cards):
    return [sum(1 << number % 13 for number in cards if number // 13 == suit) for suit in range(4)]


@pytest.fixture(scope="module")
def fives():
    """Every five cards, ordered so that those below any one card come first."""
    sets = np.zeros((4, 1), np.int16)
    for size in range(1, 6):
        parts = [sets[:, : math.comb(top, size - 1)] | np.int16(as_suits([top]))[:, None] for top in range(52)]
        sets = np.concatenate(parts, axis=1)
    return sets


@pytest.mark.parametrize("size", PUBLISHED)
def test_every_hand_gives_the_published_counts(fives, size):
    counts, seen = np.zeros(9, np.int64), np.zeros(2**29, bool)
    for highest in itertools.combinations(range(5, 52), size - 5):
        rankings, strengths = rank(fives, math.comb(min(highest, default=52), 5), size, as_suits(highest))
        counts += np.bincount(rankings, minlength=9)
        seen[strengths] = True
    assert (counts.tolist(), np.count_nonzero(seen)) == PUBLISHED[size]


def assert_ordered_as_by_the_oracle(hands):
    numbered = [["shdc".index(suit) * 13 + value - 2 for value, suit in hand] for hand in hands]
    rankings, strengths = rank(np.transpose(list(map(as_suits, numbered))), len(hands), len(hands[0]))
    expected = [best_five(hand) for hand in hands]
    assert rankings.tolist() == [ranking for ranking, _ in expected]
    pairs = sorted(zip(expected, strengths.tolist(), strict=True))
    for (a, ours_a), (b, ours_b) in itertools.pairwise(pairs):
        assert (ours_a < ours_b, ours_a == ours_b) == (a < b, a == b)
    return set(rankings.tolist())


@pytest.mark.parametrize("size", [5, 6, 7, 8, 9])
def test_the_best_five_are_found(size):
    # Narrow packs make the rare hands common: two quads, three trips, a flush beside a full house.
    chance, hands = random.Random(size), []
    for values, suits in [(13, 4), (3, 4), (4, 4), (5, 3), (6, 4), (7, 2), (13, 1), (9, 2)] * 250:
        first = chance.randrange(13)
        pack = [((first + step) % 13 + 2, suit) for step in range(values) for suit in chance.sample("shdc", 4)[:suits]]
        if suits < 3:
            pack = list(itertools.product({value for value, _ in pack}, chance.sample("shdc", suits)))
        hands.append(chance.sample(pack, size))
    assert len(assert_ordered_as_by_the_oracle(hands)) >= 8


def test_the_traps_of_nine_cards():
    hands = [
        "As Kh Qd Jc 0s 5h 4d 3c 2s",  # the top straight and the bottom one
        "9s 8h 7d 6c 5s 2h 2d Kc Qs",
        "As Ah Ad Ac 2s 3s 4s 5s Kd",  # quads beside a straight flush
        "As Ah Ad Ac 2s 3s 4s 7s Kd",  # and beside a flush
        "Ks Kh Kd 2s 2h 5s 7s 9s Jc",
        "2s 2h 2d 2c 3s 3h 3d 3c As",
        "As Ks Qs Js 9s 0h 3d 3c 2h",  # a straight and a flush of different cards
    ]
    assert assert_ordered_as_by_the_oracle(list(map(read_cards, hands))) == {4, 5, 6, 7, 8}
