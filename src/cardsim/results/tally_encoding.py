"""Turn a tally into the JSON data that a checkpoint stores, and back."""

from typing import Any

from cardsim.model.tally import Moments, Tally


def encode_tally(tally: Tally) -> dict[str, Any]:
    """The tally as data that `json` can write."""
    return {
        "deals": tally.deals,
        "matches": tally.matches,
        "counts": {name: list(table.items()) for name, table in tally.counts.items()},
        "moments": {name: list(table.items()) for name, table in tally.moments.items()},
    }


def decode_tally(data: dict[str, Any]) -> Tally:
    """The tally that `encode_tally` was given."""
    counts = {name: {tuple(key): count for key, count in cells} for name, cells in data["counts"].items()}
    moments = {name: {tuple(key): Moments(*cell) for key, cell in cells} for name, cells in data["moments"].items()}
    return Tally(data["deals"], data["matches"], counts, moments)
