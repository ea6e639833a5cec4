"""Read tokens from the left, and say what is likely wrong with one that does not fit."""

import itertools
import re

from cardsim.errors import PLUS_HINT, InputError
from cardsim.query.parsing.scanner import Token, scan
from cardsim.text.located import Text

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")

_ENDING = r"(?:[eE][-+]?[0-9]+)?[kKMG]?(?![\w.])"
_NUMBER = re.compile(rf"[0-9.][0-9_.]*+{_ENDING}")
_NUMBER_WITH_COMMAS = re.compile(rf"[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})++{_ENDING}")
_HINTS = {
    "=": "to compare, write ==",
    "=>": "write >=",
    "=<": "write <=",
    "<>": "write !=",
    "&": "write && or 'and'",
    "|": "write || or 'or'",
    ";": "nothing ends a statement, so leave it out",
    '"': "this string is never closed",
    "\x1b": "this starts a terminal's colour code: save the text without colours",
    "AND": "write it in lower case",
    "OR": "write it in lower case",
    "'": 'a string takes double quotes, "',
}


class Tokens:
    """A text's tokens, read from the left."""

    def __init__(self, text: Text) -> None:
        self._tokens = scan(text)
        last = self._tokens[-1].text if self._tokens else Text(text.source, text.start, text.start)
        self.count = len(self._tokens)
        self._tokens += [Token("end", Text(last.source, last.stop, last.stop))] * 2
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

    def number(self, *, commas: bool) -> Text:
        """Take the next token, and with it the rest of a number such as `1.5M`, or with `commas` `1,000`."""
        source, start, stop = first = self.advance().text
        if self.next.text.start > stop:
            return first
        end = self._tokens[-1].text.stop
        match = commas and _NUMBER_WITH_COMMAS.match(source.content, start, end)
        if match := match or _NUMBER.match(source.content, start, end):
            while self.next.text.start < match.end():
                self.advance()
        return self.since(first)

    def at_parameters(self) -> bool:
        """Whether the next tokens have the form `name(a, b) =`."""
        place, opening = self._at + 1, "("
        while self._tokens[place].kind == opening and self._tokens[place + 1].kind == "word":
            place, opening = place + 2, ","
        return opening == "," and self._tokens[place].kind == ")" and self._tokens[place + 1].kind == "="

    def definition_of(self, name: str) -> Text | None:
        """The next place where `name =` defines a name, if there is one."""
        pairs = itertools.pairwise(self._tokens[self._at :])
        return next((word.text for word, after in pairs if after.kind == "=" and word.text.value == name), None)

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
        """The text from `first` to the end of the last token that was read."""
        return first.through(self._tokens[self._at - 1].text)

    def unexpected(self, wanted: str) -> InputError:
        """An error at the next token."""
        kind, text = self.next
        found = "the text ends here" if kind == "end" else f"found {text.quoted}"
        hint = f"; {_HINTS[text.value]}" if text.value in _HINTS else comma_hint(text)
        if self._is_leading_plus(self._at) or (self._at and self._is_leading_plus(self._at - 1)):
            hint = PLUS_HINT
        return text.marked_error(f"expected {wanted}, but {found}{hint}")

    def _is_leading_plus(self, place: int) -> bool:
        """Whether a token is a `+` that starts the text or one of its lines."""
        kind, text = self._tokens[place]
        return kind == "+" and (place == 0 or self._tokens[place - 1].text.line != text.line)


def comma_hint(near: Text) -> str:
    """A hint to add to an error, if a number such as `1,000` nearby may have been split at its comma."""
    content = near.source.content
    first = max(content.rfind("\n", 0, near.start), near.start - 30, 0)
    number = _NUMBER_WITH_COMMAS.search(content, first, near.stop + 4)
    return f"; in a list a comma ends a value, so if {number[0]} is one number, leave its commas out" if number else ""
