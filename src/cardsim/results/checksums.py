"""Checksums, which show whether stored work has been damaged."""

import hashlib
import json
from typing import Any


def checksum(content: Any) -> str:
    """The first 16 hex digits of the SHA-256 of some bytes."""
    return hashlib.sha256(content).hexdigest()[:16]


def checksummed_line(record: Any) -> str:
    """Encode a record as one line: a checksum, a blank, and the record's JSON."""
    line = json.dumps(record, separators=(",", ":"))
    return f"{checksum(line.encode())} {line}\n"


def read_checksummed_line(line: bytes) -> Any:
    """Decode such a line. Return None if the checksum does not match."""
    stated, _, content = line.removesuffix(b"\n").partition(b" ")
    return json.loads(content) if stated == checksum(content).encode() else None
