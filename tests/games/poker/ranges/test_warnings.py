"""Ranges that are legal, but probably not what was meant."""

import re

import pandas as pd
import pytest

import cardsim
from cardsim import Card
from cardsim.study.reading import read_study


def warnings(written, variant):
    return read_study({"scenarios": [{"game": "poker", "variant": variant, "players": [written, "random"]}]}).warnings


@pytest.mark.parametrize(
    ("variant", "written", "words"),
    [
        ("holdem", "KK@0.25,TT", "'KK@0.25' gives a weight of 0.25%, since it is in percent: for 25% write 25"),
        ("holdem", "[0.5]KK[/0.5],TT", "'[0.5]' gives a weight of 0.5%"),
        ("omaha", "KK@0.25,TT@1", "'KK@0.25' gives a weight of 0.25%"),
        ("omaha", "monker:KK(T9)@0.25,AAAA", "gives a weight of 0.25%"),
        ("omaha", "(58JK)", "only group; for one suit, as in Monker's notation, write monker:(58JK)"),
        ("omaha", "AA,(KQ)@50", "write KxQx"),
        ("holdem", "AA,(KQ)", "write KQs"),
        ("holdem", "22+:15%", "for the part that lies in the top 15% write :(15%)"),
        ("omaha", "KKxx", "for any cards write KK**"),
        ("omaha", "xxxx", "for any cards write *,"),
        ("omaha", "any", "For any hand write random"),
        ("omaha", "[Kd, Td, 9c, 8c]", "is any hand with one of these cards"),
        ("omaha", "KK+,AA@50", "the weight of 'AA@50' changes nothing"),
        ("omaha", "KK+,AA:0", "the weight of 'AA:0' changes nothing"),
        ("omaha", "$FI20", "is read as the macro $F"),
        ("omaha_hi_lo", "[As-5s]", "the ace is high"),
    ],
)
def test_a_likely_slip_gets_one_warning(variant, written, words):
    (warning,) = warnings(written, variant)
    assert words in warning


@pytest.mark.parametrize(
    ("variant", "written"),
    [
        *(("holdem", written) for written in ("KK@0.5,QQ@37.5", "KK@0.5%,TT", "KK:0.5,TT", "KK@1,TT", "AA,KK:50%")),
        *(("holdem", written) for written in ("(KK)", "22+:(15%)", "15%:(99)", "(AK,AQ)", "22+,AA:0.5")),
        *(("omaha", written) for written in ("(KK)", "(KQ):xx", "(KQ,JT)", "KK:xx", "Axxx", "AKQJ:xxxx", "KKyy")),
        *(("omaha", written) for written in ("[Kd,Td]", "AA@50,KK", "AA,KK@0", "monker:(58JK)", "AA,KK!K")),
    ],
)
def test_sound_ranges_get_none(variant, written):
    assert warnings(written, variant) == []


def test_a_range_that_was_read_before_is_warned_of_again_in_its_own_place(write):
    scenario = "- game: poker\n  players: ['KK@0.25,TT', random]\n"
    first = read_study(write("scenarios:\n" + scenario * 2))
    second = read_study(write("scenarios:\n\n" + scenario + "  sweep: {k: [1, 2]}"))
    assert [warning.split(":")[1] for warning in first.warnings + second.warnings] == ["3", "5", "4"]


@pytest.mark.parametrize("kind", [pd.Series, list, iter])
def test_several_hands_for_one_player_are_joined_with_a_warning(caplog, kind):
    frame = cardsim.equity(kind(["TT", "99"]), "AsKs", board="2c3d7h8s")
    assert frame["exact"][0] == cardsim.equity("TT,99", "AsKs", board="2c3d7h8s")["exact"][0]
    assert caplog.text.count("player 1: warning: the 2 items of this") == 1


def test_the_cards_of_one_hand_are_joined_quietly(caplog):
    cardsim.equity(pd.Series(["Ts", "Th"]), [Card.from_letters("As"), "??"], ["KK"], board=["2c3d7h", "8s"])
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("keys", "ranges"),
    [
        ("players: [QQ+,AKs, 22+]", ("QQ+", "AKs")),
        ("players: [AsAh, 99,88,77]", ("99", "88")),
        ("players: [AA$ds,KK, random], variant: omaha", ("AA$ds", "KK")),
        ("players: ['${r}', random], sweep: {r: [QQ+,AKs, 22+]}", ("QQ+", "AKs")),
    ],
)
def test_a_range_that_yaml_cuts_at_a_comma_gets_a_warning(write, keys, ranges):
    (warning,) = read_study(write(f"scenarios:\n- {{game: poker, {keys}}}")).warnings
    assert ":2: warning: '{}' and '{}' are two ranges".format(*ranges) in warning
    assert f"put quotes around all of it, as in ['{','.join(ranges)}', ...]" in warning


def test_such_a_range_is_still_several_players(write):
    study = read_study(write("scenarios: [{game: poker, players: [QQ+,AKs, 22+]}]"))
    assert "QQ+ v AKs v 22+" in study.scenarios[0].plan.summary


@pytest.mark.parametrize(
    "players",
    [
        *("[QQ+, AKs, 22+]", "['QQ+,AKs', 22+]", "['QQ+','AKs']", "['QQ+,AKs',22+]", "[[QQ+,AKs], 22+]"),
        *(
            "[AA,KK]",
            "[AsAh,KsKh, 22]",
            "[AsAh,QQ+, 22]",
            "[QQ+,AsKs, 22]",
            "[random,QQ+,random, 22]",
            "[QQ+,\n    AKs]",
            "\n  - QQ+,AKs\n  - 22+",
        ),
    ],
)
def test_players_that_are_clearly_apart_get_no_warning(write, players):
    assert read_study(write(f"scenarios:\n- game: poker\n  players: {players}")).warnings == []


@pytest.mark.parametrize(
    ("variant", "written", "words"),
    [
        ("holdem", "15%%", "'15%%' has more than one % in a row: write 15%"),
        ("holdem", "AA,5%%-10%%", "'5%%-10%%' has more than one % in a row: write 5%-10%"),
        ("omaha", "AA,15%%", "'15%%' has more than one % in a row: write 15%"),
        ("holdem", "15%+", "'15%+' has '+' after its percentage: write 15%,"),
        ("omaha", "15%AA", "'15%AA' has 'AA' after its percentage: write 15%,"),
        ("omaha", "15%6h", "'15%6h' names another program's ordering: write 15% "),
    ],
)
def test_text_after_a_percentage_is_an_error_that_says_why(variant, written, words):
    with pytest.raises(cardsim.InputError, match=re.escape(words)):
        warnings(written, variant)
