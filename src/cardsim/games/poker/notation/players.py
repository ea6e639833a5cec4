"""Decide what a study gives for a player: any hand, one hand that may have unknown cards, or a range."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from cardsim.errors import quote
from cardsim.games.poker.notation.cards import CARD, UNKNOWN_CARD, is_cards, pasted
from cardsim.games.poker.variants import Variant
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text
from cardsim.text.warnings import warn

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

_ONE_CARD = re.compile(rf"{CARD}|{UNKNOWN_CARD}|\?[0-9]++")
_ONLY_CARDS = re.compile(rf"(?:{_ONE_CARD.pattern}|[\s,])*+")
_COMBOS = re.compile(rf"[\s,]*+(?:{CARD}[^\S\n]*+{CARD}\s*?(?:[,\n][\s,]*+|$)|{CARD}{CARD}[\s,]++)*+")
"""Cards that are written in twos, and so are a range of combos: `AsAh KsKh`, or `As Ah, Ks Kh`."""
_BRACKETED = re.compile(r"\[[^\[\]{}()]++\]|\{[^\[\]{}()]++\}|\([^\[\]{}()]++\)")
_NO_PATTERN = re.compile(rf"""[?._'"]|\[\s*+{CARD}\s*+(?:{CARD}|{UNKNOWN_CARD})|\{{[^{{}},]*+,""")
"""Signs that a text is a hand and not one of ProPokerTools' patterns, where `x`, `*` and brackets mean other things."""


def as_text(entry: Entry) -> Text:
    """The text of a hand, a range or a board. If YAML read it as a list or a mapping, join the parts again."""
    if isinstance(entry.content, Mapping):
        items = [name if field.blank else f"{name}:{field.text().value}" for name, field in entry.content.items()]
    elif isinstance(entry.content, Text | None):
        return pasted(entry.text())
    else:
        items = [text.value for text in entry.texts()]
    if not items:
        raise entry.error(f"{entry.key.quoted} has an empty item")
    joined = (" " if all(map(is_one_card, items)) else ", ").join(items)
    return pasted(Text.of(entry.at.source._replace(content=joined)))


def is_one_card(written: str) -> bool:
    """Whether some text is a card, or stands for one that is dealt."""
    return bool(_ONE_CARD.fullmatch(written.strip()))


def is_random(player: Text, variant: Variant) -> bool:
    """Whether a player may hold any hand. `any` says so only with two cards; in Omaha and stud it is a pattern."""
    word = " ".join(player.value.lower().split())
    return word in ("random", "*", "**") or (variant.hole == 2 and word in ("any", "any two", "any two cards"))


def is_hand(player: Text, variant: Variant) -> bool:
    """Whether a player is given one hand, such as `As, Ah, 2c` or `[As ??]`, and not a range, such as `AsAh,2c2d`."""
    if not (is_cards(player) or variant.hole == 2 or _NO_PATTERN.search(player.value)):
        return False
    # Brackets, and quotes within them, only group the cards.
    written = _BRACKETED.sub(lambda part: re.sub("['\"]", " ", f" {part[0][1:-1]} "), player.value)
    if not _ONLY_CARDS.fullmatch(written):
        return False
    cards = len(_ONE_CARD.findall(written))
    parts = sum(bool(part.strip()) for part in re.split("[,\n]", written))
    if not re.search("[?._xX]", written) and variant.hole == 2:
        if "*" in written:  # with no single card beside it, this is the range of all hands
            return cards == 2 and bool(re.search(CARD, written))
        return cards <= 2 or not _COMBOS.fullmatch(written)
    # With commas it is a hand only if each part is one card. Outside hold'em, `As,Kh` with no brackets is a range.
    return parts <= 1 or (parts == cards and (cards > 2 or variant.hole == 2 or written != player.value))


def player_range(player: Text, variant: Variant, read_file: ReadFile) -> "Range":
    """The range of a player who is not given one hand."""
    from cardsim.games.poker.ranges import read_range  # it needs NumPy

    _warn_of_split_range(player, variant)
    return read_range(player, variant, read_file)


def _warn_of_split_range(player: Text, variant: Variant) -> None:
    """Warn of the second range in a list such as `[QQ+,AKs, 22+]`, where YAML has likely cut one range in two."""
    before = Text.of(Source(player.source.joined_to, "", None)).plain()
    if before.value and not is_random(before, variant) and not is_hand(before, variant):
        both = quote(f"{before.value},{player.value}")
        warn(
            player,
            "range without quotes",
            f"{before.quoted} and {player.quoted} are two ranges, since a comma inside [ ] starts a new item; "
            f"for one range put quotes around all of it, as in [{both}, ...], and for two put a space after the comma",
        )
