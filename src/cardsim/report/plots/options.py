"""Find the figure of a comparison that a plot is asked for: one scoring, against one option or against them all."""

from typing import NamedTuple

import pandas as pd

from cardsim.errors import InputError, offer, quote
from cardsim.report.chart_choice import choose_scoring
from cardsim.report.ranking import even_score, scoring_remark, scoring_title


class OptionFigure(NamedTuple):
    """One figure for each option."""

    rows: pd.DataFrame
    scoring: str
    name: str
    """What to call it on its axis."""
    even: float | None
    """If it scores the options against each other, its value where neither is ahead."""
    remark: str


def choose_figure(scores: pd.DataFrame, scoring: str | None, against: str | None) -> OptionFigure:
    """Take one figure from the rows of a comparison. `Results.plot_comparison` explains the arguments."""
    known = list(scores["scoring"].unique())
    paired = list(scores.loc[scores["against"].notna(), "scoring"].unique())
    if scoring is None:
        own = [one for one in known if one not in ("value", *paired)]
        scoring = choose_scoring(own) if against is None else "difference"
    if scoring not in known:
        raise InputError(f"this comparison has no scoring {quote(str(scoring))}{offer(str(scoring), known)}")
    rows, title = scores[scores["scoring"] == scoring], scoring_title(scoring, known)
    even, remark = even_score(scoring) if scoring in paired else None, scoring_remark(scoring, known)
    if against is None:
        name = f"mean of {scores['measure'].iloc[0]}" if scoring == "value" else title
        name += " against all" * (scoring in paired)
        return OptionFigure(rows[rows["against"].isna()], scoring, name, even, remark)
    against, options = str(against), list(scores["option"].unique())
    if against not in options:
        raise InputError(f"this comparison has no option {quote(against)}{offer(against, options)}")
    if scoring not in paired:
        raise InputError(f"the scoring {quote(scoring)} is not against another option{offer('', paired)}")
    return OptionFigure(rows[rows["against"] == against], scoring, f"{title} against {against}", even, remark)
