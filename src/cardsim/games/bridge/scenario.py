"""From the keys of a bridge scenario to its deals."""

import dataclasses
from collections.abc import Mapping

from cardsim.games.bridge import notation
from cardsim.games.bridge.dealing import input_deals, script_dealing
from cardsim.games.bridge.keys import PARAMS
from cardsim.games.bridge.script.statements import Script, read_script
from cardsim.games.bridge.sources import random_deals
from cardsim.model.entry import Entry
from cardsim.model.scenario import Limits
from cardsim.query.game import Dealing, ReadFile
from cardsim.query.graph import Graph
from cardsim.query.questions import Preset


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a bridge scenario. Its keys add to its script, if it has one."""
    given = entries["params"].fields(PARAMS) if "params" in entries else {}
    params = {int(number): entry.text().value for number, entry in given.items()}
    script = read_script(read_file(entries["file"]), params) if "file" in entries else Script()
    for text in entries["predeal"].texts() if "predeal" in entries else ():
        script.predeal.read_all(text)
    if "pointcount" in entries:
        script.points["hcp"] = notation.read_pointcount(entries["pointcount"].texts())
    if "deals" in entries:
        source, listed = input_deals(graph, script, read_file(entries["deals"]))
        dealing = script_dealing(graph, script, source)
        dealing = dataclasses.replace(dealing, identity=(dealing.identity, listed))
    else:
        direct = "direct" not in entries or entries["direct"].flag()
        dealing = script_dealing(graph, script, random_deals(graph, script.predeal), direct=direct)
    if "file" not in entries:
        return dealing
    if script.generate < 0 or script.produce < 0:
        raise entries["file"].error("this script has a negative limit, so it would deal nothing")
    preset = Preset(script.questions(printed=False), Limits(*script.limits()), script.actions.prints_deals)
    return dataclasses.replace(dealing, preset=preset)
