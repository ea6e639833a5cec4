"""The functions that every game has, and the errors for names and calls that are wrong."""

from collections.abc import Collection, Iterable, Mapping

from cardsim.errors import InputError, did_you_mean
from cardsim.query.functions import Function
from cardsim.query.game import Vocabulary
from cardsim.query.parsing.scanner import KEYWORDS
from cardsim.query.parsing.syntax import Call
from cardsim.query.parsing.tokens import NAME, comma_hint
from cardsim.text.located import Text

GENERAL_FUNCTIONS = {
    "min": ("min(a, b, ...)", range(1, 2**31)),
    "max": ("max(a, b, ...)", range(1, 2**31)),
    "abs": ("abs(x)", range(1, 2)),
    "between": ("between(x, low, high)", range(3, 4)),
}
"""The functions that every game has and that take fractions too, each with its usage and its numbers of arguments."""


def check_new_name(name: Text, vocabulary: Vocabulary) -> None:
    """Check that a definition may have this name."""
    if not NAME.fullmatch(name.value):
        raise name.error(f"{name.quoted} cannot be a name: use a letter, then letters, digits or _")
    if name.value in KEYWORDS or name.value in vocabulary.words:
        raise name.error(f"{name.quoted} already has a meaning in expressions: choose another name")


def check_call(call: Call, functions: Mapping[str, Function], defined: Collection[str]) -> None:
    """Check that a function exists, and takes this many arguments."""
    name = call.name.value
    if function := functions.get(name):
        usage, counts = function.usage_with_hint, function.arguments
    elif name in GENERAL_FUNCTIONS:
        usage, counts = GENERAL_FUNCTIONS[name]
    elif name in defined:
        raise call.text.marked_error(f"{call.name.quoted} has no parameters, so write it without brackets")
    else:
        raise unknown_function(call.name, [*functions, *GENERAL_FUNCTIONS], [*KEYWORDS, *defined])
    if len(call.arguments) not in counts:
        advice = f"write it as {usage}{comma_hint(call.text)}"
        raise call.text.marked_error(f"wrong number of arguments for '{name}': {advice}")


def not_a_value(
    text: Text, vocabulary: Vocabulary, functions: Mapping[str, Function], defined: Collection[str]
) -> InputError:
    """The error for a name that has no value by itself."""
    name = text.value
    if name in functions:
        return text.marked_error(f"{text.quoted} needs arguments, as in {functions[name].usage_with_hint}")
    if name in GENERAL_FUNCTIONS:
        return text.marked_error(f"{text.quoted} needs arguments, as in {GENERAL_FUNCTIONS[name][0]}")
    if name.startswith('"'):
        return text.marked_error(f"{text.quoted} is a label, so it can only be compared with a value that has labels")
    if name in vocabulary.words:
        example = next(iter(vocabulary.functions.values())).usage
        return text.marked_error(f"{text.quoted} is not a number: give it to a function, as in {example}")
    known = [*vocabulary.constants, *functions, *vocabulary.words, *KEYWORDS, *defined]
    return text.marked_error(f"unknown name {text.quoted}{did_you_mean(name, known)}")


def unknown_function(name: Text, functions: Iterable[str], other_words: Iterable[str]) -> InputError:
    """An error that offers a close guess, or else lists the functions."""
    listed = sorted(function for function in functions if NAME.fullmatch(function))
    hint = did_you_mean(name.value, [*listed, *other_words]) or f"; the functions here are {', '.join(listed)}"
    return name.marked_error(f"unknown function {name.quoted}{hint}")
