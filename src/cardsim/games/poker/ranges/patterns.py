"""Parse ProPokerTools' notation for Omaha, stud and draw into a syntax tree: `AA$ds, KQJT-T987!xxx, 15%:RR`.

The parser is recursive descent. Its grammar is:

    range    = items, with commas, semicolons or line breaks between them; each is narrowed, then perhaps a weight
    narrowed = factor, then any number of ":" factor, "!" factor or a macro such as $ds
    factor   = "(" narrowed, ... ")", or a percentage, or a macro of a whole hand, or "random", or a span
    span     = cards, then perhaps "+", "-" or "-" cards
    cards    = one after another: a rank, a suit, a variable, "*", a choice such as [A-J], or a span such as [TT-77]

Spans are written out here, so the tree has only single patterns. While a span is read, a rank is held as a *step*: its
position in the variant's order of ranks, which starts with the ace in razz and otherwise with the two.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import InputError, offer
from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges.likely_mistakes import pattern_mistakes
from cardsim.games.poker.ranges.macros import CARD_MACROS, HAND_MACROS
from cardsim.games.poker.ranges.ordering import BAND, PercentBand
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.tree import CardPattern, Narrowed, Node, Patterns, UnionOf
from cardsim.games.poker.ranges.weights import BRACKET, WEIGHT, Weights
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Suit
from cardsim.text.located import Text

_ANY_CARD = 2**52 - 1
_MAX_BRACKETS = 20
"""How deep brackets may nest. Each level holds a table while it is expanded, which is 20 MB in six-card Omaha."""
_MAX_PARTS = 5000
"""The most patterns (with spans written out), macros and percentages. Reading this many takes about a second."""
_MAX_CARDS = 52
_FLAGS = re.IGNORECASE | re.ASCII
_RANK = r"10|[02-9AKQJT]"
_SUIT = f"[shdc{SUIT_SYMBOLS}]"
_BLANKS = re.compile(r"[^\S\n]*")
_HAND_MACRO = re.compile(r"\$(?:ds|ss|np|nt|op|tp|[0-9]g|s|o)", _FLAGS)
_CARD = re.compile(
    rf"(?!{_HAND_MACRO.pattern})(?:(?P<rank>{_RANK})|(?P<list>\[(?!/)[^\[\]]*\])|(?P<macro>\$[a-z])|[*?]"
    rf"|(?P<unknown>[ron]|(?-i:[BEFGILMPUV]))|(?={_SUIT}|[w-z]))(?:(?P<suit>{_SUIT})|(?P<unknown_suit>[w-z]))?",
    _FLAGS,
)
_CHOICE = re.compile(rf"({_RANK})?({_SUIT})?(?:([+-])(?:({_RANK})({_SUIT})?)?)?", _FLAGS)
_RANKED_CARD = rf"\s*+(?:{_RANK})\s*+(?:{_SUIT}|[w-z])?"
_SPAN_IN_BRACKETS = re.compile(
    rf"""\[ (?= (?: (?:{_RANKED_CARD}){{2,7}}+ \s*+ [+-]? | \s*+ (?:{_RANK}) \s*+ (?:{_SUIT}\s*+[+-] | [w-z]\s*+[+-]?) )
    (?:{_RANKED_CARD})*+ \s*+ \] )""",
    _FLAGS | re.VERBOSE,
)
"""The opening bracket of `[TT-77]`, `[Kx-Jx]` or `[Tc-]`. Other brackets hold a choice for one card."""
_WEIGHT = re.compile(rf"(?P<mark>@|:(?= *(?:[01](?![\w$\[])|[01]?\.[0-9]|[0-9]e-[0-9]))) *{WEIGHT}")
_ITEM = re.compile(r"[^\s,;:!()]+|.", re.DOTALL)

_compiled = functools.cache(re.compile)


class _ParsedCard(NamedTuple):
    """One card of a pattern as it was written. Its rank is kept apart, so that a span can still move it."""

    pattern: CardPattern
    """What it asks for, apart from the rank and the suit below."""
    rank: int | None
    """The step of its rank, if one rank is written out."""
    suit: int | None
    """Its suit, if that is written out."""
    letters: str
    """Its text, without that rank."""
    span: int = 0
    """A number for the span in brackets that it belongs to, or 0. The cards of one such span move together."""
    span_cards: tuple[int, ...] = ()
    """For each step of that span, the set of the cards that it may be."""


class PatternReader:
    """Parses one range. As it goes, it gathers the range's spelling, the suits that it names, and remarks."""

    def __init__(self, text: Text, variant: Variant) -> None:
        self.spelling = ""
        """The text read so far, with spans written out."""
        self.suits: set[int] = set()
        """The suits that the text names."""
        self.remarks: list[Remark] = []
        self._text, self._variant, self._at, self._depth = text, variant, text.start, 0
        self._parts = 0
        self._rank_order = [12, *range(12)] if variant.aces_low else list(range(13))
        self._has_weight_tags = "[/" in text.value
        self._lines_joined_by_yaml = bool(text.source.breaks) and "," not in text.value

    def items(self) -> Iterator[tuple[Text, Node, Fraction]]:
        """The parts between the outermost commas, with their weights."""
        weights = Weights()
        while True:
            self._take(r"[\s,;]*")
            if self._has_weight_tags and (tag := self._take(BRACKET)):
                weights.read_bracket(tag, self._since(tag.start()))
            elif self._at == self._text.stop:
                return self.remarks.extend(weights.close())
            else:
                start, self.spelling = self._at, self.spelling and self.spelling + ","
                node, given, item = self._narrowed(), self._take(_WEIGHT), self._since(start)
                weight = weights.of_item(given, item)
                self.spelling += "" if weight == 1 else f"@{float(100 * weight):g}"
                if not self._take(r"[\n,;]|(?=\[/)|$"):
                    raise self._unreadable()
                self.remarks += pattern_mistakes(item, self._variant)
                yield item, node, weight

    def _narrowed(self) -> Node:
        start, first, rest = self._at, self._factor(), list[tuple[bool, Node]]()
        while True:
            if self._peek(_HAND_MACRO):
                rest.append((True, self._factor()))
            elif not self._peek(_WEIGHT) and (operator := self._take(r"\s*([:!])\s*")):
                self.spelling += operator[1]
                rest.append((operator[1] == ":", self._factor()))
            else:
                return Narrowed(self._since(start), first, tuple(rest)) if rest else first

    def _count(self, parts: int) -> None:
        """Count some more parts, and refuse a range that has grown too long."""
        self._parts += parts
        if self._parts > _MAX_PARTS:
            raise self._since(self._at).error(
                f"a range may have {_MAX_PARTS:,} patterns once spans are spelt out, and {self._text.quoted} has more"
            )

    def _factor(self) -> Node:
        self._count(1)
        if bracket := self._take(r"\("):
            return self._bracketed(self._since(bracket.start()))
        if match := self._take(f"(?i:{BAND.pattern})[\\w%]*"):
            self.spelling += match[0]
            return PercentBand.read(self._since(match.start()), self._variant)
        if match := self._take(_HAND_MACRO):
            self.spelling += (name := match[0].lower())
            if name not in HAND_MACROS:
                raise self._since(match.start()).marked_error(f"unknown macro '{name}'{offer(name, HAND_MACROS)}")
            return name
        if match := self._take(r"(?i:random)\b"):
            self.spelling += "*"
            return Patterns(self._since(match.start()), ((),))
        return self._span()

    def _bracketed(self, bracket: Text) -> Node:
        self._depth, self.spelling, parts = self._depth + 1, self.spelling + "(", []
        if self._depth > _MAX_BRACKETS:
            raise bracket.marked_error(f"a range may have brackets {_MAX_BRACKETS} deep, and this has more")
        while self._take(r"\s*") and self._at < self._text.stop:
            parts.append(self._narrowed())
            if self._take(r"\s*\)"):
                self._depth, self.spelling = self._depth - 1, self.spelling + ")"
                return UnionOf(tuple(parts))
            if not self._take(r"\s*[,;]|\n|$"):
                raise self._unreadable()
            self.spelling += ","
        raise bracket.marked_error("this bracket is never closed")

    def _span(self) -> Patterns:
        """Read one pattern, or a span of them."""
        start, span_steps = self._at, self._span_steps()
        self._count(len(span_steps) * math.prod(_bracket_span_lengths(span_steps[0]).values()) - 1)
        spelt = ",".join(map(self._spell, span_steps))
        self.spelling += f"({spelt})" if len(span_steps) > 1 else spelt
        return Patterns(self._since(start), tuple(pattern for cards in span_steps for pattern in self._patterns(cards)))

    def _span_steps(self) -> list[list[_ParsedCard]]:
        """Read some cards and any `+` or `-` after them. Returns the cards at each step of the span, from the highest.

        With two ends, as in `A5-A2`, only the ranks that differ between them move. With one end, all the ranks move
        until one of them reaches the top or the bottom.
        """
        start, cards = self._at, self._cards()
        ranks = [card.rank for card in cards if card.rank is not None]
        sign = self._take("[+-]")
        last = self._cards() if sign and sign[0] == "-" and (self._peek(_CARD) or self._peek("[{]")) else None
        text = self._since(start)
        if sign and not ranks:
            raise text.marked_error(f"{text.quoted} has no rank to move: write a span as KK+, 664- or KQJT-T987")
        moving, steps = [True] * len(cards), range(1)
        if last:
            moves = [(b.rank or 0) - (a.rank or 0) for a, b in zip(cards, last, strict=False)]
            if _form(cards) != _form(last) or len(set(moves) - {0}) > 1:
                raise text.marked_error(
                    f"the ends of {text.quoted} must be alike, with ranks that stay or move together: KQJT-T987"
                )
            moving, steps = list(map(bool, moves)), range(min(0, *moves), max(0, *moves) + 1)
        elif sign:
            steps = range(13 - max(ranks)) if sign[0] == "+" else range(-min(ranks), 1)
        return [
            [
                card._replace(rank=card.rank + step) if moves and card.rank is not None else card
                for card, moves in zip(cards, moving, strict=True)
            ]
            for step in reversed(steps)
        ]

    def _cards(self) -> list[_ParsedCard]:
        """Read the cards of one pattern."""
        start, cards, braces = self._at, list[_ParsedCard](), 0
        while len(cards) <= _MAX_CARDS:
            if self._take("}" if braces else "[{]"):
                braces = 0 if braces else self._at
            elif self._has_weight_tags and self._peek(BRACKET):
                break
            elif bracket := self._take(_SPAN_IN_BRACKETS):
                cards += self._span_in_brackets(bracket.start(), braces)
            elif match := self._take(_CARD):
                cards.append(self._card(match, braces))
            else:
                break
        text = self._since(start)
        if len(cards) > _MAX_CARDS:
            raise text.marked_error(f"{text.quoted} has more cards than a deck: put commas between patterns")
        if not cards or self._peek(r"[^\s,;:!()@+\-$\[\]]"):
            raise self._unreadable(start)
        if braces:
            raise text.marked_error(f"the brace in {text.quoted} is never closed")
        if self._lines_joined_by_yaml and any(text.start < at < text.stop for at in text.source.breaks or ()):
            raise text.marked_error(
                f"YAML runs the lines of {text.quoted} together: put commas between patterns, or start them with |"
            )
        self._check_pattern(text, len(cards))
        return cards

    def _check_pattern(self, text: Text, cards: int) -> None:
        """Refuse a pattern with too many cards, and warn of one that was likely meant as something else."""
        hint = ""
        if shorthand := re.fullmatch(rf"(?i)((?:{_RANK}){{2,}}) ?(ds|ss)", text.value):
            hint = f"for {'double' if shorthand[2] == 'ds' else 'single'} suits write {shorthand[1]}${shorthand[2]}"
        if cards > self._variant.hole:
            deals = f"{self._variant.title} deals {self._variant.hole}".replace("board deals", "board has")
            hint = hint or ("to list several, put commas between them" if len(text.value.split()) > 1 else "")
            raise text.marked_error(f"{text.quoted} has {cards} cards, and {deals}{hint and f'; {hint}'}")
        if hint:
            self._warn(text, "suit letters", f"the letters that end {text.quoted} are the suits of cards; {hint}")
        if re.search(rf"(?i)(?:{_RANK}){{2}} +(?:{_RANK}){{2}}", text.value):
            self._warn(
                text, "blank in a pattern", f"{text.quoted} is one pattern; to list several, put commas between them"
            )

    def _span_in_brackets(self, start: int, braces: int) -> list[_ParsedCard]:
        """Read a span within a pattern, such as `[TT-77]`, and return its cards.

        They do not move with a span around them, and a rank variable may take their ranks.
        """
        span_steps, closed, text = self._span_steps(), self._take(r"\s*\]"), self._since(start)
        if not closed:
            raise self._unreadable(start)
        written = "".join(text.value[1:-1].upper().split())
        if written.isdigit() and len(written) <= 3:
            raise text.marked_error(f"{text.quoted} opens a weight that is never closed: write [50]AA,KK[/50]")
        if re.fullmatch(f"(?:{_RANK})+", written) and len({card.rank for card in span_steps[0]}) == len(span_steps[0]):
            raise text.marked_error(
                f"{text.quoted} may be those cards, one of them, or those in one suit: write {written}, "
                f"[{','.join(written)}] or {'x'.join(written)}x"
            )
        cards: list[_ParsedCard] = []
        for steps in zip(*span_steps, strict=True):
            sets = tuple(self._of_rank(card.rank) for card in steps)
            letters = "" if cards else "".join(text.value.split())
            pattern = steps[0].pattern._replace(braces=braces)
            cards.append(_ParsedCard(pattern, None, steps[0].suit, letters, self._at, sets))
        if len(cards) > 1:
            return cards
        if re.search("-.", written):
            self._check_ace([card.rank or 0 for (card,) in span_steps], text)
        # A span of a single card is just a choice of cards, so one pattern covers all its steps.
        return [cards[0]._replace(span_cards=(sum(cards[0].span_cards),))]

    def _card(self, match: re.Match[str], braces: int) -> _ParsedCard:
        """One card, from a match of `_CARD`."""
        text, cards, suit = self._since(match.start()), _ANY_CARD, self._suit(match["suit"])
        if match["list"]:
            choices = set("".join(match["list"][1:-1].split()).split(","))
            cards = sum({1 << card for choice in choices for card in self._choice(choice, text)})
        elif macro := match["macro"]:
            if macro.upper() not in CARD_MACROS:
                raise text.marked_error(f"unknown macro '{macro}'{offer(macro, [*CARD_MACROS, *HAND_MACROS])}")
            cards = sum(15 << 4 * VALUE_LETTERS.index(letter) for letter in CARD_MACROS[macro.upper()])
        pattern = CardPattern(cards, (match["unknown"] or "").upper(), (match["unknown_suit"] or "").lower(), braces)
        letters = match[0].removeprefix(match["rank"] or "")
        return _ParsedCard(pattern, self._step(match["rank"]), suit, letters)

    def _choice(self, written: str, text: Text) -> list[int]:
        """The cards that one part of a choice allows: `A`, `s`, `As`, `A-J`, `T+`, `8-` or `As-Ts`."""
        match = _CHOICE.fullmatch(written)
        if (
            not match
            or not (match[1] if match[3] else written)
            or (match[4] and (match[3], match[5]) != ("-", match[2]))
        ):
            raise text.marked_error(f"{text.quoted} is not a choice of cards, such as [A-J], [2,4,6] or [As,Kh]")
        first, last, suit = self._step(match[1]), self._step(match[4]), self._suit(match[2])
        ends = (0, 12) if first is None else (first, {"+": 12, "-": last or 0, None: first}[match[3]])
        if match[4]:
            self._check_ace(ends, text)
        ranks = self._rank_order[min(ends) : max(ends) + 1]
        return [4 * rank + own for rank in ranks for own in range(4) if suit in (None, own)]

    def _check_ace(self, ranks: Sequence[int], span: Text) -> None:
        """In hi-lo, warn of a span such as `[A-5]`, which was likely meant to hold the low cards."""
        if self._variant.split and max(ranks) == 12 and min(ranks) <= 6:
            self._warn(span, "high ace", f"in {span.quoted} the ace is high; for low cards write [A,2-5] or $L")

    def _warn(self, at: Text, kind: str, message: str) -> None:
        self.remarks.append(Remark(at, kind, message))

    def _of_rank(self, step: int | None) -> int:
        """The set of the four cards whose rank is at a step, or the empty set for None."""
        return 0 if step is None else 15 << 4 * self._rank_order[step]

    def _suit(self, letter: str | None) -> int | None:
        if letter is None:
            return None
        self.suits.add(suit := Suit.from_letter(letter))
        return suit

    def _step(self, letter: str | None) -> int | None:
        if letter is None:
            return None
        return self._rank_order.index(VALUE_LETTERS.index("T" if "0" in letter else letter.upper()))

    def _patterns(self, cards: Sequence[_ParsedCard]) -> Iterator[tuple[CardPattern, ...]]:
        """Turn parsed cards into finished patterns: one for each way to choose a step in each span in brackets.

        A variable never stands for a rank or a suit that is written out elsewhere in the pattern.
        """
        ranks = [self._of_rank(card.rank) for card in cards]
        suits = [0 if card.suit is None else SPADES << card.suit for card in cards]
        pattern = []
        for (own, *_), rank, suit in zip(cards, ranks, suits, strict=True):
            barred = (sum(set(ranks)) if own.rank else 0) | (sum(set(suits)) if own.suit else 0)
            pattern.append(own._replace(cards=own.cards & (rank or _ANY_CARD) & (suit or _ANY_CARD) & ~barred))
        spans = _bracket_span_lengths(cards)
        for chosen in itertools.product(*map(range, spans.values())):
            steps = dict(zip(spans, chosen, strict=True))
            yield tuple(
                own._replace(cards=own.cards & card.span_cards[steps[card.span]]) if card.span else own
                for own, card in zip(pattern, cards, strict=True)
            )

    def _spell(self, cards: Sequence[_ParsedCard]) -> str:
        """Write the cards of one step of a span as text again."""
        spelt, braces = "", 0
        for card in cards:
            if card.pattern.braces != braces:
                spelt += ("}" if braces else "") + ("{" if card.pattern.braces else "")
            spelt += ("" if card.rank is None else VALUE_LETTERS[self._rank_order[card.rank]]) + card.letters
            braces = card.pattern.braces
        return spelt + ("}" if braces else "")

    def _peek(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Match a pattern at the current position, after any blanks on the line, without moving."""
        content, stop = self._text.source.content, self._text.stop
        blanks = _BLANKS.match(content, self._at, stop)
        return _compiled(pattern).match(content, blanks.end() if blanks else self._at, stop)

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """As `_peek`, but move past the match."""
        if match := self._peek(pattern):
            self._at = match.end()
        return match

    def _since(self, start: int) -> Text:
        """The text from `start` to the current position, without its leading blanks."""
        written = self._text.source.content[start : self._at]
        return Text(self._text.source, self._at - len(written.lstrip()), self._at)

    def _unreadable(self, start: int | None = None) -> InputError:
        """The error for an item that cannot be read. Without `start`, it begins after the last comma or line break."""
        if not self._take(_ITEM) and start in (None, self._at):
            return Text(self._text.source, self._at, self._at).marked_error(f"the range {self._text.quoted} ends early")
        if start is None:
            before = self._text.source.content[self._text.start : self._at - 1]
            start = self._text.start + max(before.rfind(","), before.rfind("\n")) + 1
        text = self._since(start)
        if re.match(
            rf"(?i)(?:{_RANK})*+\((?:{_RANK})++\)", self._text.source.content[text.start : self._text.stop][:20]
        ):
            return text.marked_error(
                f"{text.quoted} is not a pattern; if brackets mark suits, as in Monker's notation, start with monker:"
            )
        return text.marked_error(f"{text.quoted} is not a pattern: write items such as AA, AsKs, xxyy, KQJT-, AA$ds")


def _form(cards: Sequence[_ParsedCard]) -> list[tuple[str, bool, bool]]:
    """All about some cards except which ranks they have. The two ends of a span must agree in it."""
    return [(card.letters, card.rank is None, bool(card.pattern.braces)) for card in cards]


def _bracket_span_lengths(cards: Sequence[_ParsedCard]) -> dict[int, int]:
    """How many steps each span in brackets has."""
    return {card.span: len(card.span_cards) for card in cards if card.span}
