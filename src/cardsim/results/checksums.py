"""Checksums, by which stored work shows any damage."""

import hashlib
import json
from typing import Any


def checksum(content: Any) -> str:
    """Sixteen hex digits that stand for some bytes."""
    return hashlib.sha256(content).hexdigest()[:16]


def seal(record: Any) -> str:
    """One line of JSON, after its checksum."""
    line = json.dumps(record, separators=(",", ":"))
    return f"{checksum(line.encode())} {line}\n"


def unseal(line: bytes) -> Any:
    """The record on a sealed line, or None if it is damaged."""
    stated, _, content = line.removesuffix(b"\n").partition(b" ")
    return json.loads(content) if stated == checksum(content).encode() else None
