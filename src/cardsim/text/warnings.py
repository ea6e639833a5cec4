"""Warnings: input that is legal and keeps its meaning, but is almost certainly not what the user meant.

Code that reads input calls `warn`. Each command and public function reads its input inside `collect_warnings`, which
makes sure that a warning is given only once, however often a sweep causes the same text to be read.
"""

import collections
import contextlib
import contextvars
import logging
from collections.abc import Iterator

from cardsim.errors import InputError, plural
from cardsim.text.located import Text

MAX_OF_A_KIND = 10
"""Limits the warnings of one kind, since a generated script may repeat one mistake on thousands of lines."""

_log = logging.getLogger(__name__)


class Warnings:
    """The warnings about one input."""

    def __init__(self, *, logged: bool = True, strict: bool = False) -> None:
        self.messages: list[str] = []
        self._logged, self.strict = logged, strict
        self._kinds: dict[tuple[str, int | None], set[str]] = {}  # by file and line, the kinds already given
        self._counts: collections.Counter[str] = collections.Counter()
        self._notes: set[str] = set()

    def add(self, at: Text, kind: str, message: str, *, unless_explained: bool) -> None:
        """Add a warning, unless its line already has one of this kind. A sweep changes the text, but not the line."""
        if self._counts[kind] > MAX_OF_A_KIND:
            return
        kinds = self._kinds.setdefault((at.source.file, at.line), set())
        if kind in kinds or (kinds and unless_explained):
            return
        kinds.add(kind)
        self._counts[kind] += 1
        if self._counts[kind] > MAX_OF_A_KIND:
            message += ". Further warnings of this kind are not shown"
        self.messages.append(f"{at.place}: warning: {message}")
        if self._logged and not self.strict:
            _log.warning(self.messages[-1])

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """Add the block's warnings to these. That serves input which is read a part at a time."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def add_note(self, message: str) -> None:
        """Log a note, unless the same note has been logged already."""
        if self._logged and message not in self._notes:
            self._notes.add(message)
            _log.warning(message)


_current: contextvars.ContextVar[Warnings | None] = contextvars.ContextVar("warnings", default=None)


def current_warnings() -> Warnings:
    """The warnings that are being collected, or else new ones."""
    return _current.get() or Warnings()


def warn(at: Text, kind: str, message: str, *, unless_explained: bool = False) -> None:
    """Warn of a likely mistake. The message quotes the text, says what it means, and says what to write instead.

    `kind` names the mistake in a few fixed words. Set `unless_explained` for a warning about a mere symptom: it is left
    out if its line already has another warning. A function that caches its results must not call this, since it would
    stay silent the second time.
    """
    current_warnings().add(at, kind, message, unless_explained=unless_explained)


def note(place: str, message: str) -> None:
    """Tell the user once how some correct input was read. Unlike a warning, a note is no error under `--strict`."""
    current_warnings().add_note(f"{place}: note: {message}")


@contextlib.contextmanager
def collect_warnings(*, strict: bool = False, logged: bool = True) -> Iterator[list[str]]:
    """Collect the block's warnings in the list that it yields. If `strict`, any warning raises `InputError` at the end.

    When these blocks are nested, the outermost one collects everything, and the inner ones only yield its list.
    """
    if outer := _current.get():
        yield outer.messages
        return
    warnings = Warnings(logged=logged, strict=strict)
    with warnings.collecting():
        yield warnings.messages
    if strict and warnings.messages:
        errors = [message.replace(": warning: ", ": error: ", 1) for message in warnings.messages]
        raise InputError(
            "\n".join([*errors, f"--strict makes {plural(len(errors), 'warning')} an error; nothing is dealt"])
        )
