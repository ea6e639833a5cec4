"""The study keys of both games, and reading a deck and rules from them.

`cardsim solve` reads its flags this way too.
"""

import contextlib
import dataclasses
import re
from collections.abc import Iterator, Mapping

from cardsim.errors import InputError
from cardsim.games.arithmetic.knock.game import ENDINGS, MAX_LIMIT, MAX_PLAYERS
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.games.arithmetic.rules.notation import (
    list_words,
    read_cards,
    read_span,
    warn_of_hand_size,
    warn_of_one_card,
)
from cardsim.games.arithmetic.rules.ruleset import (
    INTERMEDIATES,
    OPERATIONS,
    PRESETS,
    STANDARD,
    TYPESET_SIGNS,
    USES,
    DeckAndRules,
    Rules,
    operation_named,
)
from cardsim.text.entry import Entry
from cardsim.text.keys import (
    FLAG,
    NUMBER,
    TEXT,
    AnyOf,
    Choice,
    Fields,
    Key,
    MappingOf,
    OneOrList,
    RealNumber,
    WholeNumber,
)
from cardsim.text.located import Text

_MOST_VALUES = 1000
_COPIES = WholeNumber(1, 1000)
_OPERATIONS = OneOrList(AnyOf(Choice(OPERATIONS), TEXT))
_PRESET_KEYS = {
    "preset": Key(Choice(PRESETS), "A known game, as a starting point for the other keys."),
    "cards": Key(NUMBER, "How many cards are dealt. By default, 4."),
    "values": Key(
        AnyOf(OneOrList(TEXT), MappingOf(_COPIES)),
        "The deck: 1-10, or [1-10, 25], or with copies, {1-10: 2, 25: 1}.",
        reads_spans=True,
    ),
    "copies": Key(AnyOf(_COPIES, Choice(["unlimited"])), "How many there are of each value. By default, 4."),
    "target": Key(
        AnyOf(Choice(["card"]), TEXT),
        "The number to make: one more card, a number, or a span, 100-999.",
        reads_spans=True,
    ),
    "operations": Key(_OPERATIONS, "What may be done with the cards. By default add, subtract, multiply and divide."),
    "intermediates": Key(Choice(INTERMEDIATES), "What a step may give. By default, fractions."),
    "use": Key(Choice(USES), "Whether an answer takes all the cards, which is the default, or some."),
}
KEYS = _PRESET_KEYS | {
    "operands": Key(OneOrList(TEXT), "Chosen cards, in place of dealt ones, as in [1, 3, 4, 6] or [A, 2, J, K]."),
    "distinct": Key(FLAG, "With true each different hand counts once, however likely it is to be dealt."),
}

_STYLE_KEYS = {
    "name": Key(TEXT, "Names this style of play in the results."),
    "skill": Key(RealNumber(0, 1), "From 0 to 1: the chance of spotting each solution."),
    "speed": Key(RealNumber(0.01, 100), "How fast the player thinks, where 1 is usual."),
    "bluff": Key(RealNumber(0, 1), "From 0 to 1: the chance of knocking regardless."),
}
BARRING_KEYS = {
    "cycle": Key(OneOrList(_OPERATIONS), "What each round bars, in turn, as in [none, divide, [add, subtract]]."),
    "random": Key(OneOrList(_OPERATIONS), "The same, but each round draws from the list."),
}
KNOCK_KEYS = _PRESET_KEYS | {
    "players": Key(
        AnyOf(WholeNumber(2, MAX_PLAYERS), OneOrList(Fields(_STYLE_KEYS))),
        "How many model players, or a list of their styles.",
    ),
    "ending": Key(Choice(ENDINGS), "Whether reaching the limit ends the game, or puts that player out."),
    "limit": Key(WholeNumber(1, MAX_LIMIT), "The points at which a player loses. By default, 3."),
    "timer": Key(TEXT, "The time for a round, as in 20s. By default there is none."),
    "barred": Key(
        AnyOf(Choice(BARRING_KEYS), Fields(BARRING_KEYS), OneOrList(_OPERATIONS)),
        "Bar other operations from round to round.",
    ),
    "face_down": Key(WholeNumber(least=0), "How many cards are hidden until someone is picked."),
    "spare": Key(FLAG, "With true there is one more card, which whoever is picked may turn up and use."),
}


def read_preset(entries: Mapping[str, Entry], most_cards: int, most_value: int) -> DeckAndRules:
    """Read a deck and rules.

    They start as the named preset, or as the standard game, and the other keys change them.
    """
    deck, rules = PRESETS[entries["preset"].choice()] if "preset" in entries else STANDARD
    rules = Rules(
        read_operations(entries["operations"]) if "operations" in entries else rules.operations,
        entries["intermediates"].choice() if "intermediates" in entries else rules.intermediates,
        entries["use"].choice() if "use" in entries else rules.use,
    )
    if "values" in entries or "copies" in entries:
        deck = _with_pack(deck, entries, most_value)
    if "cards" in entries:
        deck = dataclasses.replace(deck, cards=entries["cards"].whole_number(most=most_cards))
    if "target" in entries:
        target = entries["target"]
        targets = None if target.word == "card" else read_span(target.text(), "the target", -most_value, most_value)
        deck = dataclasses.replace(deck, targets=targets)
    if "operands" in entries:
        deck = _with_operands(deck, entries, most_cards, most_value)
    return DeckAndRules(deck, rules)


def read_operations(entry: Entry) -> list[str]:
    """Read a list of operations, given by name or by sign. The word `none` adds no operation."""
    names = []
    for word in list_words(entry.texts()):
        with located(word):
            spelt = word.value.lower().translate(TYPESET_SIGNS)
            signs = spelt if re.fullmatch(r"[-+*/^x]+", spelt) and spelt != "**" else [spelt]
            names += [operation_named(sign) for sign in signs if sign != "none"]
    return names


@contextlib.contextmanager
def located(at: Text) -> Iterator[None]:
    """Add a file and a line to any `InputError` that the block raises. The rules' own errors have neither."""
    try:
        yield
    except InputError as error:
        raise at.error(str(error)) from None


def _with_operands(deck: Deck, entries: Mapping[str, Entry], most_cards: int, most_value: int) -> Deck:
    """The deck with the hand that `operands` chooses.

    An unusual hand size gets a warning, unless `cards` confirms it.
    """
    entry = entries["operands"]
    words = list_words(entry.texts())
    operands, written = tuple(read_cards(words, most_value)), [word.value for word in words]
    if not 1 <= len(operands) <= most_cards or ("cards" in entries and deck.cards != len(operands)):
        wanted = f"'cards' says {deck.cards}" if "cards" in entries else f"there may be 1 to {most_cards}"
        raise entry.error(f"there are {len(operands)} operands here, and {wanted}")
    if "cards" not in entries:
        if "preset" in entries:
            warn_of_hand_size(entry.at, written, operands, entries["preset"].word)
        else:
            warn_of_one_card(entry.at, written, operands, deck.targets or deck.values)
    return dataclasses.replace(deck, cards=len(operands), operands=operands)


def _with_pack(deck: Deck, entries: Mapping[str, Entry], most_value: int) -> Deck:
    """The deck with the cards that `values` and `copies` describe."""
    copies: dict[int, int | None] = {}
    for span, count, at in _value_spans(deck, entries, most_value):
        if len(copies) + len(span) > _MOST_VALUES:
            raise at.error(f"a deck may have {_MOST_VALUES:,} values, and with {at.quoted} this has more")
        if twice := copies.keys() & span:
            raise at.error(
                f"the value {min(twice)} is listed twice: give its number of cards, as in {{{min(twice)}: 2}}"
            )
        copies |= dict.fromkeys(span, count)
    if not copies:
        raise entries["values"].key.error("'values' has no value")
    values = tuple(sorted(copies))
    counts = tuple(copies[value] or 0 for value in values)
    return dataclasses.replace(deck, values=values, copies=counts if all(counts) else None)


def _value_spans(deck: Deck, entries: Mapping[str, Entry], most_value: int) -> list[tuple[range, int | None, Text]]:
    """Each span of values, with its number of copies (None for unlimited) and the text to blame in an error."""
    copies = None if deck.copies is None else max(deck.copies) if len(set(deck.copies)) == 1 else 4
    if "copies" in entries:
        copies = None if entries["copies"].word == "unlimited" else entries["copies"].whole_number()
    if "values" not in entries:
        return [(range(value, value + 1), copies, entries["copies"].at) for value in deck.values]
    values = entries["values"]
    if not isinstance(values.content, Mapping):
        return [(read_span(word, "a value", 0, most_value), copies, word) for word in list_words(values.texts())]
    if "copies" in entries:
        raise entries["copies"].key.error("'values' gives each value its own copies here, so leave out 'copies'")
    return [
        (read_span(field.key, "a value", 0, most_value), field.whole_number(), field.key)
        for field in values.fields().values()
    ]
