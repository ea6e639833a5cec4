"""A script and a source of deals as a `Dealing`: with its functions, and its ways to enumerate and to narrow."""

import dataclasses
import functools
import hashlib

from cardsim.errors import plural
from cardsim.games.bridge import notation
from cardsim.games.bridge.deal_files import read_deals
from cardsim.games.bridge.dealing.sources import Source, listed_deals
from cardsim.games.bridge.functions import COUNTS, BridgeFunctions, Settings
from cardsim.games.bridge.notation import SEATS, VULNERABILITIES
from cardsim.games.bridge.script.statements import Script
from cardsim.query.compiling.graph import Graph
from cardsim.query.game import (
    ConditionAnalysis,
    Dealing,
    DealSource,
    Description,
    DirectSampling,
    Enumeration,
    Needs,
    NotEnumerableError,
    Optimiser,
    Vocabulary,
)
from cardsim.text.located import Text

_DEAL_SECONDS = 1e-8
_LEAST_ENUMERATION_SECONDS = 0.003
"""Finding the classes takes at least this long."""


def input_deals(graph: Graph, script: Script, text: Text) -> tuple[Source, str]:
    """The deals in a file, and a digest of them."""
    if script.predeal and script.predeal.at:
        raise script.predeal.at.error("deals that are read from a file cannot be predealt: use a condition")
    holdings, vulnerable_boards = read_deals(text)
    source = listed_deals(graph, holdings)._replace(vulnerable_boards=vulnerable_boards)
    return source, hashlib.sha256(holdings).hexdigest()


def script_dealing(graph: Graph, script: Script, source: Source, *, direct: bool = True) -> Dealing:
    """A source's deals, with a script's point counts. Unless `direct`, every deal is dealt."""
    predeal = script.predeal
    counts = {names.split()[0]: weights for names, weights in COUNTS.items()} | script.points
    points = {name: [*counts[name], *[0] * 13][:13] for name in ("hcp", *sorted(script.points))}
    hcp = points.pop("hcp")
    # What is not there is left out, so that the identity of a plain scenario never changes.
    small_cards = {"small cards": sorted(predeal.small_cards.items())} if predeal.small_cards else None
    extras = filter(None, (points, sorted(predeal.lengths.items()), small_cards, not direct and "every deal"))
    narrows = source.plain and direct and not predeal.counted_holdings
    summary = [
        f"{plural(source.size, 'deal')} from a file" if source.size and not source.weights else "whole deals",
        *predeal.describe(),
    ]
    summary += [f"{name} counts {' '.join(map(str, weights))}" for name, weights in script.points.items()]
    tags = [("dealer", list(SEATS), script.dealer), ("vulnerable", list(VULNERABILITIES), script.vulnerable)]
    boards_vary = source.vulnerable_boards or any(action.stream == "pbn" for action in script.actions.prints)
    settings = Settings(script.points, script.dealer, script.vulnerable, boards_vary)
    return Dealing(
        identity=("bridge", predeal.holdings, hcp, *extras),
        source=DealSource(
            cards=tuple(source.holdings),
            size=source.size,
            block_deals=source.block_deals,
            serial_draw=source.serial_draw,
            deal_seconds=_DEAL_SECONDS if source.plain or source.weights else 0,
            weights=tuple(source.weights),
            effects=tuple(source.effects),
        ),
        vocabulary=Vocabulary(BridgeFunctions(graph, source.holdings, settings).functions(), SEATS),
        description=Description(
            ", ".join(summary),
            notation.write_hands,
            tags=tuple((column, names[value]) for column, names, value in tags if value >= 0),
        ),
        optimiser=Optimiser(
            functools.partial(_enumerate, script, source) if source.plain else None,
            functools.partial(_analyse_condition, script, source) if narrows else None,
        ),
    )


def _enumerate(script: Script, source: Source, needs: Needs, seconds: float) -> Enumeration:
    if seconds < _LEAST_ENUMERATION_SECONDS:
        raise NotEnumerableError("sampling is quicker")
    from cardsim.games.bridge.exact.classes import find_classes  # it needs NumPy

    classes = find_classes(source.holdings, needs.values, script.predeal, seconds)
    if isinstance(classes, str):
        raise NotEnumerableError(classes)

    def listed(graph: Graph) -> Dealing:
        dealing = script_dealing(graph, script, classes.source(graph, script.predeal))
        order = hashlib.sha256(b"".join(half.holdings.tobytes() for half in classes.halves)).hexdigest()
        summary = f"{dealing.description.summary}, in {classes.size:,} classes"
        description = dataclasses.replace(dealing.description, summary=summary)
        return dataclasses.replace(dealing, description=description).distinguished_by(order)

    return Enumeration(classes.size, classes.seconds, listed)


def _analyse_condition(script: Script, source: Source, needs: Needs) -> ConditionAnalysis:
    from cardsim.games.bridge.direct.sampling import direct_deals
    from cardsim.games.bridge.direct.seat_choice import Seats  # they need NumPy

    seats = Seats(source.holdings, needs.values, script.predeal)

    def direct_sampling() -> DirectSampling | None:
        if not (choice := seats.choice()):
            return None
        return DirectSampling(
            choice.share,
            str(choice),
            lambda graph: script_dealing(graph, script, direct_deals(graph, choice, script.predeal)),
        )

    return ConditionAnalysis(seats.possible, direct_sampling)
