"""Predeals that fix how many cards a seat gets, and not which: suit lengths, and `x` for a small card."""

import collections
import itertools
import math
from fractions import Fraction

import pytest
from scipy import stats

import cardsim
from cardsim import InputError
from tests.oracles import bridge
from tests.support import assert_near, dealer, planned, run_one

NAMED = {"north": "QJT.JT98.JT98.", "east": "876.765.765.JT", "south": "5.AK432.432.98", "west": ".Q.AKQ.Q765432"}
LEFT = ["SA", "SK", "S9", "S4", "S3", "S2", "CA", "CK"]
"""Each seat has room for two of these."""
PREDEAL = " ".join(f"{seat} {hand}" for seat, hand in NAMED.items())


def endings(small, lengths):
    """Every deal with `NAMED` that gives some seats at least so many more small spades, and some so many spades."""
    for owners in sorted(set(itertools.permutations(2 * bridge.SEATS))):
        deal = {seat: hand.split(".") for seat, hand in NAMED.items()}
        for (suit, rank), seat in zip(LEFT, owners, strict=True):
            ranks = deal[seat]["SHDC".index(suit)] + rank
            deal[seat]["SHDC".index(suit)] = "".join(sorted(ranks, key="AKQJT98765432".index))
        if all(owners[2:6].count(seat) >= n for seat, n in small.items()) and all(
            len(deal[seat][0]) == n for seat, n in lengths.items()
        ):
            yield tuple(".".join(deal[seat]) for seat in bridge.SEATS)


def predeal_of(small, lengths):
    return [
        PREDEAL,
        *(f"{seat} S{'x' * n}" for seat, n in small.items()),
        *(f"spades({seat}) == {n}" for seat, n in lengths.items()),
    ]


CASES = [
    ({"north": 1}, {}),
    ({"north": 1, "west": 2}, {}),
    ({"east": 1, "south": 1}, {"east": 4}),
    ({"west": 1}, {"north": 4, "south": 3}),
    ({}, {"west": 1}),
]


@pytest.mark.parametrize(("small", "lengths"), CASES)
def test_every_deal_that_fits_is_equally_likely(small, lengths):
    deals = run_one(game="bridge", predeal=predeal_of(small, lengths), trials=60_000, keep=60_000).deals("it")
    counts = collections.Counter(zip(*(deals[seat] for seat in bridge.SEATS), strict=True))
    assert set(counts) == set(endings(small, lengths))
    assert stats.chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize(("small", "lengths"), CASES)
def test_exact_answers_agree_with_a_list_of_the_deals_that_fit(small, lengths):
    deals = list(endings(small, lengths))
    results = run_one(
        game="bridge", method="exact", predeal=predeal_of(small, lengths), condition="hcp(west) < 14",
        frequency="hcp(north) + 20 * hascard(west, 9S)",
    )  # fmt: skip
    matching = [deal for deal in deals if bridge.points(deal[3]) < 14]
    counts = collections.Counter(bridge.points(deal[0]) + 20 * bridge.has_card(deal[3], "9S") for deal in matching)
    assert results.scenarios["exact"][0] == str(Fraction(len(matching), len(deals)))
    assert {row.value: row.exact for row in results.frequencies.query("count > 0").itertuples()} == {
        value: str(Fraction(count, len(matching))) for value, count in counts.items()
    }


@pytest.mark.parametrize(
    ("predeal", "condition", "measure"),
    [
        ("spades(west) == 6", "spades(west) == 6", "spades(east)"),
        ("spades(west) == 6 hearts(east) == 0", "spades(west) == 6 and hearts(east) == 0", "aces(west) - aces(east)"),
        ("clubs(south) == 4", "clubs(south) == 4", "losers(south)"),
        ("south Hxxx", "hearts(south) - top5(south, hearts) >= 3", "losers(south)"),
        ("west Dxx east Dx", "diamonds(west) > top5(west, diamonds) + 1 and diamonds(east) > top5(east, diamonds)",
         "diamonds(north)"),
    ],
)  # fmt: skip
def test_the_distribution_is_that_of_the_same_condition(predeal, condition, measure):
    keys = {"game": "bridge", "frequency": measure}
    fixed, filtered = (
        run_one(**keys, **more, method="exact").frequencies.query("exact != '0'").set_index("value")["exact"]
        for more in ({"predeal": predeal}, {"condition": condition})
    )
    assert fixed.to_dict() == filtered.to_dict()
    for row in run_one(**keys, predeal=predeal, trials=300_000).frequencies.query("count > 30").itertuples():
        assert_near(row.count / 300_000, float(Fraction(fixed[row.value])), 300_000)


def test_an_exact_probability_is_among_the_deals_that_fit():
    printed = dealer("predeal spades(west) == 6 condition spades(east) > 3", "--exact", "-v")
    hands = sum(math.comb(7, n) * math.comb(32, 13 - n) for n in range(4, 8))
    assert printed.endswith(f" = {Fraction(hands, math.comb(39, 13))}\n")


def test_a_whole_hand_with_small_cards_has_just_its_shape(caplog):
    deals = cardsim.deals("predeal west KQx.Axxxx.x.T9xx", 3000, seed=1)
    assert not caplog.text
    suits = list(zip(*(hand.split(".") for hand in deals["west"]), strict=True))
    assert [len(set(suit)) for suit in suits] == [8, math.comb(8, 4), 8, math.comb(7, 2)]
    assert {(bridge.points(hand), *bridge.lengths(hand)) for hand in deals["west"]} == {(9, 3, 5, 1, 4)}


def test_in_part_of_a_hand_the_other_reading_of_x_is_named(caplog):
    planned(game="bridge", predeal=["north HAxx", "hearts(north) == 3"])
    assert not caplog.text
    planned(game="bridge", predeal="north HAxx")
    assert "north has at least Axx in hearts, and may get more; for just those, also predeal 'hearts(north) == 3'" in (
        caplog.text
    )


@pytest.mark.parametrize(
    ("usual", "form"),
    [
        ("SAK32, HQ2, DJT98, C765", "AK32.Q2.JT98.765"),
        ("SAK32, HQ2, DJT98, C765", "sak32.hq2.dj1098.c765"),
        ("SAK32, HQ2, DJT98, C765", "SAK32HQ2DJT98C765"),
        ("H987, D10, C2", ".987.10.2"),
        ("S98, C5", "98.-.\u2013.5"),
        ("SA", "A..."),
        ("SAKxx, HQxx, Dxxx, CJxx", "AKxx.Qxx.xxx.Jxx"),
        ("SAKxx, HQx", "♠ A K x x ♥ Q X"),
    ],
)
def test_a_hand_however_it_is_written(usual, form):
    both = "south {}, east DA"
    assert planned(game="bridge", predeal=both.format(form)).key(1) == (
        planned(game="bridge", predeal=both.format(usual)).key(1)
    )
    expected = dealer(f"predeal south {usual}\nproduce 3", "-s", 1, "-v")
    assert dealer(f"predeal south {form}\nproduce 3", "-s", 1, "-v") == expected
    assert dealer("produce 3", "-S", form, "-s", 1, "-v") == expected


def test_a_name_that_looks_like_small_cards_keeps_its_meaning():
    assert dealer("Hx = 0 predeal north SA Hx generate 9 action average 1", "-v") == "no deal matched\n"


@pytest.mark.parametrize(
    ("script", "flags", "words"),
    [
        ("predeal north Sxxxxx south S9, Sxxx", [], "more than eight spades below the ten"),
        ("predeal north Sxxxxxxxx south S2", [], "more than eight spades below the ten"),
        ("predeal north AKxx.Qxx.xxx.Jxxx", [], "gives north more than 13 cards"),
        ("predeal north SAxx spades(north) == 2", [], "no deal has all these"),
        ("predeal north AK32.Q2.JT98", [], "'AK32.Q2.JT98' is not a hand"),
        ("predeal north AK32.Q1.JT98.765", [], "is not a hand"),
        ("predeal AK32.Q2.JT98.765", [], "needs a seat before 'AK32.Q2.JT98.765'"),
        ("predeal west Sx", ["-2"], "would move what is predealt to west"),
    ],
)
def test_what_cannot_be_predealt(script, flags, words):
    with pytest.raises(InputError, match=words):
        dealer(script, *flags)


def test_classic_says_that_it_has_no_such_deals(caplog):
    assert dealer("predeal north xxxxxxxx... action average spades(north) > 7", "--classic", "-v", "-g", 99) == "1\n"
    assert "cannot predeal an x, so these are not its deals" in caplog.text
