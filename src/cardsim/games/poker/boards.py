"""Read the keys `board` and `boards`: the cards or the pattern that all boards share, and each board's own cards."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardsim.errors import InputError, plural
from cardsim.games.poker.notation.cards import RANK, has_only_cards
from cardsim.games.poker.notation.piles import CardUses, GivenCards, read_pile, texts_of, write_given_cards
from cardsim.games.poker.notation.players import as_text
from cardsim.games.poker.variants import Variant
from cardsim.text.entry import Entry
from cardsim.text.located import Text
from cardsim.text.warnings import warn

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

MAX_BOARDS = 40

_SINGLE_CARD = re.compile(rf"(?i)\s*+(?:{RANK})?[shdcw-z]?\s*+")
_SIGNS_OF_A_PATTERN = re.compile(rf"(?i)[w-z*$:!]|(?:{RANK})\s*+(?:{RANK})|{RANK}\]|[+-]\]|(?-i:[RON])")


class GivenBoards(NamedTuple):
    """What a scenario says of its boards."""

    shared: GivenCards
    """The first cards of every board. There are none if a pattern gives them."""
    pattern: "Range | None"
    own: Sequence[GivenCards]
    """For each board, its cards after those."""


def read_boards(entries: Mapping[str, Entry], variant: Variant, uses: CardUses) -> GivenBoards:
    """Read the boards, and add their known cards to `uses`."""
    texts, pattern = texts_of(entries, "board"), None
    if texts and variant.board and not all(map(has_only_cards, texts)):
        pattern = _read_pattern(texts)
    shared = () if pattern else read_pile(texts, "board", uses)
    _check_size(shared, variant, entries, "board")
    if texts and texts[0].value.strip().lower() in ("xxx", "xxxx", "xxxxx"):
        warn(texts[0], "unknown board", f"{texts[0].quoted} is unknown cards; for a flop of one suit, write '***m'")
    if "boards" not in entries:
        return GivenBoards(shared, pattern, [()])
    entry = entries["boards"]
    if not variant.board:
        raise entry.key.error(f"{variant.title} has no board, so it takes no 'boards'")
    if isinstance(entry.content, Text | None):
        return GivenBoards(shared, pattern, [()] * entry.whole_number())
    if not 1 <= len(items := entry.items()) <= MAX_BOARDS:
        raise entry.error(f"'boards' takes 1 to {MAX_BOARDS} boards, and this has {len(items):,}")
    own = [() if item.blank else read_pile([as_text(item)], "board", uses) for item in items]
    for cards in own:
        _check_size((*(shared or [None] * (pattern.cards if pattern else 0)), *cards), variant, entries, "boards")
    return GivenBoards(shared, pattern, own)


def _read_pattern(texts: Sequence[Text]) -> "Range | None":
    """The pattern that some texts are. None if they look more like cards with a slip in them, such as `Kc, 7d, 2`."""
    from cardsim.games.poker.ranges.boards import read_board_pattern  # it needs NumPy

    (text, *others), parts = texts, re.sub(r"\[[^\]]*+\]", "**", texts[0].value).split(",")
    if others or (len(parts) > 1 and any(map(_SINGLE_CARD.fullmatch, parts))):
        return None
    if not (_SIGNS_OF_A_PATTERN.search(text.value) or re.fullmatch(RANK, text.value.strip())):
        return None
    try:
        return read_board_pattern(text)
    except InputError as error:
        if "is not a pattern" in str(error):
            return None
        raise


def _check_size(board: GivenCards, variant: Variant, entries: Mapping[str, Entry], key: str) -> None:
    if len(board) > variant.board:
        cards = f"board '{write_given_cards(board, ' ')}' has {plural(len(board), 'card')}"
        raise entries[key].error(f"{cards}, and {variant.title} has {variant.board or 'none'}")
