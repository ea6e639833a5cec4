"""From the keys of a bridge scenario to its deals."""

import dataclasses
import functools
from collections.abc import Mapping

from cardsim.games.bridge import notation
from cardsim.games.bridge.deal_files import holds_deals, open_deals
from cardsim.games.bridge.dealing.script_deals import input_deals, script_dealing
from cardsim.games.bridge.dealing.sources import random_deals
from cardsim.games.bridge.leads import with_leads
from cardsim.games.bridge.script.includes import beside
from cardsim.games.bridge.script.statements import Script, read_script
from cardsim.model.scenario import Limits
from cardsim.query.compiling.graph import Graph
from cardsim.query.game import Dealing, FileReader, ReadFile
from cardsim.query.questions import Preset
from cardsim.text.entry import Entry
from cardsim.text.located import Text
from cardsim.text.sharing import BYTES_PER_CHARACTER, shared
from cardsim.text.warnings import note


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a bridge scenario. Its keys add to its script, if it has one."""
    given = entries["params"].fields() if "params" in entries else {}
    params = {int(number): entry.text().value for number, entry in given.items()}
    script = _own_script(entries["file"], params, read_file) if "file" in entries else Script()
    _apply_statements(entries, script)
    if "deals" in entries:
        distinct = "distinct" in entries and entries["distinct"].flag()
        text = _deals_text(entries["deals"], read_file, distinct)
        source, file_digest = input_deals(graph, script, text, distinct=distinct)
        dealing = script_dealing(graph, script, source).distinguished_by(file_digest)
    else:
        if "distinct" in entries and entries["distinct"].flag():
            note(entries["distinct"].at.place, "'distinct' applies only to a file of 'deals', so it does nothing here")
        direct = "direct" not in entries or entries["direct"].flag()
        dealing = script_dealing(graph, script, random_deals(graph, script.predeal), direct=direct)
    preset = _preset(script, entries) if "file" in entries else None
    return dataclasses.replace(dealing, preset=with_leads(preset, entries, script) if "leads" in entries else preset)


def _apply_statements(entries: Mapping[str, Entry], script: Script) -> None:
    """Apply the keys that stand for a script's statements."""
    for text in entries["predeal"].texts() if "predeal" in entries else ():
        script.predeal.read_all(text)
    if "pointcount" in entries:
        script.points["hcp"] = notation.read_pointcount(entries["pointcount"].texts())
    for number, entry in entries["altcount"].fields().items() if "altcount" in entries else ():
        script.points[f"pt{number}"] = notation.read_pointcount(entry.texts())
    if "dealer" in entries:
        script.dealer = notation.SEATS[entries["dealer"].choice()]
    if "vulnerable" in entries:
        script.vulnerable = notation.VULNERABLE[entries["vulnerable"].choice()]


def _deals_text(entry: Entry, read_file: ReadFile, distinct: bool) -> Text:
    """The text of `deals` itself if that has the cards, and otherwise the one for the file that it names."""
    if holds_deals((named := entry.text()).value):
        return named
    return read_file(entry, FileReader(functools.partial(open_deals, distinct=distinct), " (distinct)" * distinct))


def _own_script(file: Entry, params: Mapping[int, str], read_file: ReadFile) -> Script:
    """A script that is read once for the study, with a copy of the parts that a scenario's keys may change."""

    def read_included(path: str, at: Text) -> Text:
        name = at.replaced_by(beside(file.text().value, path))
        return read_file(Entry(name, name, name))

    text = read_file(file)
    script = shared(
        (read_script, file.text().value, text, *params.items()),
        lambda: read_script(text, params, read_included),
        lambda read: BYTES_PER_CHARACTER * len(read.flattened),
    )
    return dataclasses.replace(script, predeal=script.predeal.copy(), points=dict(script.points))


def _preset(script: Script, entries: Mapping[str, Entry]) -> Preset:
    """The questions and limits that a script adds to its scenario.

    A script with no condition, action or limit only supplies definitions. If the scenario has questions of its own,
    dealer's default limits then do not apply.
    """
    if script.generate < 0 or script.produce < 0:
        raise entries["file"].error("this script has a negative limit, so it would deal nothing")
    questions, (generate, produce) = script.questions(printed=False), script.limits()
    has_measures = bool(entries.keys() & {"average", "frequency", "compare", "leads"})
    if script.asks_nothing and (has_measures or "condition" in entries):
        return Preset(questions, None, produce if "produce" in entries or not has_measures else 0)
    is_exact = "method" in entries and entries["method"].word == "exact"
    has_limit = entries.keys() & {"trials", "produce", "precision", "time", "deals"}
    if has_measures and script.printing is not False and not (script.produce or has_limit or is_exact):
        message = f"as in dealer, this script stops at {produce} matches; to measure more, give 'trials' or 'produce'"
        note(entries["file"].at.place, message)
    return Preset(questions, Limits(generate, produce), produce if script.actions.prints_deals else 0)
