"""The functions that need the double-dummy solver: `tricks`, `par`, and the parts of the par contract."""

import importlib.util
import re
from collections.abc import Sequence

from cardsim.games.bridge.functions.hands import DealtHands, ScriptSettings
from cardsim.games.bridge.functions.scoring import is_contract, read_contract
from cardsim.games.bridge.kernels.declarations import FindPar, SolveDeal
from cardsim.games.bridge.notation import SEATS, SIDES, STRAINS, VULNERABLE, hand_of, read_card
from cardsim.games.bridge.solver.dds import BEST_LEAD
from cardsim.model.cards import Card
from cardsim.query.compiling.graph import Value
from cardsim.query.functions import word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.warnings import warn

_SUIT_FIRST = re.compile("([SHDC])(10|[2-9TJQKA])", re.IGNORECASE)
PAR_CONTRACT = {"level": 1, "strain": 2, "doubled": 3, "seats": 4, "vulnerable": 5}
"""The parts of the par contract. The action `parcontract` prints it by asking `_par(level)` and so on for each."""


def tricks(hands: DealtHands, call: Call) -> Value:
    """`tricks(south, notrump)`, or with a lead, `tricks(south, notrump, SQ)`. A contract stands for its strain."""
    declarer, named = word_argument(call, 0, SEATS, "a seat"), call.arguments[1].text
    strain = read_contract(named).strain if is_contract(named) else word_argument(call, 1, STRAINS, "a suit or notrump")
    if len(call.arguments) > 2:
        return _tricks_after_lead(hands, call, strain, declarer)
    return _tricks(hands, call, strain, declarer)


def par(hands: DealtHands, call: Call) -> Value:
    """`par(NS)`, or `par(NS, both)`."""
    side = word_argument(call, 0, SIDES, "a side")
    north_south_score = _par_values(hands, call, call.text.quoted, f"par({list(SIDES)[side]}, none)")[0]
    return hands.graph.scale(north_south_score, -1 if side else 1)


def par_contract(hands: DealtHands, call: Call) -> Value:
    """`_par(level)`, or `_par(level, both)`."""
    part = word_argument(call, 0, PAR_CONTRACT, "a part of a contract")
    return _par_values(hands, call, "'parcontract'", "parcontract(none)")[part]


def spell_par(settings: ScriptSettings, call: str) -> str:
    """How a call of `par` is spelt in fingerprints: together with the statements that decide its value."""
    if settings.vulnerable > 0 and "," not in call:
        call += f" vulnerable {settings.vulnerable}"
    return call if settings.dealer < 0 else f"{call} dealer {settings.dealer}"


def sure_leads(predealt: Sequence[int], declarer: int) -> list[Card]:
    """The cards that are predealt to the opening leader, by suit and from the top."""
    hand = hand_of(predealt, (declarer + 1) % 4)
    ranks = range(12, -1, -1)
    return [Card.from_number(13 * suit + rank) for suit in range(4) for rank in ranks if hand[suit] >> rank & 1]


def _tricks(hands: DealtHands, call: Call, strain: int, declarer: int) -> Value:
    """A number that comes with the deal is used. Only where a file lacks it is the deal solved."""
    graph, known = hands.graph, hands.known_tricks and hands.known_tricks[4 * strain + declarer]
    if known and known.high <= 13:
        return known
    solved = _solve(hands, call, strain, range(4), [BEST_LEAD] * 4)[declarer]
    return (
        graph.choose(graph.between(known, 0, 13), graph.minimum(known, graph.constant(13)), solved) if known else solved
    )


def _tricks_after_lead(hands: DealtHands, call: Call, strain: int, declarer: int) -> Value:
    written, leads = call.arguments[2].text, sure_leads(hands.settings.predealt, declarer)
    suit_first = _SUIT_FIRST.fullmatch(written.value)
    lead = Card.from_letters(suit_first[2], suit_first[1]) if suit_first else read_card(written)
    if lead not in leads:
        leader = list(SEATS)[(declarer + 1) % 4]
        raise written.marked_error(f"{leader} is on lead, and may not have {written.quoted}: predeal it to {leader}")
    numbers = [card.number for card in leads]
    return _solve(hands, call, strain, [declarer] * len(leads), numbers)[leads.index(lead)]


def _solve(
    hands: DealtHands, call: Call, strain: int, declarers: Sequence[int], leads: Sequence[int]
) -> Sequence[Value]:
    """One call has all the declarers or all the leads, since they share searches. Those not used cost nothing."""
    if not importlib.util.find_spec("endplay"):
        advice = "in cardsim's source folder, run pip install '.[dds]'"
        raise call.text.marked_error(f"{call.text.quoted} needs the double-dummy solver in endplay: {advice}")
    questions = {"strain": strain, "declarers": declarers, "leads": leads}
    found: Sequence[Value] = hands.graph.call(
        SolveDeal, holdings=hands.holdings, **questions, tricks=[(0, 13)] * len(leads)
    ).tricks
    return found


def _par_values(hands: DealtHands, call: Call, written: str, explicit: str) -> Sequence[Value]:
    """North-South's par score, followed by the parts in `PAR_CONTRACT`.

    The vulnerability is the call's second argument, or else the script's. `written` and `explicit` are for a warning:
    what the user wrote, and how to write it with a vulnerability.
    """
    graph, settings = hands.graph, hands.settings
    vulnerable = max(settings.vulnerable, 0)
    if len(call.arguments) > 1:
        vulnerable = word_argument(call, 1, VULNERABLE, "a vulnerability")
    elif settings.vulnerable < 0 and settings.boards_vary:
        warn(
            call.text,
            "par on vulnerable boards",
            f"{written} takes neither side to be vulnerable, whatever each board says; "
            f"choose one vulnerability for all, as in 'vulnerable NS' or '{explicit}'",
        )
    table = [_tricks(hands, call, strain, declarer) for strain in range(5) for declarer in range(4)]
    ranges = {"score": (-7600, 7600), "level": (0, 7), "strain": (0, 4), "doubled": (0, 1), "seats": (0, 5)}
    found = graph.call(FindPar, tricks=table, vulnerable=vulnerable, dealer=settings.dealer, **ranges)
    return found.score, found.level, found.strain, found.doubled, found.seats, graph.constant(vulnerable)
