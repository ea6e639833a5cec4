"""The lines of the page's lists that stand for one scenario each.

There may be ten thousand, and a Jinja macro takes several times as long over one. So they are written here, and each
text that comes from the study or the tables goes through `_text`.
"""

import html
import itertools
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from cardsim.errors import plural, printable
from cardsim.report.captions import shortened
from cardsim.report.page.cards import CardNotation, draw_cards_in
from cardsim.report.page.comparisons import verdict
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.page.outline import PageScenario

LONGEST_TEXT = 4000
_MOST_RESULTS = 3
_LONGEST_HANDS = 50


def summary_line(scenario: PageScenario, notation: CardNotation, *, linked: bool) -> Markup:
    """The line in the summary for a scenario that is in no sweep."""
    name = _link(scenario, _text(scenario.name)) if linked else _text(scenario.name, 200)
    setup = []
    if hands := [row["hand"] for row in scenario.equity if row["group"] is None]:
        setup.append(str(draw_cards_in(_hands(hands), notation)))
    if scenario.structure.condition:
        setup.append(f"if {_text(scenario.structure.condition[0], 80)}")
    results = [
        f"{_text(measure)}: {_text(verdict(rankings[None]))}"
        for measure, rankings in itertools.islice(
            scenario.rankings.items() if scenario.comparisons else (), _MOST_RESULTS
        )
    ]
    results += [
        f"{_text(label)} <span>{estimate_html(estimate)}</span>"
        for label, estimate in itertools.islice(scenario.estimates.items(), _MOST_RESULTS)
    ]
    if not results:
        done = "histograms" if scenario.structure.histograms else plural(scenario.row["deals"] or 0, "deal")
        results.append(_text(scenario.row["message"] or done))
    note = f"<p>{_text(' '.join(note.split()), 200)}" if (note := scenario.structure.note) else ""
    return Markup(
        f"<tr><td>{name}{badges_html([scenario.badge])}\n{note}<p>{' '.join(setup)}<td><p>{'<p>'.join(results)}\n"
    )


def sweep_line(scenario: PageScenario, names: Sequence[str], *, linked: bool) -> Markup:
    """The line in a sweep's list for one of its scenarios, with the estimates that have these names.

    It is labelled by its values, unless the sweep gives it a name of its own.
    """
    structure, badge = scenario.structure, scenario.badge
    label = _text(", ".join(structure.point) if structure.base_name == structure.item_name else scenario.name, 200)
    marks = badges_html([badge]) if badge and badge != "exact" else ""
    cells = "<td>".join(["", *map(estimate_html, map(scenario.estimates.get, names))])
    return Markup(f"<tr><td>{_link(scenario, label) if linked else label}{marks}{cells}\n")


def estimate_html(estimate: RoundedEstimate | None) -> str:
    """An estimate followed by its interval or its fraction."""
    if not estimate:
        return "\N{EM DASH}"
    certainty = _text(estimate.certainty) if estimate.fraction else html.escape(estimate.certainty)
    return f"<b>{html.escape(str(estimate))}</b> <small>{certainty}</small>"


def badges_html(badges: Iterable[str]) -> str:
    """The marks beside a name, such as `exact`."""
    return "".join([f' <span class="mark {badge}">{badge}</span>' for badge in badges if badge])


def _hands(hands: Sequence[str]) -> str:
    """The first players' hands, each of them whole. Only a long range is cut, between two of its parts."""
    shown = [shortened(hand, _LONGEST_HANDS) for hand in hands]
    count = sum(length <= _LONGEST_HANDS for length in itertools.accumulate(map(len, shown[:-1]), initial=0))
    return " v ".join(shown[:count]) + (f" and {len(hands) - count} more" if count < len(hands) else "")


def _text(text: str, most: int = LONGEST_TEXT) -> str:
    return html.escape(printable(shortened(text, most)))


def _link(scenario: PageScenario, content: str) -> str:
    return f'<a href="#s{scenario.number}">{content}</a>'
