"""The functions of one hand. Each adds its steps to the graph, and returns the value of the call."""

from collections.abc import Callable, Iterable, Sequence

from cardsim.games.bridge.functions import evaluators
from cardsim.games.bridge.functions.hands import DealtHands
from cardsim.games.bridge.functions.rich_shapes import read_rich_shapes
from cardsim.games.bridge.functions.shapes import pattern_table, read_shapes, shape_table
from cardsim.games.bridge.notation import SEATS, SIDES, SUITS, rank_bit, read_card
from cardsim.query.compiling.fractional import Scaled, checked, common_divisor
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.functions import word_argument
from cardsim.query.parsing.syntax import Call, Name
from cardsim.text.located import Source, Text

COUNTS = {
    "hcp hcps": (4, 3, 2, 1),
    "control controls": (2, 1),
    "pt0 ten tens": (0, 0, 0, 0, 1),
    "pt1 jack jacks": (0, 0, 0, 1),
    "pt2 queen queens": (0, 0, 1),
    "pt3 king kings": (0, 1),
    "pt4 ace aces": (1,),
    "pt5 top2": (1, 1),
    "pt6 top3": (1, 1, 1),
    "pt7 top4": (1, 1, 1, 1),
    "pt8 top5": (1, 1, 1, 1, 1),
    "pt9 c13": (6, 4, 2, 1),
}
"""Each point count's names, and its points from the ace down. A script changes a count under its first name."""


def of_seat_or_side(build: Callable[..., Value | Scaled], hands: DealtHands, call: Call) -> Value | Scaled:
    """A count of one hand, which `build` makes; or for a side, as in `hcp(NS)`, the sum of the partners' counts."""
    number, who = word_argument(call, 0, SEATS | SIDES, "a seat or a side"), call.arguments[0].text
    if who.value in SEATS:
        return build(hands, call)
    partners = (Name(Text.of(Source(seat, who.source.file))) for seat in list(SEATS)[number::2])
    first, second = (build(hands, call._replace(arguments=(seat, *call.arguments[1:]))) for seat in partners)
    if isinstance(first, Scaled) and isinstance(second, Scaled):  # they have the same unit
        return checked(Scaled(hands.graph.exact.add(first.value, second.value), first.unit))
    assert isinstance(first, Value) and isinstance(second, Value)
    return hands.graph.add(first, second)


def length(hands: DealtHands, call: Call) -> Value:
    """`spades(north)`."""
    return hands.count_cards([hands.hand(call)[SUITS[call.name.value]]])


def has_card(hands: DealtHands, call: Call) -> Value:
    """`hascard(north, AS)`."""
    hand, card = hands.hand(call), read_card(call.arguments[1].text)
    return hands.count_cards([hand[card.suit]], rank_bit(card))


def points(hands: DealtHands, call: Call, names: str) -> Value | Scaled:
    """One of the `COUNTS`. It is a fraction if a study has given the count decimals."""
    holdings, worths = hands.hand_or_suit(call), hands.settings.points.get(names.split()[0], COUNTS[names])
    if all(isinstance(worth, int) for worth in worths):
        return _whole_points(hands.graph, hands, holdings, map(int, worths))
    unit = common_divisor(worths)
    return checked(Scaled(_whole_points(hands.graph.exact, hands, holdings, (worth // unit for worth in worths)), unit))


def _whole_points(graph: Graph, hands: DealtHands, holdings: Sequence[Value], worths: Iterable[int]) -> Value:
    """Ranks that are worth the same are counted in one step."""
    ranks_by_worth: dict[int, int] = {}
    for place, worth in enumerate(worths):
        ranks_by_worth[worth] = ranks_by_worth.get(worth, 0) | 1 << (12 - place)
    return graph.sum(
        graph.scale(hands.count_cards(holdings, ranks), worth) for worth, ranks in ranks_by_worth.items() if worth
    )


def evaluated(hands: DealtHands, call: Call, evaluator: Callable[[str], int]) -> Value:
    """An evaluator's value for one suit, or its sum over the hand: `losers(north, spades)` or `losers(north)`."""
    return hands.sum_over_suits(hands.hand_or_suit(call), evaluator)


def cccc(hands: DealtHands, call: Call) -> Value:
    """Kaplan and Rubens' value of a hand, times 100: the values of its suits, plus points for shortness.

    Count the cards by which the suits fall short of three. Each but the first is worth 100, and a hand with no short
    suit loses 50.
    """
    graph, hand = hands.graph, hands.hand(call)
    lengths = [hands.count_cards([holding]) for holding in hand]
    lacking = graph.scale(graph.sum(graph.clamp(cards, 0, 3) for cards in lengths), -1, 12)
    shortness = graph.choose(lacking, graph.scale(lacking, 100, -100), graph.constant(-50))
    return graph.add(hands.sum_over_suits(hand, evaluators.four_cs), shortness)


def shape(hands: DealtHands, call: Call) -> Value:
    """`shape(north, ...)` or `shape{north, ...}`."""
    index, text = _shape_index(hands, call), call.arguments[1].text
    shapes = read_rich_shapes(text) if _in_braces(call) else read_shapes(text)
    if not shapes and not text.source.script:  # dealer allows an empty list in a script
        raise text.marked_error(f"no hand has the shape {text.quoted}: all that it adds, it takes away")
    return hands.graph.look_up(index, shape_table(shapes))


def pattern(hands: DealtHands, call: Call) -> Value:
    """`pattern(north)`."""
    return hands.graph.look_up(_shape_index(hands, call), pattern_table())


def _shape_index(hands: DealtHands, call: Call) -> Value:
    """A hand's first three lengths, as the digits of a number in base 14."""
    graph = hands.graph
    index = graph.constant(0)
    for holding in hands.hand(call)[:3]:
        index = graph.add(graph.scale(index, 14), hands.count_cards([holding]))
    return index


def shape_meaning(call: Call) -> object:
    """What stands for `shape{...}` in fingerprints: the seat and the shapes themselves.

    A call's spelling has no blanks. In braces only the blanks tell a sign between two items from a sign inside one.
    """
    seat, pattern = (argument.text for argument in call.arguments)
    return (seat.value, sorted(read_rich_shapes(pattern))) if _in_braces(call) else None


def _in_braces(call: Call) -> bool:
    return call.text.value.endswith("}")
