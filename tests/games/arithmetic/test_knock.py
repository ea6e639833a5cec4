import functools

import pytest

from cardsim import Game, InputError, Puzzle, Rules, Settings
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games.arithmetic.keys import KNOCK_KEYS
from cardsim.games.arithmetic.knock import keys as knock_keys
from cardsim.games.arithmetic.knock import models
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.study.plain_entries import from_plain
from cardsim.text.entry import declare
from tests.oracles.arithmetic import reachable
from tests.oracles.streams import draws_of_deal
from tests.support import planned, run_one

RIGHT = "1 + 2 + 3 + 4"


def one_round(game, knocks, picked, answer):
    game.deal([1, 2, 3, 4], 10)
    for name in knocks:
        game.knock(name)
    if game.phase == "knocking":
        game.time_up()
    game.pick(picked)
    return "".join(player.name for player in game.answer(answer).penalised)


def test_a_right_answer_costs_the_last_player_and_a_wrong_one_whoever_gave_it():
    game = Game("abc", Settings(limit=2))
    assert (one_round(game, "ba", "a", RIGHT), one_round(game, "ca", "c", "")) == ("c", "c")
    assert (game.phase, [player.name for player in game.winners]) == ("over", ["a", "b"])


def test_elimination_goes_on_until_one_is_left():
    game = Game("abc", Settings("elimination", 1))
    one_round(game, "ab", "a", RIGHT)
    game.deal()
    assert (game.player_count, game.waiting_count, game.winners) == (2, 2, [])
    with pytest.raises(InputError, match="is out"):
        game.knock("c")
    game.time_up()
    one_round(game, "b", "b", "1")
    assert [player.name for player in game.winners] == ["a"]


def test_when_time_is_up_all_who_have_not_knocked_are_in_danger_and_take_turns_to_pick():
    game, pickers = Game("abcd", Settings(limit=9, timer=5)), []
    for _ in range(4):
        assert one_round(game, "b", "b", RIGHT) == "acd"
        pickers.append(game.round.picker.name)
    assert pickers == list("accd")


def test_the_variations():
    game = Game("ab", Settings(barred=["add", []], face_down=2, spare=True), seed=1)
    assert one_round(game, "a", "a", RIGHT) == "a"
    assert "addition is not allowed" in game.round.outcome.verdict.reason
    for shown in (True, False):
        spare = game.deal([5], 0).spare if shown else game.deal([5, 5, 5], 0).spare
        assert game.round.face_down == 2 - shown
        game.knock("a")
        game.pick("a")
        assert game.round.face_down == 0
        if shown:
            assert game.show_spare() == spare
        assert (
            "it makes" in game.answer(f"5 * {spare}" if shown else f"(5 - 5) * 5 * {spare}").verdict.reason
        ) == shown


def test_an_answer_can_be_checked_first_or_marked_by_the_table():
    game = Game("abc")
    for right, penalised in ((True, "c"), (False, "a")):
        game.deal([1, 2, 3, 4], 10)
        game.knock("a")
        game.knock("b")
        game.pick("a")
        verdicts = [game.check(text) for text in (RIGHT, "1 + 2", "1 + 2 +", "-1 + 2", "1 plus 2")]
        assert [verdict.readable for verdict in verdicts] == [True, True, False, False, False]
        assert [verdict.right for verdict in verdicts] == [True, False, False, False, False]
        assert [player.name for player in game.mark(right=right).penalised] == [penalised]


def test_solvable_deals_only_heeds_the_barred_operations_and_what_is_chosen():
    game = Game("ab", Settings(barred=["subtract", "divide"], deck=Deck(3), solvable_only=True), seed=1)
    for chosen in [{}, {}, {"cards": [7, 7, 2]}, {"target": 37}] * 5:
        this = game.deal(**chosen)
        assert this.puzzle.target in reachable(this.puzzle.operands, Rules().without(*this.barred))
        game.time_up()
    assert game.deal([1, 1], 9).puzzle == Puzzle([1, 1], 9, Rules().without("subtract"))
    game.time_up()
    with pytest.raises(InputError, match="no solvable deal was found"):
        game.deal([99])
    assert game.phase == "between rounds"


@pytest.mark.parametrize(
    "move",
    [
        lambda game: game.pick("a"),
        lambda game: game.answer(RIGHT),
        lambda game: game.mark(right=True),
        lambda game: game.knock("a"),
        lambda game: game.knock("z"),
        lambda game: game.deal(),
        lambda _: Game(["a"]),
        lambda _: Game("aa"),
        lambda _: Settings(ending="sudden"),
        lambda _: Settings(face_down=5),
    ],
)
def test_a_move_against_the_rules_is_an_input_error(move):
    game = Game("abc")
    game.deal()
    game.knock("a")
    with pytest.raises(InputError):
        move(game)


@functools.cache
def solved(cards, target, rules):
    return Puzzle(cards, target, rules).solutions()


def play_out(settings, styles, below):
    """A whole game through `Game`, with real answers for it to check. Gives what the kernel's words do."""
    game, milliseconds, void, wrong = Game(map(str, range(len(styles))), settings), 0, 0, 0
    game.below, deadline = below, round(1000 * settings.timer) if settings.timer else models.PATIENCE_MS
    while game.phase != "over":
        this = game.deal()
        cards, target, rules = this.puzzle.operands, this.puzzle.target, this.puzzle.rules
        answers, elapsed = solved(tuple(sorted(cards)), target, rules), deadline
        style = {player: styles[int(player.name)] for player in game.active}
        plan = {player: style[player].think(len(answers), below, hidden=bool(this.face_down)) for player in style}
        for player in sorted(style, key=lambda one: (plan[one].knock, (int(one.name) + 1 - this.number) % len(styles))):
            if game.phase == "knocking" and plan[player].knock <= deadline:
                game.knock(player)
                elapsed = plan[player].knock if game.phase == "picking" else deadline
        if game.phase == "knocking":
            game.time_up()
        if game.phase == "picking":
            game.pick(picked := this.knocks[below(len(this.knocks))])
            right = models.has_answer(plan[picked], elapsed, len(cards), settings.face_down)
            if settings.spare and not right:
                answers = solved(tuple(sorted([*cards, game.show_spare()])), target, rules)
                right = style[picked].search(len(answers), below) <= models.ANSWER_MS
            wrong += not game.answer(answers[0] if right else "").verdict
        milliseconds, void = milliseconds + elapsed + models.ROUND_MS, void + (not this.knocks)
    figures = {"rounds": this.number, "seconds": milliseconds // 1000, "void_rounds": void, "wrong_answers": wrong}
    for seat, player in enumerate(game.players, 1):
        figures |= {f"points(p{seat})": player.points, f"wins(p{seat})": int(player in game.winners)}
    return figures


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"ending": "elimination", "limit": 2, "timer": "20s", "barred": "cycle", "copies": "unlimited"},
        {"face_down": 1, "barred": {"random": ["none", ["add", "divide"]]}, "target": "1-20", "use": "some"},
        {"spare": True, "cards": 3, "ending": "elimination", "barred": "random", "timer": 30},
    ],
    ids=lambda keys: " ".join(keys),
)
def test_the_kernel_plays_the_very_games_that_the_rules_do(keys):
    players = [{"skill": 0.5, "speed": 100}, {"bluff": 0.9, "speed": 100}, {"skill": 0.1, "speed": 0.4, "bluff": 0}, {}]
    entries = (
        declare(from_plain(keys | {"players": players}).fields(), KNOCK_KEYS) | from_plain({"game": "knock"}).fields()
    )
    settings, styles = knock_keys.read_settings(entries), [style for _, style in knock_keys.read_players(entries)]
    expected = [play_out(settings, styles, draws_of_deal("a key", deal)) for deal in range(25)]
    plan = planned(game="knock", **keys, players=players, keep=1, average={word: word for word in expected[0]}).plan
    kept = deal_chunk(Chunk(plan.program, "a key", 0, 25, None, 25)).kept[:, 1 + plan.keeping.cards :].tolist()
    columns = {label: plan.keeping.values.index(stored) for label, stored, *_ in plan.keeping.columns}
    assert [{word: row[columns[word]] for word in expected[0]} for row in kept] == expected


def test_it_reports_who_wins_by_seat_and_by_style_and_says_that_the_players_are_models():
    players = [{"name": "sharp", "skill": 0.6}, {"name": "dull", "skill": 0.1}] * 2
    results = run_one(game="knock", players=players, ending="elimination", trials=40_000)
    means = dict(zip(results.averages["measure"], results.averages["mean"], strict=True))
    assert sum(means[f"wins(p{seat})"] for seat in range(1, 5)) == pytest.approx(1)
    assert means["wins: sharp"] == pytest.approx((means["wins(p1)"] + means["wins(p3)"]) / 2, abs=0.01)
    assert means["wins: dull"] < 0.1 < means["wins: sharp"] and means["seconds"] > 10 * means["rounds"]
    assert "the players are models" in results.scenarios["message"][0]


def test_a_game_that_nobody_can_end_is_left_unfinished():
    means = run_one(game="knock", players=[{"skill": 0, "bluff": 0}] * 2, trials=10).averages.set_index("measure")[
        "mean"
    ]
    assert means[["finished", "wins(p1)", "rounds"]].tolist() == [0, 0, models.MOST_ROUNDS]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"players": [{"skill": 2}, {}]}, "'skill' must be a number from 0 to 1"),
        ({"players": [{"skil": 1}, {}]}, "did you mean 'skill'"),
        ({"players": [{"name": "a", "skill": 0.5}, {"name": "a"}]}, "two different styles are named 'a'"),
        ({"players": [{}, {"skill": 0.3000001}]}, "two different styles are named 'skill 0.3, "),
        ({"players": [{}]}, "2 to 12 players"),
        ({"players": ["AsAh", "KsKh"]}, "'players' is a number, or a list"),
        ({"timer": "soon"}, "not a length of time"),
        ({"barred": "sometimes"}, "unknown operation"),
        ({"face_down": 5}, "at most 4"),
    ],
)
def test_mistakes(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="knock", **keys)
