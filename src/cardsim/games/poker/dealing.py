"""A poker table as values in a graph: its dealt cards, each hand's strength, and who takes the pot."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from cardsim.games.poker.notation import Slot, card_code, write_hands
from cardsim.games.poker.table import Table, read_table
from cardsim.model.cards import Card, HandRanking
from cardsim.model.entry import Entry
from cardsim.model.errors import plural
from cardsim.query.game import Claim, Dealing, Function, ReadFile, word_argument
from cardsim.query.graph import Graph, Value
from cardsim.query.syntax import Call

_KERNELS = "cardsim.games.poker.kernels"
_RANKING_NAMES = {ranking.strength: ranking.name for ranking in reversed(HandRanking)}
_RANKINGS = {spell(name): value for spell in (str.upper, str.lower) for value, name in _RANKING_NAMES.items()}
_SUIT_RANGE = (0, 2**13 - 1)
_STRENGTH_RANGES = [(-(2**15), 2**15 - 1), _SUIT_RANGE]


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a poker scenario."""
    table = read_table(entries, read_file)
    gaps = _gaps(table.known)
    args = (table.dealt, 52 - len(table.known), len(gaps) // 2, *gaps)
    cards = graph.call(f"{_KERNELS}:draw_cards", (), args, [(0, 51)] * table.dealt)
    hands = [hand + table.board for hand in table.hands]
    strengths = [_strength(graph, hand, hands, cards) for hand in hands]
    rows = [value for strength in strengths for value in strength]
    outcomes = graph.call(f"{_KERNELS}:settle", rows, [len(hands)], [(0, len(hands))] * len(hands))
    shares = (Fraction(0), *(Fraction(1, winners) for winners in range(1, len(hands) + 1)))
    players = {f"p{index + 1}": index for index in range(len(hands))}

    def rank(call: Call) -> Value:
        first, _ = strengths[word_argument(call, 0, players, "a player here")]
        return graph.call(f"{_KERNELS}:classify", [first], (), [(0, 8)])[0]

    columns = dict(zip(players, table.hands, strict=True)) | ({} if table.course else {"board": table.board})
    return Dealing(
        identity=("poker", [list(map(str, slots)) for slots in (*table.hands, table.board, sorted(table.dead))]),
        summary=_summary(table),
        cards=cards,
        notation=functools.partial(write_hands, columns, table.course),
        functions={"rank": Function("rank(p1)", [1], rank, _RANKING_NAMES)},
        words=players,
        constants=_RANKINGS,
        claims=tuple(Claim(*claim, shares) for claim in zip(table.labels, outcomes, strict=True)),
    )


def _gaps(known: Iterable[Card]) -> list[int]:
    """The first code and the length of each run of cards that the pack lacks."""
    gaps: list[int] = []
    for code in sorted(map(card_code, known)):
        if gaps and gaps[-2] + gaps[-1] == code:
            gaps[-1] += 1
        else:
            gaps += [code, 1]
    return gaps


def _strength(
    graph: Graph, hand: Sequence[Slot], hands: Sequence[Sequence[Slot]], cards: Sequence[Value]
) -> tuple[Value, ...]:
    """A hand's dealt cards are added by piles, the most widely shared first, so a board is added once."""
    known = [0, 0, 0, 0]
    piles: dict[tuple[int, ...], list[int]] = {}
    for slot in hand:
        if isinstance(slot, Card):
            known[slot.suit] |= 1 << (slot.value - 2)
        else:
            piles.setdefault(tuple(n for n, other in enumerate(hands) if slot in other), []).append(slot)
    suits: Sequence[Value] = [graph.constant(0)] * 4
    for holders in sorted(piles, key=lambda holders: (-len(holders), holders)):
        pile = [cards[number] for number in sorted(piles[holders])]
        suits = graph.call(f"{_KERNELS}:add_cards", [*suits, *pile], [len(pile)], [_SUIT_RANGE] * 4)
    return graph.call(f"{_KERNELS}:rank_hand", suits, [*known, len(hand)], _STRENGTH_RANGES)


def _summary(table: Table) -> str:
    parts = [plural(len(table.hands), "hand") if table.course else f"hold'em, {' v '.join(table.labels)}"]
    for what, slots in (("board", table.board), ("dead", table.dead)):
        if letters := [f"{slot:T}" for slot in slots if isinstance(slot, Card)]:
            parts.append(f"{what} {' '.join(letters)}")
    return ", ".join([*parts, f"{plural(table.dealt, 'card')} dealt from {52 - len(table.known)}"])
