"""Cut a text into the tokens of dealer's language, which expressions and scripts share."""

import re
from typing import NamedTuple

from cardsim.model.cards import SUIT_SYMBOLS
from cardsim.text.located import Source, Text, plain

MAX_CHARACTERS = 2_000_000
MAX_TOKENS = 400_000
MAX_BRACKET_DEPTH = 20_000

KEYWORDS = ("and", "or", "not")
COMMENT = r"//[^\n]* | \#[^\n]* | /\*.*?(?:\*/|\Z)"
"""A regular expression for comments. It needs the flags VERBOSE and DOTALL."""

_SIGNS = {"≥": ">=", "⩾": ">=", "≧": ">=", "≤": "<=", "⩽": "<=", "≦": "<=", "≠": "!=", "\xd7": "*", "÷": "/"}
_KINDS = {"&&": "and", "||": "or", "!": "not", r"\n": "string", **_SIGNS, **{word: word for word in KEYWORDS}}
_BLANK = r"[\s\x1a]+ | //[^\n]* | \#[^\n]* | /\*.*?\*/"
_TOKEN = re.compile(
    rf"""(?: {_BLANK} )*+
    (?: (?P<decimal> [0-9]*+\.[0-9]+(?:e[0-9]+\b)? | [0-9]++e[0-9]+\b | [0-9]++\. )
      | (?P<word> [0-9]++(?=and|or) | (?:10|[0-9AKQJTakqjt])[{SUIT_SYMBOLS}](?!\w) | [A-Za-z0-9_]+
                | [{SUIT_SYMBOLS}][A-Za-z0-9]* )
      | (?P<sign> && | \|\| | [=!<>]= | =[<>] | <> | /\* | \$[0-9] | \\n | . )
    )""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT = re.compile(rf"{COMMENT} | \x1a", re.VERBOSE | re.DOTALL)
_PLAIN_SIGNS = str.maketrans(_SIGNS)


class Token(NamedTuple):
    """One token."""

    kind: str
    """`word`, `string`, `decimal`, `end`, or the operator or sign itself."""
    text: Text


def scan(text: Text) -> list[Token]:
    """The tokens of a text. Their `value` has plain characters for look-alikes, and their `written` the user's own."""
    check_size(text, text.stop - text.start)
    source, place, stop = text.plain()
    spans, depth = list[tuple[str, int, int]](), 0
    while match := _TOKEN.match(source.content, place, stop):
        group = match.lastgroup or ""
        (start, place), value = match.span(group), match[group]
        kind = _KINDS.get(value) or (value if group == "sign" else group)
        if kind == '"' and (end := string_end(source, start, stop)):
            kind, place = "string", end
        elif kind == "/*":
            raise Text(source, start, place).marked_error("this comment is never closed")
        elif (depth := depth + (kind == "(") - (kind == ")")) > MAX_BRACKET_DEPTH:
            message = f"brackets are nested too deeply here: {MAX_BRACKET_DEPTH:,} levels is the most"
            raise Text(source, start, place).error(message)
        if len(spans) == MAX_TOKENS:
            raise Text(source, start, place).error(f"this is past the limit of {MAX_TOKENS:,} words and signs")
        spans.append((kind, start, place))
    return [Token(kind, Text(source, start, end)) for kind, start, end in spans]


def check_size(at: Text, characters: int, what: str = "this") -> None:
    """Refuse a script or an expression that is too long."""
    if characters > MAX_CHARACTERS:
        start = Text(at.source, at.start, at.start)
        raise start.error(f"{what} is longer than {MAX_CHARACTERS:,} characters, which is the most")


def string_end(source: Source, start: int, stop: int) -> int | None:
    """The offset after the string that opens at `start` in a plain source, if it is closed.

    One that opens with a plain quote may have curly ones in it, so long as a plain one follows on their line.
    """
    content, written = source.content, source.original or source.content
    nearest = content.find('"', start + 1, stop)
    if nearest >= 0 and written[start] == '"':
        exact = written.find('"', nearest, stop)
        if exact >= 0 and written.find("\n", nearest, exact) < 0:
            return exact + 1
    return nearest + 1 or None


def without_comments(text: Text) -> str:
    """An expression in plain characters, with one blank in place of each run of white space and comments."""
    return " ".join(_COMMENT.sub(" ", plain(text.value)).translate(_PLAIN_SIGNS).split())
