"""Definitions with parameters, categories, labels, and the functions that every game has."""

import pytest

import cardsim
from cardsim import InputError
from cardsim.study.reading import read_study
from tests.support import dealer, planned, run_one

BAND = {"weak": "hcp(north) < 10", "medium": "hcp(north) < 15", "very strong": "hcp(north) >= 30"}
DEFINE = {
    "balanced(seat)": "shape(seat, any 4333 + any 4432)",
    "long(seat, suit)": "suit(seat) >= 5 and hcp(seat, suit) > 3",
    "game(vul, contract, n)": "score(vul, contract, n + 1)",
    "twice(x)": "x + x",
    "both_flat(a, b)": "balanced(a) and balanced(b)",
    "holds(card)": "hascard(north, card)",
    "points": "hcp(north)",
    "shadow(points)": "points * 2",
}


def values(expression, game="bridge", **keys):
    return list(run_one(game=game, trials=400, keep=400, average={"it": expression}, **keys).deals("it")["it"])


@pytest.mark.parametrize(
    ("call", "written_out"),
    [
        ("balanced(south)", "shape(south, any 4333 + any 4432)"),
        ("long(east, hearts)", "hearts(east) >= 5 and hcp(east, hearts) > 3"),
        ("game(nv, x3N, aces(west) + 6)", "score(nv, x3N, aces(west) + 6 + 1)"),
        ("twice(twice(hcp(east) - 1))", "(hcp(east) - 1 + (hcp(east) - 1)) + (hcp(east) - 1 + (hcp(east) - 1))"),
        ("both_flat(north, west)", "shape(north, any 4333 + any 4432) and shape(west, any 4333 + any 4432)"),
        ("holds(AS) - holds(KH)", "hascard(north, AS) - hascard(north, KH)"),
        ("shadow(points + 0.5)", "(hcp(north) + 0.5) * 2"),
        ("between(hcp(north), 12, 14)", "hcp(north) >= 12 and hcp(north) <= 14"),
    ],
)
def test_a_call_is_the_same_question_as_its_body_written_out(call, written_out):
    keys = [planned(game="bridge", define=DEFINE, condition=text).key(1) for text in (call, written_out)]
    assert keys[0] == keys[1]
    assert values(call, define=DEFINE) == values(written_out)


def test_an_argument_draws_once_and_each_call_draws_anew():
    define = {"nothing(x)": "x - x", "die(sides)": "rnd(sides)"}
    assert set(values("nothing(rnd(100))", define=define)) == {0}
    assert len(set(values("die(100) - die(100)", define=define))) > 50


def test_poker_takes_players_and_streets():
    keys = {"game": "poker", "players": ["AsAh", "random"]}
    define = {"has(p, street, kind)": "rank(p, street) >= kind"}
    assert values("has(p2, flop, two_pair)", define=define, **keys) == values("rank(p2, flop) >= TWO_PAIR", **keys)


def test_a_script_has_parameters_and_the_general_functions():
    definitions = "long(seat, suit) = suit(seat) >= 5\nsize(x) = max(x, -x)\n"
    action = "generate 3000 action average size(hcp(north) - hcp(south))"
    plain = "generate 3000 action average hcp(north) > hcp(south) ? hcp(north) - hcp(south) : hcp(south) - hcp(north)"
    condition = "long(east, spades) and between(min(hcp(north), hcp(south)), 3, abs(0 - 9))\n"
    written_out = "spades(east) >= 5 and hcp(north) >= 3 and hcp(south) >= 3 and (hcp(north) <= 9 or hcp(south) <= 9)\n"
    assert dealer(definitions + condition + action, "-s1", "-v") == dealer(written_out + plain, "-s1", "-v")


def test_new_words_stay_free_as_names():
    script = "min = 12 max = 14 between = hcp(north) >= min and hcp(north) <= max abs = 1\nbetween\n(abs) produce 3"
    assert dealer(script, "-s1", "-v") == dealer("1 produce 3", "-s1", "-v")
    assert values("min + max(min, 3)", define={"min": "2"})[0] == 5
    assert values("max(1, 2)", define={"max(a, b)": "a"})[0] == 1
    assert set(values("c", define={"else": "0", "c": {"a": "else", "b": "1"}})) == {1}


def test_a_category_is_the_label_of_the_first_test_that_holds():
    results = run_one(game="bridge", method="exact", define={"band": BAND}, frequency={"b": "band", "h": "hcp(north)"})
    bands, points = (results.frequencies.query(f"measure == '{name}'") for name in "bh")
    assert list(bands["label"]) == [*BAND, "other"]
    ends = [(0, 9), (10, 14), (30, 37), (15, 29)]
    assert list(bands["count"]) == [points.loc[points["value"].between(*span), "count"].sum() for span in ends]


@pytest.mark.parametrize(
    ("test", "written_out"),
    [
        ("band == weak", "points < 10"),
        ("medium == band", "between(points, 10, 14)"),
        ("band > medium", "points >= 15"),
        ('band != "very strong"', "points < 30"),
        ("band == OTHER", "between(points, 15, 29)"),
        ("between(band, weak, medium)", "points < 15"),
        ("is(medium)", "between(points, 10, 14)"),
        ("bid(north) == 1M", "spades(north) >= 5"),
        ("bid(south) <= 2", "spades(south) >= 5 or hearts(south) >= 4"),
        ("bid(north) == bid(north)", "1"),
        ("max(bid(north), bid(south)) == 1M", "spades(north) >= 5 and spades(south) >= 5"),
        ("(points > 9 ? bid(north) : bid(east)) == 1M", "(points > 9 ? spades(north) : spades(east)) >= 5"),
    ],
)
def test_a_labelled_value_compares_with_its_labels(test, written_out):
    bid = {"1M": "spades(seat) >= 5", "2": "hearts(seat) >= 4", "pass": "else"}
    define = {"band": BAND, "bid(seat)": bid, "weak": "hcp(south) < 3", "points": "hcp(north)", "is(b)": "band == b"}
    assert values(test, define=define) == values(written_out, define=define)


def test_a_game_has_labels_too():
    keys = {"game": "poker", "players": ["random", "random"]}
    deals = run_one(trials=3000, keep=3000, average={
        "ace": "card(turn) == As", "kings": "starting_hand(p1) == KK", "twos": 'starting_hand(p2) == "22"'
    }, **keys).deals("it")  # fmt: skip
    assert list(deals["ace"]) == list(deals["board"].str[6:8] == "As")
    assert list(deals["kings"]) == list(deals["p1"].str[::2] == "KK")
    assert list(deals["twos"]) == list(deals["p2"].str[::2] == "22")
    (warning,) = read_study({"scenarios": [{**keys, "condition": "starting_hand(p1) == 22"}]}).warnings
    assert "'22' is the number 22, not the starting hand" in warning


@pytest.mark.parametrize(
    ("condition", "written_out"),
    [
        ("between(hcp(north), 30, 37)", "hcp(north) >= 30"),
        ("0.5 * hcp(north) > 14.7", "hcp(north) >= 30"),
        ("hcp(north) + 0.5 * tens(north) >= 29.5", "2 * hcp(north) + tens(north) >= 59"),
        ('band == "very strong"', "hcp(north) >= 30"),
        ("strong(south)", "hcp(south) >= 30"),
        ("min(hcp(north), hcp(south)) >= 19", "hcp(north) >= 19 and hcp(south) >= 19"),
        ("max(hcp(north), hcp(south)) >= 30", "hcp(north) >= 30 or hcp(south) >= 30"),
        (
            "abs(spades(north) - hearts(north)) >= 9",
            "spades(north) - hearts(north) >= 9 or hearts(north) - spades(north) >= 9",
        ),
    ],
)
def test_direct_sampling_and_enumeration_see_through(condition, written_out):
    define = {"band": BAND, "strong(seat)": "hcp(seat) >= 30"}
    plans = [planned(game="bridge", define=define, condition=one, trials=1e12).plan for one in (condition, written_out)]
    assert plans[0].approach == plans[1].approach != ""
    exact = [run_one(game="bridge", method="exact", define=define, condition=one) for one in (condition, written_out)]
    assert exact[0].scenarios["exact"][0] == exact[1].scenarios["exact"][0]


@pytest.mark.parametrize(
    ("function", "spelling", "label"),
    [
        ("card(turn)", "10s", "Ts"),
        ("card(turn)", "A♥", "Ah"),
        ("combo(p1)", "KsKh", "KhKs"),
        ("combo(p1)", '"10♣As"', "AsTc"),
        ("starting_hand(p1)", "KAs", "AKs"),
        ("starting_hand(p1)", "j10o", "JTo"),
    ],
)
def test_cards_as_labels_are_spelt_as_cards_are_elsewhere(function, spelling, label):
    def fingerprint(word):
        return planned(game="poker", players=["random", "random"], condition=f"{function} == {word}").plan.fingerprint

    assert fingerprint(spelling) == fingerprint(label) != fingerprint("0")


@pytest.mark.parametrize(
    ("keys", "warns"),
    [
        ({"condition": "band"}, True),
        ({"condition": "hcp(south) > 3 and band"}, True),
        ({"average": "band"}, True),
        ({"average": {"a": {"of": "hcp(south)", "where": "band"}}}, True),
        ({"condition": "band != weak", "by": "band", "frequency": "band", "average": "band > medium"}, False),
    ],
)
def test_a_category_in_place_of_a_test_or_an_amount_gets_a_warning(keys, warns):
    warnings = read_study({"scenarios": [{"game": "bridge", "define": {"band": BAND}, **keys}]}).warnings
    assert ["'band' is a category" in warning for warning in warnings] == [True] * warns


DOUBLING = "".join(f"f{n + 1}(x): f{n}(x + 1) + f{n}(x + 2)\n" for n in range(40))


@pytest.mark.parametrize(
    ("define", "condition", "line", "message"),
    [
        ("f(x): f(x - 1)", "1", 5, "'f' is defined in terms of itself"),
        ("f(x): g(x)\ng(y): 1 + f(y)", "1", 5, "'f' is defined in terms of itself"),
        ("a: f(1)\nf(x): a + x", "1", 5, "'a' is defined in terms of itself"),
        ("f(g): g(g)", "f(f)", 5, "'f' is defined in terms of itself"),
        ("f0(x): x\n" + DOUBLING, "f40(1)", 3, "come to over 100,000"),
        ("f(x): x", "f(1, 2)", 3, r"wrong number of arguments for 'f': f\(x\) takes 1 argument, not 2"),
        ("f(x): x\ng(x): f()", "1", 6, "wrong number of arguments for 'f'"),
        ("f(x): x", "f > 1", 3, r"'f' needs arguments, as in f\(x\)"),
        ("f: 1", "f(2)", 3, "'f' has no parameters"),
        ("f(x): hpc(x)", "1", 5, "unknown function 'hpc'; did you mean 'hcp'"),
        ("f(x): hcp(x)", "f(nort)", 3, "'nort' is not a seat"),
        ("f(x): x(north)", "f(1 + 2)", 3, "needs a function here"),
        ("f(x, x): 1", "1", 5, "two parameters called 'x'"),
        ("f(): 1", "1", 5, "'f' has 0 parameters"),
        ("f(2): 1", "1", 5, "'2' cannot name a parameter"),
        ("f(x): 1\nf(y, z): 2", "1", 6, "'f' is defined twice"),
        ("c: {weak: hcp(north) < 9}", "c == week", 3, "'week' is not a label of this category; did you mean 'weak'"),
        ("c: {weak: hcp(north) < 9}", "c == 0", 3, "'0' is not a label of this category; its labels are weak, other"),
        ("c: {a: hcp(north) < 9}\nd: {b: hcp(south) < 9}", "c == d", 3, "different labels"),
        ("c: {}", "1", 5, "needs 1 to 2,000 labels"),
        (f"c: {{{', '.join(f'a{n}: 1' for n in range(2001))}}}", "1", 5, "not 2,001"),
        ("c: 1", 'c == "weak"', 3, "can only be compared with a value that has labels"),
        ("c: 1", "between(c, 1)", 3, r"write it as between\(x, low, high\)"),
    ],
)
def test_mistakes_name_their_line(write, define, condition, line, message):
    definitions = "".join(f"    {row}\n" for row in define.splitlines())
    path = write(f"scenarios:\n- game: bridge\n  condition: {condition}\n  define:\n{definitions}")
    with pytest.raises(InputError, match=f"study.yaml:{line or '[0-9]+'}: .*{message}"):
        cardsim.run(path, path.with_name("out"))
