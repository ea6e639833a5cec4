"""Read a range from its text or its file, in whichever notation it is written, and describe one for people."""

import dataclasses
import re
import weakref

import numpy as np

from cardsim.errors import plural
from cardsim.games.poker.notation.cards import pasted
from cardsim.games.poker.ranges import monker
from cardsim.games.poker.ranges.combos import write_combos
from cardsim.games.poker.ranges.expansion import read_patterns
from cardsim.games.poker.ranges.holdem import read_combos
from cardsim.games.poker.ranges.remarks import give_remarks
from cardsim.games.poker.ranges.subsets import as_hands, as_sets
from cardsim.games.poker.ranges.weighted import Range
from cardsim.games.poker.variants import Variant
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Text
from cardsim.text.sharing import shared

_EXAMPLES = 12
"""A description shows at most this many hands of a range that is written as patterns."""
_MONKER, _FILE = (re.compile(rf"\s*+{word}\s*+:\s*+", re.IGNORECASE) for word in ("monker", "file"))
_FILE_NAME = re.compile(r"[^\n]*\.(?:rng|txt|csv)\s*+", re.IGNORECASE)
_COMMENT = re.compile(r"(?:#|//)[^\n]*+")
_in_use: weakref.WeakValueDictionary[tuple[object, ...], Range] = weakref.WeakValueDictionary()
"""The ranges that some scenario still holds. They can be large, so the scenarios of a sweep share them."""


def read_range(text: Text, variant: Variant, read_file: ReadFile | None = None) -> Range:
    """The range that a text gives, or the one in the file that it names after `file:`."""
    is_monker, text = _strip_prefix(_MONKER, text)
    in_file, text = _strip_prefix(_FILE, text)
    if in_file:
        assert read_file, "only a study can name a file"
        name = text.replaced_by(pasted(text).written.strip())
        if not name.value:
            raise text.error("'file:' needs a path after it, as in file:ranges/button.txt")
        is_monker, text = is_monker or name.value.lower().endswith(".rng"), read_file(Entry(name, name, name))
    elif len(text.value) < 1000 and _FILE_NAME.fullmatch(text.value):
        raise text.error(f"{text.quoted} is not a range; for the range in that file, put file: before its name")
    key = (text.value, variant, is_monker, in_file, bool(text.source.breaks))

    def read() -> Range:
        if not (hands := _in_use.get(key)):
            hands = _in_use[key] = dataclasses.replace(_read(text, variant, is_monker, in_file), text=text)
        return hands

    # A range also comes to hold a few arrays as long as its list.
    hands = shared((Range, *key), read, lambda one: 4 * len(one.listing or b"") + len(one.table or b""))
    give_remarks(hands.remarks, hands.text or text, text)
    return hands


def _read(text: Text, variant: Variant, is_monker: bool, in_file: bool) -> Range:
    """Parse a range. A file's comments are replaced by blanks, so that errors still point to the right column."""
    if in_file:
        if text.stop > monker.MAX_CHARACTERS:
            raise text.error(f"a file with a range may have {monker.MAX_CHARACTERS:,} characters, and this has more")
        content = _COMMENT.sub(lambda comment: " " * len(comment[0]), text.plain().value)
        if not content.strip():
            raise text.error("this file has no range in it")
        marked, text = _strip_prefix(_MONKER, Text.of(text.source._replace(content=content)))
        is_monker |= marked
    if is_monker or monker.looks_like_rng_file(text):
        return monker.read_monker(text, variant)
    return (read_combos if variant.hole == 2 else read_patterns)(pasted(text), variant)


def _strip_prefix(prefix: re.Pattern[str], text: Text) -> tuple[bool, Text]:
    """Whether a text starts with a prefix, and the text without it."""
    match = prefix.match(text.source.content, text.start, text.stop)
    return bool(match), text._replace(start=match.end()) if match else text


def describe_range(hands: Range, removed: int) -> str:
    """For `cardsim check`: how many combos a range has that use no card in `removed`, and which they are."""
    count, examples = 0, list[int]()
    for sets, _ in hands.members(removed):
        count += len(sets)
        examples += [] if hands.listed else as_hands(sets[:1], hands.cards).tolist()
    if hands.spelling:
        pool = hands.hands[as_sets(hands.hands, hands.cards) & removed == 0] if hands.listed else np.array(examples)
        shown = pool[np.linspace(len(pool) - 1, 0, min(len(pool), _EXAMPLES)).astype(int)].tolist()
        expansion = f"{hands.spelling}, {'namely' if len(shown) == count else 'such as'} "
        expansion += " ".join(map(hands.write, shown))
    else:
        expansion = write_combos(hands)
    return f"{plural(count, 'combo')}: {expansion}{hands.ordering and f' (percentages go by the {hands.ordering})'}"
