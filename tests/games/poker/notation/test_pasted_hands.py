"""Hands and boards in brackets, and with marks for unknown cards, wherever they can be given."""

import json
from fractions import Fraction

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

import cardsim
from cardsim import InputError
from cardsim.cli.equity import equity
from cardsim.study.reading import read_study, restore_study
from cardsim.study.schema import study_schema
from tests.oracles.poker import read_cards, showdown
from tests.support import planned, run_one


def key(hand, variant="holdem", **keys):
    return planned(game="poker", variant=variant, players=[hand, "random"], **keys).key(1)


@pytest.mark.parametrize(
    ("variant", "clean", "typed"),
    [
        *(("holdem", "KdTd", typed) for typed in ("[Kd Td]", "{KdTd}", "(Kd, Td)", "[Kd] [Td]", "['Kd', 'Td']")),
        *(("holdem", "Kd", typed) for typed in ("Kd??", "Kd ?", "Kd..", "x Kd", "[Kd Xx]", "Kd*", "Kd, __")),
        *(("holdem", "random", typed) for typed in ("....", "??", "????", "x", "XxXx", "any", "Any Two", "[?? ??]")),
        ("holdem", "KdTd,KhTh", "{Kd Td, Kh Th}"),
        ("holdem", "100%", "KdTd *"),
        ("holdem", "Kd??,Kh??", "Kd*, Kh*"),
        *(("omaha", "KdTd9c8c", typed) for typed in ("[Kd Td 9c 8c]", "{Kd, Td, 9c, 8c}", "['Kd', 'Td', '9c', '8c']")),
        *(("omaha", "KdTd", typed) for typed in ("KdTd??", "KdTd....", "[Kd Td x x]")),
        *(("omaha", "random", typed) for typed in ("????", "........")),
        ("omaha", "Kd,Td", "[Kd,Td]"),  # ProPokerTools' choice for one card
        ("stud", "KdTd9c", "[Kd Td] [9c]"),
        ("stud", "? ? 9c", "????9c"),
    ],
)
def test_a_hand(variant, clean, typed):
    assert key(typed, variant) == key(clean, variant)


@pytest.mark.parametrize("board", ["{Js 8d 3c}", "(Js, 8d, 3c)", "Js 8d 3c ?? ??", "Js8d3c....", "[Js 8d 3c] [x] [x]"])
def test_a_board(board):
    assert key("AA", board=board, dead="[2c ??]") == key("AA", board="Js8d3c", dead="2c")


def test_points_between_the_cards_of_a_board_are_not_taken_for_unknown_cards():
    with pytest.raises(InputError, match="is not a card"):
        key("AA", board="Js.8d.3c")


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_an_unknown_card_keeps_its_place_on_the_board(method):
    hands, known = ["AhKh", "9s9d"], read_cards("Qh7h2c5s")
    asked = {"average": {"river": "on_board(5s) - on_board(5s, turn)", "flush": "rank(p1, turn) == flush"}}
    results = run_one(game="poker", players=hands, board="Qh7h2c??5s", method=method, trials=50_000, **asked)
    holes = list(map(read_cards, hands))
    turns = [(value, suit) for value in range(2, 15) for suit in "shdc"]
    turns = [card for card in turns if card not in known + holes[0] + holes[1]]
    share = sum(showdown("holdem", holes, [*known, turn])[1][0] for turn in turns) / len(turns)
    assert results.equity["equity"][0] == pytest.approx(float(share), abs=0.01 if method == "sample" else 1e-12)
    assert results.averages["mean"].tolist() == pytest.approx([1, 9 / 44], abs=0.01)


def test_an_unknown_card_keeps_its_place_in_stud():
    results = run_one(game="poker", variant="stud", players=["?? ?? 9c", "random"], trials=20, keep=20)
    assert set(results.deals("it")["p1"].str[4:6]) == {"9c"}
    assert results.equity["hand"][0] == "????9c"


@pytest.mark.parametrize(
    ("variant", "typed", "words"),
    [
        ("holdem", "[Kd", "this bracket is never closed"),
        ("holdem", "KdTd??", "has 3 cards"),
        ("holdem", "AxKx", "write AKs for suited cards, or AK for all"),
        ("holdem", "22+:55", r"write :0.55 for the weight, or :\(55\)"),
        ("omaha", "[AKQJ]", r"write AKQJ, \[A,K,Q,J\] or AxKxQxJx"),
        ("omaha", "KJ(AQ)", "start with monker:"),
        ("omaha", "(AQ)KJ", "start with monker:"),
        ("stud", "??9c", "may be one unknown card or two"),
        ("holdem", "button.rng", "put file: before its name"),
    ],
)
def test_what_could_mean_two_things_is_named(variant, typed, words):
    with pytest.raises(InputError, match=words):
        key(typed, variant)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("players: [[Kd Td], [8s, 8h]], board: [Js 8d 3c]", "players: [KdTd, 8s8h], board: Js8d3c"),
        ("players: [{Kd Td}, {QQ+, AKs:0.5}], board: {Js 8d 3c}", "players: [KdTd, 'QQ+,AKs:0.5'], board: Js8d3c"),
        ("players: [[QQ+, AKs], ....], board: [[Js, 8d, 3c], [2d]]", "players: ['QQ+,AKs', '*'], board: Js8d3c2d"),
        ("players: [{AA: 1, KK: 0.5}, 22+!AA]", "players: ['AA,KK:0.5', KK-22]"),
        ("variant: plo, players: [[Kd, Td, 9c, 8c], {AA, KK}]", "variant: omaha, players: [KdTd9c8c, 'AA,KK']"),
        ("hands: [[As Ah Kc ?0 ?1], [2c, 3d, Kc, '?0', '?1']]", "hands: ['As Ah Kc ?0 ?1', '2c 3d Kc ?0 ?1']"),
        ("players: [AA, '${h}'], sweep: {h: [{KK, QQ}]}", "players: [AA, 'KK,QQ']"),
    ],
)
def test_a_study_needs_no_quotes_around_brackets(write, typed, clean):
    typed, clean = (f"scenarios: [{{game: poker, {keys}}}]" for keys in (typed, clean))
    study = read_study(write(typed))
    assert study.scenarios[0].key(1) == read_study(write(clean)).scenarios[0].key(1)
    assert restore_study(study.source, study.files).identity == study.identity
    jsonschema.validate(yaml.load(typed, yaml.CSafeLoader), study_schema())


@pytest.mark.parametrize(
    ("variant", "clean", "typed"),
    [
        ("holdem", "KdTd", "[Kd Td]"),
        ("holdem", "QQ,KK", "{QQ+!AA}"),
        ("holdem", "Ax", "A?"),
        ("holdem", "KK", "QQ+!(AA, QQ)"),
        ("omaha", "KdTd9c8c", "[Kd Td 9c 8c]"),
        ("omaha", "AxQxKyJz", "monker:KJ(AQ)"),
    ],
)
def test_in_range(variant, clean, typed):
    first, second = (key("random", variant, condition=f"in_range(p1, {written})") for written in (clean, typed))
    assert first == second


@pytest.mark.parametrize(
    ("first", "second", "board", "share"),
    [
        ("[Ah Qh]", "[9s 9d]", "[Kh 7h 2c]", "109/198"),
        ("Qs9s", "....", "Qd7c4h3s2d", "82/99"),
        ("AcKc", "JhJs-9h9s", "Tc6c2d", "1337/2970"),
    ],
)
def test_the_command_and_python(first, second, board, share):
    printed = CliRunner().invoke(equity, [first, second, "--board", board, "--json"], catch_exceptions=False).stdout
    assert Fraction(json.loads(printed)["players"][0]["exact"]) == Fraction(share)
    assert cardsim.equity(first, second, board=board)["exact"][0] == share


def test_evaluate():
    ranked = cardsim.evaluate(["[Ah Qh]", "{9s, 9d}"], "(Kh 7h 2h)")
    assert ranked["ranking"].tolist() == ["FLUSH", "PAIR"]
    with pytest.raises(InputError, match="only known cards can be ranked"):
        cardsim.evaluate("Ah ??", "Kh 7h 2h")
