"""`cardsim.evaluate`, against the rule book."""

import itertools

import numpy as np
import pandas as pd
import pytest

import cardsim
from cardsim import Card
from cardsim.games.poker.variants import VARIANTS
from tests.oracles.poker import EIGHT_LOW, made_hands


def dealt(count, size, variant="holdem"):
    pack = [number for number in range(52) if number % 13 + 2 >= VARIANTS[variant].lowest_value]
    return np.random.default_rng(size).permuted(np.tile(pack, (count, 1)), axis=1)[:, :size]


def places(values):
    distinct = [value for value, _ in itertools.groupby(sorted(values))]
    return [distinct.index(value) for value in values]


def sizes(name):
    variant = VARIANTS[name]
    least = variant.hole + 3 if variant.is_omaha else 5
    return range(least, 1 + (9 if name == "holdem" else variant.hole + variant.board))


@pytest.mark.parametrize(("variant", "size"), [(name, size) for name in VARIANTS for size in sizes(name)])
def test_hands_compare_as_the_rule_book_says(variant, size):
    hands, hole = dealt(150, size, variant), VARIANTS[variant].hole
    cards = [[(number % 13 + 2, number // 13) for number in hand] for hand in hands.tolist()]
    highs, *lows = zip(*(made_hands(variant, hand[:hole], hand[hole:]) for hand in cards), strict=True)
    ranked = cardsim.evaluate(hands, variant=variant)
    assert places(ranked["strength"].tolist()) == places(highs)
    assert ranked["ranking"].cat.codes.tolist() == [ranking for ranking, _ in highs]
    assert ("low" in ranked) == bool(lows)
    for low in lows:
        assert places(ranked["low"].tolist()) == places([hand if hand >= EIGHT_LOW else () for hand in low])
        assert (ranked["low"] > 0).tolist() == [hand >= EIGHT_LOW for hand in low]


def assert_omaha_is_the_best_of_two_and_three(hands, variant):
    hole, size = VARIANTS[variant].hole, hands.shape[1]
    choices = itertools.product(itertools.combinations(range(hole), 2), itertools.combinations(range(hole, size), 3))
    fives = cardsim.evaluate(hands[:, [pair + triple for pair, triple in choices]].reshape(-1, 5), variant="stud_hi_lo")
    ranked = cardsim.evaluate(hands, variant=variant)
    for column in {"strength", "low"} & set(ranked):
        assert (ranked[column] == fives[column].to_numpy().reshape(len(hands), -1).max(axis=1)).all()
    return set(ranked["ranking"])


def from_narrow_packs(count, size, seed=1):
    """Few ranks, or few suits, make the rare hands common: two sets, trips on the board, a flush beside a boat."""
    chance = np.random.default_rng(seed)
    for ranks, suits in [(3, 4), (4, 4), (5, 4), (7, 4), (6, 2), (8, 3), (13, 1), (13, 4)]:
        values = (chance.integers(13, size=(count, 1)) + np.arange(ranks)) % 13
        packs = np.concatenate([values + 13 * suit for suit in chance.permutation(4)[:suits]], axis=1)
        yield chance.permuted(packs.astype(np.int8), axis=1)[:, :size]


@pytest.mark.parametrize("variant", ["omaha_hi_lo", "omaha_five_hi_lo", "omaha_six"])
def test_omaha_is_the_best_of_every_two_with_every_three(variant):
    for size in sizes(variant):
        hands = np.concatenate(list(from_narrow_packs(3000, size)))
        assert len(assert_omaha_is_the_best_of_two_and_three(hands, variant)) == 9


def test_all_five_card_hands_fall_into_the_known_classes():
    numbers = itertools.chain.from_iterable(itertools.combinations(range(52), 5))
    ranked = cardsim.evaluate(np.fromiter(numbers, np.uint8).reshape(-1, 5))
    assert ranked["strength"].nunique() == 7462
    counts = ranked["ranking"].value_counts(sort=False).tolist()
    assert counts == [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]


def test_every_way_of_writing_hands_gives_the_same():
    hands = dealt(40, 7)
    expected, before = cardsim.evaluate(hands), hands.copy()
    cards = [[Card.from_number(number) for number in hand] for hand in hands]
    letters = [[f"{card:T}" for card in hand] for hand in cards]
    forms = [hands.tolist(), hands.astype(np.uint64), hands.astype(">i2"), np.asfortranarray(hands), cards, letters]
    forms += [np.array(letters), map("".join, letters), [",".join(map(str, hand)) for hand in cards]]
    for form in [*forms, pd.DataFrame(letters), pd.DataFrame(hands)]:
        pd.testing.assert_frame_equal(cardsim.evaluate(form), expected)
    pd.testing.assert_frame_equal(cardsim.evaluate(hands[:, :2], hands[:, 2:]), expected)
    for one in (hands[0], cards[0], letters[0], " ".join(letters[0])):
        pd.testing.assert_frame_equal(cardsim.evaluate(one), expected[:1])
    assert (hands == before).all()


def test_a_hand_or_a_board_serves_for_all_rows_and_an_index_is_kept():
    ranked = cardsim.evaluate(pd.Series({"draw": "AsKs", "set": "7h7d"}), "Qs Js Ts 7c 2d")
    assert ranked["ranking"].to_dict() == {"draw": "STRAIGHT_FLUSH", "set": "THREE_OF_A_KIND"}
    assert cardsim.evaluate("AsAh", ["Ad2c7h", "Kd2c7h"])["ranking"].tolist() == ["THREE_OF_A_KIND", "PAIR"]
    assert cardsim.evaluate([]).shape == cardsim.evaluate(np.empty((0, 7), int)).shape == (0, 2)


@pytest.mark.parametrize(
    ("hands", "keys", "message"),
    [
        (["AsKsQsJsTs", "2c2c3d4d5d"], {}, "row 1: '2c 2c 3d 4d 5d' has the two of clubs twice"),
        (np.array([range(5)] * 20_000 + [[0, 1, 2, 3, 3]]), {}, "row 20000: .* five of spades twice"),
        ("AsKs", {"board": "As2d3d"}, "ace of spades twice"),
        ("AsKsQsJs2s", {"variant": "short_deck"}, "two of spades, which short deck leaves out"),
        (np.array([[0, 1, 2, 3, 52]]), {}, r"hands\[0\]: .* 0 to 51, not 52"),
        (np.array([[0, 1, 2, 3, -1]]), {}, "not -1"),
        ([[0, 1, 2, 3, 2**70]], {}, "0 to 51"),
        (np.zeros((2, 5)), {}, "holds float64"),
        (np.zeros((2, 5), bool), {}, "holds bool"),
        (np.zeros((2, 2, 5), int), {}, r"shape \(2, 2, 5\)"),
        ([[[0, 1]]], {}, "further lists"),
        (["AsKsQsJsTs", None], {}, r"hands\[1\]: expected cards"),
        (None, {}, "expected cards"),
        (["AsKsQsJsTs", "AsKs"], {}, r"hands\[1\] has 2 cards, and hands\[0\] has 5"),
        (["As Ks Qs Js Tx"], {}, r"hands\[0\]: 'Tx' .* is not a card"),
        ("As Ks Qs Js ?0", {}, "placeholder"),
        ("AsKs", {}, "ranks 5 to 9 cards, not 2 cards"),
        ("AsKs", {"board": "2d3d4d5d6d", "variant": "omaha"}, "takes 4 hole cards"),
        (["AsKs", "AdKd"], {"board": ["2c3c4c"] * 3}, "2 hands and 3 boards"),
        ("AsKsQsJsTs", {"variant": "omha"}, "did you mean 'omaha'"),
    ],
)
def test_bad_hands_are_refused(hands, keys, message):
    with pytest.raises(cardsim.InputError, match=message):
        cardsim.evaluate(hands, **keys)
