"""Rank the options of a comparison, and say whether the leader's margin is real. Every report asks here."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from cardsim.errors import quote
from cardsim.report.rows import group_by
from cardsim.results.rows import Row

_MOST_NAMED = 12
"""A sentence names this many options, and counts the rest."""
_HOW_OFTEN_GREATER = "how often greater"


class Ranking:
    """One comparison, overall or in one group, made from its rows in `comparisons`.

    Attributes:
        options: The highest mean comes first. Options with equal means stay in the order written.
        scorings: The ways in which the options are scored against each other.
        own_scorings: Further means that each option has by itself, such as how often a lead defeats the contract.
        counted: Whether any deal was counted. If none was, the order of the options means nothing.
        tied: The options whose mean is known to equal the leader's.
        within_error: The options against which the 95% interval of the leader's paired difference includes 0.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = {(row["scoring"], row["option"], row["against"]): row for row in rows}
        self.matches: int | None = rows[0]["matches"]
        self.counted = rows[0]["mean"] is not None
        self.scorings = list(dict.fromkeys(row["scoring"] for row in rows if row["against"] is not None))
        named = dict.fromkeys(row["scoring"] for row in rows)
        self.own_scorings = [one for one in named if one not in ("value", *self.scorings)]
        self.options_as_written: list[str] = [row["option"] for row in rows if row["scoring"] == "value"]
        self.options = list(self.options_as_written)
        self.tied: list[str] = []
        self.within_error: list[str] = []
        if not self.counted:
            return
        # The mean difference from the other options has the same order as the mean, and keeps more of its digits.
        self.options.sort(key=lambda option: -self.score("difference", option)["mean"])
        for option in self.options[1:]:
            margin = self.score("difference", self.leader, option)
            if margin["ci_low"] <= 0 <= margin["ci_high"]:
                (self.tied if margin["ci_low"] == margin["ci_high"] else self.within_error).append(option)

    @property
    def leader(self) -> str:
        """The option with the highest mean."""
        return self.options[0]

    @property
    def margin(self) -> Row:
        """The paired difference between the leader and the next best option."""
        return self.score("difference", *self.options[:2])

    def mean(self, option: str) -> Row:
        """The row with an option's own mean."""
        return self.score("value", option)

    def score(self, scoring: str, option: str, against: str | None = None) -> Row:
        """The row for an option against another one, or against all the others."""
        return self._rows[scoring, option, against]

    def verdict(self, write: Callable[[Row], str]) -> str:
        """Say in a few sentences which option is best. `write` gives a row's mean with its error."""
        return " ".join(self.verdict_lines(write))

    def verdict_lines(self, write: Callable[[Row], str]) -> list[str]:
        """The same, with a line for each option that is the best in some way."""
        if not self.counted:
            return ["No deal was counted, so the options are not ranked."]
        return [self._verdict_by_mean(write), *self._other_leaders()]

    def _other_leaders(self) -> Iterator[str]:
        """In bridge, a sentence for each option that beats the leader at matchpoints or at IMPs."""
        titles: dict[str, list[str]] = {}
        for scoring in self.scorings if "imps" in self.scorings else ():
            means = {option: self.score(scoring, option)["mean"] for option in self.options}
            if (best := max(means, key=means.__getitem__)) != self.leader:
                titles.setdefault(best, []).append(scoring_title(scoring, self.scorings))
        return (f"By {' and '.join(some)}, {quote(option)} has the highest mean." for option, some in titles.items())

    def _verdict_by_mean(self, write: Callable[[Row], str]) -> str:
        leader = quote(self.leader)
        doubt = f"margin over {_listed(self.within_error)} is within its error, so the order may be chance."
        if self.tied:
            tie = f"{_listed([self.leader, *self.tied])} tie for the lead."
            return f"{tie} Their {doubt}" if self.within_error else tie
        if self.within_error:
            return f"{leader} has the highest mean, but its {doubt}"
        return f"{leader} leads {quote(self.options[1])}, the next best, by {write(self.margin)}."

    @property
    def short_verdict(self) -> str:
        """The same in a few words, for a cell beside the leader's name."""
        if not self.counted:
            return "no deal was counted"
        remarks = [f"ties with {_listed(self.tied, 3)}"] if self.tied else []
        remarks += [f"within error of {_listed(self.within_error, 3)}"] if self.within_error else []
        return "; ".join(remarks) or f"leads {quote(self.options[1])}"


def rank_comparisons(rows: Iterable[Row]) -> dict[str, dict[str | None, Ranking]]:
    """One scenario's rankings, by measure and then by group. The overall one comes first, under None."""
    return {
        measure: {group: Ranking(part) for group, part in group_by(whole, lambda row: row["group"]).items()}
        for measure, whole in group_by(rows, lambda row: row["measure"]).items()
    }


def scoring_title(scoring: str, scorings: Container[str]) -> str:
    """What to call one of a comparison's scorings. Only a game that also has IMPs knows the word `matchpoints`.

    >>> scoring_title("matchpoints", ["imps"]), scoring_title("matchpoints", []), scoring_title("imps", ["imps"])
    ('matchpoints', 'how often greater', 'IMPs')
    """
    if scoring == "matchpoints" and "imps" not in scorings:
        return _HOW_OFTEN_GREATER
    return "IMPs" if scoring == "imps" else scoring


def scoring_remark(scoring: str, scorings: Container[str]) -> str:
    """A sentence that explains a scoring, if its title needs one."""
    remark = (
        f"'{_HOW_OFTEN_GREATER}' is the share of deals in which the option has the greater value. A tie counts half."
    )
    return remark * (scoring_title(scoring, scorings) == _HOW_OFTEN_GREATER)


def even_score(scoring: str) -> float:
    """An option's score against another if neither is ahead."""
    return 0.5 if scoring == "matchpoints" else 0.0


def columns_left_out(ranking: Ranking, shown: int) -> str:
    """Tell the reader where the rest is, if a cross-table has a column for only some of the options."""
    if shown >= (count := len(ranking.options)):
        return ""
    return f"Only the best {shown} of the {count} options have a column: comparisons.parquet has every pair."


def _listed(options: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Name some options.

    >>> _listed(["a"]), _listed(["a", "b", "c"]), _listed(["a", "b", "c", "d"], 2)
    ("'a'", "'a', 'b' and 'c'", "'a', 'b' and 2 more")
    """
    names = [quote(option) for option in options[:most]]
    names += [f"{len(options) - most} more"] if len(options) > most else []
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
