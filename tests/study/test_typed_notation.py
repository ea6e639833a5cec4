"""Cards, ranges, course files and arithmetic, as people type and paste them."""

import re

import pytest
from click.testing import CliRunner

from cardsim import Card, InputError, Puzzle, Rules
from cardsim.cli.equity import equity
from cardsim.cli.solve import solve
from tests.support import planned

HANDS = "As Ah Kc Qd 0c ?0 ?1\n2c 3d Kc Qd 0c ?0 ?1\n"


def key(**scenario):
    return planned(**scenario).key(1)


@pytest.mark.parametrize(
    "board",
    [
        *("AH TS 2C", "ah10s2c", "Ah,0s,2c", "Ah\t10s\xa02c", "A♥ 10♠ 2♣", "A♥\ufe0fT♠\ufe0f2♣\ufe0f", "A ♡ T ♤ 2 ♧"),
        *("[Ah Ts 2c]", "Ah-Ts-2c", "Ah; Ts; 2c", "'Ah Ts 2c'", "\u201cAh Ts 2c\u201d", "\uff21h T\u200bs 2c"),
    ],
)
def test_cards(board):
    table = {"game": "poker", "players": ["KsKh", "random"]}
    assert key(**table, board=board) == key(**table, board="Ah Ts 2c")


@pytest.mark.parametrize("letters", ["10h", "TH", "t♥", " 10 ♥\ufe0f", "\uff34h"])
def test_a_card(letters):
    assert Card.from_letters(letters) == Card.from_letters("Th")


@pytest.mark.parametrize(
    ("variant", "clean", "typed"),
    [
        ("holdem", "TT+,A5s-A2s", "tt+,\xa0a5S\u2013a2S"),
        ("holdem", "TT+,A5s-A2s", "TT+,\r\n\tA5s-\nA2s,\n"),
        ("holdem", "TT+,A5s-A2s", "1010 +; A5s\t\u2014\tA2s"),
        ("holdem", "TT+,A5s-A2s", "\u2018TT+, A5s-A2s\u2019"),
        ("holdem", "AsTs,KhQh", "A♠10♠, K♥\ufe0fQ♥\ufe0f"),
        ("holdem", "AsTs,KhQh", "As 0s, Kh Qh"),
        ("holdem", "AsTs,KhQh", "As Ts\nKh Qh"),
        ("holdem", "AsTs:0.5,QQ", "As Ts: 0.5, QQ"),
        ("holdem", "AA,KK:0.5", "AA,KK:50%"),
        ("holdem", "AA,KK:0.5", "AA,[50%]KK[/50%]"),
        ("holdem", "AA,KK:0.00001", "AA,KK:1e-05"),
        ("holdem", "AA,KK:0.333333333333", "AA,KK:0.3333333333333333"),
        ("holdem", "5%-10%", "5\xa0% \u2013 10\uff05"),
        ("holdem", "random", "\u201cRandom\u201d"),
        ("omaha", "AA$ds,KQJT-T987", "AA$ds,\xa0\nKQJ10\u2013T987\n"),
        ("omaha", "AA$ds,KQJT-T987", "'AA$DS;\tkqjt \u2212 t987'"),
        ("omaha", "AsKh,QQ", "A♤K♥\ufe0f\r\nQQ"),
        ("omaha", "AA,KK:0.5", "AA,KK:5e-1"),
        ("omaha", "[A-Q]ss", "[A\t\u2013\tQ]ss"),
    ],
)
def test_ranges(variant, clean, typed):
    table = {"game": "poker", "variant": variant}
    assert key(**table, players=[typed, "random"]) == key(**table, players=[clean, "random"])


@pytest.mark.parametrize(
    "typed",
    [
        HANDS.replace(" ", "\xa0").replace("0c", "10C"),
        HANDS.replace(" ", "\t").replace("s", "♠").replace("?", "\uff1f"),
        HANDS.replace(" ", ";") + ";;;;;;\n,,,,,,\n",
        "// two hands\n" + re.sub(r"(\S+)", r'"\1",', HANDS),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le"])
def test_course_files(write, typed, encoding):
    path = write(typed.replace("\n", "\r\n").encode(encoding), "my hands.txt")
    assert key(game="poker", file=path) == key(game="poker", hands=HANDS)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"players": ["AA:0,75", "KK"]}, "the comma in 'AA:0,75' may mark decimals"),
        ({"players": ["AKs 50", "KK"]}, "'50' is not a hand"),
        ({"players": ["AA:0,5", "KK"], "variant": "omaha"}, "may mark decimals"),
        ({"players": ["\u201cQQ+,", "AKs\u201d"]}, "is not a hand or a part of a range"),
        ({"players": ["AAxx KKxx", "QQ"], "variant": "omaha"}, "put commas between them"),
        ({"players": ["A\u212a", "QQ"], "variant": "omaha"}, "is not a pattern"),
    ],
)
def test_what_is_ambiguous_is_named(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", **keys)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ({"values": "1-6"}, {"values": "1\xa0\u2013\xa06"}),
        ({"values": "1-6"}, {"values": "1 to 3; 4..6"}),
        ({"values": "1-6"}, {"values": "1 - 3,4,5,6"}),
        ({"values": {"1-6": 2}}, {"values": {"1\u20146": "\uff12"}}),
        ({"operands": [1, 100, 200, 1000]}, {"operands": "1,100,200 1,000"}),
        ({"target": "100-1000"}, {"target": "100\u20131,000"}),
        ({"target": -5}, {"target": "\u22125"}),
        ({"operations": "subtract multiply divide"}, {"operations": "\u2212, \xd7, \xf7"}),
        ({"copies": "unlimited"}, {"copies": "Unlimited\u200b"}),
        ({"game": "knock", "timer": 60}, {"game": "knock", "timer": "1m"}),
    ],
)
def test_arithmetic_keys(clean, typed):
    assert key(**{"game": "arithmetic"} | typed) == key(**{"game": "arithmetic"} | clean)


@pytest.mark.parametrize(
    "answer",
    ["(5\xa0\u2212\xa02) \xd7 2\xb3", "\uff085\uff0d2\uff09*2^3 \uff1d 24", "\u201c(5\u20132)\u200b*2**3\u201d"],
)
def test_answers(answer):
    assert Puzzle([2, 2, 3, 5], 24, Rules(["subtract", "multiply", "power"])).check(answer).reason == "it makes 24"


@pytest.mark.parametrize(
    ("command", "clean", "typed"),
    [
        (solve, "1 3 4 6 --target 24", "1, 3, 4, 6 \u2013target 24"),
        (
            equity,
            "AsAh KK-QQ --board Tc7d2h3s4s --seed 1",
            "A♠A♥ 'KK\u2013QQ' \u2014board=10c7d2h3s4s \u2013\u2013seed 1",
        ),
    ],
)
def test_arguments(command, clean, typed):
    first, second = (CliRunner().invoke(command, line.split(), catch_exceptions=False) for line in (clean, typed))
    assert (second.exit_code, second.stdout) == (0, first.stdout)
