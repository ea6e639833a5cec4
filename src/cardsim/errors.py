"""The errors that cardsim reports to its users, and functions that help to word their messages."""

import contextlib
import difflib
import errno
import re
from collections.abc import Iterable, Iterator

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]")
_NO_MEMORY = re.compile(
    "failed to map segment from shared object|cannot map zero-fill pages|[Cc]annot allocate memory|std::bad_alloc"
    "|can't start new thread|Failed to launch worker thread|can't allocate (read )?lock"
)
"""What the loader, C++, Python and Arrow say when there is no room for a library, an object or a thread's stack."""

PLUS_HINT = "; leave out the leading '+', which may have been pasted from a diff"
"""To append to an error about text that starts with a plus sign."""


class InputError(ValueError):
    """A mistake in what cardsim was given. The message says where it is and what is likely wrong."""


class NoDealError(InputError):
    """The cards and ranges leave nothing to deal. A sweep over every flop skips the flops that raise this."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
        self.place, self.cause = place, cause

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.place, self.cause)


class NotCombinableError(Exception):
    """A sweep has no overall figures. The message says why, as a clause."""


class RunError(RuntimeError):
    """A failure that is no fault of the input, such as a full disk or a cluster that does not answer."""


class OutOfMemoryError(RunError):
    """The system refused cardsim the memory that it needed."""


@contextlib.contextmanager
def reporting_out_of_memory(folder: object = None) -> Iterator[None]:
    """Raise `OutOfMemoryError` if the block runs out of memory. This also works as a decorator.

    `folder` is where the work so far is saved, for the message.
    """
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        release_frames(error)
        message = "cardsim ran out of memory: allow it more, or ask for fewer workers, groups, bins or kept deals"
        if folder is not None:
            message += f". The saved work is in '{abridged(str(folder))}', and a run there goes on from it"
        raise OutOfMemoryError(message) from None


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether an error is due to a lack of memory, or was raised while handling one that is.

    NumPy's and Arrow's errors for that are kinds of `MemoryError`. A user's text is never searched for the words.
    """
    while error is not None:
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
            return True
        may_quote_input = isinstance(error, ValueError | LookupError | RunError) or getattr(error, "filename", None)
        if not may_quote_input and _NO_MEMORY.search(str(error)):
            return True
        error = None if isinstance(error, RunError) else error.__context__  # a `RunError` is already worded
    return False


def release_frames(error: BaseException) -> None:
    """Free the local variables in an error's traceback, so that there is memory to handle the error."""
    entry = error.__traceback__
    while entry:
        with contextlib.suppress(RuntimeError):  # this call is still running
            entry.tb_frame.clear()
        entry = entry.tb_next


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion of the most similar known word, to append to a message. It is empty if no word is similar.

    >>> did_you_mean("trails", ["trials", "produce"])
    "; did you mean 'trials'?"
    """
    by_lower_case, word = {choice.lower(): choice for choice in known}, word.lower()[:100]
    nearest = [one for one in difflib.get_close_matches(word, by_lower_case, n=5, cutoff=0.65) if _is_typo(word, one)]
    nearest.sort(key=lambda choice: sorted(choice) != sorted(word))  # swapped letters are the likeliest typo
    return f"; did you mean '{abridged(by_lower_case[nearest[0]])}'?" if nearest else ""


def _is_typo(word: str, known: str) -> bool:
    """Whether a word may be a typo for a known word, and is not just a different word that looks like it."""
    if sorted(word) == sorted(known) or word in known or known in word:
        return True
    one_letter_off = len(word) == len(known) and word[0] == known[0] and sum(map(str.__ne__, word, known)) == 1
    return one_letter_off or difflib.SequenceMatcher(None, word, known).ratio() >= 0.8


def offer(word: str, known: Iterable[str]) -> str:
    """A suggestion of the most similar known word, or else a list of them all, to append to a message."""
    if word.startswith("+ "):
        return PLUS_HINT
    choices = list(known)
    is_clear = len(word) > 1 or len(choices) > 2  # one letter could be short for either of two opposites
    return (is_clear and did_you_mean(word, choices)) or f"; choose from {', '.join(choices)}"


def quote(text: str) -> str:
    """A user's text, in quotes, on one line and short enough for a message."""
    flat = printable(" ".join(text.split(maxsplit=60)[:60])[:61])
    return f"'{flat}'" if len(flat) <= 60 else f"'{flat[:57]}...'"


def abridged(text: str) -> str:
    """A path or a name, made printable for a message. If it is absurdly long, its middle is left out."""
    return printable(text if len(text) <= 400 else f"{text[:200]}...{text[-200:]}")


def printable(text: str) -> str:
    """The text with line breaks, terminal codes and invisible characters escaped, so that they have no effect."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def display_width(text: str) -> int:
    """The columns that printable text takes up in a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def plural(count: int, noun: str) -> str:
    """A count with its noun: `1 card`, `2 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
