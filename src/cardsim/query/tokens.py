"""The tokens of dealer's language, which expressions and scripts share."""

import re
from typing import NamedTuple

from cardsim.model.errors import InputError
from cardsim.model.text import Text

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
KEYWORDS = ("and", "or", "not")
BLANK = r"[\s\x1a\u200b\ufeff]+ | //[^\n]* | \#[^\n]* | /\*.*?\*/"
"""White space and comments, for a verbose pattern in which a dot takes any character."""

_SPELLINGS = {"&&": "and", "||": "or", "!": "not"}
_TOKEN = re.compile(
    rf"""(?P<blank> {BLANK} )
      | (?P<string> "[^"]*" | \\n )
      | (?P<decimal> [0-9]*\.[0-9]+(?:e[0-9]+\b)? | [0-9]+e[0-9]+\b | [0-9]+\. )
      | (?P<word> [0-9]+(?=and|or) | [A-Za-z0-9_]+ )
      | && | \|\| | [=!<>]= | =[<>] | <> | /\* | \$[0-9] | .""",
    re.VERBOSE | re.DOTALL,
)
_HINTS = {
    "=": "to compare, write ==",
    "=>": "write >=",
    "=<": "write <=",
    "<>": "write !=",
    "&": "write && or 'and'",
    "|": "write || or 'or'",
    ";": "nothing ends a statement, so leave it out",
    "/*": "this comment is never closed",
    '"': "this string is never closed",
    "AND": "write it in lower case",
    "OR": "write it in lower case",
} | dict.fromkeys("“”", 'write a plain quote, "')


class Token(NamedTuple):
    """One token."""

    kind: str
    """`word`, `string`, `decimal`, `end`, or the operator or sign itself."""
    text: Text


class Tokens:
    """A text's tokens, read from the left."""

    def __init__(self, text: Text) -> None:
        self._tokens = [
            Token(match[0] if match[0] in KEYWORDS else match.lastgroup or _SPELLINGS.get(match[0], match[0]), at)
            for match, at in text.find_all(_TOKEN)
            if not match["blank"]
        ]
        end = self._tokens[-1].text.stop if self._tokens else text.start
        self._tokens += [Token("end", Text(text.source, end, end))] * 2
        self._at = 0
        self.next = self._tokens[0]

    @property
    def after_next(self) -> Token:
        """The token that follows the next one."""
        return self._tokens[self._at + 1]

    def advance(self) -> Token:
        """Take the next token, whatever it is."""
        token = self.next
        self._at += token.kind != "end"
        self.next = self._tokens[self._at]
        return token

    def take(self, kind: str) -> bool:
        """Take the next token if it is of this kind."""
        return self.next.kind == kind and bool(self.advance())

    def expect(self, kind: str, wanted: str | None = None) -> Text:
        """Take the next token, which must be of this kind."""
        if self.next.kind != kind:
            raise self.unexpected(wanted or f"'{kind}'")
        return self.advance().text

    def close(self, bracket: Text, wanted: str = "a closing bracket") -> None:
        """Take the round bracket that closes this one."""
        if self.take(")"):
            return
        kind, found = self.next
        if kind == "end" or (kind == "word" and found.line != bracket.line and found.value not in _HINTS):
            before = "" if kind == "end" else f" before {found.quoted} on line {found.line}"
            raise bracket.marked_error(f"this bracket is never closed{before}")
        raise self.unexpected(wanted)

    def since(self, first: Text) -> Text:
        """From an earlier text through the last token taken."""
        return first.through(self._tokens[self._at - 1].text)

    def unexpected(self, wanted: str) -> InputError:
        """An error at the next token."""
        kind, text = self.next
        found = "the text ends here" if kind == "end" else f"found {text.quoted}"
        hint = f"; {_HINTS[text.value]}" if text.value in _HINTS else ""
        return text.marked_error(f"expected {wanted}, but {found}{hint}")


def without_comments(text: Text) -> str:
    """The text's tokens, with one blank in place of each run of white space and comments."""
    tokens = (" " if match["blank"] else match[0] for match in _TOKEN.finditer(text.value))
    return " ".join("".join(tokens).split())
