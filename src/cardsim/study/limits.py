"""Read `trials`, `produce`, `precision` and `time`."""

import re
from collections.abc import Mapping

from cardsim.model.entry import Entry, read_number
from cardsim.model.scenario import Limits, Precision
from cardsim.model.text import Text

DEFAULT_TRIALS = 1_000_000
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_SPAN = re.compile(rf" *([0-9]{{1,12}}(?:\.[0-9]+)?) *({'|'.join(_UNIT_SECONDS)})(?![a-z])")


def read_limits(entries: Mapping[str, Entry], fallback: Limits | None) -> Limits:
    """A scenario's limits. If it gives none they are the fallback, or else the default trials."""
    limits = Limits(
        entries["trials"].whole_number() if "trials" in entries else None,
        entries["produce"].whole_number() if "produce" in entries else None,
        _read_precision(entries["precision"].text()) if "precision" in entries else None,
        read_seconds(entries["time"].text()) if "time" in entries else None,
    )
    return limits if any(limits) else fallback or Limits(DEFAULT_TRIALS)


def read_seconds(text: Text) -> float:
    """A length of time, such as `90s` or `1h30m`. A bare number is refused: Slurm would take it for minutes."""
    written = text.value.strip()
    seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in _SPAN.findall(written))
    if _SPAN.sub("", written) or not seconds:
        raise text.error(f"{text.quoted} is not a length of time: write it with a unit, as in 90s, 20m or 8h")
    return seconds


def _read_precision(text: Text) -> Precision:
    written = text.value.strip()
    number = read_number(written.removesuffix("%"))
    if number is None or not 1e-30 < number < 1e30:
        raise text.error(f"'precision' must be above 0, such as 1e-4 or, for a relative one, 1%; not {text.quoted}")
    relative = written.endswith("%")
    return Precision(float(number / 100 if relative else number), relative)
