"""Portable Bridge Notation, of which only the Deal tags are used."""

import re
from collections.abc import Iterator

from cardsim.games.bridge.deal_files.hands import ParsedDeal, read_clockwise
from cardsim.text.located import Text, plain
from cardsim.text.warnings import note, warn

_ANY_TAG = re.compile(r"""(?m)^[^\w\n\[]*+\[\s*+(?:\w++\s*+[^\w\s\]]|(?i:Deal)\b)""")
_DEAL_TAG_START = re.compile(r"\[\s*+Deal\b", re.IGNORECASE)
_TOKEN = re.compile(
    r"""(?P<deal> \[\s*+(?i:Deal)\b (?:[^][]{0,300}+\]|.*) )
      | (?P<stray> "[NESW]:(?:[^."\n]{0,60}+\.){9}[^"\n]*+"? )
      | "(?:[^"\\\n]|\\.)*+"? | \{[^}]*+\} | (?m:^%|;).*
      | (?P<unclosed> \{ ) | (?P<game_ends> \n[^\S\n]*+\n++ | \Z )""",
    re.VERBOSE,
)
_DEAL_TAG = re.compile(r'\[\s*Deal\s*"([^"\n]*)"\s*\]', re.IGNORECASE)


def recognises(text: Text) -> bool:
    """Whether a text has tags, and a Deal among them."""
    return bool(_ANY_TAG.search(text.value) and _DEAL_TAG_START.search(text.value))


def read(text: Text) -> Iterator[ParsedDeal]:
    """The deal of each game, as PBN calls a record. A Deal tag of "#" repeats the deal before it."""
    deal: ParsedDeal | None = None
    stray: Text | None = None
    game_has_deal = False
    for match in _TOKEN.finditer(text.source.content, text.start, text.stop):
        if not match.lastgroup:
            continue
        at = Text(text.source, *match.span())
        if match.lastgroup == "unclosed":
            raise at.error("this comment is never closed: it needs a }")
        if match.lastgroup == "stray":
            stray = at
        elif match.lastgroup == "game_ends":
            if stray and not game_has_deal:
                warn(stray, "deal in no tag", 'this deal is in no Deal tag, so it is not read; write [Deal "N:..."]')
            stray, game_has_deal = None, False
        elif (value := _value(at)).strip() in ("", "?"):
            note(text.source.file, "games whose Deal tag is empty or '?' are passed over")
        else:
            if game_has_deal:
                note(text.source.file, "Deal tags with no empty line between them are each taken as a deal")
            deal = ParsedDeal(deal.holdings, at) if deal and value == "#" else read_clockwise(value, at)
            game_has_deal = True
            yield deal


def _value(tag: Text) -> str:
    if not (match := _DEAL_TAG.fullmatch(plain(tag.value))):
        raise tag.error(f'{tag.quoted} is not a PBN tag: write [Deal "N:..."], with the deal on one line')
    return match[1]
