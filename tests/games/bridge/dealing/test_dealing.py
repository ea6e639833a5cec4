import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim import InputError
from tests.oracles import bridge
from tests.support import assert_near, planned, run_one

TRIALS = 20_000_000


@pytest.mark.parametrize("seat", bridge.SEATS)
def test_the_closed_forms(seat):
    exact = {
        f"hcp({seat}) == 10": 0.094051,
        f"shape({seat}, any 4333)": 0.105361,
        f"shape({seat}, any 4432)": 0.215512,
        f"spades({seat}) == 7": math.comb(13, 7) * math.comb(39, 6) / math.comb(52, 13),
    }
    results = run_one(game="bridge", trials=TRIALS, average={text: text for text in exact})
    for row in results.averages.itertuples():
        assert_near(row.mean, exact[row.measure], TRIALS)


def test_a_yarborough():
    results = run_one(game="bridge", trials=TRIALS, pointcount="1 1 1 1 1", condition="hcp(west) == 0")
    assert_near(results.scenarios["probability"][0], 5394 / 9860459, TRIALS)


def test_six_missing_cards_split_evenly():
    predeal = "north SAKQJ, HAKQ, DAKQ, CAKQ south ST98, HJT98, DJT9, CJT9"
    results = run_one(game="bridge", trials=TRIALS, predeal=predeal, condition="spades(east) == 3")
    assert_near(results.scenarios["probability"][0], 0.355280, TRIALS)


def test_predealt_cards_stay_put_and_the_rest_fill_each_hand():
    deals = run_one(game="bridge", predeal=["south SAK, HQ2", "west CAKQJT98765432"], keep=500, trials=500).deals("it")
    for deal in deals.to_dict("records"):
        hands = [deal[seat] for seat in bridge.SEATS]
        assert all(bridge.has_card(deal["south"], card) for card in ("AS", "KS", "QH", "2H"))
        assert deal["west"] == "...AKQJT98765432"
        assert [sum(bridge.lengths(hand)) for hand in hands] == [13] * 4
        assert all(len(set("".join(suit))) == 13 for suit in zip(*(hand.split(".") for hand in hands), strict=True))
    assert deals["south"].nunique() == 500


@pytest.mark.parametrize("weights", [(4, 3, 2, 1), (7, 5, 3, 1, 0, 0, -1), (40000, *range(12))])
def test_functions_agree_with_the_oracle(weights):
    oracles = {}
    for seat, suit, card in zip(bridge.SEATS, range(4), ("AS", "TC", "2H", "9D"), strict=True):
        name = bridge.SUITS[suit]
        oracles[f"hcp({seat})"] = seat, lambda hand: bridge.points(hand, weights)
        oracles[f"hcp({seat}, {name})"] = seat, lambda hand, suit=suit: bridge.points(hand.split(".")[suit], weights)
        oracles[f"{name[:-1]}({seat})"] = seat, lambda hand, suit=suit: bridge.lengths(hand)[suit]
        oracles[f"hascard({seat}, {card})"] = seat, lambda hand, card=card: bridge.has_card(hand, card)
    measures = {text: text for text in oracles}
    deals = run_one(game="bridge", pointcount=weights, average=measures, keep=500, trials=500).deals("it")
    for text, (seat, oracle) in oracles.items():
        assert deals[text].tolist() == list(map(oracle, deals[seat]))


PATTERNS = ["4333", "4432", "5332", "0445", "5xxx", "x4x3", "xxxx", "xx1x", "44xx"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.sampled_from(PATTERNS)), min_size=1, max_size=6))
def test_shapes_are_added_and_removed_from_the_left(items):
    items = [(True, True, "4xxx"), *items, (True, False, "3334")]
    text = " ".join(f"{'+' if adds else '-'} {'any ' * anyhow}{pattern}" for adds, anyhow, pattern in items)
    deals = run_one(game="bridge", average={"fits": f"shape(east, {text})"}, keep=300, trials=300).deals("it")
    assert deals["fits"].tolist() == [bridge.has_shape(hand, items) for hand in deals["east"]]


def test_a_shape_costs_the_same_with_any_number_of_patterns():
    def kernels(patterns):
        program = planned(game="bridge", condition=f"shape(north, {patterns})").plan.program
        return [instruction.kernel for instruction in program.instructions]

    assert kernels("4333") == kernels(" + ".join(f"any {pattern}" for pattern in PATTERNS if pattern != "xxxx"))


def test_a_run_that_could_never_end_is_refused():
    with pytest.raises(InputError, match="would never end"):
        planned(game="bridge", condition="spades(north) > 13", produce=1)
