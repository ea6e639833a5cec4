"""Text that remembers where the user wrote it, and the one place where files are decoded."""

import bisect
import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardsim.model.errors import InputError, printable, quote

MAX_FILE_BYTES = 100_000_000
_EXCERPT_WIDTH = 100


class Source(NamedTuple):
    """A whole file, or one value in a study."""

    content: str
    file: str
    line: int | None = 1
    """The line on which the content starts; None if it did not come from a file."""
    breaks: tuple[int, ...] | None = None
    """The offsets at which further lines of the file start, where YAML has folded its line breaks away."""
    script: bool = False
    """Every error in it gives the column and shows the line."""


class Text(NamedTuple):
    """A stretch of a source."""

    source: Source
    start: int
    stop: int

    @classmethod
    def of(cls, source: Source) -> "Text":
        """All of a source."""
        return cls(source, 0, len(source.content))

    @property
    def value(self) -> str:
        """The characters themselves."""
        return self.source.content[self.start : self.stop]

    @property
    def quoted(self) -> str:
        """The characters as a message shows them."""
        return quote(self.value)

    @property
    def line(self) -> int | None:
        """The line of the file on which it starts."""
        content, _, line, breaks, _ = self.source
        if line is None:
            return None
        return line + (content.count("\n", 0, self.start) if breaks is None else bisect.bisect(breaks, self.start))

    @property
    def place(self) -> str:
        """`file:line`, and in a script `:column` too."""
        column = self.start - self.source.content.rfind("\n", 0, self.start) if self.source.script else None
        return ":".join(str(part) for part in (self.source.file, self.line, column) if part is not None)

    def find_all(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], "Text"]]:
        """Each match of a pattern, with the text that it covers."""
        for match in pattern.finditer(self.source.content, self.start, self.stop):
            yield match, Text(self.source, *match.span())

    def through(self, last: "Text") -> "Text":
        """From the start of this text to the end of a later one."""
        return Text(self.source, self.start, last.stop)

    def error(self, message: str) -> InputError:
        """An error that names this text's file and line."""
        return self.marked_error(message) if self.source.script else InputError(f"{self.place}: {message}")

    def marked_error(self, message: str) -> InputError:
        """An error that also shows the line, with this text underlined."""
        content = self.source.content
        first = max(content.rfind("\n", 0, self.start) + 1, self.start - _EXCERPT_WIDTH // 2)
        line = content[first : first + _EXCERPT_WIDTH].partition("\n")[0].replace("\t", " ")
        before, marked = line[: self.start - first], line[self.start - first : self.stop - first]
        underline = " " * len(printable(before)) + "^" * max(1, len(printable(marked)))
        return InputError(f"{self.place}: {message}\n    {printable(line)}\n    {underline}")


def read_file(path: Path | None, named_at: Text | None = None) -> Text:
    """A text file as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ends. None is stdin."""
    name = str(path or "stdin")
    try:
        with path.open("rb") if path else open(0, "rb", closefd=False) as file:
            raw = file.read(MAX_FILE_BYTES + 1)
        if len(raw) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        return Text.of(Source(decode(raw), name))
    except (OSError, ValueError) as error:
        message = f"cannot read '{printable(name)}': {getattr(error, 'strerror', None) or error}"
        raise (named_at.error(message) if named_at else InputError(message)) from None


def decode(raw: bytes) -> str:
    """The text in a file's bytes, with plain line ends."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = raw.decode("utf-16")
    elif b"\0" in raw:
        raise ValueError("it is not a text file")
    else:
        try:
            content = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            content = raw.removeprefix(codecs.BOM_UTF8).decode("cp1252")
    return content.replace("\r\n", "\n").replace("\r", "\n")
