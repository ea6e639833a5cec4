"""The JSON Schema of a study, generated from the keys' declarations. Editors use it to complete and check keys.

The schema accepts every study that the reader accepts. An editor applies YAML's types where the reader sees only text,
so the schema lets a number be a string and lets text be a number. It does not check cards, expressions or bounds.
"""

import json
import re
from collections.abc import Collection
from typing import Any, TypeAlias

from cardsim.games import GAMES
from cardsim.study.keys import ANY_GAME, SCENARIO, STUDY
from cardsim.text.keys import (
    FLAG_WORDS,
    WORD_SEPARATOR,
    AnyOf,
    Choice,
    Fields,
    Key,
    Keys,
    MappingOf,
    OneOrList,
    RealNumber,
    Shape,
    SimpleShape,
    WholeNumber,
)

_Schema: TypeAlias = dict[str, Any]

_NULL = {"type": "null"}
_TEXT = {"type": ["string", "number"]}
_SWEPT = {"type": "string", "pattern": r"\$\{[^}]*\}"}
_NUMBER = r"^[^A-Za-z]*[0-9\uff10-\uff19]"
_ANY_GAME_DEFINITION = "any_game"


def schema_text() -> str:
    """The schema, as the content of a file."""
    return json.dumps(study_schema(), indent=1) + "\n"


def study_schema() -> _Schema:
    """The schema, in draft 7, which editors know best."""
    scenario = {"type": "object", "if": {"required": ["game"]}, "then": _by_game()}
    forms: dict[str, _Schema] = {
        **{name: {"anyOf": [*_forms(STUDY[name].shape), _NULL]} for name in ("title", "note", "seed")},
        "defaults": _scenario(ANY_GAME, but="name") | {"type": ["object", "null"]},
        "scenarios": {"type": "array", "minItems": 1, "items": scenario},
    }
    by_game = {name: game.keys for name, game in GAMES.items()} | {_ANY_GAME_DEFINITION: ANY_GAME}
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
    unnamed = {
        "if": _has("game", _spelling(GAMES)),
        "else": _keys_of(_ANY_GAME_DEFINITION) | _has("game", {"type": "string"}),
    }
    return {"allOf": [*named, unnamed]}


def _by_default_game() -> list[_Schema]:
    """A scenario that names no game has the keys of the one in `defaults`, and there must be one."""

    def default_is(game: _Schema) -> _Schema:
        return _has("defaults", _has("game", game))

    def scenarios_without_game(rule: _Schema) -> _Schema:
        return {"properties": {"scenarios": {"items": {"if": {"required": ["game"]}, "else": rule}}}}

    return [
        *({"if": default_is(_spelling([name])), "then": scenarios_without_game(_keys_of(name))} for name in GAMES),
        {"if": default_is(_spelling(GAMES)), "else": scenarios_without_game(_keys_of(_ANY_GAME_DEFINITION))},
        {"if": default_is({"type": "string"}), "else": scenarios_without_game({"required": ["game"]})},
    ]


def _has(key: str, value: _Schema) -> _Schema:
    return {"type": "object", "required": [key], "properties": {key: value}}


def _keys_of(game: str) -> _Schema:
    return {"allOf": [{"$ref": f"#/definitions/{game}"}]}


def _scenario(of_game: Keys, *, but: str = "") -> _Schema:
    """The schema of a scenario with a game's keys. Any key may be null, which cancels a default."""
    shared = {name: {"$ref": f"#/definitions/key_{name}"} for name in SCENARIO if name != but}
    return _mapping(shared | {name: _key(key, _NULL) for name, key in of_game.items()})


def _mapping(properties: dict[str, _Schema]) -> _Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _key(key: Key, *others: _Schema) -> _Schema:
    return {"description": key.description, **_value(key.shape, *others)}


def _value(shape: Shape, *others: _Schema) -> _Schema:
    """The schema of one value. A reference to a sweep, such as `${name}`, may stand in for any value."""
    forms = _forms(shape)
    forms += others if _TEXT in forms else [_SWEPT, *others]
    return {"anyOf": [form for place, form in enumerate(forms) if form not in forms[:place]]}


def _forms(shape: Shape) -> list[_Schema]:
    """The JSON Schemas that a shape allows. A value must match one of them."""
    match shape:
        case SimpleShape.TEXT:
            # The second form allows booleans without naming them, which would make an editor suggest true and false.
            return [_TEXT, {"not": {"type": ["array", "object", "null"]}}]
        case WholeNumber() | RealNumber():
            return [{"type": ["number", "string"], "pattern": _NUMBER, "patternErrorMessage": "Expected a number."}]
        case SimpleShape.FLAG:
            return [{"type": "boolean"}, _spelling(FLAG_WORDS)]
        case SimpleShape.BLANK:
            return [_NULL]
        case SimpleShape.ANYTHING:
            return [{}]
        case Choice(words, loose):
            return [{"enum": list(words)}, _spelling(words, loose=loose)]
        case OneOrList(item):
            return [*_forms(item), {"type": "array", "items": _value(item)}]
        case MappingOf(value):
            return [{"type": "object", "additionalProperties": _value(value)}]
        case Fields(keys):
            named = _mapping({name: _key(key) for name, key in keys.items()})
            return [named | {"patternProperties": {_SWEPT["pattern"]: {}}}]
        case AnyOf():
            return [form for one in shape.shapes for form in _forms(one)]


def _spelling(words: Collection[str], *, loose: bool = False) -> _Schema:
    """A string that is one of the words, in either case. A schema's patterns have no flag to ignore case."""
    patterns = (f"{WORD_SEPARATOR}*".join(["", *word.replace("_", ""), ""]) if loose else word for word in words)
    spelt = (re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", pattern) for pattern in patterns)
    message = f"Expected one of: {', '.join(words)}."
    return {"type": "string", "pattern": rf"^\s*({'|'.join(spelt)})\s*$", "patternErrorMessage": message}
