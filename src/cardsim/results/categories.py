"""Put a column's labels in order, for pandas' ordered categories.

One column holds the labels of all a study's scenarios and measures, so it may mix several scales. The order is:
`Low`, numbers, each kind of label by its scale's precedence, and `High`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cardsim.model.scales import NUMBER, NUMBERS, Scale
from cardsim.results.rows import HIGH, LOW

_NUMBERS_FIRST, _THEN_LABELS = range(2)


class Category(NamedTuple):
    """A text in a column, and the labels of which it is made. Only a group can have more than one."""

    text: str
    parts: Sequence[str]
    scales: Sequence[Scale]
    """The scale of each part."""


def ordered_categories(categories: Collection[Category]) -> list[str]:
    """The distinct texts in order. Those with several parts are compared part by part.

    >>> size = Scale("size", ("small", "large"))
    >>> groups = [("10", "small"), ("2", "large"), ("2", "small")]
    >>> ordered_categories([Category(" ".join(parts), parts, (NUMBERS, size)) for parts in groups])
    ['2 small', '2 large', '10 small']
    """
    parts = {text: tuple(labels) for text, labels, _ in categories}
    for scale in {one.scales[0] for one in categories if len(one.scales) == 1 and one.scales[0].lists_unseen}:
        parts |= {label: (label,) for label in scale.labels}
    keys = _sort_keys([pair for one in categories for pair in zip(one.parts, one.scales, strict=True)])
    return sorted(parts, key=lambda text: ([keys[label] for label in parts[text]], text))


def ordered_labels(labels: Collection[str], scales: Sequence[Scale]) -> list[str]:
    """The same for a column in which each text is a label on one of some scales, or else a number."""
    categories, left = [], set(labels)
    for scale in scales:
        categories += [Category(label, [label], [scale]) for label in left if label in scale.positions]
        categories += [Category(label, [label], [scale]) for label in scale.labels[:1] if scale.lists_unseen]
        left -= scale.positions.keys()
    return ordered_categories(categories + [Category(label, [label], [NUMBERS]) for label in left])


def ordered_bin_labels(labels: Collection[str], scales: Iterable[Scale]) -> list[str]:
    """The same for a `label` column, given the scales of the histograms. It may also have `Low` and `High`."""
    named = [Category(label, [label], [scale]) for scale in scales for label in labels if label in scale.positions]
    ordered = ordered_categories(named)
    first, last = ([end] if end in labels and end not in ordered else [] for end in (LOW, HIGH))
    return first + ordered + last


def _sort_keys(labels: Sequence[tuple[str, Scale]]) -> dict[str, tuple[float, ...]]:
    """A key for each label. The same text may be both a number and a label, and can have only one place.

    It goes with the labels, which follow the numbers, unless that would put it after a greater number.
    """
    scales = list(dict.fromkeys(scale for _, scale in labels if scale.kind != NUMBER))
    keys = {label: (_THEN_LABELS, place) for place, label in enumerate(_labels_in_order(scales))}
    numbers = {label: float(label) for label, scale in labels if scale.kind == NUMBER}
    both = numbers.keys() & {label for label, scale in labels if scale.kind != NUMBER}
    only_numbers = {label: number for label, number in numbers.items() if label not in both}
    if both and all(number < min(map(float, both)) for number in only_numbers.values()):
        numbers = only_numbers
    return {**keys, **{label: (_NUMBERS_FIRST, number) for label, number in numbers.items()}}


def _labels_in_order(scales: Sequence[Scale]) -> list[str]:
    """Every label of some scales, one kind after another."""
    kinds: dict[str, list[Scale]] = {}
    for scale in sorted(scales, key=lambda scale: scale.precedence):
        kinds.setdefault(scale.kind, []).append(scale)
    labels: list[str] = []
    for alike in kinds.values():
        orders = list(dict.fromkeys(scale.labels for scale in alike))
        if len(orders) > 1:
            labels += alike[0].usual_order
        labels += [label for order in orders for label in order]
    return list(dict.fromkeys(labels))
