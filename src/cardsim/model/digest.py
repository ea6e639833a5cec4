"""Short, stable names for content."""

import hashlib
import json


def digest(*parts: object) -> str:
    """128 bits that stand for plain values, the same in every process and release."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
