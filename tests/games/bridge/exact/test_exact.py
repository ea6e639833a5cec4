import collections
import itertools
import math
from fractions import Fraction

import pytest

from cardsim import InputError
from tests.oracles import bridge
from tests.support import dealer, planned, run_one

HANDS = math.comb(52, 13)
ALL_BUT_SPADES = "north SAKQJ,HAKQ,DAKQ,CAKQ south S432,H432,D432,C5432"
ENDING = "north SJT9,HJT98,DJT98 east S876,H765,D765,CJT south S543,H432,D432,C98 west HQ,DAKQ,CQ765432"
"""It leaves 2, 2, 2 and 2 places for the spade ace, king, queen and two, and the other aces and kings."""


def exactly(**keys):
    return run_one(game="bridge", method="exact", **keys)


def with_points(total):
    counts = (own for own in itertools.product(range(5), repeat=4) if sum(map(int.__mul__, own, (4, 3, 2, 1))) == total)
    return sum(math.prod(math.comb(4, n) for n in own) * math.comb(36, 13 - sum(own)) for own in counts)


@pytest.mark.parametrize(
    ("keys", "fraction", "published"),
    [
        ({"condition": "hcp(north) == 10"}, Fraction(with_points(10), HANDS), 0.094051),
        ({"condition": "shape(east, any 4333)"}, Fraction(4 * 715 * 286**3, HANDS), 0.105361),
        ({"condition": "shape(west, any 4432)"}, Fraction(12 * 715**2 * 286 * 78, HANDS), 0.215512),
        ({"condition": "top5(south) == 0"}, Fraction(5394, 9860459), 0.000547),
        (
            {"condition": "spades(east) == 3", "predeal": ALL_BUT_SPADES},
            Fraction(math.comb(6, 3) * math.comb(20, 10), math.comb(26, 13)),
            0.355280,
        ),
    ],
)
def test_closed_forms(keys, fraction, published):
    assert (exactly(**keys).scenarios["exact"][0], round(float(fraction), 6)) == (str(fraction), published)


def test_the_lengths_of_all_four_seats():
    condition = "shape(north, 4333) and shape(east, 3433) and shape(south, 3343) and shape(west, 3334)"
    deals = Fraction((math.factorial(13) // (24 * 6**3)) ** 4 * math.factorial(13) ** 4, math.factorial(52))
    assert exactly(condition=condition).scenarios["exact"][0] == str(deals)


def test_one_seat_stands_for_all_its_hands_and_averages_are_exact():
    results = exactly(
        average={"points": "hcp(north)", "square": "aces(north) * aces(north)"}, frequency="losers(north)"
    )
    assert (results.scenarios["deals"][0], results.averages["exact"].tolist()) == (HANDS, ["10", "29/17"])
    assert sum(map(Fraction, results.frequencies["exact"])) == 1


def endings():
    """Every deal that `ENDING` allows, as each seat's hand."""
    kept = run_one(game="bridge", predeal=ENDING, trials=60_000, keep=60_000).deals("it")
    deals = kept[list(bridge.SEATS)].drop_duplicates().to_dict("records")
    assert len(deals) == math.factorial(8) // 2**4
    return deals


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (
            "cccc(east) + losers(east)",
            lambda deal: bridge.four_cs(deal["east"]) + sum(map(bridge.losers, deal["east"].split("."))),
        ),
        (
            "hcp(north) * hcp(west) - hcp(south)",
            lambda deal: bridge.points(deal["north"]) * bridge.points(deal["west"]) - bridge.points(deal["south"]),
        ),
        (
            "hascard(east, AH) + 2 * spades(south) * hcp(north)",
            lambda deal: (
                bridge.has_card(deal["east"], "AH")
                + 2 * bridge.lengths(deal["south"])[0] * bridge.points(deal["north"])
            ),
        ),
    ],
)
def test_with_few_cards_left_it_agrees_with_a_list_of_all_deals(expression, value):
    deals = endings()
    counts = collections.Counter(map(value, deals))
    rows = exactly(predeal=ENDING, frequency=expression).frequencies.query("count > 0")
    assert {row.value: row.exact for row in rows.itertuples()} == {
        n: str(Fraction(k, len(deals))) for n, k in counts.items()
    }


def test_a_partnerships_lengths_and_points_together():
    keys = {"condition": "spades(north) + spades(south) >= 8", "average": "hcp(north) + hcp(south) >= 25"}
    exact, sampled = exactly(**keys), run_one(game="bridge", **keys, trials=10**7)
    assert abs(exact.averages["mean"][0] - sampled.averages["mean"][0]) < 4 * sampled.averages["stderr"][0]
    fits = sum(math.comb(13, n) * math.comb(39, 26 - n) for n in range(8, 14))
    assert exact.scenarios["exact"][0] == str(Fraction(fits, math.comb(52, 26)))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"average": "losers(north) + losers(south)"}, "on several seats, only lengths, named cards and counts"),
        ({"average": "tricks(south, notrump)"}, "the double-dummy solver"),
        ({"average": "losers(north)", "predeal": "spades(west) == 5"}, "a seat with a predealt length or x is one"),
    ],
)
def test_otherwise_exact_is_refused_and_auto_samples(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="bridge", method="exact", **keys)
    assert planned(game="bridge", method="auto", trials=1e12, **keys).method == "sample"


def test_the_dealer_command_gives_fractions():
    printed = dealer(
        'top5(north) == 0 action average "s" spades(north), frequency (aces(north), 0, 0)', "--exact", "-v"
    )
    assert printed == "s: 3.25 = 13/4\nFrequency :\n    0\t347373600\t1\nProbability 0.000547033 = 5394/9860459\n"
    with pytest.raises(InputError, match="an action that prints deals needs sampled deals"):
        dealer("action printall", "--exact")
