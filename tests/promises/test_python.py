"""Each public name of the release, with each argument by position and by keyword."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import cardsim
from cardsim import Card, Game, HandRanking, Player, Puzzle, Results, Rules, Settings, Suit
from tests.promises.surface import covers

FOUR_OPERATIONS = ("add", "subtract", "multiply", "divide")
SMALL = {"seed": 5, "scenarios": [{"game": "bridge", "method": "sample", "trials": 5000, "average": "hcp(north)"}]}


@covers("python", "__version__", "InputError", "RunError")
def test_the_version_and_the_errors():
    assert re.match(r"\d+\.\d+", cardsim.__version__)
    assert issubclass(cardsim.InputError, ValueError) and issubclass(cardsim.RunError, RuntimeError)
    with pytest.raises(cardsim.InputError):
        cardsim.run({"scenarios": [{"game": "poker", "players": ["AsAh", "AsKd"]}]})
    Path("file").touch()
    with pytest.raises(cardsim.RunError):
        cardsim.run(SMALL, "file/results")


@covers("python", "Suit", "Suit.*")
def test_suit():
    assert list(Suit) == [Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS, Suit.CLUBS] == [0, 1, 2, 3]
    assert [suit.letter for suit in Suit] == list("shdc")
    assert Suit.from_letter("H") is Suit.from_letter(letter="♥") is Suit(1)


@covers("python", "HandRanking", "HandRanking.*")
def test_hand_ranking():
    best = [HandRanking.STRAIGHT_FLUSH, HandRanking.FOUR_OF_A_KIND, HandRanking.FULL_HOUSE, HandRanking.FLUSH]
    rest = [HandRanking.STRAIGHT, HandRanking.THREE_OF_A_KIND, HandRanking.TWO_PAIR, HandRanking.PAIR]
    assert list(HandRanking) == [*best, *rest, HandRanking.NOTHING] == list(range(9))
    assert [ranking.strength for ranking in HandRanking] == [8, 7, 6, 5, 4, 3, 2, 1, 0]
    assert (HandRanking(3).name, HandRanking["PAIR"].value) == ("FLUSH", 7)


@covers("python", "Card", "Card.*")
def test_card():
    ten = Card(10, Suit.DIAMONDS)
    assert (Card.JACK, Card.QUEEN, Card.KING, Card.ACE) == (11, 12, 13, 14)
    assert ten == Card(value=10, suit=Suit.DIAMONDS) == Card.from_number(34) == Card.from_number(number=34)
    assert ten == Card.from_letters("Td") == Card.from_letters("0", "d")
    assert ten == Card.from_letters(letters="10", suit_letter="d")
    assert (ten.value, ten.suit, ten.number, ten.name) == (10, Suit.DIAMONDS, 34, "ten of diamonds")
    assert (ten.value_letter, ten.suit_letter, str(ten), f"{ten:T}", f"{ten:>3T}") == ("0", "d", "0d", "Td", " Td")
    assert repr(ten) == "Card(10, Suit.DIAMONDS)"
    assert Card(9, Suit.CLUBS) < ten < Card(Card.ACE, Suit.SPADES)
    assert len({Card.from_number(number % 52) for number in range(104)}) == 52
    with pytest.raises(cardsim.InputError):
        Card(15, Suit.SPADES)


@covers("python", "all_combinations", "all_permutations")
def test_combinations_and_permutations():
    assert list(cardsim.all_combinations([1, 1, 2])) == [(1,), (2,), (1, 1), (1, 2), (1, 1, 2)]
    assert list(cardsim.all_combinations([1, 1, 2], 2)) == [(1, 1), (1, 2)]
    assert list(cardsim.all_combinations(hand="aab", size=3)) == [("a", "a", "b")]
    assert list(cardsim.all_permutations([1, 2])) == [(1,), (2,), (1, 2), (2, 1)]
    assert list(cardsim.all_permutations([1, 1, 2], 2)) == [(1, 1), (1, 2), (2, 1)]
    assert list(cardsim.all_permutations(hand="aab", size=1)) == [("a",), ("b",)]


@covers("python", "Rules", "Rules.*")
def test_rules():
    rules = Rules(["power", "+"], "integers", "some")
    assert rules == Rules(operations=["add", "power"], intermediates="integers", use="some")
    assert (rules.operations, rules.intermediates, rules.use) == (("add", "power"), "integers", "some")
    assert Rules() == Rules(FOUR_OPERATIONS, "fractions", "all") == Rules.preset("twenty_four")
    assert Rules.preset(name="countdown") == Rules(FOUR_OPERATIONS, "positive_integers", "some")
    assert Rules().without("divide", "add").operations == ("subtract", "multiply")


@covers("python", "solve", "Found.*")
def test_solve():
    found = cardsim.solve([1, 3, 4, 6], 24)
    assert (found, found.caveat) == (["6 / (1 - 3 / 4)"], "")
    assert cardsim.solve([1, 3, 4, 6], 24, "krypto") == []
    assert cardsim.solve(cards=[2, 3], target=8, rules=Rules(["power"])) == ["2 ^ 3"]


@covers("python", "Puzzle", "Puzzle.*", "Miss.*", "Verdict.*")
def test_puzzle():
    puzzle = Puzzle([2, 6], 10)
    assert (puzzle.operands, puzzle.target, puzzle.rules) == ((2, 6), 10, Rules())
    assert (puzzle.solutions(), puzzle.targets()) == ([], [-4, 3, 4, 8, 12])
    assert [(miss.value, miss.solution) for miss in puzzle.nearest_misses()] == [(8, "2 + 6"), (12, "2 * 6")]
    assert puzzle.targets().caveat == puzzle.nearest_misses().caveat == ""

    some = Puzzle([2, 6, 7], 12, "countdown")
    assert some == Puzzle(operands=(2, 6, 7), target=12, rules=Rules.preset("countdown"))
    right, wrong = some.check("6 * 2"), some.check(answer="6 + 7")
    assert (right.right, bool(right), wrong.right, bool(wrong)) == (True, True, False, False)
    assert "13" in wrong.reason and tuple(wrong) == (False, wrong.reason)

    drawn = Puzzle.random(3, "twenty_four", 7)
    assert drawn == Puzzle.random(cards=3, rules="twenty_four", seed=7)
    assert (len(drawn.operands), drawn.target, len(Puzzle.random().operands)) == (3, 24, 4)


@covers("python", "Player", "Player.*", "Settings", "Settings.*")
def test_players_and_settings():
    players = [Player("first"), Player("second", 1), Player(name="third", points=2)]
    assert [(one.name, one.points) for one in players] == [("first", 0), ("second", 1), ("third", 2)]

    usual = Settings()
    assert (usual.ending, usual.limit, usual.timer, usual.barred) == ("one_loser", 3, None, ((),))
    assert (usual.at_random, usual.face_down, usual.spare, usual.rules) == (False, 0, False, Rules())
    rules, deck = Rules(use="some"), dataclasses.replace(usual.deck, cards=5)
    settings = Settings("elimination", 2, 30, [["add"], ["divide"]], True, 1, True, rules, deck)
    assert settings == Settings(
        ending="elimination", limit=2, timer=30, barred=["add", "divide"], at_random=True, face_down=1, spare=True,
        rules=rules, deck=deck,
    )  # fmt: skip
    assert (settings.limit, settings.timer, settings.at_random, settings.face_down) == (2, 30, True, 1)
    dealt = Game(["first", "second"], settings).deal()
    assert (len(dealt.puzzle.operands), dealt.puzzle.rules) == (5, rules.without(*dealt.barred))
    assert dealt.barred in {("add",), ("divide",)} and 1 <= dealt.spare <= 10


@covers("python", "Game", "Game.*", "Round.*", "Outcome.*")
def test_a_whole_game():
    first, second, third = players = [Player("first"), Player("second"), Player("third")]
    settings = Settings("elimination", 1, barred=[[], ["divide"]], face_down=1, spare=True)
    game = Game(players, settings, 4)
    assert (game.players, game.settings, game.phase, game.round) == (players, settings, "between rounds", None)

    void = game.deal()
    assert void.puzzle == Game(players=["a", "b"], settings=settings, seed=4).deal().puzzle
    game.time_up()
    assert (void.outcome.verdict, void.outcome.penalised, game.phase) == (None, (), "between rounds")

    this = game.deal([1, 2, 3, 4], 10)
    assert (this.number, this.barred, this.face_down, game.phase) == (2, ("divide",), 1, "knocking")
    assert game.round is this and this.puzzle == Puzzle([1, 2, 3, 4], 10, Rules().without("divide"))
    game.knock("third")
    assert (game.waiting, game.waiting_count, game.player_count) == ([first, second], 2, 3)
    game.knock(player=first)
    assert (this.knocks, this.picker, game.phase) == ([third, first], second, "picking")
    game.pick("first")
    assert (this.picked, this.face_down, this.spare_shown, game.phase) == (first, 0, False, "answering")
    assert game.answer("1 + 2 + 3 + 4").penalised == (second,)
    assert (game.active, game.winners, second.points) == ([first, third], [], 1)

    this = game.deal(cards=[5, 5], target=1)
    with pytest.raises(cardsim.InputError):
        game.knock(second)
    game.knock(first)
    game.pick(player=first)
    assert (game.show_spare(), this.spare_shown) == (this.spare, True)
    verdict, penalised = game.answer(text="5 + 5")
    assert (verdict.right, penalised, game.phase, game.winners) == (False, (first,), "over", [third])
    assert {game.below(3) for _ in range(100)} == {0, 1, 2}


@covers("python", "evaluate")
def test_evaluate():
    ranked = cardsim.evaluate(["AsKs", "7h7d"], "Qs Js Ts 7c 2d")
    assert ranked["ranking"].tolist() == ["STRAIGHT_FLUSH", "THREE_OF_A_KIND"]
    assert ranked["strength"][0] > ranked["strength"][1]
    assert (ranked["ranking"] > "FLUSH").tolist() == [True, False]
    assert cardsim.evaluate(np.array([[0, 13, 26, 1, 14]]))["ranking"].tolist() == ["FULL_HOUSE"]
    assert cardsim.evaluate([Card.from_number(number) for number in (0, 2, 4, 6, 8)])["ranking"][0] == "FLUSH"

    hands = pd.Series(["As2sKdKc", "JsQdQcTd"], index=["low", "high"])
    split = cardsim.evaluate(hands=hands, board="3s4s8s9sKh", variant="omaha_hi_lo")
    assert split["ranking"].to_dict() == {"low": "FLUSH", "high": "PAIR"}
    assert split["low"]["low"] > split["low"]["high"] == 0


@covers("python", "equity")
def test_equity():
    kings = [Card.from_letters("Ks"), "Kh"]
    exact = cardsim.equity("AsAh", kings, board="Kc7d2h3s", dead="Ad", method="exact")
    assert exact["exact"].tolist() == ["1/43", "42/43"]
    assert exact[["player", "matches", "tie", "stderr"]].values.tolist() == [[1, 43, 0, 0], [2, 43, 0, 0]]
    assert {"hand", "win", "equity", "ci_low", "ci_high"} <= set(exact)
    omaha = cardsim.equity("AsKdQdJd", "2h2d9c9d", board="2s5s7s8sKh", variant="omaha")
    assert omaha["equity"].tolist() == [0, 1]  # one spade makes no flush

    sampled = cardsim.equity("AsAh", "KsKh", trials=20_000, method="sample", seed=3)
    assert sampled.equals(cardsim.equity("AsAh", "KsKh", trials=2e4, method="sample", seed=3))
    assert (sampled["matches"][0], sampled.attrs["seed"]) == (20_000, 3)
    assert sampled["equity"][0] == pytest.approx(707495 / 856152, abs=0.015)
    precise = cardsim.equity("QQ+,AKs", "random", "random", precision=0.005, seed=3)
    assert len(precise) == 3 and 0.001 < precise["stderr"].max() <= 0.005


@covers("python", "deals")
def test_deals():
    text = 'condition spades($0) >= 6 action average "length" spades($0)'
    found = cardsim.deals(text, 7, seed=2, params={0: "west"})
    assert {"deal", "north", "east", "south", "west", "length"} <= set(found)
    assert (len(found), found.attrs["seed"]) == (7, 2)
    assert found["length"].tolist() == [hand.index(".") for hand in found["west"]] and found["length"].min() >= 6
    Path("long.dlr").write_text(text.replace("$0", "west"), encoding="utf-8")
    assert found.equals(cardsim.deals(script=Path("long.dlr"), count=7, seed=2))
    assert len(cardsim.deals("long.dlr")) == 40
    assert cardsim.deals("produce 9", trials=4)["deal"].tolist() == [1, 2, 3, 4]


@covers("python", "run", "load", "Results", "Results.folder", "Results.seed")
def test_run_and_load(cluster):
    first = cardsim.run(SMALL, "first", 2)
    assert isinstance(first, Results)
    assert (first.folder, first.seed) == (Path.cwd() / "first", 5)
    assert first.averages["mean"][0] == pytest.approx(10, abs=0.3)
    Path("small.yaml").write_text(repr(SMALL), encoding="utf-8")
    others = [
        cardsim.run(study=SMALL, out=Path("second"), workers=1),
        cardsim.run("small.yaml"),
        cardsim.run(SMALL, client=cluster),
        cardsim.run(SMALL, None, cluster),
        cardsim.load("second"),
        cardsim.load(folder=Path("results", "small")),
        Results(Path("first")),
        Results(folder=Path("first")),
    ]
    assert [other.averages.equals(first.averages) for other in others] == [True] * 8
    with pytest.raises(cardsim.InputError):
        cardsim.load("absent")


@pytest.fixture(scope="module")
def results():
    """A sweep of bridge scenarios with groups, and a poker scenario with groups."""
    long = {"name": "long", "game": "bridge", "condition": "spades(north) >= ${least}", "sweep": {"least": [3, 4, 5]}}
    long |= {"average": {"points": "hcp(north)", "length": "spades(north)"}, "by": "aces(north) > 0", "keep": 4}
    long |= {"frequency": {"kings": "kings(north)", "queens": "queens(north)"}}
    turn = {"name": "turn", "game": "poker", "players": ["AsAh", "KsKh"], "board": "Kc7d2h3s", "by": "rank(p1)"}
    turn |= {"method": "exact", "frequency": {"made": "rank(p1)"}}
    return cardsim.run({"seed": 1, "defaults": {"method": "sample", "trials": 4000}, "scenarios": [long, turn]})


@covers("python", *(f"Results.{name}" for name in ("scenarios", "equity", "averages", "frequencies", "deals")))
def test_the_tables(results):
    assert results.scenarios["scenario"].tolist() == ["long[least=3]", "long[least=4]", "long[least=5]", "turn"]
    assert results.scenarios["least"][:3].tolist() == [3, 4, 5]
    assert results.equity.query("group.isna()")["exact"].tolist() == ["1/22", "21/22"]
    assert results.averages.query("measure == 'length' and group == '1'")["min"].tolist() == [3, 4, 5]
    made = results.frequencies.query("measure == 'made' and group.isna()")
    assert made.loc[made["label"] > "PAIR", "count"].sum() == 10 + 2  # those that pair the board, and the aces
    kept = results.deals("long[least=5]")
    assert kept.equals(results.deals(name="long[least=5]"))
    assert kept["length"].tolist() == [hand.index(".") for hand in kept["north"]] and len(kept) == 4
    assert "long[least=5]" in results._repr_html_()


def new_axes():
    return Figure().subplots()


def shows(axes, values):
    """Whether the axes have a curve through these values, or bars of these lengths."""
    drawn = [np.asarray(line.get_ydata(), float) for line in axes.lines]
    drawn += [getattr(container, "datavalues", ()) for container in axes.containers]
    return any(len(one) == len(values) > 0 and np.allclose(one, values) for one in drawn)


@covers("python", "Results.plot*")
def test_the_plots(results):
    def column(table, name, rows):
        return table.query(rows)[name].to_numpy()

    axes = new_axes()
    assert results.plot("turn", ax=axes) is axes
    made = column(results.frequencies, "share", "measure == 'made' and group.isna()")
    assert shows(results.plot_frequency("made", "turn", group="all", ax=new_axes()), made)
    queens = "measure == 'queens' and least == 4 and group == '1'"
    axes = results.plot_frequency(measure="queens", scenario="long[least=4]", group=1, ax=new_axes())
    assert shows(axes, column(results.frequencies, "share", queens))
    assert shows(
        results.plot(scenario="long[least=4]", ax=new_axes()),
        column(results.frequencies, "share", queens.replace("queens", "kings")),
    )

    assert shows(results.plot_equity("turn", group="all", ax=new_axes()), [1 / 22, 21 / 22])
    assert shows(results.plot_equity(scenario="turn", player=2, x="group", ax=new_axes()), [1, 1, 0])

    lengths = column(results.averages, "mean", "measure == 'length' and group == '0'")
    assert shows(results.plot_average("length", "long", group=0, x="least", ax=new_axes()), lengths)
    points = column(results.averages, "mean", "measure == 'points' and group.isna()")
    assert shows(results.plot_average(measure="points", scenario="long", ax=new_axes()), points)

    chances = column(results.scenarios, "probability", "game == 'bridge'")
    assert shows(results.plot_probability("long", ax=new_axes()), chances)
    assert shows(results.plot_probability(scenario="long", x="scenario", ax=new_axes()), chances)
