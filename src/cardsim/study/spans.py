"""Spans of whole numbers in a sweep, such as `10..30 step 5`, and a sweep's values that are made only when wanted."""

import bisect
import itertools
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from cardsim.text.entry import Entry, whole_number
from cardsim.text.located import Text, plain

MAX_END = 10**15 - 1
"""The largest number in a span. A table's column holds any such number exactly."""

_END = r"[-+]?[0-9](?:[0-9_,]|\.(?=[0-9])){0,40}(?:[eE][0-9]{1,2}|[kKmM])?"
_SPAN = re.compile(rf"\s*({_END}) *(?:\.\.\.?|\u2026) *({_END})(?:,? +(?:step|by) +(\S{{1,40}}))?\s*", re.IGNORECASE)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")


def _match(entry: Entry) -> re.Match[str] | None:
    text = entry.content
    return _SPAN.fullmatch(plain(text.value)) if isinstance(text, Text) and text.stop - text.start < 200 else None


def is_span(entry: Entry) -> bool:
    """Whether an entry is written as a span."""
    return bool(_match(entry))


def has_step(entry: Entry) -> bool:
    """Whether an entry is a span that states its step."""
    return bool((match := _match(entry)) and match[3])


def read_span(entry: Entry) -> range:
    """The numbers of an entry that is written as a span, with both its ends.

    A span falls if its first number is the greater. The last number is left out if the steps do not reach it.
    """
    text, match = entry.text(), _match(entry)
    assert match

    def number(group: int, what: str) -> int:
        start, stop = match.span(group)
        return whole_number(Text(text.source, text.start + start, text.start + stop), what, -MAX_END, MAX_END)

    first, last = (number(group, f"each end of the span {text.quoted}") for group in (1, 2))
    step = number(3, f"the step of the span {text.quoted}") if match[3] else 1
    if step == 0 or (step < 0 and first < last):
        raise text.error(f"the span {text.quoted} never gets from {first} to {last}: give it a step above 0")
    return range(first, last + 1, abs(step)) if first <= last else range(first, last - 1, -abs(step))


class Values(Mapping[str, Entry]):
    """One sweep's values by their labels, in order. The numbers of a span take no memory."""

    def __init__(self, written: Mapping[str, Entry], parts: Sequence[range | str] | None = None) -> None:
        """`parts` gives the order if there are spans. Each is a span, or else a label.

        `written` has the value of each of those labels, and the entry of each span by the span's first number.
        """
        self._written = written
        self._parts = list(written) if parts is None else parts
        self.spans = [part for part in self._parts if isinstance(part, range)]
        lengths = (len(part) if isinstance(part, range) else 1 for part in self._parts)
        self._starts = [0, *itertools.accumulate(lengths)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        for part in self._parts:
            yield from map(str, part) if isinstance(part, range) else [part]

    def __getitem__(self, label: str) -> Entry:
        if span := span_with(self.spans, label):
            entry = self._written[str(span[0])]
            text = entry.at.replaced_by(label)
            return Entry(entry.key, text, text)
        return self._written[label]

    def label(self, place: int) -> str:
        """The label of the value at a place, counted from 0."""
        index = bisect.bisect(self._starts, place) - 1
        part = self._parts[index]
        return str(part[place - self._starts[index]]) if isinstance(part, range) else part

    def common(self, other: "Values") -> Iterator[str]:
        """The labels that another sweep has too."""
        for part in self._parts:
            if not isinstance(part, range):
                yield from [part] if part in other else []
                continue
            yield from (label for label in other._parts if isinstance(label, str) and span_with([part], label))
            for span in other.spans:
                yield from map(str, common_numbers(part, span))

    def outline(self) -> Mapping[str, Entry]:
        """The values, but of each span only the two ends. No number between them has more digits."""
        if not self.spans:
            return self._written
        ends = (map(str, (part[0], part[-1])) if isinstance(part, range) else [part] for part in self._parts)
        return {label: self[label] for label in itertools.chain.from_iterable(ends)}


def span_with(spans: Collection[range], label: str) -> range | None:
    """The first of some spans that has a number with this label."""
    return next((span for span in spans if int(label) in span), None) if spans and _WHOLE.fullmatch(label) else None


def common_numbers(one: range, other: range) -> range:
    """The numbers that two spans share.

    >>> list(common_numbers(range(0, 40, 6), range(98, 0, -4)))
    [6, 18, 30]
    """
    one, other = (span if span.step > 0 else span[::-1] for span in (one, other))
    divisor, gap = math.gcd(one.step, other.step), other.start - one.start
    if gap % divisor:
        return range(0)
    # By the Chinese remainder theorem, the steps of the two meet at `meeting` and then once in every `period`.
    meeting = one.start + one.step * (gap // divisor) * pow(one.step // divisor, -1, other.step // divisor)
    period, least = math.lcm(one.step, other.step), max(one.start, other.start)
    return range(least + (meeting - least) % period, min(one.stop, other.stop), period)
