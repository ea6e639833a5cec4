"""A content hash of plain data. Stored work is found by these hashes."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A 128-bit hash, in hex, of values that JSON can hold. It must stay the same in every process and release."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
