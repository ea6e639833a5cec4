"""What an outside solver has found, in the form in which it is stored and sent.

An answer is a record of `KEY_BYTES` that name a question, and then a byte each for the least and the greatest value
that is still possible. A solver may settle only part of a question, so two answers to it can narrow each other.
"""

import bisect
import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

KEY_BYTES = 15
ANSWER_BYTES = KEY_BYTES + 2
ANSWERS_PATH = Path("_cardsim", "solved", "answers")
"""Where a results folder has them."""

Bounds: TypeAlias = tuple[int, int]


def narrowed(first: Bounds, second: Bounds | None) -> Bounds:
    """What two pairs of bounds say together."""
    return (max(first[0], second[0]), min(first[1], second[1])) if second else first


def encode_answers(answers: Mapping[bytes, Bounds]) -> bytes:
    """A record for each answer, in any order."""
    return b"".join(key + bytes(bounds) for key, bounds in answers.items())


def merge_answers(parts: Iterable[bytes]) -> bytes:
    """All the answers in some runs of records, sorted, and with one for each question."""
    if not (content := b"".join(parts)):
        return b""
    import numpy as np

    records = np.sort(np.frombuffer(content, f"V{ANSWER_BYTES}")).view(np.uint8).reshape(-1, ANSWER_BYTES)
    keys = records[:, :KEY_BYTES]
    starts = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)])
    merged = records[starts]
    merged[:, -2] = np.maximum.reduceat(records[:, -2], starts)
    merged[:, -1] = np.minimum.reduceat(records[:, -1], starts)
    return merged.tobytes()


def find_answer(merged: bytes, key: bytes) -> Bounds | None:
    """Look a question up in what `merge_answers` has made."""
    starts = range(0, len(merged), ANSWER_BYTES)
    start = ANSWER_BYTES * bisect.bisect_left(starts, key, key=lambda at: merged[at : at + KEY_BYTES])
    return (merged[start + KEY_BYTES], merged[start + KEY_BYTES + 1]) if merged.startswith(key, start) else None


def file_name(content: bytes) -> str:
    """The name of a file of answers, which is its checksum."""
    return hashlib.sha256(content).hexdigest()[:16]


def answer_files(results_folder: Path) -> list[Path]:
    """The files of answers in a results folder. One whose name does not fit its content is damaged."""
    return sorted((results_folder / ANSWERS_PATH).glob("[0-9a-f]" * 16))
