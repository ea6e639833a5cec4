"""Each key of the release's studies, in each game."""

from fractions import Fraction

import pytest

from tests.promises.surface import covers, study

COMMON_KEYS = "name game trials produce precision time define condition average frequency by keep replicate"


def rows(results, table, scenario):
    """A scenario's overall rows."""
    found = getattr(results, table).query("scenario == @scenario")
    return found[found["group"].isna()] if "group" in found else found


def means(results):
    """The overall mean of each scenario's measure `it`. An exact one is a fraction."""
    found = results.averages.query("measure == 'it' and group.isna()")
    return {row.scenario: Fraction(row.exact) if isinstance(row.exact, str) else row.mean for row in found.itertuples()}


def in_game(game, *more):
    return covers(f"key {game}", *COMMON_KEYS.split(), "method", *more)


@covers("key study", "*")
@pytest.mark.parametrize(
    ("keys", "value", "mean"),
    [
        pytest.param({"game": "bridge"}, "spades(north)", Fraction(13, 4), marks=in_game("bridge", "sweep")),
        pytest.param(
            {"game": "poker", "players": ["AsAh", "KsKh"], "board": "Kc7d2h3s"},
            "rank(p1)",
            1 + Fraction(10 + 2 * 2, 44),
            marks=in_game("poker"),
        ),
        pytest.param(
            {"game": "arithmetic", "cards": 2, "values": "1-4"},
            "card(1)",
            Fraction(11, 6),
            marks=in_game("arithmetic", "sweep"),
        ),
        pytest.param({"game": "knock", "cards": 2, "limit": 2}, "points(p1)", None, marks=in_game("knock", "sweep")),
    ],
    ids=["bridge", "poker", "arithmetic", "knock"],
)
def test_the_keys_that_every_game_has(keys, value, mean):
    scenarios = {
        "trials": {"by": "x > 1", "keep": 2000},
        "replicate": {"replicate": 2, "keep": 2000},
        "produce": {"condition": "x > 1", "produce": 70, "trials": None},
        # Precision waits long for a measure that has not varied, as the `finished` of whole games would not.
        "precision": {"precision": "2%", "trials": 1e6, "average": {"it": "x", "finished": "x"}},
        "time": {"time": "0.05s", "trials": None},
        "frequency": {"frequency": {"free": "x", "bounded": {"of": "x", "from": 1, "to": 1}, "grid": ["x", "x > 1"]}},
        "sweep": {"average": {"it": "x + ${more}"}, "sweep": {"more": {"few": 1, "many": 100}}},
        "auto": {"method": "auto", "trials": 1e12 if mean else 2000},
        **({"exact": {"method": "exact"}} if mean else {}),  # whole games can only be sampled
    }
    results = study(scenarios, **keys, method="sample", trials=2000, define={"x": value}, average={"it": "x"})
    ran, found, values = results.scenarios.set_index("scenario"), means(results), results.deals("trials")["it"]

    limits = ["trials", "produce", "precision", "time"]
    assert ran["stopped_by"][limits].tolist() == limits
    assert set(ran["game"]) == {keys["game"]}
    assert (ran["deals"]["trials"], len(values), found["trials"]) == (2000, 2000, pytest.approx(values.mean()))
    assert ran["matches"]["produce"] == 70 < ran["deals"]["produce"]
    assert rows(results, "averages", "produce").query("measure == 'it'")["min"].tolist() == [2]
    assert rows(results, "averages", "precision").eval("stderr <= 0.02 * mean").all()
    assert not values.equals(results.deals("replicate")["it"])

    groups = results.averages.query("scenario == 'trials' and measure == 'it' and group.notna()")
    assert dict(zip(groups["group"], groups["matches"], strict=True)) == {"0": sum(values <= 1), "1": sum(values > 1)}
    assert found["sweep[more=many]"] - found["sweep[more=few]"] == pytest.approx(99, abs=0.3)
    assert ran["more"].dropna().tolist() == ["few", "many"]

    bins = rows(results, "frequencies", "frequency").query("count > 0")
    free, bounded, grid = (bins[bins["measure"] == name] for name in ("free", "bounded", "grid"))
    assert (free["value"] * free["share"]).sum() == pytest.approx(found["frequency"])
    assert bounded.query("label == 'High'")["count"].tolist() == [free.query("value > 1")["count"].sum()]
    assert grid["count"].tolist() == free["count"].tolist()
    assert grid["value2"].tolist() == (free["value"] > 1).tolist()

    assert ran["method"][["trials", "auto"]].tolist() == ["sample", "exact" if mean else "sample"]
    if mean:
        assert (found["exact"], found["auto"], ran["stopped_by"]["exact"]) == (mean, mean, "exhausted")
        assert found["trials"] == pytest.approx(float(mean), abs=0.15)


@covers("key bridge", "predeal", "pointcount", "file", "params", "deals", "direct")
def test_bridge_keys(write):
    write('condition hcp(north) >= 12 action average "it" $0 + $1 + $2 + $3 + $4 + $5 + $6 + $7 + $8 + $9', "sum.dlr")
    suit = "AKQJT98765432"
    write(f"N:{suit}... .{suit}.. ..{suit}. ...{suit}\nE:{suit}... .{suit}.. ..{suit}. ...{suit}\n", "two.txt")
    spades = {"average": {"it": "spades(north)"}}
    results = study(
        {
            "cards": {"predeal": "north SAKQJ south ST98765432", **spades},
            "length": {"predeal": ["spades(north) == 6"], **spades},
            "points": {"pointcount": [5, 3, 2, 1], "method": "exact", "average": {"it": "hcp(north)"}},
            "script": {"file": "sum.dlr", "params": {str(number): 2**number for number in range(10)}},
            "deals": {"deals": "two.txt", **spades},
            "plain": {"direct": False, "condition": "spades(north) == 7", **spades},
        },
        game="bridge",
        method="sample",
        trials=1000,
    )
    assert means(results) == {"cards": 4, "length": 6, "points": 11, "script": 1023, "deals": 6.5, "plain": 7}
    ran = results.scenarios.set_index("scenario")
    assert (ran["deals"]["deals"], ran["stopped_by"]["deals"]) == (2, "exhausted")
    assert ran["probability"]["script"] == pytest.approx(0.348, abs=0.07)


SHOWDOWNS = {
    "holdem": (["AsKs", "9h9d"], "9s7s7h6sTd", [0, 1]),
    "short_deck": (["AsKs", "9h9d"], "9s7s7h6sTd", [1, 0]),
    "short_deck_trips_beat_straight": (["JsTs", "9h9d"], "9s8c7hAdKd", [0, 1]),
    "omaha": (["AsKdQdJd", "2h2d9c9d"], "2s5s7s8sKh", [0, 1]),
    "omaha_five": (["AsKdQdJd3s", "2h2d9c9d3c"], "2s5s7s8sKh", [1, 0]),
    "omaha_six": (["AsKdQdJd3h3d", "2h2d9c9d3c4c"], "2s5s7s8sKh", [0, 1]),
    "omaha_hi_lo": (["As3dQdJd", "2h2d9c9d"], "2s5s7s8sKh", [0.5, 0.5]),
    "omaha_five_hi_lo": (["As3dQdJd4s", "2h2d9c9dTc"], "2s5s7s8sKh", [1, 0]),
    "stud": (["As2d3c4h7sJdQd", "KsKdKc9h8sTd2h"], None, [0, 1]),
    "stud_hi_lo": (["As2d3c4h7sJdQd", "KsKdKc9h8sTd2h"], None, [0.5, 0.5]),
    "razz": (["As2s3s4s5sJdQd", "2d3d4c5h7hTdKh"], None, [1, 0]),
    "deuce_seven": (["As2s3s4s5d", "2d3d4c5h7h"], None, [0, 1]),
}


@covers("key poker", "variant")
def test_poker_variants():
    scenarios = {
        variant: {"variant": variant, "players": players, "board": board}
        for variant, (players, board, _) in SHOWDOWNS.items()
    }
    results = study(scenarios, game="poker", method="sample", trials=10)
    found = {variant: rows(results, "equity", variant)["equity"].tolist() for variant in SHOWDOWNS}
    assert found == {variant: equities for variant, (*_, equities) in SHOWDOWNS.items()}


@covers("key poker", "players", "board", "dead", "hands", "file")
def test_poker_hands(write):
    course = "As Ah Kc 7d 2h 3s ?0\nKs Kh Kc 7d 2h 3s ?0\n"
    write(course, "hands.txt")
    results = study(
        {
            "dead": {"players": ["AsAh", "KsKh"], "board": "Kc7d2h3s", "dead": "Ad"},
            "range": {"players": ["QsQh", "AA:0.5,JJ"], "board": "9c7d2h3s4d"},
            "random": {"players": ["AsKs", "random"], "board": "QsJsTs2d"},
            "hands": {"hands": course},
            "file": {"file": "hands.txt"},
            "kept": {"players": ["AsKs", "random"], "board": "QsJsTs", "method": "sample", "trials": 9, "keep": 2},
        },
        game="poker",
        method="exact",
    )
    first = results.equity.query("player == 1 and scenario != 'kept'")
    assert first["exact"].map(Fraction).tolist() == [Fraction(1, 43), Fraction(2, 3), 1, *[Fraction(1, 22)] * 2]
    kept = results.deals("kept").iloc[1]
    assert (kept["deal"], kept["p1"], len(kept["p2"]), kept["board"][:6]) == (2, "AsKs", 4, "QsJsTs")


@covers("key poker", "sweep")
def test_poker_sweeps():
    """The short deck, of 36 cards, has the shortest lists."""
    results = study(
        {
            "hands": {"players": ["${hole}", "random"], "sweep": {"hole": "starting_hands"}},
            "flops": {"players": ["random", "random"], "board": "${flop}", "sweep": {"flop": "all_flops"}},
        },
        game="poker",
        variant="short_deck",
        method="sample",
        trials=1,
    )
    hands, flops = (results.scenarios.dropna(subset=name).set_index(name)["weight"] for name in ("hole", "flop"))
    assert (len(hands), hands["AA"], hands["AKs"], hands["AKo"]) == (81, 6, 4, 12)
    assert (len(flops), flops.sum()) == (573, 36 * 35 * 34 / 6)


ONE_STEP = {"add": 10, "subtract": 6, "multiply": 16, "divide": 4, "power": 64, "concatenate": 82}
"""What each operation makes of an 8 and a 2."""


@covers("key arithmetic", "preset", "cards", "values", "copies", "target", "operations", "intermediates", "use")
@covers("key arithmetic", "operands", "distinct")
def test_arithmetic_keys():
    pairs = {"cards": 2, "values": "1-2", "target": 2, "operations": "add"}
    expected = {
        **{name: ({"operands": [8, 2], "target": made, "operations": name}, 1) for name, made in ONE_STEP.items()},
        "root": ({"operands": [9, 2], "target": 3, "operations": ["root"]}, 1),
        "no power": ({"operands": [8, 2], "target": 64}, 0),
        "fractions": ({"operands": [1, 3, 4, 6], "target": 24, "intermediates": "fractions"}, 1),
        "integers": ({"operands": [1, 3, 4, 6], "target": 24, "intermediates": "integers"}, 0),
        "zero": ({"operands": [5, 5, 9], "target": 0, "intermediates": "integers"}, 1),
        "positive": ({"operands": [5, 5, 9], "target": 0, "intermediates": "positive_integers"}, 0),
        "all": ({"operands": [2, 6, 50], "target": 3, "use": "all"}, 0),
        "some": ({"operands": [2, 6, 50], "target": 3, "use": "some"}, 1),
        "twenty_four": ({"preset": "twenty_four", "operands": [1, 3, 4, 6]}, 1),
        "krypto": ({"preset": "krypto", "operands": [1, 3, 4, 6], "target": 24}, 0),
        "countdown": ({"preset": "countdown", "operands": [100, 7]}, Fraction(3, 900)),  # 100, 107 and 700
        "copies": (pairs | {"copies": 2}, Fraction(1, 6)),
        "unlimited": (pairs | {"copies": "unlimited"}, Fraction(1, 4)),
        "own copies": (pairs | {"values": {"1": 3, "2": 1}}, Fraction(1, 2)),
        "distinct": (pairs | {"distinct": True}, Fraction(1, 3)),
        "span": (pairs | {"copies": 1, "target": "1-5"}, Fraction(1, 5)),
        "card": (pairs | {"values": "1-3", "copies": 1, "target": "card"}, Fraction(1, 3)),
    }
    scenarios = {name: keys for name, (keys, _) in expected.items()}
    scenarios["kept"] = {"operands": [8, 2], "target": 4, "method": "sample", "trials": 1, "keep": 1}
    results = study(scenarios, game="arithmetic", method="exact", average={"it": "solvable"})
    assert means(results) == {name: solvable for name, (_, solvable) in expected.items()} | {"kept": 1}
    assert results.deals("kept")[["cards", "target"]].values.tolist() == [["2 8", 4]]


def chance_of_no_void_round(games):
    """Players who see every solution at once and never bluff leave a round void only if it has no solution."""
    players = [{"name": "perfect", "skill": 1, "speed": 100, "bluff": 0}] * 2
    return means(study(games, game="knock", players=players, limit=1, trials=2000, average={"it": "void_rounds == 0"}))


@covers("key knock", "preset", "cards", "values", "copies", "target", "operations", "intermediates", "use", "barred")
def test_the_cards_and_operations_of_whole_games():
    everything = [*ONE_STEP, "root"]
    ones = {"cards": 2, "values": "1-2", "target": 2, "operations": "add"}
    eight_and_two = {"cards": 2, "values": [2, 8], "copies": 1}
    four = {"values": [1, 3, 4, 6], "copies": 1, "cards": 4}
    pair = {"cards": 2, "values": 5, "target": 0}
    expected = {
        "copies": (ones | {"copies": 2}, 1 / 6),
        "unlimited": (ones | {"copies": "unlimited"}, 1 / 4),
        "card": (ones | {"values": "1-3", "copies": 1, "target": "card"}, 1 / 3),
        "twenty_four": (four | {"preset": "twenty_four", "intermediates": "fractions"}, 1),
        "krypto": (four | {"preset": "krypto", "target": "24-25"}, 1 / 2),
        "countdown": (eight_and_two | {"preset": "countdown", "target": 8}, 1),
        "integers": (pair | {"intermediates": "integers"}, 1),
        "positive": (pair | {"intermediates": "positive_integers", "target": "0-1"}, 1 / 2),
        "all": (eight_and_two | {"use": "all", "target": "8-10"}, 1 / 3),
        "some": (eight_and_two | {"use": "some", "target": "8-10"}, 2 / 3),
        "cycle": (eight_and_two | {"target": 10, "barred": {"cycle": ["add", "none"]}}, 0),
        "random": (eight_and_two | {"target": 64, "operations": everything, "barred": {"random": everything}}, 6 / 7),
    }
    found = chance_of_no_void_round({name: keys for name, (keys, _) in expected.items()})
    assert found == pytest.approx({name: chance for name, (_, chance) in expected.items()}, abs=0.05)


@covers("key knock", "players", "ending", "limit", "timer", "face_down", "spare")
def test_the_players_and_rules_of_whole_games():
    sharp, blind = {"name": "sharp", "skill": 1, "speed": 1, "bluff": 0}, {"skill": 0, "bluff": 0}
    bluffer = {"players": [{"skill": 0.9, "bluff": 1}, blind], "average": {"it": "wrong_answers"}}
    losers = {"players": 4, "limit": 2, "average": {"it": "4 - wins(p1) - wins(p2) - wins(p3) - wins(p4)"}}
    found = means(
        study(
            {
                "skill": {"players": [sharp, blind], "limit": 5, "average": {"it": "points(p2)"}},
                "speed": {"players": [sharp, {"skill": 1, "speed": 100}], "average": {"it": "wins(p2)"}},
                "one_loser": losers | {"ending": "one_loser"},
                "elimination": losers | {"ending": "elimination"},
                "no timer": {"players": [sharp, blind], "average": {"it": "void_rounds"}},
                "timer": {"players": [sharp, blind], "timer": "5s", "average": {"it": "void_rounds"}},
                "face up": {"players": [sharp, blind], "face_down": 0, "average": {"it": "wrong_answers"}},
                "face down": {"players": [sharp, blind], "face_down": 1, "average": {"it": "wrong_answers"}},
                "no spare": bluffer | {"spare": False},
                "spare": bluffer | {"spare": True},
            },
            game="knock",
            cards=3,
            trials=2000,
        )
    )
    assert (found["skill"], found["elimination"], found["face up"]) == (5, 3, 0)
    assert 1 <= found["one_loser"] < 1.5 and found["speed"] > 0.9 and found["face down"] > 1
    assert found["timer"] > 3 * found["no timer"] and found["spare"] < found["no spare"] - 0.1
