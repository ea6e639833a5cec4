"""Prepare a script's text: replace `$0` to `$9`, and close a title that lacks its quote, as DealerV2 allows."""

import re
from collections.abc import Mapping

from cardsim.query.parsing.scanner import COMMENT, check_size, string_end
from cardsim.text.located import Text
from cardsim.text.warnings import warn

_TOKEN = re.compile(
    rf'(?P<comment>{COMMENT}) | (?P<quote>") | \$(?P<number>[0-9]) | (?P<open_title> \btitle[ \t]+"[^"\n]*+(?!") )',
    re.VERBOSE | re.DOTALL,
)
_INCLUDE = re.compile(r"""#\s*+include\s*+(?:"[^"]++"|'[^']++'|<[^>]++>|\S*\.[a-z]++)(?=\s*+(?:$|//|#|/\*))""", re.I)
"""A comment that names a file and says no more, unlike `# include weak hands too`."""


def with_parameters(script: Text, params: Mapping[int, str]) -> Text:
    """The text to parse. Line numbers do not change, and neither do strings and comments."""
    check_size(script, size := script.stop, "this script")
    written, source = script.value, script.plain().source
    texts = {number: " ".join(text.split()) for number, text in params.items()}
    parts, place, copied = list[str](), 0, 0
    while match := _TOKEN.search(source.content, place):
        start, place = match.span()
        if match["quote"]:
            place = string_end(source, start, script.stop) or place
        elif match["comment"] and (include := _INCLUDE.match(source.content, start, place)):
            line = Text(source, *include.span())
            message = f"as in dealer, {line.quoted} is only a comment, so that file is not read"
            warn(line, "include", f'{message}; to read it, write include "FILE", with no #')
        elif match["open_title"]:
            message = "this title has no closing quote, so as in DealerV2 it ends with its line; add the quote"
            warn(Text(source, start, place), "open title", message)
            parts += [written[copied:place], '"']
            copied = place
        elif match["number"]:
            at_parameter, number = Text(source, start, place), int(match["number"])
            if number not in texts:
                advice = f"give it with --param {number}=TEXT, or in a study's 'params'"
                raise at_parameter.error(f"the parameter {match[0]} is not set: {advice}")
            size += len(texts[number]) - len(match[0])
            check_size(at_parameter, size, "with its parameters put in, this script")
            parts += [written[copied:start], texts[number]]
            copied = place
    return Text.of(script.source._replace(content="".join([*parts, written[copied:]])))
