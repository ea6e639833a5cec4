"""Each operator and function of the release's expressions, on deals in which its value is known."""

import pytest

from tests.promises.surface import covers, study


def assert_values(game, *cases):
    """A case is a scenario's keys, and the value that each of some expressions has in every deal."""
    scenarios = {
        f"case {number}": keys | {"average": {f"={expression}": expression for expression in values}}
        for number, (keys, values) in enumerate(cases)
    }
    table = study(scenarios, game=game, method="sample", trials=4).averages.set_index(["scenario", "measure"])
    for name, (_, values) in zip(scenarios, cases, strict=True):
        found = {expression: table.loc[name, f"={expression}"] for expression in values}
        assert {expression: {row["min"], row["max"]} for expression, row in found.items()} == {
            expression: {value} for expression, value in values.items()
        }


DEAL = {"predeal": "north SAKQ32,HKJT,DQ4,CA65 east SJT9,HQ98,DAK32,C432 south S876,HA765,DJT9,CKQJ"}


def test_operators():
    """North has 5 spades and 2 diamonds."""
    keys = DEAL | {"define": {"five": "spades(north)", "two": "diamonds(north)"}}
    values = {"five + two * 3": 11, "five - two - 1": 2, "five / two": 2, "-five / two": -2, "-five % two": -1}
    values |= {"five < 5": 0, "five <= 5": 1, "five > two": 1, "two >= five": 0, "five == 5": 1, "five != 5": 0}
    values |= {"five and two": 1, "five && 0": 0, "0 or two": 1, "0 || two - 2": 0, "not five": 0, "!(two - 2)": 1}
    values |= {"not five == two": 0, "five > two > 1": 0, "two > five ? 7 : two ? 8 : 9": 8, "two * 1e3 + 1_000": 3000}
    values |= {"five /* and so on */ + 1 // a comment": 6, "five * 1000000000": 5_000_000_000 - 2**32}
    assert_values("bridge", (keys, values))


@pytest.mark.parametrize(
    "keys",
    [
        pytest.param({"game": "bridge"}, marks=covers("function bridge", "rnd/1")),
        pytest.param({"game": "poker", "players": ["AsAh", "KsKh"]}, marks=covers("function poker", "rnd/1")),
        pytest.param({"game": "arithmetic", "cards": 2}, marks=covers("function arithmetic", "rnd/1")),
        pytest.param({"game": "knock", "cards": 2}, marks=covers("function knock", "rnd/1")),
    ],
    ids=lambda keys: keys["game"],
)
def test_rnd(keys):
    row = study({"it": keys}, trials=2000, average={"it": "rnd(5)"}).averages.query("measure == 'it'").iloc[0]
    assert (row["min"], row["max"], row["mean"]) == (0, 4, pytest.approx(2, abs=0.15))


COUNTS = {
    "hcp hcps": (19, 4),
    "control controls": (6, 1),
    "pt0 ten tens": (1, 1),
    "pt1 jack jacks": (1, 1),
    "pt2 queen queens": (2, 0),
    "pt3 king kings": (2, 1),
    "pt4 ace aces": (2, 0),
    "pt5 top2": (4, 1),
    "pt6 top3": (6, 1),
    "pt7 top4": (7, 2),
    "pt8 top5": (8, 3),
    "pt9 c13": (25, 5),
    "loser losers": (6, 2),
    "ltc": (550, 150),
}
"""Of North's hand, and of its hearts."""


@covers("function bridge", *(f"{name}/*" for names in COUNTS for name in names.split()))
@covers("function bridge", "spade*", "heart*", "diamond*", "club*", "quality/2", "cccc/1", "hascard/2", "shape/2")
@covers("function bridge", "score/3", "imp*", "trick*", "dds/2", "par/*")
def test_bridge_functions():
    values = {}
    for names, (hand, hearts) in COUNTS.items():
        for name in names.split():
            values |= {f"{name}(north)": hand, f"{name}(north, hearts)": hearts}
    values |= {"tens(south, diamonds)": 1, "tens(north, spades)": 0, "jacks(south)": 2, "queens(north, diamonds)": 1}
    for suit, length in {"spade": 2, "heart": 3, "diamond": 4, "club": 4}.items():
        values |= {f"{suit}(west)": length, f"{suit}s(west)": length}
    values |= {"quality(north, spades)": 450, "cccc(north)": 1960, "hascard(north, TH)": 1, "hascard(east, TH)": 0}
    values |= {
        "shape(north, any 5332 - 3xxx)": 1,
        "shape(north, 4xxx + 5323 - any 2xxx)": 0,
        "shape{north, 5M(332)}": 1,
    }
    values |= {"score(nv, x3N, 9)": 400, "score(vul, x4S, 11)": 650, "score(vul, x4Hx, 8)": -500}
    values |= {"imps(430)": 10, "imp(-50)": -2}

    suit = "AKQJT98765432"
    one_suit_each = {"predeal": f"north S{suit} east H{suit} south D{suit}", "trials": 1}
    solved = {"tricks(north, spades)": 13, "trick(north, notrump)": 0, "dds(west, clubs)": 13}
    solved |= {"par(NS)": 1510, "par(EW, both)": -2210}
    assert_values("bridge", (DEAL, values), (one_suit_each, solved))


RANKINGS = "nothing pair two_pair three_of_a_kind straight flush full_house four_of_a_kind straight_flush"


@covers("function poker", "[!r]*", "rank/*")
def test_poker_functions():
    holdem = {"players": ["AhKh", "QsQd", "7s7d", "9c8c", "Kd2s"], "board": "Kc 7h 6h 2d 3h"}
    values = {name: number for spell in (str, str.upper) for number, name in enumerate(spell(RANKINGS).split())}
    values |= {"rank(p1)": 5, "rank(p1, flop)": 1, "rank(p5, turn)": 2, "rank(p3, river)": 3}
    values |= {"wins(p1)": 1, "wins(p3)": 0, "ties(p1)": 0, "scoops(p1)": 1, "share(p1)": 100, "share(p2)": 0}
    values |= {"top_pair(p1, flop)": 1, "top_pair(p2, flop)": 0, "overpair(p2, flop)": 0, "set(p3, flop)": 1}
    values |= {"flush_draw(p1, flop)": 1, "flush_draw(p4, flop)": 0, "straight_draw(p4, flop)": 2}
    values |= {"paired(turn)": 0, "suits(flop)": 2, "suits(turn)": 3, "high_card(flop)": 13}
    values |= {"nuts(p1)": 0, "nuts(p3, flop)": 0, "on_board(3h)": 1, "on_board(3h, turn)": 0}
    values |= {"in_range(p2, TT+)": 1, "in_range(p3, TT+)": 0}

    tied = {"players": ["AsAh", "AdAc"], "board": "9c 9h 4d 3s 8d"}
    of_tied = {"ties(p1)": 1, "wins(p1)": 0, "share(p1)": 50, "overpair(p1, flop)": 1, "paired(flop)": 1}
    of_tied |= {
        "starting_hand(p1) == starting_hand(p2)": 1,
        "combo(p1) == combo(p2)": 0,
        "card(turn) == card(river)": 0,
    }

    split = {"variant": "omaha_hi_lo", "players": ["As2dQdJd", "KsKd9c9d"], "board": "Kh 5s 7d 8c Kc"}
    of_split = {"low(p1)": 1, "low(p2)": 0, "nut_low(p1)": 1, "nut_low(p1, flop)": 0, "nut_low(p1, turn)": 1}
    of_split |= {"wins(p2)": 1, "scoops(p2)": 0, "nuts(p2)": 1, "nuts(p2, flop)": 1}

    stud = {"variant": "stud", "players": ["AsKd2c7h9s9d9h", "random"]}
    of_stud = {"rank(p1, fifth)": 0, "rank(p1, sixth)": 1, "rank(p1, seventh)": 3}
    assert_values("poker", (holdem, values), (tied, of_tied), (split, of_split), (stud, of_stud))


def test_poker_values_have_their_labels():
    labelled = {"rank": "rank(p1)", "class": "starting_hand(p1)", "combo": "combo(p1)", "card": "card(turn)"}
    keys = {"game": "poker", "players": ["AhKh", "QsQd"], "board": "Kc 7h 6h 2d 3h", "frequency": labelled}
    assert study({"it": keys}).frequencies.query("count > 0")["label"].tolist() == ["FLUSH", "AKs", "AhKh", "2d"]


@covers("function arithmetic", "[!r]*", "reachable/0")
def test_arithmetic_functions():
    values = {"solvable": 1, "solutions": 1, "target": 24, "total": 14, "card(1)": 1, "card(4)": 6, "count(3)": 1}
    values |= {"count(2)": 0, "needs(fraction)": 1, "needs(divide)": 1, "needs(add)": 0, "bounded": 0, "miss": 0}
    assert_values(
        "arithmetic",
        ({"operands": [6, 4, 3, 1], "target": 24}, values),
        ({"operands": [2, 6], "target": 10}, {"solvable": 0, "solutions": 0, "nearest": 8, "miss": 2}),
        ({"operands": [2, 6], "target": "1-10"}, {"reachable": 3}),
    )


@covers("function knock", "[!r]*", "rounds/0")
def test_the_functions_of_whole_games():
    players = [{"skill": 1, "speed": 100, "bluff": 0}, {"skill": 0, "bluff": 0}]
    keys = {"players": players, "cards": 2, "values": 5, "target": 10, "limit": 2}
    values = {"wins(p1)": 1, "wins(p2)": 0, "points(p1)": 0, "points(p2)": 2, "rounds": 2, "finished": 1}
    values |= {"void_rounds": 0, "wrong_answers": 0, "seconds / 10": 2}
    hopeless = {"rounds": 1000, "void_rounds": 1000, "finished": 0}
    assert_values("knock", (keys, values), (keys | {"target": 11}, hopeless))
