"""The words around a chart or a table: what was measured, how a run ended, and long texts cut between two words."""

import re
from collections.abc import Callable, Iterable

from cardsim.model.plan import MeasureText
from cardsim.results.structure import ScenarioStructure

_LONGEST_HAND = 24
"""A word of up to so many characters is never cut, since it may be a hand or a part of a range."""
_MOST_SPELT_OUT = 3
"""More options than this share one line, if their expressions differ only by their names."""
_WORD = re.compile(r"[^\s,;=/()\[\]]*")
_ENDINGS = {
    "trials": "stopped at the number of deals asked for",
    "produce": "stopped at the number of matches asked for",
    "precision": "stopped at the precision asked for",
    "time": "stopped when time ran out",
    "keep": "stopped when the quotas were full",
    "exhausted": "went through every deal",
    "error": "failed",
}
"""By the value of `stopped_by`. The others, such as `interrupted`, are plain as they are."""


def shortened(text: str, most: int) -> str:
    """The start of a long text, in whole words.

    >>> shortened("AsKsQhJh, AdKdQcJc", 14), shortened("x" * 40, 5)
    ('AsKsQhJh…', 'xxxxx…')
    """
    if len(text) <= most:
        return text
    start, stop = _word_around(text, most)
    kept = text[: most if stop - start > _LONGEST_HAND else start or stop]
    return text if kept == text else f"{kept.rstrip(' ,')}…"


def shortened_in_middle(text: str, most: int) -> str:
    """The start and the end of a long text. The end is kept because that is where a sweep's scenarios differ.

    >>> shortened_in_middle("raiser against caller[flop=AsKh7d]", 22)
    'raiser…=AsKh7d]'
    """
    if len(text) <= most:
        return text
    return shortened(text, most // 2).removesuffix("…") + shortened(text[::-1], most // 2)[::-1]


def _word_around(text: str, place: int) -> tuple[int, int]:
    """Where the word starts and stops that a cut before this place would divide. It is empty if there is none."""
    before, after = (_WORD.match(part) for part in (text[:place][::-1], text[place:]))
    assert before, "the pattern also matches an empty text"
    assert after
    return (place - before.end(), place + after.end()) if after.end() else (place, place)


def measure_lines(measure: MeasureText | None) -> list[str]:
    """What a measure counts, a line for each option and one for its filter. A label that says it all needs none.

    >>> measure_lines(MeasureText("average", "points", ("hcp(north)",), where="flat"))
    ['hcp(north)', 'where flat']
    >>> measure_lines(MeasureText("average", "hcp(north)", ("hcp(north)",)))
    []
    >>> measure_lines(MeasureText("compare", "c", tuple(f"aces({seat})" for seat in "NESW"), tuple("NESW")))
    ['each option: aces(<option>)']
    """
    if not measure:
        return []
    lines = [f"{option}: {one}" for option, one in zip(measure.options, measure.expressions, strict=False)]
    pairs = zip(measure.options, measure.expressions, strict=False)
    forms = {re.sub(rf"(?<!\w){re.escape(option)}(?!\w)", "<option>", one) for option, one in pairs}
    if len(lines) > _MOST_SPELT_OUT and len(forms) == 1:
        lines = [f"each option: {forms.pop()}"]
    lines = lines or [" by ".join(measure.expressions)]
    return [line for line in lines if line != measure.label] + [f"where {measure.where}"] * bool(measure.where)


def as_written(text: MeasureText | None) -> str:
    """The same on one line, and without the options of a comparison."""
    if text and text.kind == "compare":
        text = text._replace(options=(), expressions=(text.label,))
    return " ".join(measure_lines(text))


def titled(label: str, text: MeasureText | None) -> str:
    """A measure's label, and then how it was written."""
    written = as_written(text)
    return f"{label}{':' * (not written.startswith('where '))} {written}" if written else label


def definitions_used(measure: MeasureText, definitions: Iterable[str]) -> list[str]:
    """Of some definitions, each written as `name = expression`, those that a measure names itself.

    >>> definitions_used(MeasureText("average", "a", ("flat(north)",)), ["flat(seat) = 1", "at = 2"])
    ['flat(seat) = 1']
    """
    words = set(re.findall(r"\w+", " ".join([*measure.expressions, measure.where or ""])))
    return [line for line in definitions if re.split(r"\W", line, maxsplit=1)[0] in words]


def named_groups(structure: ScenarioStructure) -> list[str]:
    """`name = expression` for each expression of `by` that the tables and charts show only by its name."""
    return [f"{by.name} = {by.title}" for by in structure.by if by.title and by.name not in (None, by.title)]


def describe_point(structure: ScenarioStructure, write: Callable[[str], str] = str) -> str:
    """A scenario's value in each of its sweeps, as in `length = 4, points = 12`. `write` may shorten the values."""
    pairs = zip(structure.sweeps, structure.point, strict=True)
    return ", ".join(f"{sweep.title} = {write(label)}" for sweep, label in pairs)


def describe_ending(stopped_by: str, method: str = "") -> str:
    """Why a scenario made no more deals, in words that follow their number.

    >>> describe_ending("exhausted", "exact"), describe_ending("interrupted", "exact"), describe_ending("time")
    ('exact', 'interrupted', 'stopped when time ran out')
    """
    return "exact" if (method, stopped_by) == ("exact", "exhausted") else _ENDINGS.get(stopped_by, stopped_by)


def describe_errors(seed: int | None) -> str:
    """What the reader of some sampled figures needs to know."""
    return ("" if seed is None else f"Seed {seed}. ") + "A figure after ± is one standard error."
