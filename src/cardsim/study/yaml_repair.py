"""Repair the damage that forums and word processors do to YAML's punctuation. Values keep their own characters.

Only YAML's grammar can tell a non-breaking space that indents a line from one inside a name. So this module has a small
tokeniser, with one pattern for block context and one for flow context (inside brackets). It rewrites the tokens that
are punctuation and copies the rest. Every line keeps its number.
"""

import re

from cardsim.text.located import Text, plain

_ZERO_WIDTH = "\u200b\u200e\u200f\u2060\ufeff"
_SPACES = "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_PLAIN_BLANKS = dict.fromkeys(map(ord, _SPACES), " ") | dict.fromkeys(map(ord, _ZERO_WIDTH))
_BLANKS = f" \t{_SPACES}{_ZERO_WIDTH}"
_BLANK = f"[{_BLANKS}]"
_ENDS = f"(?![^{_BLANKS}\n])"
"""A lookahead for a blank or the end of a line."""
_VALUE_ENDS = rf"(?={_BLANK}*+(?:[,:\]}}#\n]|\Z))"
_SINGLE, _DOUBLE = "'\u2018\u2019\u201a", '"\u201c\u201d\u201e'

_MAY_NEED_REPAIR = re.compile(r"[^\0-\x7f]|[0-9],[0-9]{3}")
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
_REFERENCE_BRACES = r"(?<=\$)\{[^:#,\[\]{}\n]++\}"
_UP_TO_COMMA = re.compile(rf"(?:[^:#,\[\]{{}}]++|{_REFERENCE_BRACES}|:(?=[^{_BLANKS}\n])|(?<![{_BLANKS}\n])#)*+")
"""As much of a plain value as YAML reads inside brackets, with any `${name}`. It may run over several lines."""
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_PADDED_GROUP = re.compile(r",0[0-9]{2}(?![0-9])")
_SPACED_COMMA = re.compile(f",{_ENDS}")
_TOKENS_PER_PUNCTUATION = 8
"""Bounds the work. Valid YAML has fewer tokens than this for each colon, comma, dash or bracket."""


def repair_yaml(text: Text, punctuation_count: int, *, quote_values: bool = False) -> str:
    """The file's content with plain indentation, list markers and quotes, and without a code fence around it.

    A number such as `1,000` inside brackets is also put in quotes, since YAML would split it at the comma. With
    `quote_values`, so is a value or a key there that has commas within round brackets, such as `min(a, b)`, or
    that has a `${name}`.
    """
    content = _FENCE.sub(lambda fence: fence[1] or "", text.value)
    if not (quote_values or _MAY_NEED_REPAIR.search(content)):
        return content
    source = text.source._replace(content=content)
    parts, at, depth, previous = list[str](), 0, 0, ""
    searched = 0  # no text is searched twice for a closing bracket, which keeps the time linear
    for _ in range(_TOKENS_PER_PUNCTUATION * (punctuation_count + 100)):
        match = (_IN_FLOW if depth else _IN_BLOCK).match(content, at)
        assert match
        kind, lead = match.lastgroup, match["lead"]  # the lead is the blanks and comments before the token
        token, at = content[match.end("lead") : match.end()], match.end()
        if kind == "lead":
            return "".join([*parts, lead.translate(_PLAIN_BLANKS)])
        if kind == "value":
            token = token.rstrip(_BLANKS)  # trailing blanks belong to the next token's lead
            start = match.end("lead")
            at = start + len(token)
            if quote_values and depth and start >= searched:
                searched, needs_quotes = _value_end(content, start)
                if needs_quotes:
                    whole = content[start:searched].rstrip(f"{_BLANKS}\n")
                    token, at = "'" + whole.replace("'", "''") + "'", start + len(whole)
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
            token = _repair_digits(Text(source, match.start(kind), at), previous, lead)
        elif kind == "literal":
            end = _literal_end(content, at)
            token, at = token + _INDENT.sub(lambda indent: indent[0].translate(_PLAIN_BLANKS), content[at:end]), end
        parts += lead.translate(_PLAIN_BLANKS), token
        previous = kind or ""
    return "".join([*parts, content[at:]])


def _value_end(content: str, start: int) -> tuple[int, bool]:
    """Where a plain value inside `[ ]` or `{ }` ends, if a comma within round brackets does not end it.

    The flag says that it has such a comma or a `${name}`, and that all its round brackets close.

    >>> _value_end("min(a, b) + 1, c]", 0), _value_end("min(a, b]", 0)
    ((13, True), (8, False))
    """
    unclosed, has_comma = 0, False
    while True:
        piece = _UP_TO_COMMA.match(content, start)
        assert piece
        unclosed += piece[0].count("(") - piece[0].count(")")
        if unclosed <= 0 or not content.startswith(",", piece.end()):
            return piece.end(), (has_comma or "${" in piece[0]) and unclosed <= 0
        start, has_comma = piece.end() + 1, True


def _repair_digits(run: Text, previous: str, lead: str) -> str:
    """Quote digits and commas if they are one number, such as `1,000`, and leave them alone if they are a list.

    If they could be either, raise `InputError`.
    """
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
    """Where the block under a `|` or `>` ends: at the first line that is indented less than the block's first line."""
    first = re.compile(rf"[^\n]*+(?:\n{_BLANK}*+(?=\n))*+\n?({_BLANK}*+)").match(content, header)
    assert first
    if not (indent := len(first[1].translate(_PLAIN_BLANKS))):
        return header
    outside = re.compile(rf"\n{_BLANK}{{0,{indent - 1}}}[^{_BLANKS}\n]").search(content, first.end())
    return outside.start() if outside else len(content)
