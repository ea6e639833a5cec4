"""Text that remembers where the user wrote it, and the one place where files are decoded."""

import bisect
import codecs
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cardsim.errors import InputError, abridged, printable, quote

MAX_FILE_BYTES = 100_000_000
_EXCERPT_WIDTH = 100

_LOOK_ALIKES = {
    " ": "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
    "\x85\u2028\u2029",  # word processors' line breaks, which editors do not count as lines
    "'": "\u2018\u2019\u201a\u201b\u2032",
    '"': "\u201c\u201d\u201e\u201f\u2033\xab\xbb",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63",
}
_FULL_WIDTH = {0xFEE0 + code: chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = _FULL_WIDTH | {ord(fancy): usual for usual, group in _LOOK_ALIKES.items() for fancy in group}
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
_FROM_INVISIBLE = re.compile(f"[{_INVISIBLE}][^\\s'\"]*")

# The byte-order mark of UTF-32 starts with that of UTF-16, so UTF-32 must be tried first.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_WINDOWS_1252 = "".join(bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(256))
_DOCUMENTS = {
    b"PK\x03\x04": "a zip file, or a Word or Excel document",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"{\\rtf": "a rich text (RTF) document",
    b"%PDF-": "a PDF document",
    b"\x1f\x8b": "a gzip file",
}


def plain(text: str) -> str:
    """Replace typographic look-alikes, such as curly quotes and non-breaking spaces, with their ASCII characters.

    The length does not change, so positions in the text stay valid. For that, an invisible character is replaced by a
    space at the end of its word.

    >>> plain("\u201c99\u201366,\\xa0A\\u200bKs\u201d")
    '"99-66, AKs "'
    """
    if text.isascii():
        return text
    return _FROM_INVISIBLE.sub(
        lambda rest: rest[0].translate(_WITHOUT_INVISIBLE).ljust(len(rest[0])), text.translate(_PLAIN)
    )


class Source(NamedTuple):
    """The content of a whole file, or of one value in a study, and where it came from."""

    content: str
    file: str
    line: int | None = 1
    """The line on which the content starts; None if it did not come from a file."""
    breaks: tuple[int, ...] | None = None
    """For a value that YAML has folded from several lines, the offsets at which the second and later lines start."""
    script: bool = False
    """Whether this is a dealer script. Every error in a script gives the column and shows the line."""
    original: str | None = None
    """The content as the user wrote it, if `Text.plain` has changed it."""
    joined_to: str = ""
    """For the `b` of a YAML list `[a,b]`, with no quotes and no space, the `a`. The two may have been meant as one."""


class Text(NamedTuple):
    """A slice of a `Source`. It can report an error with its own file and line."""

    source: Source
    start: int
    stop: int

    @classmethod
    def of(cls, source: Source) -> "Text":
        """The whole of a source."""
        return cls(source, 0, len(source.content))

    @property
    def value(self) -> str:
        """The characters themselves."""
        return self.source.content[self.start : self.stop]

    @property
    def quoted(self) -> str:
        """The characters in quotes, shortened if need be, for use in a message."""
        return quote(self.value)

    @property
    def line(self) -> int | None:
        """The line of the file on which it starts."""
        content, line, breaks = self.source.content, self.source.line, self.source.breaks
        if line is None:
            return None
        return line + (content.count("\n", 0, self.start) if breaks is None else bisect.bisect(breaks, self.start))

    @property
    def place(self) -> str:
        """`file:line`, and in a script `:column` too."""
        column = self.start - self.source.content.rfind("\n", 0, self.start) if self.source.script else None
        return ":".join(str(part) for part in (self.source.file, self.line, column) if part is not None)

    def plain(self) -> "Text":
        """The same text with look-alike characters replaced.

        This copies the whole source, so do not call it in a loop.
        """
        written = self.value
        if (notation := plain(written)) == written:
            return self
        source = self.source
        content = source.content[: self.start] + notation + source.content[self.stop :]
        return self._replace(source=source._replace(content=content, original=source.original or source.content))

    @property
    def written(self) -> str:
        """The characters as the user wrote them, before `plain` replaced any. Names and labels use these."""
        return (self.source.original or self.source.content)[self.start : self.stop]

    def find_all(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], "Text"]]:
        """Each match of a pattern, with the text that it covers."""
        for match in pattern.finditer(self.source.content, self.start, self.stop):
            yield match, Text(self.source, *match.span())

    def through(self, last: "Text") -> "Text":
        """From the start of this text to the end of a later one."""
        return Text(self.source, self.start, last.stop)

    def replaced_by(self, content: str) -> "Text":
        """Text that cardsim writes in place of this, such as an implied expression. Its errors name this line."""
        return Text.of(Source(content, self.source.file, self.line))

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


def read_file(path: Path | None, named_at: Text | None = None, most_bytes: int = MAX_FILE_BYTES) -> Text:
    """Read and decode a text file, or stdin if the path is None. An error points to `named_at`, if that is given."""
    name = str(path or "stdin")
    try:
        with find_path(path).open("rb") if path else open(0, "rb", closefd=False) as file:
            raw = file.read(most_bytes + 1)
        if len(raw) > most_bytes:
            raise ValueError(f"it is larger than {most_bytes / 10**6:g} MB")
        return Text.of(Source(decode(raw), name))
    except (OSError, ValueError) as error:
        message = f"cannot read '{abridged(name)}': {getattr(error, 'strerror', None) or error}"
        if isinstance(error, FileNotFoundError) and os.path.isfile(f"{name}.yaml"):  # noqa: PTH113, which may raise
            message += f"; did you mean '{abridged(name)}.yaml'?"
        raise (named_at.error(message) if named_at else InputError(message)) from None


def find_path(path: Path) -> Path:
    """The path itself if it exists. Otherwise, the one file whose path differs only in how it is encoded.

    That covers backslashes, look-alike characters and Unicode normalisation: macOS stores an accent apart from its
    letter, while other systems store the two as one character. If there is no such file, the path is returned
    unchanged.
    """

    def normalised(name: str) -> str:
        return unicodedata.normalize("NFC", plain(name)).strip()

    if os.path.lexists(path):
        return path
    found = Path()
    for part in Path(str(path).replace("\\", "/")).parts:
        if os.path.lexists(found / part):
            found /= part
            continue
        try:
            wanted = normalised(part)
            (found,) = (other for other in found.iterdir() if normalised(other.name) == wanted)
        except (OSError, ValueError):  # there is no such file, or there are two
            return path
    return found


def decode(raw: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, with normal line ends and no byte-order mark or final Ctrl-Z."""
    for signature, kind in _DOCUMENTS.items():
        if raw.startswith(signature):
            raise ValueError(f"it is {kind}; cardsim needs plain text")
    if encoding := _wide_encoding(raw):
        try:
            content = raw.decode(encoding)
        except UnicodeDecodeError:
            raise ValueError(f"it starts as {encoding[:6].upper()} text, but is damaged or cut short") from None
    else:
        try:
            content = raw.decode()
        except UnicodeDecodeError:
            content = codecs.charmap_decode(raw.removeprefix(codecs.BOM_UTF8), "strict", _WINDOWS_1252)[0]
    if "\0" in content:
        raise ValueError("it is not a text file, or is in a mixture of encodings")
    content = content.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    # Files that were joined bring a byte-order mark each, and DOS ends a file with Ctrl-Z.
    content = content.replace("\n\ufeff", "\n")
    return content.rstrip("\x1a\n") + "\n" if content.rstrip("\n").endswith("\x1a") else content


def _wide_encoding(raw: bytes) -> str | None:
    """Detect UTF-16 or UTF-32, by a byte-order mark or else by a start that decodes to mostly ASCII."""
    for encoding in _WIDE_ENCODINGS:
        if raw.startswith("\ufeff".encode(encoding)):
            return encoding
    if b"\0" in (head := raw[:4096]):
        for encoding in _WIDE_ENCODINGS:
            start = head.decode(encoding, "replace")
            if sum("\t" <= character <= "~" for character in start) > len(start) / 2:
                return encoding
    return None
