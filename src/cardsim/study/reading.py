"""Read a whole study: apply its defaults, expand its sweeps, and plan each scenario."""

import dataclasses
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import InputError, NoDealError, abridged, plural, quote
from cardsim.games import GAMES
from cardsim.model.digest import digest
from cardsim.model.scenario import Origin, Scenario
from cardsim.query.game import ReadFile
from cardsim.study.bounds import MAX_FILES_CHARACTERS, MAX_STUDY_BYTES
from cardsim.study.defaults import check_keys, drawn_on, for_game, given, with_defaults
from cardsim.study.expanded_size import ExpandedSize, count_scenarios
from cardsim.study.keys import EVERY_KEY, STUDY
from cardsim.study.plain_entries import from_plain, to_plain
from cardsim.study.scenarios import ScenarioRequest, plan_request, read_replicate, read_request
from cardsim.study.sweep_warnings import lint_sweep
from cardsim.study.sweeps import Combination, Sweep, name_scale, with_sweep_columns
from cardsim.text.entry import Entry
from cardsim.text.keys import Fields
from cardsim.text.located import Source, Text, find_path, read_file
from cardsim.text.warnings import collect_warnings, note

_YAML_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_READ_AHEAD = 200
"""This many items are checked before any is planned. It is a bound on memory, since each holds its graph."""
_SCENARIOS_KEY = re.compile(r"^[^\w\n]*+scenarios[^\w:\n]*+:", re.MULTILINE)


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
    warnings: tuple[str, ...]
    """A message for each thing in it that is legal, but likely a mistake."""

    @property
    def identity(self) -> str:
        """Equal for studies that give the same tables from the same seed."""
        return digest(
            [
                (
                    one.name,
                    one.key(0),
                    one.limits,
                    one.keep,
                    one.swept,
                    [column[:2] for column in one.plan.keeping.columns],
                )
                for one in self.scenarios
            ]
        )


def read_study(study: str | os.PathLike[str] | Mapping[str, Any]) -> Study:
    """Read a study from a YAML file or a dict."""
    if isinstance(study, Mapping):
        return _StudyReader(Path()).study(from_plain(study))
    if not isinstance(study, str | os.PathLike):
        raise InputError(f"a study is a path or a dict, not a {type(study).__name__}")
    from cardsim.study.yaml_entries import read_yaml

    path = find_path(Path(study))
    return _StudyReader(path.parent).study(read_yaml(read_file(path, most_bytes=MAX_STUDY_BYTES)))


def read_study_or_script(path: Path) -> Study:
    """Read a study, or a dealer script as a study of one scenario. The suffix decides which, or else the content."""
    from cardsim.study.yaml_entries import read_yaml

    if (path := find_path(path)).suffix.lower() in _YAML_SUFFIXES:
        return read_study(path)
    text = read_file(path)
    if _SCENARIOS_KEY.search(text.value, 0, MAX_STUDY_BYTES):
        if text.stop > MAX_STUDY_BYTES:
            raise text.error(f"a study may have {MAX_STUDY_BYTES // 10**6} MB, and this is larger")
        return _StudyReader(path.parent).study(read_yaml(text))
    scenario = {"name": path.name, "game": "bridge", "file": Text.of(Source(path.name, str(path), None))}
    return _StudyReader(path.parent, {path.name: text}).study(from_plain({"scenarios": [scenario]}))


def restore_study(source: Mapping[str, Any], files: Mapping[str, str], *, by_spelling: bool = False) -> Study:
    """Read the copy of a study that a results folder stored. Warnings are not logged again."""
    texts = {name: Text.of(Source(content, name)) for name, content in files.items()}
    return _StudyReader(Path(), texts, by_spelling=by_spelling).study(from_plain(source), logged=False)


class _Planned(NamedTuple):
    """The outcome of planning one combination of a sweep."""

    scenario: Scenario | InputError
    """It is an error if a value from a game's list leaves nothing to deal. The sweep then skips that value."""
    suffix: str
    resolved: dict[str, Any]


class _Item(NamedTuple):
    """One item of the list of `scenarios`."""

    entry: Entry
    number: int
    entries: Mapping[str, Entry]
    """Its keys, with the defaults applied."""
    sweep: Sweep
    planned: dict[Combination, _Planned]


class _StudyReader:
    """Turns one document into a `Study`, reading each file that it names only once."""

    def __init__(self, folder: Path, files: Mapping[str, Text] | None = None, *, by_spelling: bool = False) -> None:
        self._folder = folder
        self._by_spelling = by_spelling
        self._files = dict(files or {})
        self._file_characters = 0
        self._names: dict[str, Entry] = {}
        self._requests: dict[int, ScenarioRequest] = {}
        self._plans: dict[str, Scenario] = {}

    def study(self, document: Entry, *, logged: bool = True) -> Study:
        top = _top_keys(document)
        seed = top["seed"].whole_number() if "seed" in top else None
        with collect_warnings(logged=logged) as warnings:
            scenarios, resolved = zip(*self._plan_all(top), strict=True)
        files = {name: text.value for name, text in self._files.items()}
        return Study(seed, with_sweep_columns(scenarios), resolved, to_plain(document), files, tuple(warnings))

    def _plan_all(self, top: Mapping[str, Entry]) -> list[tuple[Scenario, dict[str, Any]]]:
        items = list(_items(top, self._read_file))
        # Planning a large study takes a while, so the steps that are likeliest to find a mistake come first:
        # the quick checks, each item's first scenario, each value that the user typed, and only then all the rest.
        for item in items:
            lint_sweep(item.sweep, item.entries)
        for item in items[:_MOST_READ_AHEAD]:
            self._read_ahead(item)
        for item in items:
            self._plan(item, item.sweep.first)
        for item in items:
            for labels in item.sweep.variations():
                self._plan(item, labels)
        return [pair for item in items for pair in self._scenarios(item)]

    def _scenarios(self, item: _Item) -> Iterator[tuple[Scenario, dict[str, Any]]]:
        """The scenarios that an item stands for, each with its keys."""
        skipped = dict[str, InputError]()
        for labels in item.sweep.combinations():
            scenario, suffix, resolved = self._plan(item, labels)
            if isinstance(scenario, Scenario):
                yield scenario, resolved
            else:
                skipped[suffix] = scenario
        if len(skipped) == item.sweep.size:
            raise next(iter(skipped.values()))
        if skipped:
            listed = ", ".join(map(abridged, list(skipped)[:3])) + (", ..." if len(skipped) > 3 else "")
            cases = plural(len(skipped), "case")
            note(item.entry.at.place, f"the sweep leaves out {cases} in which nothing can be dealt: {listed}")

    def _read_ahead(self, item: _Item) -> None:
        """Check an item's first scenario. If that fails, plan it, which raises the error with its context."""
        entries = for_game(given(item.sweep.point(item.entries, item.sweep.first).entries), item.entry)
        try:
            self._requests[item.number] = self._read_request(item, entries)
        except InputError:
            self._plan(item, item.sweep.first)

    def _read_request(self, item: _Item, entries: Mapping[str, Entry]) -> ScenarioRequest:
        return read_request(entries, item.entry.fields(), self._read_file, by_spelling=self._by_spelling)

    def _plan(self, item: _Item, labels: Combination) -> _Planned:
        """Plan one combination of an item's sweep, unless that has been done already."""
        if labels in item.planned:
            return item.planned[labels]
        point = item.sweep.point(item.entries, labels)
        entries = for_game(given(point.entries), item.entry)
        base_name = entries["name"].text().value if "name" in entries else f"scenario_{item.number}"
        name = base_name + point.suffix
        if (other := self._names.setdefault(name, item.entry)) is not item.entry:
            at = entries.get("name", item.entry)
            raise at.error(f"two scenarios are named {quote(name)}; the other is at {other.at.place}")
        resolved = {key: to_plain(entry) for key, entry in entries.items()} | {"name": name}
        try:
            scenario = self._plan_or_reuse(item, entries, resolved)
        except InputError as error:
            mistake = InputError(f"{error}\n    in the sweep, at {abridged(point.suffix)}") if labels else error
            if not (point.weight and isinstance(error, NoDealError)):
                raise mistake from None
            planned = _Planned(mistake, point.suffix, {})
        else:
            origin = Origin(base_name, name_scale(base_name), item.sweep.scales)
            scenario = dataclasses.replace(scenario, name=name, swept=point.columns, origin=origin)
            planned = _Planned(scenario, point.suffix, resolved)
        item.planned[labels] = planned
        return planned

    def _plan_or_reuse(self, item: _Item, entries: Mapping[str, Entry], resolved: Mapping[str, Any]) -> Scenario:
        """Plan a scenario, unless an earlier one differs from it only in its name and `replicate`."""
        request, own = self._requests.pop(item.number, None), item.entry.fields()
        shared = {key: value for key, value in resolved.items() if key not in ("name", "replicate")}
        # Own keys are checked more strictly than those from the defaults.
        identity = json.dumps([shared, list(own), to_plain(own["define"]) if "define" in own else None])
        if earlier := self._plans.get(identity):
            replicate = read_replicate(entries)
            return earlier if earlier.exact else dataclasses.replace(earlier, replicate=replicate)
        self._plans[identity] = scenario = plan_request(entries, request or self._read_request(item, entries))
        return scenario

    def _read_file(self, entry: Entry) -> Text:
        named = entry.text()
        if named.value not in self._files:
            if re.search("[\0-\x1f]", named.value):
                raise named.error(
                    f"the path '{abridged(named.value)}' has a control character; "
                    "in double quotes a backslash starts an escape: use single quotes, or /"
                )
            path = self._folder / os.path.expanduser(named.value)  # noqa: PTH111
            self._files[named.value] = text = read_file(path, named)
            self._file_characters += text.stop
            if self._file_characters > MAX_FILES_CHARACTERS:
                raise named.error(f"the study's files have more than {MAX_FILES_CHARACTERS // 10**6} MB in all")
        return self._files[named.value]


def _top_keys(document: Entry) -> Mapping[str, Entry]:
    """The study's top-level keys, once they are known to include a list of scenarios."""
    if not isinstance(document.content, Mapping):
        raise document.error("this is not a study: that is a YAML mapping with a list of 'scenarios'")
    for name, entry in document.content.items():
        if name in EVERY_KEY:
            raise entry.key.error(f"{entry.key.quoted} belongs in one of the 'scenarios', or in 'defaults'")
    top = given(document.with_shape(Fields(STUDY)).fields())
    if "scenarios" not in top or top["scenarios"].blank or not top["scenarios"].content:
        raise top.get("scenarios", document).error("the study needs a list of 'scenarios'")
    if not isinstance(top["scenarios"].content, tuple) or isinstance(top["scenarios"].content, Text):
        raise top["scenarios"].key.error("'scenarios' is a list: start each one with '- name: ...'")
    return top


def _items(top: Mapping[str, Entry], read_file: ReadFile) -> Iterator[_Item]:
    """Each item of the list of `scenarios`, with the defaults applied."""
    defaults = top["defaults"].fields() if "defaults" in top else {}
    if "name" in defaults:
        raise defaults["name"].key.error("'name' cannot have a default: each scenario needs its own")
    written = top["scenarios"].items()
    for number, (entry, sweep) in enumerate(zip(written, _sweeps(written, defaults, read_file), strict=True), 1):
        entries = given(with_defaults(entry.fields(), defaults))
        if "game" in entries and entries["game"].word in GAMES:  # a misspelt key need not wait for any planning
            check_keys(entries, entry)
        yield _Item(entry, number, entries, sweep, {})


def _sweeps(written: Sequence[Entry], defaults: Mapping[str, Entry], read_file: ReadFile) -> list[Sweep]:
    """Each item's sweep. It raises an error if the study would be too large once they are all expanded."""
    sweeps, scenarios, inherited = list[tuple[Sweep, Text]](), 0, None
    for entry in written:
        if not isinstance(own := entry.content, Mapping):
            raise entry.error("a scenario is a mapping, such as {name: ..., game: poker, players: [...]}")
        # Items that take a typed-out sweep from the defaults share one `Sweep`.
        sweep = inherited if inherited and "sweep" not in own else Sweep(given({**defaults, **own}), read_file)
        inherited = sweep if sweep.typed and "sweep" not in own else inherited
        at = own["sweep"].key if "sweep" in own else entry.at
        scenarios = count_scenarios(scenarios, sweep, at)
        sweeps.append((sweep, at))
    expanded_size = ExpandedSize()
    for entry, (sweep, at) in zip(written, sweeps, strict=True):
        expanded_size.add(drawn_on(entry.fields(), defaults), sweep, at)
    return [sweep for sweep, _ in sweeps]
