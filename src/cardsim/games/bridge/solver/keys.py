"""How a question about a deal is named among the saved answers."""

from collections.abc import Sequence

from cardsim.games.bridge.solver.dds import BEST_LEAD
from cardsim.model.answers import find_answer

_DEAL_BYTES = 13


def deal_key(holdings: Sequence[int]) -> bytes:
    """A deal as 104 bits: the cards of East and West, and then those of South and West."""
    hands = [sum(holdings[4 * seat + suit] << 13 * suit for suit in range(4)) for seat in (1, 2, 3)]
    return ((hands[0] | hands[2]) << 52 | hands[1] | hands[2]).to_bytes(_DEAL_BYTES, "big")


def question_key(deal: bytes, strain: int, declarer: int, lead: int) -> bytes:
    """What names a question among the saved answers."""
    return deal + bytes([4 * strain + declarer, lead])


def counted_tricks(answers: bytes, holdings: Sequence[int]) -> dict[int, int]:
    """The entries of a deal's table of tricks that some merged answers settle, by `4 * strain + declarer`."""
    deal = deal_key(holdings)
    found = (find_answer(answers, question_key(deal, *divmod(entry, 4), BEST_LEAD)) for entry in range(20))
    return {entry: bounds[0] for entry, bounds in enumerate(found) if bounds and bounds[0] == bounds[1]}
