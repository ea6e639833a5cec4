"""The course format: one hand to a line, with cards and `?n` placeholders that any hands may share."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import plural
from cardsim.games.poker.notation.cards import Slot, read_cards
from cardsim.model.cards import Card
from cardsim.text.located import Text

MAX_HANDS = 100
_CARDS = range(5, 10)
_LINE = re.compile(r"(?:#|//)[^\n]*|(?P<hand>[^\s#,;](?:[^\n#/]|/(?!/))*)")


class CourseHand(NamedTuple):
    """The hand on one line. Its placeholders have the numbers that were written."""

    slots: tuple[Slot, ...]
    line: Text

    @property
    def label(self) -> str:
        """The hand as the course writes it."""
        return " ".join(str(slot) if isinstance(slot, Card) else f"?{slot}" for slot in self.slots)


def read_course(texts: Sequence[Text]) -> list[CourseHand]:
    """The hands in some texts."""
    hands: list[CourseHand] = []
    for line in _lines(texts):
        if len(hands) == MAX_HANDS:
            raise line.error(f"hand {line.quoted} is one too many: {MAX_HANDS} is the most")
        slots: list[Slot] = []
        for slot, text in read_cards(line):
            if slot in slots:
                twice = f"the {slot.name}" if isinstance(slot, Card) else text.value
                raise text.error(f"hand {line.quoted} has {twice} twice")
            slots.append(slot)
            if len(slots) > _CARDS[-1]:
                raise line.error(f"hand {line.quoted} has more than 9 cards, and a hand takes 5 to 9")
        if len(slots) not in _CARDS:
            raise line.error(f"hand {line.quoted} has {plural(len(slots), 'card')}, and a hand takes 5 to 9")
        hands.append(CourseHand(tuple(slots), line))
    return hands


def _lines(texts: Sequence[Text]) -> Iterator[Text]:
    """The lines that have hands, without their comments."""
    for text in texts:
        if text.source.breaks and len(text.value.split()) > _CARDS[-1]:
            raise text.error(f"YAML runs the lines of {text.quoted} together: start them with 'hands: |'")
        yield from (line for match, line in text.find_all(_LINE) if match["hand"])
