"""A JSON Schema of studies, made from the keys' declarations, for editors to complete and check them by.

It accepts all that the reader does. An editor gives YAML's types to what the reader takes as text, so a number may be
text, and text may be a number. Cards, expressions and bounds are left to the reader.
"""

import json
import re
from collections.abc import Collection
from typing import Any, TypeAlias

from cardsim.games import GAMES
from cardsim.study.keys import SCENARIO, STUDY
from cardsim.text.keys import WORD_SEPARATOR, Choice, Either, Fields, Key, Keys, Labelled, Plain, Several, Shape

_Schema: TypeAlias = dict[str, Any]

_NULL = {"type": "null"}
_TEXT = {"type": ["string", "number"]}
_SWEPT = {"type": "string", "pattern": r"\$\{[^}]*\}"}
_NUMBER = r"^[^A-Za-z]*[0-9\uff10-\uff19]"
_ANY_GAME = "any_game"


def schema_text() -> str:
    """The schema, as the content of a file."""
    return json.dumps(study_schema(), indent=1) + "\n"


def study_schema() -> _Schema:
    """The schema, in draft 7, which editors know best."""
    every_key = _keys_of_any_game()
    scenario = {"type": "object", "if": {"required": ["game"]}, "then": _by_game()}
    forms: dict[str, _Schema] = {
        "seed": {"anyOf": [*_forms(STUDY["seed"].shape), _NULL]},
        "defaults": _scenario(every_key, but="name") | {"type": ["object", "null"]},
        "scenarios": {"type": "array", "minItems": 1, "items": scenario},
    }
    by_game = {name: game.keys for name, game in GAMES.items()} | {_ANY_GAME: every_key}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A cardsim study",
        "type": "object",
        "required": ["scenarios"],
        "properties": {name: {"description": key.description, **forms[name]} for name, key in STUDY.items()},
        "additionalProperties": False,
        "allOf": _by_default_game(),
        "definitions": {name: _scenario(keys) for name, keys in by_game.items()}
        | {f"key_{name}": _key(key, _NULL) for name, key in SCENARIO.items()},
    }


def _by_game() -> _Schema:
    """A scenario that names a game has that game's keys. If its game is swept, it may have any game's."""
    named = [{"if": _has("game", _spelling([name])), "then": _keys_of(name)} for name in GAMES]
    unnamed = {"if": _has("game", _spelling(GAMES)), "else": _keys_of(_ANY_GAME) | _has("game", {"type": "string"})}
    return {"allOf": [*named, unnamed]}


def _by_default_game() -> list[_Schema]:
    """A scenario that names no game has the keys of the one in `defaults`, and there must be one."""

    def default_is(game: _Schema) -> _Schema:
        return _has("defaults", _has("game", game))

    def the_others(rule: _Schema) -> _Schema:
        return {"properties": {"scenarios": {"items": {"if": {"required": ["game"]}, "else": rule}}}}

    return [
        *({"if": default_is(_spelling([name])), "then": the_others(_keys_of(name))} for name in GAMES),
        {"if": default_is(_spelling(GAMES)), "else": the_others(_keys_of(_ANY_GAME))},
        {"if": default_is({"type": "string"}), "else": the_others({"required": ["game"]})},
    ]


def _has(key: str, value: _Schema) -> _Schema:
    return {"type": "object", "required": [key], "properties": {key: value}}


def _keys_of(game: str) -> _Schema:
    return {"allOf": [{"$ref": f"#/definitions/{game}"}]}


def _keys_of_any_game() -> dict[str, Key]:
    """Those that the games add. Where they give one name different meanings, it may have any of them."""
    meanings: dict[str, dict[str, Key]] = {}
    for title, game in GAMES.items():
        for name, key in game.keys.items():
            if key not in meanings.setdefault(name, {}).values():
                meanings[name][title] = key
    return {
        name: Key(
            Either(*(key.shape for key in keys.values())),
            " ".join(f"({title}) {key.description}" for title, key in keys.items()),
        )
        for name, keys in meanings.items()
    }


def _scenario(of_game: Keys, *, but: str = "") -> _Schema:
    """Each key may be null, which sheds a default."""
    shared = {name: {"$ref": f"#/definitions/key_{name}"} for name in SCENARIO if name != but}
    return _mapping(shared | {name: _key(key, _NULL) for name, key in of_game.items()})


def _mapping(properties: dict[str, _Schema]) -> _Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _key(key: Key, *others: _Schema) -> _Schema:
    return {"description": key.description, **_value(key.shape, *others)}


def _value(shape: Shape, *others: _Schema) -> _Schema:
    """A sweep may stand in for any value."""
    forms = _forms(shape)
    forms += others if _TEXT in forms else [_SWEPT, *others]
    return {"anyOf": [form for place, form in enumerate(forms) if form not in forms[:place]]}


def _forms(shape: Shape) -> list[_Schema]:
    match shape:
        case Plain.TEXT:
            return [_TEXT, {"not": {"type": ["array", "object", "null"]}}]  # to name booleans would be to offer them
        case Plain.NUMBER:
            return [{"type": ["number", "string"], "pattern": _NUMBER, "patternErrorMessage": "Expected a number."}]
        case Plain.FLAG:
            return [{"type": "boolean"}, _spelling(["true", "false", "yes", "no", "on", "off"])]
        case Plain.BLANK:
            return [_NULL]
        case Plain.ANYTHING:
            return [{}]
        case Choice(words, loose):
            return [{"enum": list(words)}, _spelling(words, loose=loose)]
        case Several(item):
            return [*_forms(item), {"type": "array", "items": _value(item)}]
        case Labelled(value):
            return [{"type": "object", "additionalProperties": _value(value)}]
        case Fields(keys):
            named = _mapping({name: _key(key) for name, key in keys.items()})
            return [named | {"patternProperties": {_SWEPT["pattern"]: {}}}]
        case Either(shapes):
            return [form for one in shapes for form in _forms(one)]


def _spelling(words: Collection[str], *, loose: bool = False) -> _Schema:
    """Any of some words, in either case, which a schema's patterns have no flag for."""
    patterns = (f"{WORD_SEPARATOR}*".join(["", *word.replace("_", ""), ""]) if loose else word for word in words)
    spelt = (re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", pattern) for pattern in patterns)
    message = f"Expected one of: {', '.join(words)}."
    return {"type": "string", "pattern": rf"^\s*({'|'.join(spelt)})\s*$", "patternErrorMessage": message}
