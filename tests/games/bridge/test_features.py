"""Whatever a new function does and declares, an exact answer is right or refused, and direct sampling is unbiased."""

import math
from fractions import Fraction

import pytest

from cardsim import InputError
from cardsim.games.bridge.functions.hands import SUIT_SUMS
from cardsim.games.bridge.functions.registry import FUNCTIONS
from cardsim.query.compiling import direct_sampling
from cardsim.query.functions import WHOLE_DEAL, Aspect, Function
from tests.games.bridge.direct.test_direct import assert_agrees, plan_of
from tests.games.bridge.planted.declarations import AddNoise, CountStoppers
from tests.games.bridge.planted.kernels import KING
from tests.support import assert_near, planned, run_one

REFUSAL = "no exact answer here: one of the functions needs more than the seats' lengths"
UNSTOPPED_HOLDINGS = [math.comb(11, length) + (length == 1) for length in range(14)]
"""By length: those with neither ace nor king, and the bare king."""
MEAN_STOPPERS = 4 - Fraction(
    4 * sum(count * math.comb(39, 13 - length) for length, count in enumerate(UNSTOPPED_HOLDINGS)), math.comb(52, 13)
)


def is_stopped(cards):
    return int("A" in cards or ("K" in cards and len(cards) > 1))


def by_look_up(hands, call):
    return hands.sum_over_suits(hands.hand(call), is_stopped)


def by_arithmetic(hands, call):
    return hands.graph.sum(hands.graph.between(holding, KING + 1, holding.high) for holding in hands.hand(call))


def by_kernel(hands, call):
    return hands.graph.call(CountStoppers, holdings=hands.hand(call), count=(0, 4)).count


def with_noise(hands, call):
    return hands.graph.call(AddNoise, count=by_look_up(hands, call), result=(0, 5)).result


def bare_holding(hands, call):
    return hands.hand(call)[0]


def spades_of_all_seats(hands, call):
    return hands.count_cards(hands.holdings[::4])


def one_suit_four_times(hands, call):
    return hands.count_cards([hands.hand(call)[0]] * 4, KING)


@pytest.fixture
def plant(monkeypatch):
    def add(build, looks_at):
        monkeypatch.setitem(FUNCTIONS, "stoppers", Function("stoppers(north)", [1], build, looks_at))
        monkeypatch.setattr(direct_sampling, "_possible", set())

    return add


STOPPER_COUNTS = {
    "a kernel": (by_kernel, [WHOLE_DEAL]),
    "a kernel that claims to be a sum": (by_kernel, [SUIT_SUMS]),
    "a kernel that claims to read nothing": (by_kernel, []),
    "arithmetic on holdings": (by_arithmetic, [WHOLE_DEAL]),
    "arithmetic that claims to be a sum": (by_arithmetic, [SUIT_SUMS]),
    "look-ups that declare the whole deal": (by_look_up, [WHOLE_DEAL]),
    "look-ups that declare an unknown aspect": (by_look_up, [SUIT_SUMS, Aspect("stoppers")]),
}
each_opaque_count = pytest.mark.parametrize(("build", "looks_at"), STOPPER_COUNTS.values(), ids=STOPPER_COUNTS)


@pytest.mark.parametrize("looks_at", [[SUIT_SUMS], []])
def test_look_ups_are_enumerated_and_steer_direct_sampling(plant, looks_at):
    plant(by_look_up, looks_at)
    assert run_one(game="bridge", method="exact", average="stoppers(north)").averages["exact"][0] == str(MEAN_STOPPERS)
    assert_agrees(plan_of(condition="stoppers(north) == 4 and hcp(north) < 16"), 10**6, 5000, 2)


def test_a_new_evaluator_sees_every_rank(plant):
    plant(lambda hands, call: hands.sum_over_suits(hands.hand(call), lambda cards: "2" in cards), [SUIT_SUMS])
    assert run_one(game="bridge", method="exact", average="stoppers(north)").averages["exact"][0] == "1"


@each_opaque_count
def test_an_opaque_function_is_sampled(plant, build, looks_at):
    plant(build, looks_at)
    with pytest.raises(InputError, match=REFUSAL):
        planned(game="bridge", method="exact", condition="stoppers(north) + hcp(north) > 12")
    assert planned(game="bridge", method="auto", trials=1e12, average="stoppers(north)").method == "sample"
    assert_near(
        run_one(game="bridge", trials=10**5, average="stoppers(north)").averages["mean"][0] / 4,
        MEAN_STOPPERS / 4,
        10**5,
    )


@each_opaque_count
def test_direct_sampling_uses_only_the_rest_of_the_condition(plant, build, looks_at):
    plant(build, looks_at)
    plan = plan_of(condition="hcp(north) >= 18 and stoppers(north) <= 2")
    assert plan.approach == plan_of(condition="hcp(north) >= 18").approach
    assert_agrees(plan, 10**6, 2000, len(STOPPER_COUNTS))


@each_opaque_count
def test_only_its_range_can_make_a_condition_impossible(plant, build, looks_at):
    plant(build, looks_at)
    assert plan_of(condition="stoppers(north) == 4 and top2(north) == 0").always is None
    assert plan_of(condition="stoppers(north) + spades(north) > 17").always is False


@pytest.mark.parametrize("build", [with_noise, bare_holding, spades_of_all_seats, one_suit_four_times])
def test_other_steps_that_only_look_like_features_are_refused(plant, build):
    plant(build, [SUIT_SUMS])
    with pytest.raises(InputError, match=REFUSAL):
        planned(game="bridge", method="exact", average="stoppers(north)")
    assert plan_of(condition="stoppers(north) > 3").direct_program is None


def test_an_opaque_function_that_is_defined_and_not_used_costs_nothing(plant):
    plant(by_kernel, [WHOLE_DEAL])
    keys = {"define": {"unused": "stoppers(north)"}, "average": "hcp(north)"}
    assert planned(game="bridge", method="exact", **keys).method == "exact"


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"opc", "usereval"}))
def test_each_usage_works_and_only_the_solver_is_opaque(name):
    for usage in FUNCTIONS[name].usage.split(" or "):
        method = planned(game="bridge", method="auto", trials=1e12, average=usage).method
        assert method == ("sample" if WHOLE_DEAL in FUNCTIONS[name].looks_at else "exact")
