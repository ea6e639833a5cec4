import collections
import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cardsim
from cardsim import InputError
from cardsim.games.poker.ranges import describe_range, read_range
from cardsim.games.poker.variants import VARIANTS
from cardsim.text.located import Source, Text
from tests.support import ROOT, run_one

RANKS = "23456789TJQKA"
ORDERINGS = ROOT / "src" / "cardsim" / "games" / "poker" / "ranges" / "orderings"


def read(written, variant="omaha"):
    return read_range(Text.of(Source(written, "range")), VARIANTS[variant])


def fits(pattern, cards):
    """Whether cards, in their order, fit a list of a rank and a suit for each: written out, a letter, or blank."""
    for part, literals in enumerate((RANKS, "shdc")):
        wanted = [(place[part], card[part]) for place, card in zip(pattern, cards, strict=True) if place[part]]
        if any(want != have for want, have in wanted if want in literals):
            return False
        letters = {(want, have) for want, have in wanted}
        if not len(letters) == len({want for want, _ in letters}) == len({have for _, have in letters}):
            return False
    return True


PLACES = st.tuples(st.sampled_from(["", "A", "K", "R", "O", "N"]), st.sampled_from(["", "", "s", "x", "y"]))
PACK = [rank + suit for rank in "AKQ" for suit in "shdc"]


def written(pattern):
    return "".join((rank or "*") + suit for rank, suit in pattern)


@settings(max_examples=60)
@given(st.lists(PLACES, min_size=1, max_size=4))
def test_a_pattern_has_the_hands_that_fit_it_in_any_order(pattern):
    hands = itertools.combinations(PACK, 4)
    expected = {
        frozenset(hand)
        for hand in hands
        if any(fits(pattern, order) for order in itertools.permutations(hand, len(pattern)))
    }
    try:
        found = read(f"{written(pattern)}:[A-Q][A-Q][A-Q][A-Q]")
    except InputError:
        assert not expected
    else:
        assert {frozenset(re.findall("..", found.write(hand))) for hand in found.hands.tolist()} == expected


@settings(max_examples=40)
@given(st.lists(PLACES, min_size=3, max_size=3))
def test_in_stud_the_order_counts_after_two_cards(pattern):
    expected = {(frozenset(hand[:2]), hand[2]) for hand in itertools.permutations(PACK, 3) if fits(pattern, hand)}
    for text in (f"{written(pattern)}:[A-Q][A-Q][A-Q]", f"[A-Q][A-Q][A-Q]:{written(pattern)}"):
        try:
            found = read(text, "stud")
        except InputError:
            assert not expected
        else:
            hands = [re.findall("..", found.write(hand)) for hand in found.hands.tolist()]
            assert ({(frozenset(hand[:2]), hand[2]) for hand in hands}, len(hands)) == (expected, len(expected))


@pytest.mark.parametrize(
    ("variant", "text", "count"),
    [
        ("omaha", "AA", 6 * math.comb(48, 2) + 4 * 48 + 1),
        ("omaha", "AAKK$ds", 6),
        ("omaha", "AxAyxy", 6 * 12 * 12),
        ("omaha", "RROO", math.comb(13, 2) * 36),
        ("omaha", "RRON", 13 * 6 * math.comb(12, 2) * 16),
        ("omaha", "AARR", 6 * 12 * 6),
        ("omaha", "$np", math.comb(13, 4) * 4**4),
        ("omaha", "{****}", math.comb(13, 4) * 4**4),
        ("omaha", "$ds", 6 * 78**2),
        ("omaha", "$ss", 4 * 78 * 3 * 13**2),
        ("omaha", "$o", 13**4),
        ("omaha", "$s", 270_725 - 13**4),
        ("omaha", "$nt", 270_725 - 13 * (4 * 48 + 1)),
        ("omaha", "$0g", 10 * 4**4),
        ("omaha", "$1g", 9 * 3 * 4**4),
        ("omaha", "$2g", 8 * 3 * 4**4),
        ("razz", "$2g", 9 * 2 * 3 * 4**3),
        ("omaha", "$W$W$W$W", math.comb(20, 4)),
        ("omaha", "AsAhKsKh, JdTc9d8c", 2),
        # As counted in the tests of pptparser.
        ("omaha", "[TT-77]", 27_628),
        ("omaha", "[Kx-Jx]x", 119_194),
        ("omaha", "RR[AcJc-Ac4c]", 576),
        ("omaha", "[Tx-][Tc-]7x", 8964),
        ("omaha", "(T-:[5x6+][8z-]Ry)", 47_308),
        ("omaha", "(JT:csTsTd),(Thh:cTcTsJ)", 24),
        ("omaha_five", "AA!AAA", 6 * math.comb(48, 3)),
        ("omaha_six", "AA", math.comb(52, 6) - math.comb(48, 6) - 4 * math.comb(48, 5)),
        ("omaha_six", "sshh$ds:dd", 78**3),
        ("stud", "RR*", 78 * 50),
        ("stud", "AA,KKQ", 6 * 50 + 6 * 4),
        ("razz", "[8-][8-][8-]$np", 32 * 28 // 2 * 24),
        ("deuce_seven", "8643", 4**4),
    ],
)
def test_the_number_of_combinations(variant, text, count):
    assert describe_range(read(text, variant), 0).startswith(f"{count:,} combo")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("KQJT-T987", "KQJT,QJT9,JT98,T987"),
        ("T987-KQJT", "KQJT-T987"),
        ("KK+", "KK,AA"),
        ("664-", "664,553,442"),
        ("Ax5x-Ax3x", "Ax5x,Ax4x,Ax3x"),
        ("QxJx+", "QxJx,KxQx,AxKx"),
        ("[A-Q]s[2,4]", "As2,As4,Ks2,Ks4,Qs2,Qs4"),
        ("[As,Kh][T+]", "As$R,Kh$R"),
        ("AA,KK:QQ", "AA,KKQQ"),
        ("(AA,KK):QQ", "AAQQ,KKQQ"),
        ("AA!K:Q", "AAQ!K"),
        ("aa\nkk", "AA,KK"),
        ("A♠ 10♥", "AsTh"),
        ("AA@50,KK", "AA!KK:0.5,KK:1"),
        ("[50]AA,QQ[/50],KK", "AA@50,QQ@50,KK"),
        ("5%-10%", "10%!5%"),
        ("[99-77]", "99,88,77"),
        ("[Qx-Tx]x", "Qxx,Jxx,Txx"),
        ("[KK+][32-43]", "KK32,KK43,AA32,AA43"),
        ("A[KhQh-KhTh]", "AKhQh,AKhJh,AKhTh"),
        ("[QxJy+]x", "QxJyx,KxQyx,AxKyx"),
        ("[4d-]xx", "4dxx,3dxx,2dxx"),
        ("[As-Ks]s", "Ass,Kss"),
        ("[KK+]RR", "KKKK,AAAA,KKRR,AARR"),
        ("[QQ+]3-", "[QQ+]3,[QQ+]2"),
        ("AA,(KK:QQJ)", "AA"),
        ("AA!(KK:QQJ)", "AA"),
        ("AA??,Ks?", "AA,Ks"),
        ("{AA, KK$ds}", "AA,KK$ds"),
        ("[AA, KQJT-, [A-J]ss]", "AA,KQJT-,[A-J]ss"),
        ("{AAKK}", "AAKK"),
        ("[As Ah Kd Kc]", "AsAhKdKc"),
    ],
)
def test_spellings_that_mean_the_same(text, same):
    assert read(text).digest == read(same).digest != read("JJ").digest


MACROS = {
    "$s": "xx",
    "$ds": "xxyy",
    "$ss": "xxyz",
    "$np": "*!RR",
    "$nt": "*!RRR",
    "$op": "RRON",
    "$tp": "RROO",
    "$0g": "AKQJ-",
    "$1g": "AKQT-,AKJT-,AQJT-",
    "$2g": "AKQ9-,AKT9-,AJT9-",
}


@pytest.mark.parametrize("macro", MACROS)
@pytest.mark.parametrize("variant", ["omaha", "omaha_five"])
def test_a_macro_is_the_pattern_that_propokertools_defines_it_by(variant, macro):
    assert read(macro, variant).table == read(MACROS[macro], variant).table


@pytest.mark.parametrize(
    "item", ["K&", "AAKKQ", "AsAs", "AK-Q", "xx+", "A[Q", "[Z]", "$q", "[AK]", "[33]", "{AK", "KK@200", "15%6h"]
)
def test_a_faulty_item_is_named(item):
    with pytest.raises(InputError, match=re.escape(f"'{item}'")):
        read(f"QQ, {item}, 32")


@pytest.mark.parametrize(
    ("variant", "text", "words"),
    [
        ("omaha", "AAds", "for double suits write AA$ds"),
        ("omaha", "AA KK", "put commas between them"),
        ("omaha_hi_lo", "[A-5][A-5]", "the ace is high"),
        ("short_deck", "AA,22", "a short deck has no hand of '22'"),
    ],
)
def test_a_likely_slip_gets_a_warning(caplog, variant, text, words):
    read(text, variant)
    assert words in caplog.text


@settings(max_examples=150)
@given(st.text("AK5Rxs*,:!()[]{}$@%+-0.ds \n", max_size=12), st.sampled_from(["holdem", "omaha", "razz"]))
def test_any_text_gives_a_range_or_a_message(text, variant):
    try:
        assert read(text, variant).cards >= 2
    except InputError as error:
        assert str(error).startswith("range:")


@pytest.mark.parametrize(("variant", "hands"), [("omaha", 270_725), ("omaha_five_hi_lo", 2_598_960), ("razz", 66_300)])
def test_a_percentage_is_that_share_of_the_hands(variant, hands):
    assert 0.15 <= len(read("15%", variant).hands) / hands < 0.152


@pytest.mark.parametrize("path", sorted(ORDERINGS.glob("*.txt")), ids=lambda path: path.stem)
def test_each_ordering_agrees_with_fresh_deals(path):
    lines = [line.split() for line in path.read_text().splitlines()]
    stored = {hand: int(equity) / 1e6 for hand, equity in lines[:: len(lines) // 12]}
    scenario = {"game": "poker", "variant": path.stem, "players": ["${own}", *["random"] * 3], "trials": 50_000}
    fresh = cardsim.run({"seed": 2, "scenarios": [scenario | {"sweep": {"own": list(stored)}}]}).equity.query(
        "player == 1"
    )
    assert np.abs(fresh["equity"] - list(stored.values())).max() < 0.011


def test_five_card_bands_have_falling_equity():
    scenario = {"game": "poker", "variant": "omaha_five", "players": ["${band}", *["random"] * 3], "trials": 30_000}
    scenario["sweep"] = {"band": ["5%", "10%-20%", "40%-50%", "70%-80%", "90%-100%"]}
    equities = cardsim.run({"seed": 1, "scenarios": [scenario]}).equity.query("player == 1")["equity"]
    assert (np.diff(equities) < -0.01).all()


@pytest.mark.parametrize(
    ("variant", "text", "holds"),
    [
        (
            "omaha",
            "(AA, KK):xx",
            lambda hand: (hand.count("A") > 1 or hand.count("K") > 1) and len(set(hand[1::2])) < 4,
        ),
        ("stud", "RR*,**A", lambda hand: hand[0] == hand[2] or hand[4] == "A"),
        ("stud", "xx", lambda hand: hand[1] == hand[3]),
    ],
)
def test_whether_a_hand_lies_in_a_range(variant, text, holds):
    keys = {"players": ["random", "random"], "average": {"inside": f"in_range(p1, {text})"}}
    deals = run_one(game="poker", variant=variant, **keys, trials=3000, keep=3000).deals("it")
    assert deals["inside"].tolist() == [int(holds(hand)) for hand in deals["p1"]]


def test_a_stud_range_is_filled_evenly_from_the_pack():
    deals = run_one(game="poker", variant="stud", players=["AsAh,AsAd", "2c"], trials=30_000, keep=30_000).deals("it")
    thirds = collections.Counter(deals["p1"].str[4:6])
    expected = [30_000 / 49 / (2 if card in ("Ah", "Ad") else 1) for card in thirds]
    assert stats.chisquare(list(thirds.values()), expected).pvalue > 1e-4


def test_an_empty_part_gets_a_note_and_an_empty_range_is_an_error(caplog):
    read("99,88!8")
    assert "range:1: note: no hand fits '88!8'" in caplog.text
    with pytest.raises(InputError, match="no hand fits '88!8'"):
        read("88!8")
