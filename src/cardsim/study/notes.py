"""Read a study's `title` and `note`, and its scenarios' notes. They are for people, and change no result."""

from collections.abc import Mapping

from cardsim.model.scenario import Preface
from cardsim.study.bounds import MAX_NOTE_CHARACTERS, MAX_TITLE_CHARACTERS
from cardsim.study.references import REFERENCE
from cardsim.study.sweeps import Combination, Sweep
from cardsim.text.entry import Entry


def read_preface(top: Mapping[str, Entry]) -> Preface:
    """The title and the note among a study's top-level keys. A title is one line."""
    title = " ".join(_read_text(top.get("title"), MAX_TITLE_CHARACTERS).split())
    return Preface(title, _read_text(top.get("note"), MAX_NOTE_CHARACTERS))


def read_note(entry: Entry | None, sweep: Sweep) -> str:
    """A scenario's note as it was written, once each `${name}` in it is known to stand for something."""
    note = _read_text(entry, MAX_NOTE_CHARACTERS)
    for match, at in entry.text().find_all(REFERENCE) if entry and note else ():
        sweep.check_name(match[1], at)
    return note


def fill_note(note: str, sweep: Sweep, labels: Combination) -> str:
    """A note with one combination's values put in. If they make it too long, its end is left out."""
    filled = REFERENCE.sub(lambda match: sweep.text_of(match[1], labels)[: MAX_NOTE_CHARACTERS + 1], note).strip()
    return filled if len(filled) <= MAX_NOTE_CHARACTERS else filled[: MAX_NOTE_CHARACTERS - 3] + "..."


def _read_text(entry: Entry | None, most: int) -> str:
    if not entry or entry.blank:
        return ""
    text = entry.text().value.strip()
    if len(text) > most:
        raise entry.key.error(f"{entry.key.quoted} has {len(text):,} characters, and {most:,} is the most")
    return text
