"""Put a study together: its defaults, its sweeps, and a plan for each scenario."""

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardsim.games import GAMES
from cardsim.model.digest import digest
from cardsim.model.entry import MAX_COUNT, MAX_SEED, Entry
from cardsim.model.errors import InputError, NoDealError, offer, plural, warn_once
from cardsim.model.scenario import Limits, Sampling, Scenario
from cardsim.model.text import Source, Text, read_file
from cardsim.query.graph import Graph
from cardsim.query.planning import Bound, plan
from cardsim.query.questions import text_of
from cardsim.query.shortcuts import plan_sampling
from cardsim.study import sweeps
from cardsim.study.keys import EVERY_KEY, SCENARIO, STUDY
from cardsim.study.limits import read_limits
from cardsim.study.measures import read_questions
from cardsim.study.methods import choose_census, read_method
from cardsim.study.plain_entries import from_plain, to_plain


@dataclass(frozen=True)
class Study:
    """Scenarios that have passed every check."""

    seed: int | None
    scenarios: tuple[Scenario, ...]
    resolved: tuple[dict[str, Any], ...]
    """Each scenario's keys, with the defaults and its sweep's values put in."""
    source: dict[str, Any]
    """The study as it was written, as plain data."""
    files: dict[str, str]
    """The content of each file that it names. With `source`, this is all that `restore_study` needs."""

    @property
    def identity(self) -> str:
        """Equal for studies that give the same tables from the same seed."""
        return digest(
            [
                (one.name, one.key(0), one.limits, one.keep, one.swept, one.plan.keeping.columns)
                for one in self.scenarios
            ]
        )


def read_study(study: str | os.PathLike[str] | Mapping[str, Any]) -> Study:
    """The study in a YAML file or a dict."""
    if isinstance(study, Mapping):
        return _Reader(Path()).study(from_plain(study))
    if not isinstance(study, str | os.PathLike):
        raise InputError(f"a study is a path or a dict, not a {type(study).__name__}")
    from cardsim.study.yaml_entries import read_yaml

    return _Reader(Path(study).parent).study(read_yaml(read_file(Path(study))))


def read_study_or_script(path: Path) -> Study:
    """A study, or a dealer script as a study of one scenario. The name tells them apart, or else the content."""
    from cardsim.study.yaml_entries import read_yaml

    text = read_file(path)
    if path.suffix.lower() in (".yaml", ".yml", ".json") or re.search(r"(?m)^\W*scenarios\W*:", text.value):
        return _Reader(path.parent).study(read_yaml(text))
    scenario = {"name": path.name, "game": "bridge", "file": Text.of(Source(path.name, str(path), None))}
    return _Reader(path.parent, {path.name: text}).study(from_plain({"scenarios": [scenario]}))


def restore_study(source: Mapping[str, Any], files: Mapping[str, str]) -> Study:
    """A study from what a results folder stored of it."""
    texts = {name: Text.of(Source(content, name)) for name, content in files.items()}
    return _Reader(Path(), texts).study(from_plain(source))


class _Reader:
    def __init__(self, folder: Path, files: Mapping[str, Text] | None = None) -> None:
        self._folder = folder
        self._files = dict(files or {})
        self._names: dict[str, Entry] = {}

    def study(self, document: Entry) -> Study:
        if not isinstance(document.content, Mapping):
            raise document.error("this is not a study: that is a YAML mapping with a list of 'scenarios'")
        for name, entry in document.content.items():
            if name in EVERY_KEY:
                raise entry.key.error(f"{entry.key.quoted} belongs in one of the 'scenarios', or in 'defaults'")
        top = _given(document.fields(STUDY))
        if "scenarios" not in top or top["scenarios"].blank or not top["scenarios"].content:
            raise top.get("scenarios", document).error("the study needs a list of 'scenarios'")
        if not isinstance(top["scenarios"].content, tuple) or isinstance(top["scenarios"].content, Text):
            raise top["scenarios"].key.error("'scenarios' is a list: start each one with '- name: ...'")
        seed = top["seed"].whole_number(0, MAX_SEED) if "seed" in top else None
        defaults = top["defaults"].fields(EVERY_KEY) if "defaults" in top else {}
        if "name" in defaults:
            raise defaults["name"].key.error("'name' cannot have a default: each scenario needs its own")

        scenarios, resolved = list[Scenario](), []
        for number, item in enumerate(top["scenarios"].items(), 1):
            if not isinstance(item.content, Mapping):
                raise item.error("a scenario is a mapping, such as {name: ..., game: poker, players: [...]}")
            for scenario, entries in self._swept(item, number, defaults, sweeps.MAX_SCENARIOS - len(scenarios)):
                scenarios.append(scenario)
                resolved.append({key: to_plain(entry) for key, entry in entries.items()} | {"name": scenario.name})
        files = {name: text.value for name, text in self._files.items()}
        return Study(seed, tuple(scenarios), tuple(resolved), to_plain(document), files)

    def _swept(
        self, item: Entry, number: int, defaults: Mapping[str, Entry], room: int
    ) -> Iterator[tuple[Scenario, Mapping[str, Entry]]]:
        """The scenarios that one item of the list stands for, each with its entries."""
        own, found, passed_over = item.fields(), False, dict[str, InputError]()
        for point in sweeps.expand(_given(_with_defaults(own, defaults)), room):
            entries = _for_game(_given(point.entries), own, item)
            name = (entries["name"].text().value if "name" in entries else f"scenario_{number}") + point.suffix
            if (other := self._names.setdefault(name, item)) is not item:
                at = entries.get("name", item)
                raise at.error(f"two scenarios are named {at.at.quoted}; the first is at {other.at.place}")
            try:
                scenario = self._scenario(name, entries, own)
            except InputError as error:
                mistake = InputError(f"{error}\n    in the sweep, at {point.suffix}") if point.labels else error
                if not (point.weight and isinstance(error, NoDealError)):
                    raise mistake from None
                passed_over[point.suffix] = mistake
            else:
                found = True
                yield dataclasses.replace(scenario, swept=point.columns), entries
        if not found:
            raise next(iter(passed_over.values()))
        if passed_over:
            listed = ", ".join(list(passed_over)[:3]) + (", ..." if len(passed_over) > 3 else "")
            cases = plural(len(passed_over), "case")
            warn_once(f"{item.at.place}: the sweep leaves out {cases} in which nothing can be dealt: {listed}")

    def _scenario(self, name: str, entries: Mapping[str, Entry], own: Mapping[str, Entry]) -> Scenario:
        game, graph = entries["game"].choice(GAMES), Graph()
        dealing = GAMES[game].deal(entries, graph, self._read_file)
        preset, own_names = dealing.preset, _given(own)["define"].fields() if "define" in _given(own) else ()
        questions = read_questions(entries, own_names, preset and preset.questions)
        limits = read_limits(entries, Limits() if dealing.size else preset and preset.limits)
        keep = (limits.produce or preset.limits.produce or 0) if preset and preset.keeps and preset.limits else 0
        keep = entries["keep"].whole_number(0) if "keep" in entries else keep
        if questions.by and "by" in own and not (questions.measures or dealing.claims):
            raise entries["by"].key.error("'by' has nothing to split: add an 'average' or a 'frequency'")
        replicate = entries["replicate"].whole_number(0) if "replicate" in entries else 0
        bound = Bound(graph, dealing, questions)
        if census := choose_census(entries, bound, limits, keep):
            sampling, graph = Sampling(bound.fingerprint, limits) if read_method(entries) == "auto" else None, Graph()
            compiled = plan(Bound(graph, census.deal(graph), questions))
            return Scenario(name, game, compiled, Limits(seconds=limits.seconds), "exact", sampling=sampling)
        compiled = plan_sampling(bound, limits.trials or MAX_COUNT, ("average", "frequency") if keep else ())
        if compiled.always is False:
            condition = text_of(questions.conditions[-1])
            clash = compiled.caveat if compiled.shortcut else f"no deal can meet {condition.quoted}"
            if not (limits.trials or limits.seconds or dealing.size):
                raise condition.error(f"{clash}, so the scenario would never end")
            warn_once(f"{condition.place}: warning: {clash}")
        return Scenario(name, game, compiled, limits, keep=keep, replicate=replicate)

    def _read_file(self, entry: Entry) -> Text:
        name = entry.text().value
        if name not in self._files:
            self._files[name] = read_file(self._folder / os.path.expanduser(name), entry.text())  # noqa: PTH111
        return self._files[name]


def _given(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """A key that is null counts as left out, which is how a scenario sheds a default."""
    return {key: entry for key, entry in entries.items() if entry.content is not None}


def _with_defaults(own: Mapping[str, Entry], defaults: Mapping[str, Entry]) -> dict[str, Entry]:
    entries = {**defaults, **own}
    if "define" in _given(own) and "define" in _given(defaults):
        merged = {**defaults["define"].fields(), **own["define"].fields()}
        entries["define"] = dataclasses.replace(own["define"], content=merged)
    return entries


def _for_game(entries: Mapping[str, Entry], own: Mapping[str, Entry], scenario: Entry) -> dict[str, Entry]:
    """Refuse a scenario's own keys that its game lacks, and drop such defaults."""
    if "game" not in entries:
        scenario.fields(EVERY_KEY)
        raise scenario.error(f"this scenario needs a 'game': {', '.join(GAMES)}")
    name = entries["game"].choice(GAMES)
    game = GAMES[name]
    known = (*SCENARIO, *game.keys)
    for key, entry in own.items():
        if key not in known:
            hint = f": {name} has no such key" if key in EVERY_KEY else offer(key, known)
            hint = ": it belongs at the top of the study" if key == "seed" else hint
            raise entry.key.error(f"unknown key {entry.key.quoted}{hint}")
    displaced = game.alternatives if own.keys() & game.alternatives else ()
    return {key: entry for key, entry in entries.items() if key in known and (key in own or key not in displaced)}
