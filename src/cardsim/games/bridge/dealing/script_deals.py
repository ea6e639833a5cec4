"""Join a script and a source of deals into a `Dealing`, which is what the planner needs from a game."""

import dataclasses
import functools
import hashlib

from cardsim.errors import plural
from cardsim.games.bridge import notation
from cardsim.games.bridge.dealing.file_deals import file_deals
from cardsim.games.bridge.dealing.sources import BridgeSource
from cardsim.games.bridge.functions.hands import DealtHands, ScriptSettings
from cardsim.games.bridge.functions.one_hand import COUNTS
from cardsim.games.bridge.functions.registry import functions_of
from cardsim.games.bridge.functions.scoring import imps_scoring
from cardsim.games.bridge.notation import SEATS, VULNERABILITIES
from cardsim.games.bridge.script.statements import Script
from cardsim.model.plan import as_number, write_number
from cardsim.query.compiling.graph import Graph
from cardsim.query.game import (
    ConditionAnalysis,
    Dealing,
    Description,
    DirectSampling,
    Enumeration,
    Needs,
    NotEnumerableError,
    Optimiser,
    Vocabulary,
)
from cardsim.text.located import Text

_LEAST_ENUMERATION_SECONDS = 0.003
"""Finding the classes takes at least this long."""


def input_deals(graph: Graph, script: Script, text: Text, *, distinct: bool = False) -> tuple[BridgeSource, str]:
    """The deals in a file, and a digest of them for the scenario's identity."""
    if script.predeal and script.predeal.at:
        raise script.predeal.at.error("deals that are read from a file cannot be predealt: use a condition")
    return file_deals(graph, text, distinct=distinct)


def script_dealing(graph: Graph, script: Script, source: BridgeSource, *, direct: bool = True) -> Dealing:
    """The `Dealing` for a source's deals under a script's settings. `direct=False` turns direct sampling off."""
    boards_vary = source.vulnerable_boards or any(action.stream == "pbn" for action in script.actions.prints)
    settings = ScriptSettings(script.points, script.dealer, script.vulnerable, boards_vary, script.predeal.holdings)
    hands = DealtHands(graph, source.cards, settings, source.known_tricks)
    can_sample_directly = source.uniform and direct and not script.predeal.counted_holdings
    return Dealing(
        identity=_identity(script, direct),
        deals_identity=_identity(dataclasses.replace(script, points={}), direct) if script.points else None,
        source=source,
        vocabulary=Vocabulary(
            functions_of(settings), SEATS, view=lambda *_: hands, scorings={"imps": imps_scoring}, players=SEATS
        ),
        description=_description(script, source),
        optimiser=Optimiser(
            functools.partial(_enumerate, script, source) if source.uniform else None,
            functools.partial(_analyse_condition, script, source) if can_sample_directly else None,
        ),
    )


def _identity(script: Script, direct: bool) -> object:
    """What decides the deals and the point counts. Stored results are found by it, so its form must not change."""
    predeal = script.predeal
    counts = {names.split()[0]: weights for names, weights in COUNTS.items()} | script.points
    as_data = {name: [one if isinstance(one, int) else str(one) for one in worths] for name, worths in counts.items()}
    points = {name: [*as_data[name], *[0] * 13][:13] for name in ("hcp", *sorted(script.points))}
    hcp = points.pop("hcp")
    # Each of these is included only if it is used, so that adding another leaves all older identities as they were.
    small_cards = {"small cards": sorted(predeal.small_cards.items())} if predeal.small_cards else None
    optional = (points, sorted(predeal.lengths.items()), small_cards, not direct and "every deal")
    return ("bridge", predeal.holdings, hcp, *filter(None, optional))


def _description(script: Script, source: BridgeSource) -> Description:
    summary = [
        f"{plural(source.size, 'deal')} from a file" if source.size and not source.weights else "whole deals",
        *script.predeal.describe(),
        *(
            f"{name} counts {' '.join(write_number(as_number(one)) for one in weights)}"
            for name, weights in script.points.items()
        ),
    ]
    settings = [("dealer", list(SEATS), script.dealer), ("vulnerable", list(VULNERABILITIES), script.vulnerable)]
    tags = tuple((column, names[value]) for column, names, value in settings if value >= 0)
    return Description(", ".join(summary), notation.write_hands, tags=tags)


def _enumerate(script: Script, source: BridgeSource, needs: Needs, seconds: float) -> Enumeration:
    if seconds < _LEAST_ENUMERATION_SECONDS:
        raise NotEnumerableError("sampling is quicker")
    from cardsim.games.bridge.exact.classes import find_classes  # importing it loads NumPy

    classes = find_classes(source.cards, needs, script.predeal, seconds)

    def listed(graph: Graph) -> Dealing:
        dealing = script_dealing(graph, script, classes.source(graph, script.predeal))
        # Stored work is a range of classes, so it can be reused only if the classes are the same and in the same order.
        order = hashlib.sha256(b"".join(half.holdings.tobytes() for half in classes.halves)).hexdigest()
        summary = f"{dealing.description.summary}, in {classes.size:,} classes"
        description = dataclasses.replace(dealing.description, summary=summary)
        return dataclasses.replace(dealing, description=description).distinguished_by(order)

    return Enumeration(classes.size, classes.seconds, listed)


def _analyse_condition(script: Script, source: BridgeSource, needs: Needs) -> ConditionAnalysis:
    from cardsim.games.bridge.direct.sampling import direct_deals
    from cardsim.games.bridge.direct.seat_choice import SeatConstraints  # importing these loads NumPy

    constraints = SeatConstraints(source.cards, needs, script.predeal)

    def direct_sampling() -> DirectSampling | None:
        if not (choice := constraints.best_choice()):
            return None
        return DirectSampling(
            choice.share,
            str(choice),
            lambda graph: script_dealing(graph, script, direct_deals(graph, choice, script.predeal)),
        )

    return ConditionAnalysis(constraints.possible, direct_sampling)
