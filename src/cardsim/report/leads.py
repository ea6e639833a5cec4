"""Lay out a comparison of opening leads: a row for each card, by suit, with marks on those that may be the best."""

import re
from typing import NamedTuple

from cardsim.report.ranking import Ranking, even_score, scoring_title
from cardsim.results.rows import Row

MARK = "*"
LEGEND = f"{MARK} marks the best lead, and those that cannot be told from it. Errors between leads are paired."
_CARD = re.compile("[SHDC][2-9TJQKA]")
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


class LeadFigure(NamedTuple):
    """A cell. Its row is None where a lead would be compared with itself."""

    row: Row | None
    is_percentage: bool
    is_marked: bool = False


class Lead(NamedTuple):
    """A row of the table. Only the first of a suit has the suit's name."""

    suit: str
    card: str
    figures: list[LeadFigure]


def compares_leads(ranking: Ranking) -> bool:
    """Whether a comparison is one that the key `leads` makes."""
    return ranking.counted and "defeats" in ranking.own_scorings and all(map(_CARD.fullmatch, ranking.options))


def lead_table(ranking: Ranking) -> tuple[list[str], list[Lead]]:
    """The headings of the figures, and the leads. The best at IMPs may not be the best at matchpoints."""
    cards, columns = ranking.options_as_written, dict[str, list[LeadFigure]]()
    for scoring in ranking.own_scorings:
        columns[scoring] = [LeadFigure(ranking.score(scoring, card), scoring == "defeats") for card in cards]
    for scoring in [one for one in ("imps", "matchpoints") if one in ranking.scorings] or ["difference"]:
        best = max(cards, key=lambda card: ranking.score(scoring, card)["mean"])
        even, is_percentage = even_score(scoring), scoring != "imps"
        title = "defeats" if scoring == "difference" else scoring_title(scoring, ranking.scorings)
        if scoring != "difference":
            columns[f"{title} v all"] = [LeadFigure(ranking.score(scoring, card), is_percentage) for card in cards]
        margins = [None if card == best else ranking.score(scoring, card, best) for card in cards]
        columns[f"{title} v {best}"] = [
            LeadFigure(margin, is_percentage, not margin or margin["ci_high"] >= even) for margin in margins
        ]
    suits = [_SUIT_NAMES[card[0]] * (card[0] != before[:1]) for card, before in zip(cards, ["", *cards], strict=False)]
    figures = map(list, zip(*columns.values(), strict=True))
    return list(columns), list(map(Lead, suits, cards, figures))
