"""Read deals as dealer and cardsim print them, with their statistics, and as people type them.

A line that is neither a deal nor a statistic may be a damaged deal, so it is an error. It is forgiven only if the run's
closing line, `Produced N hands`, shows that every deal has been read.
"""

import re
from collections.abc import Iterator

from cardsim.errors import InputError, plural
from cardsim.games.bridge.deal_files import diagrams
from cardsim.games.bridge.deal_files.hands import ParsedDeal, first_seat_unnamed, read_clockwise, read_hands
from cardsim.games.bridge.notation import SEATS
from cardsim.text.located import Text
from cardsim.text.warnings import note, warn

_FLAGS = re.IGNORECASE | re.VERBOSE | re.MULTILINE
_ITEM = re.compile(
    rf"""(?P<one_line> n\s++([^\s,]++)[\s,]++ e\s++([^\s,]++)[\s,]++ s\s++([^\s,]++)[\s,]++ w\s++([^\s,]++) [^.\n]*+$ )
      | (?P<clockwise> [NESW]:[ \t]*+ (?=-|\w*+\.) (?:[^\s:]++[ \t]++){{3}} [^\s:]++ (?=[ \t]*+$) )
      | (?P<diagram> {diagrams.DIAGRAM} ) | (?P<sheet> {diagrams.SHEET} )
      | Produced [ \t]++ (?P<produced>[0-9]{{1,30}}) [ ]hands .*
      | (?:\#|//).*
      | (?P<line> \S.* )""",
    _FLAGS,
)

_RANKS = "[-0-9AKQJTX]"
_HAND = re.compile(
    rf"""(?<![\w.])
        (?: (?P<seat>north|east|south|west|[nesw]) (?:[ \t]*+[:=][ \t]*+|[ \t]++) )?
        (?P<hand> (?=[^\s,]{{12}}) (?:[-\w♠♥♦♣]{{0,40}}+\.){{3}} [-\w♠♥♦♣]*+
                | [S♠♤] (?:{_RANKS}|[ :])*+ [,.]?[ ]*+ [H♥♡] (?:{_RANKS}|[ :])*+ [,.]?[ ]*+
                  [D♦♢] (?:{_RANKS}|[ :])*+ [,.]?[ ]*+ [C♣♧] :?+ (?:[ ]*+(?!-[NESW][ ]){_RANKS})*+
                | (?(seat) - (?![^\s,]) | (?!) )
                | (?(seat) (?<=-[NESW][ ]) [SHDC]{_RANKS}++ (?:,[SHDC]{_RANKS}++)*+ | (?!) )
        ) (?![\w.])""",
    _FLAGS,
)
"""A hand with dots or with its four suits named; and after a seat also `-`, or holdings as `export` prints them."""

_NUMBER = r"-?[0-9]++(?:[./][0-9]++)?(?:e[-+][0-9]++)?"
_STATISTIC = re.compile(
    rf"""(?:.*:[ ])? (?:{_NUMBER} (?:[ ]=[ ]{_NUMBER})? | no[ ]deal[ ]matched | -?nan) \s*+
      | (?:.*:[ ]*+)? Mean=.*
      | Frequency[ ].*: \s*+ | Description:.*
      | (?:(?:{_NUMBER}|Low|High|Sum|Total|Value|Count|Pct\.|CumPct|--++) (?:\s++|$))++
      | (?:Generated|Produced|Initial[ ]random[ ]seed|Time[ ]needed) .*
      | (?:Contract[ ].*[ ]by[ ](?:NS|EW)|Missed[ ]Game_pct=|(?:Not[ ])?vulnerable,[ ]played[ ]by) .*
      | [CDHSN]: (?:[ ]++{_NUMBER})++
      | (?:.*,)? "?north"?,"?east"?,"?south"?,"?west"? (?:,.*)?  # the heading of kept deals as CSV""",
    _FLAGS,
)
_TITLE = re.compile(r"(?![nesw]\s)[^\n.]*+\nGenerated [0-9]", re.IGNORECASE)


def recognises(text: Text) -> bool:
    """Always true: this reader takes every text that the others do not recognise."""
    return True


def read(text: Text) -> Iterator[ParsedDeal]:
    """The deals of one run of dealer, or of several in a row."""
    run = _RunReader()
    for match, at in text.plain().find_all(_ITEM):
        if match.lastgroup == "produced":
            run.finish(int(match["produced"]), at)
            run = _RunReader()
        elif match.lastgroup == "line":
            yield from run.read_line(at)
        elif match.lastgroup:
            yield from run.read_whole_deal(match, at)
    run.finish(None, text)


class _RunReader:
    """Reads the output of one run of dealer, up to its line `Produced N hands`."""

    def __init__(self) -> None:
        self._deals = 0
        self._hands: dict[int, str] = {}
        """The hands of an unfinished deal, by seat."""
        self._first_line_of_deal: Text | None = None
        self._first_error: InputError | None = None
        """The error for the first text that is neither a deal nor a statistic."""

    def read_whole_deal(self, match: re.Match[str], at: Text) -> Iterator[ParsedDeal]:
        self._drop_unfinished_deal()
        self._deals += 1
        if match.lastgroup == "one_line":
            yield read_hands(match.groups()[1:5], at)
        elif match.lastgroup == "clockwise":
            yield read_clockwise(match[0], at)
        else:
            yield read_hands(diagrams.read_diagram(at) if match["diagram"] else diagrams.read_sheet(at), at)

    def read_line(self, line: Text) -> Iterator[ParsedDeal]:
        """A deal may take a line, or a line for each hand or side. Other text beside its hands is passed over."""
        found, finished = 0, list[str]()
        for match in _HAND.finditer(line.source.content, line.start, line.stop):
            found += 1
            self._add_hand(match["seat"], match["hand"], line)
            if len(self._hands) == 4:
                finished, self._deals = [self._hands.pop(seat) for seat in range(4)], self._deals + 1
                yield read_hands(finished, self._first_line_of_deal or line)
        if finished:
            if any(hand != finished[seat] for seat, hand in self._hands.items()):
                warn(line, "hands after a deal", "this line has hands after its deal, which are passed over")
            self._hands.clear()
        elif found not in (1, 2):
            self._drop_unfinished_deal()
        if not (found or _STATISTIC.fullmatch(line.value) or _TITLE.match(line.source.content, line.start)):
            self._defer_error(line, "is not a deal: write 'n HAND e HAND s HAND w HAND', or use PBN")

    def _add_hand(self, named: str | None, hand: str, line: Text) -> None:
        if named:
            seat = "nesw".index(named[0].casefold())
        else:
            seat = (list(self._hands)[-1] + 1) % 4 if self._hands else first_seat_unnamed(line)
        if self._hands.get(seat, hand) != hand:
            self._drop_unfinished_deal()
        if not self._hands:
            self._first_line_of_deal = line
        self._hands[seat] = hand

    def _drop_unfinished_deal(self) -> None:
        if self._hands and self._first_line_of_deal:
            missing = " or ".join(name for name, seat in SEATS.items() if seat not in self._hands)
            self._defer_error(self._first_line_of_deal, f"is not a whole deal: no hand can be read for {missing}")
            self._hands.clear()

    def _defer_error(self, at: Text, reason: str) -> None:
        """Remember the first error. `finish` raises it, unless no deal turns out to be missing."""
        self._first_error = self._first_error or at.error(f"{at.quoted} {reason}")

    def finish(self, produced: int | None, at: Text) -> None:
        """Check the run against the number of deals that its closing lines give, if it has them."""
        self._drop_unfinished_deal()
        if produced == self._deals:
            return
        if self._first_error:
            raise self._first_error
        if produced is not None and self._deals:
            note(at.place, f"this says that {produced:,} were produced, but it follows {plural(self._deals, 'deal')}")
