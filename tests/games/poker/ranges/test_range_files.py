"""Ranges in files, and Monker's notation."""

import collections
import itertools
import math
import re
from fractions import Fraction

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.variants import VARIANTS
from cardsim.study.reading import read_study, restore_study
from cardsim.text.located import Source, Text
from tests.support import assert_near, planned, run_one

RANKS = "23456789TJQKA"


def read(written, variant):
    return read_range(Text.of(Source(written, "range")), VARIANTS[variant])


def key(player, variant="holdem", **keys):
    return planned(game="poker", variant=variant, players=[player, "random"], **keys).key(1)


def monker_name(cards):
    suits = sorted("".join(sorted(rank for rank, own in cards if own == suit)) for suit in "shdc")
    return "".join(f"({ranks})" if len(ranks) > 1 else ranks for ranks in suits)


def classes(ranks, size):
    """The hands of some ranks, by their names in Monker's notation."""
    hands = collections.defaultdict(set)
    for cards in itertools.combinations([rank + suit for rank in ranks for suit in "shdc"], size):
        hands[monker_name(cards)].add(frozenset(cards))
    return hands


@pytest.mark.parametrize(("variant", "ranks"), [("omaha", "AKQJT98"), ("omaha_five", "A742")])
def test_a_file_of_classes_gives_each_hand_its_weight(variant, ranks):
    hands = classes(ranks, VARIANTS[variant].hole)
    weights = {name: Fraction(place % 1001, 1000) for place, name in enumerate(hands)}
    found = read("".join(f"{name}\n{float(weight)};-12.5\n" for name, weight in weights.items()), variant)
    listed = zip(found.hands.tolist(), found.levels.tolist(), strict=True)
    assert {frozenset(re.findall("..", found.write(hand))): found.weights[level] for hand, level in listed} == {
        hand: weight for name, weight in weights.items() if weight for hand in hands[name]
    }


def test_a_range_with_hundreds_of_weights_is_dealt_and_looked_up(write):
    hands = classes("AKQJT9", 4)
    weights = {name: (place % 500 + 1) / 500 for place, name in enumerate(hands)}
    path = write("".join(f"{name}\n{weight};0.0\n" for name, weight in weights.items()), "open.rng")
    average = {"ace": "in_range(p1, A)", "own": f"in_range(p1, 'file:{path}')"}
    keys = {"game": "poker", "variant": "omaha", "trials": 50_000}
    ace, own = run_one(**keys, players=[f"file:{path}", "random"], average=average).averages["mean"]
    total = {name: weight * len(hands[name]) for name, weight in weights.items()}
    assert_near(ace, sum(total[name] for name in total if "A" in name) / sum(total.values()), 50_000)
    (other,) = run_one(**keys, players=["random"] * 2, average=average["own"]).averages["mean"]
    assert_near(other, math.comb(24, 4) / math.comb(52, 4), 50_000)
    assert own == 1
    assert read(path.read_text(), "omaha").membership == read("[9+][9+][9+][9+]", "omaha").membership


@pytest.mark.parametrize(
    ("variant", "monker", "same"),
    [
        ("holdem", "AA,(AK)@50,QJo:0.25", "AA,AKs:0.5,QJo:0.25"),
        ("omaha", "(AQ)KJ", "AxQxKyJz"),
        ("omaha", "(AK)(AK)@50, akqj", "AxKxAyKy@50,AxKyQzJw"),
        ("omaha", "[10J][98], AsAhKd2c@10", "TxJx9y8y,AsAhKd2c@10"),
        ("omaha_six", "(AKQ)(AKQ)", "AxKxQxAyKyQy"),
    ],
)
def test_monkers_notation(variant, monker, same):
    assert key(f"Monker: {monker}", variant) == key(same, variant)


def test_a_suited_class_has_the_equity_of_a_plain_enumeration():
    frame = cardsim.equity("monker:(46QA)", "KdKcJdTc", board="Kh8h3h2s", variant="omaha")
    assert frame["exact"][0] == "21/80"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# the button\nQQ+,  // most of them\nAKs:0.25\n"),
        ("a.txt", "{QQ+, AKs@25}"),
        ("a.txt", "monker: QQ+,(AK)@25"),
        ("a.RNG", "AA\n1.0;5.0\nKK\n1.0;-2.0\nQQ\n1.0;0.0\nAKs\n0.25;1.5E3\n72o\n0.0;-9.0\n"),
        ("a.rng", "AA\r\n1\r\nKK\r\n1\r\n\r\nQQ\r\n1,0;3,5\r\n(AK)\r\n0.25;0"),
        ("a.txt", "QQ+\n1.0;5.0\nAKs\n2.5E-1;1.5"),
    ],
)
def test_a_file_is_its_content(write, name, content):
    path = write(content.encode(), name)
    assert key(f"file:{path}") == key("QQ+,AKs:0.25")
    assert key("AA", condition=f"in_range(p2, 'file:{path}')") == key("AA", condition="in_range(p2, QQ+,AKs)")


def test_a_file_is_found_beside_the_study_and_stored_with_it(write):
    path = write("QQ+", "my range.txt")
    written = write(
        "scenarios:\n- game: poker\n  players: [file:my range.txt, {file: my range.txt}]\n"
        "  condition: in_range(p1, file:my range.txt)"
    )
    study = read_study(written)
    path.write_text("JJ+")
    assert read_study(written).scenarios[0].key(1) != study.scenarios[0].key(1)
    path.unlink()
    assert restore_study(study.source, study.files).identity == study.identity


def test_python_takes_a_path(write):
    path, keys = write("AA,77:0.25", "range.txt"), {"board": "Ks8d3c"}
    assert cardsim.equity("JhJd", path, **keys)["exact"][0] == cardsim.equity("JhJd", "AA,77:0.25", **keys)["exact"][0]


def test_a_sweep_over_flops_sees_the_suits_of_a_file(write):
    dead = [rank + suit for rank in RANKS[:-3] for suit in "shdc"]

    def flops(player):
        scenario = {"game": "poker", "players": [player, "KK"], "dead": dead, "board": "${f}"}
        return [one.swept for one in read_study({"scenarios": [scenario | {"sweep": {"f": "all_flops"}}]}).scenarios]

    assert flops(f"file:{write('AA', 'a.txt')}") == flops("AA") != flops(f"file:{write('AsAh,AsAd', 'b.txt')}")


@pytest.mark.parametrize(
    ("variant", "name", "content", "words"),
    [
        ("holdem", "a.txt", "AA,\nKK,\nQx7", "a.txt:3: 'Qx7' is not a hand"),
        ("holdem", "a.txt", "# nothing\n", "a.txt:1: this file has no range"),
        ("holdem", "a.txt", "file:a.txt", "a.txt:1: 'file' is not a hand"),
        ("holdem", "a.rng", "AA\n1.0;2.0\nKK\n", "a.rng:3: the line after 'KK' must have its weight"),
        ("holdem", "a.rng", "AA\n1.5;2.0\n", "a.rng:1: the weight of 'AA' is more than 1"),
        ("holdem", "a.rng", "AA(2A)\n1.0;2.0\n", "a.rng:1: 'AA.2A.' is not a hand"),
        ("omaha", "a.rng", "AAAA\n1.0;2.0\nAA\n1.0;2.0\n", "a.rng:3: 'AA' has 2 cards, and Omaha deals 4"),
        ("omaha", "a.rng", "(AA)KK\n1.0;2.0\n", "has the same card twice"),
        ("omaha", "a.rng", "AAKK\n0.0;2.0\n", "no hand of the range"),
        ("omaha_five", "a.rng", "AKQJT\n1.0;2.0\n", "needs 5 suits"),
        ("stud", "a.rng", "AAK\n1.0;2.0\n", "is for hold'em and Omaha"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_line(write, variant, name, content, words):
    with pytest.raises(InputError, match=words):
        key(f"file:{write(content, name)}", variant)


def test_a_missing_file_is_named_with_the_line_of_the_study(write):
    with pytest.raises(InputError, match=r":3: cannot read '.*none\.txt'"):
        read_study(write("scenarios:\n- game: poker\n  players: [AA, file:none.txt]"))
