"""Mend what forums, word processors and habit do to YAML's own punctuation. Values keep their characters.

Only YAML's grammar tells a non-breaking space that indents from one in a name, so this follows as much of it as
that needs. Every line stays where it was.
"""

import re

from cardsim.text.located import Text, plain

_ZERO_WIDTH = "\u200b\u200e\u200f\u2060\ufeff"
_SPACES = "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_PLAIN_BLANKS = dict.fromkeys(map(ord, _SPACES), " ") | dict.fromkeys(map(ord, _ZERO_WIDTH))
_BLANKS = f" \t{_SPACES}{_ZERO_WIDTH}"
_BLANK = f"[{_BLANKS}]"
_ENDS = f"(?![^{_BLANKS}\n])"
"""A blank or the end of a line comes next."""
_VALUE_ENDS = rf"(?={_BLANK}*+(?:[,:\]}}#\n]|\Z))"
_SINGLE, _DOUBLE = "'\u2018\u2019\u201a", '"\u201c\u201d\u201e'

_WORTH_A_LOOK = re.compile(r"[^\0-\x7f]|[0-9],[0-9]{3}")
_FENCE = re.compile(r"\A(\s*+)```\w*+ *$|^```(?=\s*+\Z)", re.MULTILINE)
_INDENT = re.compile(rf"^{_BLANK}+", re.MULTILINE)
_QUOTED = rf"""(?P<straight>(?:'(?:[^']++|'')*+'|"(?:[^"\\]++|\\.)*+"){_VALUE_ENDS})
    | (?P<single>[{_SINGLE}](?:[^{_SINGLE}]++|(?<=\w)['\u2019](?=\w)|\u2019\u2019)*+[{_SINGLE}]{_VALUE_ENDS})
    | (?P<double>[{_DOUBLE}][^{_DOUBLE}]*+[{_DOUBLE}]{_VALUE_ENDS})"""
_LEAD = rf"(?P<lead>(?:[{_BLANKS}\n]++|\#[^\n]*+)*+)"
_IN_BLOCK = re.compile(
    rf"""{_LEAD} (?: (?P<dash>[-\u2010-\u2015\u2212\u2022]{_ENDS}) | (?P<colon>:{_ENDS}) | (?P<open>[\[{{])
    | (?P<anchor>[&*][\w-]++) | (?P<literal>[|>][-+0-9]*+{_ENDS}) | {_QUOTED} | (?P<wide_key>[a-z_]++\uff1a)
    | (?P<value>(?:[^:\#\n]++|:(?=[^{_BLANKS}\n])|(?<!{_BLANK})\#)++) | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_IN_FLOW = re.compile(
    rf"""{_LEAD} (?: (?P<colon>:) | (?P<comma>,) | (?P<open>[\[{{]) | (?P<close>[\]}}])
    | (?P<anchor>[&*][\w-]++) | {_QUOTED} | (?P<digits>[-+]?[0-9]++(?:,[0-9]++{_VALUE_ENDS}(?!{_BLANK}*+:))++)
    | (?P<value>(?:[^:\#\n,\[\]{{}}]++|:(?=[^{_BLANKS}\n])|(?<!{_BLANK})\#)++) | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_PADDED_GROUP = re.compile(r",0[0-9]{2}(?![0-9])")
_SPACED_COMMA = re.compile(f",{_ENDS}")
_TOKENS_TO_A_MARK = 8
"""Sound YAML has fewer for each colon, comma, dash or bracket, even with anchors. No more are mended."""


def mend(text: Text, marks: int) -> str:
    """A file's content, with plain indentation, list markers and quotes, and with `1,000` in quotes inside `{ }`."""
    content = _FENCE.sub(lambda fence: fence[1] or "", text.value)
    if not _WORTH_A_LOOK.search(content):
        return content
    source = text.source._replace(content=content)
    parts, at, depth, previous = list[str](), 0, 0, ""
    for _ in range(_TOKENS_TO_A_MARK * (marks + 100)):
        match = (_IN_FLOW if depth else _IN_BLOCK).match(content, at)
        assert match
        kind, lead, token, at = match.lastgroup, match["lead"], content[match.end("lead") : match.end()], match.end()
        if kind == "lead":
            return "".join([*parts, lead.translate(_PLAIN_BLANKS)])
        if kind == "value":
            at -= len(token) - len(token := token.rstrip(_BLANKS))
        elif kind == "dash" and (previous != "colon" or "\n" in lead):
            token = "-"
        elif kind in ("open", "close"):
            depth += 1 if kind == "open" else -1
        elif kind == "single":
            token = "'" + token[1:-1].replace("\u2019\u2019", "'").replace("'", "''") + "'"
        elif kind == "double":
            token = f'"{token[1:-1]}"'
        elif kind == "wide_key" and (previous != "colon" or "\n" in lead):
            token, kind = plain(token) + " ", "colon"
        elif kind == "digits":
            token = _digits(Text(source, match.start(kind), at), previous, lead)
        elif kind == "literal":
            end = _literal_end(content, at)
            token, at = token + _INDENT.sub(lambda indent: indent[0].translate(_PLAIN_BLANKS), content[at:end]), end
        parts += lead.translate(_PLAIN_BLANKS), token
        previous = kind or ""
    return "".join([*parts, content[at:]])


def _digits(run: Text, previous: str, lead: str) -> str:
    """Numbers with bare commas between them, inside brackets: one number in quotes, or else as they are."""
    grouped, padded = _THOUSANDS.fullmatch(run.value), _PADDED_GROUP.search(run.value)
    if grouped and (previous == "colon" or padded):
        return f"'{run.value}'"
    among_spaced = (previous == "comma" and lead) or _SPACED_COMMA.match(run.source.content, run.stop)
    if previous != "colon" and (padded or (grouped and among_spaced)):
        raise run.error(
            f"inside [ ] the commas of {run.quoted} may part values or thousands: "
            "put a space after each that parts values, and write numbers as 1500 or 1_500"
        )
    return run.value


def _literal_end(content: str, header: int) -> int:
    """Where the lines under a `|` or `>` end: at the first that is indented less than the first of them."""
    first = re.compile(rf"[^\n]*+(?:\n{_BLANK}*+(?=\n))*+\n?({_BLANK}*+)").match(content, header)
    assert first
    if not (indent := len(first[1].translate(_PLAIN_BLANKS))):
        return header
    outside = re.compile(rf"\n{_BLANK}{{0,{indent - 1}}}[^{_BLANKS}\n]").search(content, first.end())
    return outside.start() if outside else len(content)
