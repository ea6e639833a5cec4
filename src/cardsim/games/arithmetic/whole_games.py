"""`game: knock`: a deal is a whole game among model players."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardsim.games.arithmetic.dealing import caveat
from cardsim.games.arithmetic.hands import Hands, words
from cardsim.games.arithmetic.keys import located
from cardsim.games.arithmetic.knock import MAX_PLAYERS, Settings
from cardsim.games.arithmetic.knock_keys import read_players, read_settings
from cardsim.games.arithmetic.models import MOST_ROUNDS, PATIENCE_MS, ROUND_MS
from cardsim.model.entry import Entry
from cardsim.model.errors import plural
from cardsim.model.program import Data, Recipe
from cardsim.model.text import Source, Text
from cardsim.query.game import Dealing, Function, ReadFile, word_argument
from cardsim.query.graph import Graph, Value
from cardsim.query.questions import Binned, Measure, Preset, Questions
from cardsim.query.syntax import Call

_MODELS = "the players are models, with assumed habits: these figures compare rules, and do not predict people"
_TURN_SECONDS = 1e-7
"""Roughly the time for one player in one round."""


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The games of a knock scenario."""
    settings, table = read_settings(entries), read_players(entries)
    styles, deck = [style for _, style in table], settings.deck
    needed = len(styles) if settings.ending == "one_loser" else 2
    deadline = round(1000 * settings.timer) if settings.timer else PATIENCE_MS
    hands = [Hands.of(deck, spare=spare) for spare in (False, True)[: 1 + settings.spare]]
    tables = list[Recipe]()
    with located(entries["game"].at):
        for sized in hands:
            tables.append(sized.table("by_number"))
            tables += [sized.answers(settings.rules.without(*barred), counted=True) for barred in settings.barred]
    args = [len(styles), settings.limit, needed, deadline, len(settings.barred), settings.at_random]
    args += [settings.face_down, settings.spare, deck.cards, len(deck.pack), deck.copies is None, len(deck.values)]
    args += [len(hands[0].targets), deck.targets is None, *itertools.chain(*(style.figures for style in styles))]
    known = (words(map(deck.values.index, deck.pack)), words(itertools.chain(*hands[-1].numbering())))
    spans = [(1, MOST_ROUNDS), (0, MOST_ROUNDS * (deadline + ROUND_MS) // 1000), (0, MOST_ROUNDS), (0, MOST_ROUNDS)]
    spans += [(1, len(styles)), *[(0, settings.limit)] * len(styles)]
    kernel = "cardsim.games.arithmetic.kernels.playing:play_games"
    data: Data = (*known, *[MAX_PLAYERS] * 5, *tables)
    rounds, seconds, void, wrong, left, *points = graph.call(
        kernel, graph.lanes()[:1], args, spans, data=data, wide=True
    )

    seats, finished = {f"p{seat + 1}": seat for seat in range(len(styles))}, graph.between(left, 0, needed - 1)
    wins = [graph.both(finished, graph.between(own, 0, settings.limit - 1)) for own in points]
    of_a_game = {
        "rounds": rounds,
        "seconds": seconds,
        "void_rounds": void,
        "wrong_answers": wrong,
        "finished": finished,
    }
    functions = {
        name: Function(f"{name}(p1)", [1], _of_seat(seats, values))
        for name, values in (("wins", wins), ("points", points))
    }
    functions |= {
        name: Function(name, [0], functools.partial(lambda value, _: value, value), unbounded=value.high > 1)
        for name, value in of_a_game.items()
    }
    return Dealing(
        identity=("knock", args, str(deck), deck.copies, str(settings.rules), settings.barred),
        summary=_summary(settings, len(styles)),
        details=lambda: [f"p{seat} is {name}" for seat, (name, _) in enumerate(table, 1)],
        cards=tuple(points),
        notation=functools.partial(_write_points, list(seats)),
        functions=functions,
        words=seats,
        preset=Preset(_usual_questions([name for name, _ in table]), None, keeps=0),
        caveat="; ".join(filter(None, [_MODELS, caveat(hands[-1], settings.rules)])),
        deal_seconds=_TURN_SECONDS * len(styles) ** 2 * settings.limit,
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
