"""The study key `leads`, which compares all the opening leads from a hand."""

import dataclasses
from collections.abc import Mapping

from cardsim.games.bridge.functions.double_dummy import sure_leads
from cardsim.games.bridge.functions.scoring import read_contract
from cardsim.games.bridge.notation import SEATS
from cardsim.games.bridge.script.statements import Script
from cardsim.query.questions import Binned, Measure, Preset, Questions
from cardsim.text.entry import Entry

LABEL = "leads"


def with_leads(preset: Preset | None, entries: Mapping[str, Entry], script: Script) -> Preset:
    """Add the comparison that a scenario's `leads` stands for to what its script asks, if it has one."""
    preset = preset or Preset(Questions({}, []), None, 0)
    measures = [*preset.questions.measures, *_measures(entries, script)]
    return preset._replace(questions=dataclasses.replace(preset.questions, measures=measures))


def _measures(entries: Mapping[str, Entry], script: Script) -> list[Measure]:
    entry, fields = entries["leads"], entries["leads"].fields()
    if missing := [key for key in ("contract", "declarer") if key not in fields]:
        raise entry.key.error(f"'leads' lacks '{missing[0]}': write 'leads: {{contract: 3NT, declarer: south}}'")
    if "compare" in entries and (taken := entries["compare"].fields().get(LABEL)):
        raise taken.key.error("the key 'leads' makes a comparison called 'leads' already: give this one another label")
    contract, declarer = read_contract(fields["contract"].text()), fields["declarer"].choice()
    cards = sure_leads(script.predeal.holdings, SEATS[declarer])
    if len(cards) < 13:
        leader = list(SEATS)[(SEATS[declarer] + 1) % 4]
        raise entry.key.error(
            f"'leads' needs all of {leader}'s 13 cards in 'predeal', by their ranks, not {len(cards)}"
        )
    by_board = script.vulnerable > 0 and bool(script.vulnerable >> SEATS[declarer] % 2 & 1)
    vulnerable = fields["vulnerable"].flag() if "vulnerable" in fields else by_board
    options = tuple(f"{card:T}".upper()[::-1] for card in cards)

    def measure(expression: str, mean_name: str, scorings: tuple[str, ...] | None) -> Measure:
        texts = (expression.format(f"tricks({declarer}, {contract}, {option})") for option in options)
        axes = tuple(Binned(entry.key.replaced_by(text)) for text in texts)
        return Measure("compare", LABEL, axes, None, options, scorings, mean_name)

    defeats = f"{{}} < {contract.level + 6}"
    if "only" in fields and fields["only"].choice():
        return [measure(defeats, "value", ("difference",)), measure(defeats, "defeats", ())]
    score = f"-score({'vul' if vulnerable else 'nv'}, {contract}, {{}})"
    return [measure(score, "value", None), measure(defeats, "defeats", ()), measure("13 - {}", "tricks", ())]
