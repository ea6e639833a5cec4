"""Categories, and labels in expressions: `band == weak`, `card(turn) == As`."""

import functools
from collections.abc import Callable, Container

from cardsim.errors import did_you_mean, printable, quote
from cardsim.model.scales import CATEGORY, Scale
from cardsim.query.parsing.syntax import Category, Name, Node, Number, bare
from cardsim.text.entry import Entry
from cardsim.text.located import Text, plain
from cardsim.text.warnings import warn

MAX_LABELS = 2000
OTHERWISE, OTHER = "else", "other"
"""The test that always holds, and the label of the deals that pass no test."""

_MOST_LISTED = 20


def read_category(entry: Entry, parse: Callable[[Text], Node], defined: Container[str]) -> Category:
    """The tree of a mapping from labels to tests."""
    fields = list(entry.fields().values())
    if not 1 <= len(fields) <= MAX_LABELS:
        raise entry.key.error(f"the category {entry.key.quoted} needs 1 to {MAX_LABELS:,} labels, not {len(fields):,}")
    labels, tests = [field.key.value for field in fields], list[Node]()
    for field in fields:
        if not field.key.value.strip():
            raise field.key.error(f"a label of the category {entry.key.quoted} is empty")
        if field.word != OTHERWISE or OTHERWISE in defined:
            tests.append(parse(field.text()))
            continue
        tests.append(Number(field.text(), 1))
        if field is not fields[-1]:
            message = f"'{OTHERWISE}' always holds, so no deal gets a label after {field.key.quoted}; put it last"
            warn(field.key, "labels after else", message)
    has_else = any(isinstance(test, Number) and test.value for test in tests)
    return Category(entry.key, tuple(labels if has_else or OTHER in labels else [*labels, OTHER]), tuple(tests))


@functools.lru_cache(maxsize=1000)
def category_scale(labels: tuple[str, ...]) -> Scale:
    """The scale of a category. Those with the same labels share one."""
    return Scale(CATEGORY, labels, precedence=0, hides_constants=True)


def may_be_label(node: Node) -> bool:
    """Whether a node is a single word, number or string."""
    return isinstance(bare(node), Name | Number)


def find_label(node: Node, scale: Scale, defined: Container[str], known: Callable[[str], bool]) -> int | None:
    """The position of the label that a node names, where it is compared with a labelled value.

    None means that the node is an ordinary expression. A category's label goes before any other meaning. A game's label
    gives way to a definition and to a number, which had their meanings first. `known` says whether a name has any
    other meaning.
    """
    if not may_be_label(node):
        return None
    text, is_number = node.text, isinstance(bare(node), Number)
    is_quoted = text.value.startswith('"')
    word = text.written[1:-1] if is_quoted else text.value
    if scale.kind != CATEGORY and is_number and not scale.numerals:
        if word in scale.positions:
            meaning = f"the number {word}, not the {scale.kind}; for that, write it in double quotes"
            warn(text, "number or label", f"here {text.quoted} is {meaning}")
        return None
    if word in defined and not is_quoted:
        return scale.positions.get(word) if scale.kind == CATEGORY else None
    if (position := _position(word, scale)) is not None:
        return position
    if not (is_quoted or is_number) and known(word):
        return None
    listed = printable(", ".join(scale.labels[:_MOST_LISTED])) + (", ..." if len(scale.labels) > _MOST_LISTED else "")
    hint = did_you_mean(word, scale.labels) or f"; its labels are {listed}"
    raise text.marked_error(f"{quote(word)} is not a label of this {scale.kind}{hint}")


def _position(word: str, scale: Scale) -> int | None:
    """A label's position. Its spelling, such as its letter case, counts only where it tells two labels apart."""
    if word in scale.positions:
        return scale.positions[word]
    wanted = scale.normal_form(plain(word))
    alike = [place for place, label in enumerate(scale.labels) if scale.normal_form(plain(label)) == wanted]
    return alike[0] if len(alike) == 1 else None
