"""`game: knock`: a deal is a whole game among model players."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardsim.errors import plural
from cardsim.games.arithmetic.dealing import caveat
from cardsim.games.arithmetic.hands import DistinctHands, pack_int64
from cardsim.games.arithmetic.kernels.declarations import STYLE, PlayGames
from cardsim.games.arithmetic.keys import located
from cardsim.games.arithmetic.knock.game import Settings
from cardsim.games.arithmetic.knock.keys import read_players, read_settings
from cardsim.games.arithmetic.knock.models import MOST_ROUNDS, PATIENCE_MS, ROUND_MS, Style
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import Aspect, Function, word_argument
from cardsim.query.game import Dealing, DealSource, Description, ReadFile, Vocabulary
from cardsim.query.parsing.syntax import Call
from cardsim.query.questions import Binned, Measure, Preset, Questions
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

FINAL_POINTS = Aspect("each player's points at the end of the game")
ROUNDS = Aspect("how each round went")

_MODELS_CAVEAT = "the players are models, with assumed habits: these figures compare rules, and do not predict people"
_TURN_SECONDS = 1e-7
"""Roughly the time for one player in one round."""


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """Add the games of a knock scenario to the graph. They can only be sampled, so there is no optimiser."""
    settings, players = read_settings(entries), read_players(entries)
    names, styles = [name for name, _ in players], [style for _, style in players]
    hands = [DistinctHands.of(settings.deck)]
    if settings.spare:
        hands.append(DistinctHands.of(settings.deck, spare=True))
    with located(entries["game"].at):
        played = _play_games(graph, settings, styles, hands)
    seats = {f"p{seat + 1}": seat for seat in range(len(players))}
    return Dealing(
        identity=_identity(settings, styles, hands[0]),
        source=DealSource(played.points, deal_seconds=_TURN_SECONDS * len(players) ** 2 * settings.limit),
        vocabulary=Vocabulary(_functions(graph, played, settings, seats), seats),
        description=Description(
            _summary(settings, len(players)),
            functools.partial(_write_points, list(seats)),
            details=lambda: [f"{seat} is {name}" for seat, name in zip(seats, names, strict=True)],
            caveat="; ".join(filter(None, [_MODELS_CAVEAT, caveat(hands[-1], settings.rules)])),
        ),
        preset=Preset(_usual_questions(names), None, keeps=0),
    )


def _rules_of_play(settings: Settings, players: int) -> dict[str, int]:
    """The settings as arguments of `PlayGames`. They are also part of the identity, so their order must not change."""
    return {
        "point_limit": settings.limit,
        "players_needed": players if settings.ending == "one_loser" else 2,
        "deadline_ms": round(1000 * settings.timer) if settings.timer else PATIENCE_MS,
        "barrings": len(settings.barred),
        "bar_at_random": settings.at_random,
        "face_down": settings.face_down,
        "has_spare": settings.spare,
        "hand_size": settings.deck.cards,
    }


def _play_games(graph: Graph, settings: Settings, styles: Sequence[Style], hands: Sequence[DistinctHands]) -> Any:
    """Call the kernel that plays, and return its outputs. `hands` are those without the spare card, then with it."""
    deck, rules_of_play = settings.deck, _rules_of_play(settings, len(styles))
    rules = [settings.rules.without(*barred) for barred in settings.barred]
    skill, search_ms, bluff = zip(*(style.integer_parameters for style in styles), strict=True)
    return graph.call(
        PlayGames,
        **rules_of_play,
        styles=STYLE.pack(skill=skill, search_ms=search_ms, bluff=bluff),
        pack=map(deck.values.index, deck.pack),
        put_back=deck.copies is None,
        target_count=len(hands[0].targets),
        target_is_card=deck.targets is None,
        terms=map(pack_int64, hands[-1].index_terms()),
        hand_of_index=[sized.table("by_index") for sized in hands],
        solutions=[sized.answers(allowed, counted=True) for sized in hands for allowed in rules],
        row_length=hands[0].answer_row.row_length,
        rounds=(1, MOST_ROUNDS),
        seconds=(0, MOST_ROUNDS * (rules_of_play["deadline_ms"] + ROUND_MS) // 1000),
        void_rounds=(0, MOST_ROUNDS),
        wrong_answers=(0, MOST_ROUNDS),
        players_left=(1, len(styles)),
        points=[(0, settings.limit)] * len(styles),
        **dict.fromkeys(("drawn", "hand"), deck.cards + 2),
        **dict.fromkeys(("knocks", "found_ms", "points_so_far"), len(styles)),
    )


def _identity(settings: Settings, styles: Sequence[Style], hands: DistinctHands) -> object:
    """Stored work is found by this value, so neither its parts nor their order may change."""
    deck = settings.deck
    numbers = [len(styles), *_rules_of_play(settings, len(styles)).values()]
    numbers += [len(deck.pack), deck.copies is None, len(deck.values), len(hands.targets), deck.targets is None]
    numbers += itertools.chain(*(style.integer_parameters for style in styles))
    return "knock", numbers, str(deck), deck.copies, str(settings.rules), settings.barred


def _functions(graph: Graph, played: Any, settings: Settings, seats: Mapping[str, int]) -> dict[str, Function]:
    """The functions that expressions can call, from the outputs of `PlayGames`."""
    finished = graph.between(played.players_left, 0, _rules_of_play(settings, len(seats))["players_needed"] - 1)
    wins = [graph.both(finished, graph.between(points, 0, settings.limit - 1)) for points in played.points]

    def of_game(name: str, value: Value, aspect: Aspect) -> Function:
        return Function(name, [0], lambda _: value, [aspect], unbounded=value.high > 1)

    return {
        "wins": Function("wins(p1)", [1], _of_seat(seats, wins), [FINAL_POINTS]),
        "points": Function("points(p1)", [1], _of_seat(seats, played.points), [FINAL_POINTS]),
        "rounds": of_game("rounds", played.rounds, ROUNDS),
        "seconds": of_game("seconds", played.seconds, ROUNDS),
        "void_rounds": of_game("void_rounds", played.void_rounds, ROUNDS),
        "wrong_answers": of_game("wrong_answers", played.wrong_answers, ROUNDS),
        "finished": of_game("finished", finished, FINAL_POINTS),
    }


def _of_seat(seats: Mapping[str, int], values: Sequence[Value]) -> Callable[[Call], Value]:
    return lambda call: values[word_argument(call, 0, seats, "a player here")]


def _usual_questions(names: Sequence[str]) -> Questions:
    """The averages that every knock scenario reports: who wins, by seat and by style, and how long a game takes.

    Where several players share a style, each game looks at one of them at random. The average is then the chance that
    any one such player wins.
    """
    averages = {f"wins(p{seat})": f"wins(p{seat})" for seat in range(1, len(names) + 1)}
    for style in dict.fromkeys(names) if len(set(names)) > 1 else ():
        last, *others = (f"wins(p{seat})" for seat, name in enumerate(names, 1) if name == style)
        choices = [f"rnd({len(others) + 1 - turn}) == 0 ? {wins} : " for turn, wins in enumerate(others)]
        averages[f"wins: {style}"] = "".join(choices) + last
    averages |= {name: name for name in ("rounds", "seconds", "void_rounds", "finished")}
    measures = [
        Measure("average", label, (Binned(Text.of(Source(text, "knock", None))),)) for label, text in averages.items()
    ]
    return Questions({}, [], measures)


def _write_points(seats: Sequence[str], values: Sequence[Any], deals: int) -> dict[str, Any]:
    """The columns of kept games: each player's points."""
    import pyarrow as pa

    return {seat: pa.array(points) for seat, points in zip(seats, values, strict=True)}


def _summary(settings: Settings, players: int) -> str:
    barred = " | ".join(" ".join(names) or "none" for names in settings.barred)
    variations = {
        f"timer {settings.timer or 0:g}s": settings.timer,
        f"barred {'at random' if settings.at_random else 'in a cycle'}: {barred}": any(settings.barred),
        f"{settings.face_down} face down": settings.face_down,
        "a spare card": settings.spare,
    }
    ending = f"{plural(players, 'model player')}, {settings.ending} at {plural(settings.limit, 'point')}"
    return "; ".join(
        [ending, *(text for text, used in variations.items() if used), str(settings.deck), str(settings.rules)]
    )
