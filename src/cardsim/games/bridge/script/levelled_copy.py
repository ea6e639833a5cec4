"""Write a script that levels itself, in the classic language: it drops common hand types at random."""

import re
from collections.abc import Mapping, Sequence

from cardsim.errors import did_you_mean, quote
from cardsim.games.bridge.script.hand_types import HandType
from cardsim.games.bridge.script.statements import Script, read_script
from cardsim.model.tally import Tally
from cardsim.query.parsing.scanner import scan
from cardsim.query.parsing.syntax import Node
from cardsim.query.questions import Definition
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings

BEGIN, END = "### BEGIN GENERATED LEVELING ###", "### END GENERATED LEVELING ###"
_VERDICTS = ("levelTheDeal", "keepTheDeal")
_MIX = re.compile(r"\{\{level-mix(?::([^{}\n]{0,200}))?\}\}")
_ROLL = re.compile(r"roll=\(rnd\(([1-9][0-9]*)\)%\1\+\1\)%\1")
_SIDES = (10**3, 10**4, 10**5, 10**6)
"""The sizes that `roll` may have. The first is taken at which every threshold is at least `_FINE_THRESHOLD`."""
_FINE_THRESHOLD, _LEAST_THRESHOLD = 100, 10
"""Rounding changes these by at most 0.5% and 5%."""


class LevelledCopy:
    """Making one checks that the script can be levelled. `text` then needs only the hand types' frequencies."""

    def __init__(self, script: Script, types: Sequence[HandType]) -> None:
        # Once its includes are written out, the text's lines are not those of any file.
        self._types, self._text = types, Text.of(Source(script.flattened, "--write-leveled", None))
        with collect_warnings(logged=False):  # all its parts are now in one text, and can be cut out of that
            flat = read_script(self._text, {})
        self._definitions, self._condition = flat.definitions, flat.condition
        self._placeholder = self._find_placeholder()
        for one in types:
            if taken := script.definitions.get(f"level_{one.name}"):
                raise taken.name.error(f"this script is already levelled, since it has {taken.name.quoted}")
        self._verdict = next((name for name in _VERDICTS if name in flat.definitions), _VERDICTS[0])
        if self._verdict in flat.definitions and not self._is_replaced(flat.definitions[self._verdict]):
            name = script.definitions[self._verdict].name
            raise name.error(f"levelling defines {name.quoted}: remove it, or put it between '{BEGIN}' and '{END}'")
        self._uses_verdict = self._verdict in _names_in_condition(flat)
        self._own_sides = self._read_roll(script)
        self._check_placeholder(script)
        self._with_mix(script.flattened)

    def text(self, seen: Mapping[str, Tally], seed: int) -> str:
        """The levelled script. `seen` has the deals and the matches of each hand type whose share is not 0."""
        block, text = self._block(seen, seed), self._text.value
        edits = [(*self._placeholder, block)] if self._placeholder else []
        condition = self._verdict
        if self._condition:
            edits.append((*self._statement_span(self._condition), ""))
            written = text[self._condition.text.start : self._condition.text.stop]
            condition = written if self._uses_verdict else f"({written}) and {self._verdict}"
        for start, stop, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[stop:]
        parts = [text.strip("\n"), *([] if self._placeholder else [block]), f"condition {condition}\n"]
        return self._with_mix("\n\n".join(parts))

    def _block(self, seen: Mapping[str, Tally], seed: int) -> str:
        """The generated definitions, after a table of how they came about."""
        rates = {name: tally.matches / tally.deals for name, tally in seen.items()}
        stretch = {one.name: one.share / rates[one.name] for one in self._types if one.share}
        cost = max(stretch.values())
        least = min(stretch.values()) / cost
        sides = self._own_sides or next((size for size in _SIDES if size * least >= _FINE_THRESHOLD), _SIDES[-1])
        width = max(len("type"), *(len(one.name) for one in self._types))
        table, tests = [f"# {'type':<{width}}  {'frequency':>10}  {'seen':>6}  {'share':>6}  {'kept':>9}"], []
        for one in self._types:
            variable, kept = one.variable.value, stretch.get(one.name, 0) / cost
            threshold = round(sides * kept)
            if one.share and threshold < min(_LEAST_THRESHOLD, sides):
                raise one.variable.error(
                    f"only 1 deal in {1 / kept:,.0f} of {one.variable.quoted} would be kept, which a roll of {sides:,} "
                    "cannot do closely enough: give the rarest hand types smaller shares, or use --level"
                )
            test = variable if threshold == sides else f"{variable} and roll < {threshold}"
            tests.append(f"level_{one.name} = {test if one.share else 0}")
            if one.share:
                figures = f"{rates[one.name]:10.4g}  {seen[one.name].matches:6}  {_percent(one):>6}  {kept:9.4g}"
                table.append(f"# {one.name:<{width}}  {figures}")
        return "\n".join(
            [
                BEGIN,
                f"# Written by cardsim dealer --write-leveled, with seed {seed}. Edit the original, and not this copy.",
                *table,
                f"# A board takes about {cost:,.0f} deals.",
                *([] if self._own_sides else [f"roll = (rnd({sides}) % {sides} + {sides}) % {sides}"]),
                *tests,
                f"{self._verdict} = " + " or ".join(f"level_{one.name}" for one in self._types),
                END,
            ]
        )

    def _find_placeholder(self) -> tuple[int, int] | None:
        """Where the markers are, with what stands between them."""
        text = self._text.value
        start, stop = text.find(BEGIN), text.find(END)
        if start == stop == -1:
            return None
        if not 0 <= start < stop or text.count(BEGIN) + text.count(END) > 2:
            raise self._text._replace(start=max(start, stop)).error(f"write '{BEGIN}' once, and '{END}' once after it")
        return start, stop + len(END)

    def _is_replaced(self, definition: Definition) -> bool:
        return bool(self._placeholder and self._placeholder[0] <= definition.name.start < self._placeholder[1])

    def _check_placeholder(self, script: Script) -> None:
        """The block uses the hand types and `roll`, and must not take the place of anything else that is needed."""
        if not self._placeholder:
            return
        start, stop = self._placeholder
        for name in [*(one.variable.value for one in self._types), *(["roll"] if self._own_sides else [])]:
            if self._definitions[name].name.start > start:
                raise script.definitions[name].name.error(f"{quote(name)} must be defined above '{BEGIN}'")
        words = [token.text for token in scan(self._text) if start <= token.text.start < stop]
        allowed = {*_VERDICTS, "noLeveling", "=", "1"}
        if other := next((word for word in words if word.value not in allowed), None):
            raise other.error(
                f"{other.quoted} would be replaced: between the markers, write only 'noLeveling = 1' "
                "and 'levelTheDeal = noLeveling'"
            )
        dropped = {word.value for word in words} - {self._verdict, "=", "1"}
        for _, word in scan(self._text):
            if word.value in dropped and not start <= word.start < stop:
                raise word.error(f"{word.quoted} will not be defined in the levelled script: use {self._verdict}")

    def _read_roll(self, script: Script) -> int | None:
        """The size of the script's own `roll`, if it has one."""
        if "roll" not in self._definitions:
            return None
        roll = self._definitions["roll"]
        assert isinstance(roll.body, Node)
        words = (one.text.value for one in scan(self._text) if roll.name.start <= one.text.start < roll.body.text.stop)
        if not (match := _ROLL.fullmatch("".join(words))):
            advice = "write it as roll = (rnd(1000) % 1000 + 1000) % 1000, or give it another name"
            raise script.definitions["roll"].name.error(f"levelling uses the name 'roll': {advice}")
        return int(match[1])

    def _statement_span(self, condition: Node) -> tuple[int, int]:
        """Where a condition stands, with the brackets around it and the word `condition`."""
        words = [token.text for token in scan(self._text)]
        before = [word for word in words if word.start < condition.text.start]
        after = (word for word in words if word.start >= condition.text.stop)
        start, stop = condition.text.start, condition.text.stop
        while before and before[-1].value == "(":
            start, stop = before.pop().start, next(after).stop
        return before[-1].start if before and before[-1].value == "condition" else start, stop

    def _with_mix(self, text: str) -> str:
        """Put the shares in the place of `{{level-mix:NAME}}` and `{{level-mix}}`."""
        shares = {one.name: _percent(one) for one in self._types}

        def filled(match: re.Match[str]) -> str:
            if match[1] is None:
                return ", ".join(f"{name} {share}" for name, share in shares.items())
            if (name := match[1].strip()) not in shares:
                at = Text(self._text.source, *match.span())
                raise at.error(f"{at.quoted} names no hand type{did_you_mean(name, shares)}")
            return shares[name]

        return _MIX.sub(filled, text)


def _names_in_condition(script: Script) -> set[str]:
    """The names that a script's condition uses, itself or through definitions."""
    return {line.partition(" =")[0] for line in script.questions().definitions_in_use()}


def _percent(one: HandType) -> str:
    return f"{float(100 * one.share):.3g}%"
