"""Warnings about items that are legal, but mean something else in the notation that their writer likely had in mind."""

import re
from collections.abc import Iterator, Sequence

from cardsim.games.poker.notation.cards import CARD, RANK
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.weights import NUMBER, WEIGHT
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

_ANY_WEIGHT = rf"(?: *[:@] *{WEIGHT})?"
_RANKS_IN_BRACKETS = re.compile(rf"\((?P<ranks>{RANK}{{2,6}})\){_ANY_WEIGHT}")
_RANKS_AND_XS = re.compile(rf"(?P<ranks>{RANK}{{2,4}})?(?P<xs>[xX]{{2,7}}){_ANY_WEIGHT}")
_CARDS_AS_CHOICE = re.compile(rf"\[\s*+(?:{CARD}\s*+,\s*+){{3,6}}{CARD}\s*+\]")
_WEIGHT_IN_PERCENT = re.compile(rf"(?P<hands>[^:]++):\s*+(?P<share>{NUMBER} ?%)")


def holdem_mistakes(items: Sequence[Text]) -> Iterator[Remark]:
    """The warnings about the outermost items of a hold'em range."""
    for item in items:
        if ranks := _one_suit_for_monker(item):
            yield _brackets_only_group(item, f"{ranks}s")
    if len(items) == 1 and (match := _WEIGHT_IN_PERCENT.fullmatch(items[0].value)):
        message = (
            f"{items[0].quoted} gives the whole range one weight, which changes nothing; "
            f"for the part that lies in the top {match['share']} write :({match['share']})"
        )
        yield Remark(items[0], "weight on a whole range", message)


def pattern_mistakes(item: Text, variant: Variant) -> Iterator[Remark]:
    """The warnings about an outermost item of a range in ProPokerTools' notation."""
    written = item.value
    if variant.board and (ranks := _one_suit_for_monker(item)):
        whole = len(ranks) == variant.hole
        yield _brackets_only_group(item, f"monker:({ranks})" if whole else "".join(f"{rank}x" for rank in ranks))
    if (match := _RANKS_AND_XS.fullmatch(written)) and len(match["ranks"] or "") + len(match["xs"]) == variant.hole:
        instead = f"{match['ranks']}{'*' * len(match['xs'])}" if match["ranks"] else "*"
        message = f"each x of {item.quoted} stands for the same suit; for any cards write {instead}"
        yield Remark(item, "x for any card", f"{message}, and if suits are meant use y in place of x")
    if written.lower() == "any":
        message = f"{item.quoted} is a pattern in {variant.title}: an ace and another rank. For any hand write random"
        yield Remark(item, "any as a pattern", message)
    if _CARDS_AS_CHOICE.fullmatch(written) and written.count(",") + 1 == variant.hole:
        message = f"{item.quoted} is any hand with one of these cards; for the hand with them all, leave the commas out"
        yield Remark(item, "hand as a choice", message)
    if re.search(r"(?i)\$FI[2-5][05]", written):
        message = f"{item.quoted} is read as the macro $F and three more cards; for a top share write a percentage"
        yield Remark(item, "another program's macro", message)


def _one_suit_for_monker(item: Text) -> str:
    """The ranks of an item such as `(AQ)`, which Monker reads as one suit. It is empty for any other item."""
    match = _RANKS_IN_BRACKETS.fullmatch(item.value)
    ranks = match["ranks"].upper().replace("10", "T") if match else ""
    return ranks if len(set(ranks)) == len(ranks) else ""


def _brackets_only_group(item: Text, instead: str) -> Remark:
    message = f"the brackets of {item.quoted} only group; for one suit, as in Monker's notation, write {instead}"
    return Remark(item, "brackets for a suit", message)
