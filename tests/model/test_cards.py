import pytest

import cardsim
from cardsim import Card, HandRanking, InputError, Suit


def test_numbers_run_from_the_two_of_spades():
    cards = [Card.from_number(number) for number in range(52)]
    assert [str(card) for card in cards] == [value + suit for suit in "shdc" for value in "234567890JQKA"]
    assert [card.number for card in cards] == list(range(52))
    assert [Card.from_letters(card.value_letter, card.suit_letter) for card in cards] == cards
    assert len(set(cards)) == 52


def test_the_ten_has_three_spellings_and_two_prints():
    ten = Card(10, Suit.DIAMONDS)
    assert {Card.from_letters(letters) for letters in ("0d", "Td", "10d", "TD", "T♦")} == {ten}
    assert f"{ten} {ten:T} {ten:>3T}" == "0d Td  Td"


def test_honours_have_names():
    assert [Card(value, Suit.CLUBS).name for value in (Card.JACK, Card.QUEEN, Card.KING, Card.ACE)] == [
        f"{name} of clubs" for name in ("jack", "queen", "king", "ace")
    ]


@pytest.mark.parametrize(
    ("make", "arguments"),
    [(Card, (value, Suit.SPADES)) for value in (1, 15, 2.0, "A", True)]
    + [
        (Card, (2, 4)),
        (Card, (2, "s")),
        (Card.from_number, (-1,)),
        (Card.from_number, (52,)),
        (Suit.from_letter, ("x",)),
    ]
    + [(Card.from_letters, (letters,)) for letters in ("", "A", "1s", "Ax", "sA", "AsK")],
)
def test_what_is_not_a_card_is_refused(make, arguments):
    with pytest.raises(InputError):
        make(*arguments)


def test_rankings_are_numbered_from_the_best():
    assert (HandRanking.STRAIGHT_FLUSH, HandRanking.FLUSH, HandRanking.NOTHING) == (0, 3, 8)
    assert [ranking.strength for ranking in HandRanking] == list(range(8, -1, -1))


def test_a_ranking_has_the_courses_name_as_a_string():
    assert [ranking.to_string() for ranking in HandRanking] == [
        *("STRAIGHT_FLUSH", "FOUR_OF_A_KIND", "FULL_HOUSE", "FLUSH", "STRAIGHT"),
        *("THREE_OF_A_KIND", "TWO_PAIR", "PAIR", "NOTHING"),
    ]
    assert str(HandRanking.FLUSH) == "3"


def test_every_public_name_has_a_docstring():
    assert all(getattr(cardsim, name).__doc__ for name in cardsim.__all__)
