"""`game: knock`: a deal is a whole game among model players."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardsim.errors import plural
from cardsim.games.arithmetic.dealing import caveat
from cardsim.games.arithmetic.hands import DistinctHands, words
from cardsim.games.arithmetic.kernels.declarations import STYLE, PlayGames
from cardsim.games.arithmetic.keys import located
from cardsim.games.arithmetic.knock.game import Settings
from cardsim.games.arithmetic.knock.keys import read_players, read_settings
from cardsim.games.arithmetic.knock.models import MOST_ROUNDS, PATIENCE_MS, ROUND_MS
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import WHOLE_DEAL, Function, word_argument
from cardsim.query.game import Dealing, DealSource, Description, ReadFile, Vocabulary
from cardsim.query.parsing.syntax import Call
from cardsim.query.questions import Binned, Measure, Preset, Questions
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text

_MODELS = "the players are models, with assumed habits: these figures compare rules, and do not predict people"
_TURN_SECONDS = 1e-7
"""Roughly the time for one player in one round."""


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The games of a knock scenario."""
    settings, table = read_settings(entries), read_players(entries)
    styles, deck = [style for _, style in table], settings.deck
    needed = len(styles) if settings.ending == "one_loser" else 2
    deadline = round(1000 * settings.timer) if settings.timer else PATIENCE_MS
    hands = [DistinctHands.of(deck, spare=spare) for spare in (False, True)[: 1 + settings.spare]]
    with located(entries["game"].at):
        rules = [settings.rules.without(*barred) for barred in settings.barred]
        solutions = [sized.answers(allowed, counted=True) for sized in hands for allowed in rules]
    skill, search_ms, bluff = zip(*(style.figures for style in styles), strict=True)
    rules_of_play = {
        "point_limit": settings.limit,
        "players_needed": needed,
        "deadline_ms": deadline,
        "barrings": len(settings.barred),
        "bar_at_random": settings.at_random,
        "face_down": settings.face_down,
        "has_spare": settings.spare,
        "hand_size": deck.cards,
    }
    played = graph.call(
        PlayGames,
        **rules_of_play,
        styles=STYLE.pack(skill=skill, search_ms=search_ms, bluff=bluff),
        pack=map(deck.values.index, deck.pack),
        put_back=deck.copies is None,
        target_count=len(hands[0].targets),
        target_is_card=deck.targets is None,
        terms=map(words, hands[-1].numbering()),
        hand_of_number=[sized.table("by_number") for sized in hands],
        solutions=solutions,
        row_length=hands[0].answer_row.row_length,
        rounds=(1, MOST_ROUNDS),
        seconds=(0, MOST_ROUNDS * (deadline + ROUND_MS) // 1000),
        void_rounds=(0, MOST_ROUNDS),
        wrong_answers=(0, MOST_ROUNDS),
        players_left=(1, len(styles)),
        points=[(0, settings.limit)] * len(styles),
        **dict.fromkeys(("drawn", "hand"), deck.cards + 2),
        **dict.fromkeys(("knocks", "found_ms", "points_so_far"), len(styles)),
    )
    # Stored work is found by these figures, in this order.
    figures = [len(styles), *rules_of_play.values(), len(deck.pack), deck.copies is None, len(deck.values)]
    figures += [len(hands[0].targets), deck.targets is None, *itertools.chain(*(style.figures for style in styles))]

    seats, finished = (
        {f"p{seat + 1}": seat for seat in range(len(styles))},
        graph.between(played.players_left, 0, needed - 1),
    )
    wins = [graph.both(finished, graph.between(own, 0, settings.limit - 1)) for own in played.points]
    of_a_game = {name: getattr(played, name) for name in ("rounds", "seconds", "void_rounds", "wrong_answers")}
    of_a_game["finished"] = finished
    functions = {
        name: Function(f"{name}(p1)", [1], _of_seat(seats, values), [WHOLE_DEAL])
        for name, values in (("wins", wins), ("points", played.points))
    }
    functions |= {
        name: Function(
            name, [0], functools.partial(lambda value, _: value, value), [WHOLE_DEAL], unbounded=value.high > 1
        )
        for name, value in of_a_game.items()
    }
    return Dealing(
        identity=("knock", figures, str(deck), deck.copies, str(settings.rules), settings.barred),
        source=DealSource(played.points, deal_seconds=_TURN_SECONDS * len(styles) ** 2 * settings.limit),
        vocabulary=Vocabulary(functions, seats),
        description=Description(
            _summary(settings, len(styles)),
            functools.partial(_write_points, list(seats)),
            details=lambda: [f"p{seat} is {name}" for seat, (name, _) in enumerate(table, 1)],
            caveat="; ".join(filter(None, [_MODELS, caveat(hands[-1], settings.rules)])),
        ),
        preset=Preset(_usual_questions([name for name, _ in table]), None, keeps=0),
    )


def _of_seat(seats: Mapping[str, int], values: Sequence[Value]) -> Callable[[Call], Value]:
    return lambda call: values[word_argument(call, 0, seats, "a player here")]


def _usual_questions(names: Sequence[str]) -> Questions:
    """Who wins, by seat and by style, and how long it takes. A style's figure is that of any one who has it."""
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
