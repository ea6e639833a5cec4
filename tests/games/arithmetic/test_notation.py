"""Playing cards wherever a number is read, and the warnings about a hand's size."""

import pytest
from click.testing import CliRunner

import cardsim
from cardsim import Card, Game, InputError, Puzzle, Rules, Suit
from cardsim.cli import cardsim as commands
from cardsim.study.reading import read_study
from cardsim.text.warnings import collect_warnings
from tests.support import planned, run_one


def printed(line):
    return CliRunner().invoke(commands, ["solve", *line.split()], catch_exceptions=False).stdout


def fingerprint(**keys):
    return planned(game="arithmetic", **keys).plan.fingerprint


@pytest.mark.parametrize(
    "hand",
    [
        "A 10 Q K",
        "a t q k",
        "A10QK",
        "As 10h Qd Kc",
        "AsThQdKc",
        "1s 0h 12d 13c",
        "A♠ 10♥\ufe0f Q♦ K♣",
        "♠A ♥10 ♦Q ♣K",
        "SA HT DQ CK",
        "[1, 10, 12, 13]",
        "(A,10,Q,K)",
        "{A 10 Q K}",
        "['A', '10', \"Q\", 'K']",
        "[As Th] [Qd Kc]",
    ],
)
def test_a_hand_reads_alike_everywhere(hand):
    assert Puzzle(hand, 24).operands == Puzzle(hand.split(), 24).operands == (1, 10, 12, 13)
    assert Game("ab").deal(hand, "Q").puzzle == Puzzle([1, 10, 12, 13], 12)
    assert cardsim.solve(hand, 24) == cardsim.solve([1, 10, 12, 13], 24) != []
    assert printed(f"{hand} --target Qh") == printed("1 10 12 13 --target 12")
    assert fingerprint(operands=hand) == fingerprint(operands=[1, 10, 12, 13])


def test_card_objects_count_an_ace_as_one():
    cards = [Card(value, Suit.CLUBS) for value in (Card.ACE, 10, Card.KING)]
    assert Puzzle(cards, cards[0]) == Puzzle([1, 10, 13], 1)
    assert fingerprint(operands=cards, target=cards[1]) == fingerprint(operands=[1, 10, 13], target=10)


def test_what_can_be_a_number_is_one():
    assert Puzzle("25 2K 1,000 1'000 0", 1).operands == (25, 2000, 1000, 1000, 0)


@pytest.mark.parametrize("hand", ["jack", "A13", "AKs", "14s", "Kx", "1-4", "[]", "", ["A", ""], [None], 1346])
def test_what_is_no_hand_is_refused(hand):
    with pytest.raises(InputError):
        Puzzle(hand, 24)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ({"values": "A-K"}, {"values": "1-13"}),
        ({"values": "[A to 5, J - K]"}, {"values": ["1-5", "11-13"]}),
        ({"values": {"A..T": 2, "K": 1}}, {"values": {"1-10": 2, 13: 1}}),
        ({"target": "J-K"}, {"target": "11-13"}),
        ({"operations": "[add, divide]"}, {"operations": ["add", "divide"]}),
        ({"condition": "card(1) == A and target < J"}, {"condition": "card(1) == 1 and target < 11"}),
        ({"define": {"K": 3}, "condition": "count(K)"}, {"condition": "count(3)"}),
    ],
)
def test_keys_and_expressions(typed, plain):
    assert fingerprint(**typed) == fingerprint(**plain)


def test_kings_are_counted():
    assert (
        run_one(game="arithmetic", preset="twenty_four", method="exact", average="count(K)").averages["exact"][0]
        == "4/13"
    )


@pytest.mark.parametrize("answer", ["Q+K-(J-T)", "qs + kh - (jd - 10c) = 24", "Q♠+K♥\u2212(♦J\u2212♣10)", "(T-J)+12+K"])
def test_answers(answer):
    assert Puzzle([10, 11, 12, 13], 24).check(answer)


def test_letters_in_answers_keep_the_rules():
    assert Puzzle([1, 12], 12).check("AxQ = Q")
    assert Puzzle([1, 9], 19, Rules(["concatenate"])).check("A9")
    assert Puzzle([1, 12], 13).check("A + K").reason == "13 is not one of the cards"
    assert Puzzle([1, 1, 13], 1).check("K / (A - A)").reason == "'K / (A - A)' divides by zero"
    assert not Puzzle([2, 13], 26).check("2K").readable


@pytest.mark.parametrize(
    ("hand", "preset", "words"),
    [
        ("3469", "twenty_four", "'3469' is 1 card, and a hand of twenty_four has 4: write '3 4 6 9'"),
        ("34 610", "twenty_four", "write '3 4 6 10'"),
        ("3 4 6K", "twenty_four", "write '3 4 6 K'"),
        ("3 4 6 9 24", "twenty_four", "is 5 cards, and a hand of twenty_four has 4: give 4"),
        ("25 50 3 4 6", "countdown", "is 5 cards, and a hand of countdown has 6: give 6"),
        ("3469", None, "'3469' is one card, worth 3,469: write '3 4 6 9'"),
        ("3 4 6 9", "twenty_four", None),
        ("3 4 6 99", "twenty_four", None),
        ("34 69", None, None),
        ("24", None, None),
        ("7", None, None),
    ],
)
def test_a_hand_of_an_unlikely_size_gets_one_warning(hand, preset, words):
    keys = {"preset": preset} if preset else {}
    for read in (
        lambda: printed(f"{hand} --target 24" + f" --preset {preset}" * bool(preset)),
        lambda: cardsim.solve(hand, 24, preset or Rules()),
        lambda: planned(game="arithmetic", operands=hand, target=24, **keys),
    ):
        with collect_warnings() as warnings:
            read()
        assert [words in warning for warning in warnings] == ([True] if words else [])


def test_a_study_is_warned_at_its_line_unless_it_gives_the_number_of_cards(write):
    study = "scenarios:\n  - game: arithmetic\n    preset: krypto\n    operands: [3, 4, 6]\n"
    with collect_warnings() as warnings:
        read_study(write(study + "    cards: 3\n"))
        Puzzle.random(3, "krypto")
        Puzzle([3, 4, 6], 1, Rules.preset("krypto"))
        assert warnings == []
        read_study(write(study))
    assert ["study.yaml:4: warning: '3 4 6' is 3 cards" in warning for warning in warnings] == [True]


def test_random_draws_the_usual_number_of_cards_unless_told():
    for flags, cards in (("", 4), ("6", 6), ("--preset krypto", 5), ("3 --preset krypto", 3)):
        assert len(printed(f"--seed 1 --limit 1 --random {flags}").splitlines()[0].split()) == 1 + cards


def test_the_limit_and_the_bound_of_the_command():
    assert printed("1 2 3 4 --target 24 --limit 2") == "1 * 2 * 3 * 4 = 24\n4 * (1 + 2 + 3) = 24\n2 of 3 solutions\n"
    assert printed("2 3 --targets --limit 2") == "-1 1\n2 of 4 targets\n"
    assert printed("1 3 4 6 --target 24 --max-steps 10").endswith(
        "There may be more: the search stopped after 10 steps. --max-steps raises that bound.\n"
    )
    assert printed("1 3 4 6 --target 24 --max-steps 1M").endswith("\n1 solution\n")
    solution = printed("1 2 3 4 5 6 7 8 --target 10085 --limit 1").splitlines()[0]
    assert Puzzle(range(1, 9), 10085).check(solution)
