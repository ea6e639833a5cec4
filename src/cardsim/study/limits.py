"""Read `trials`, `produce`, `precision` and `time`."""

from collections.abc import Mapping

from cardsim.model.scenario import Limits, Precision
from cardsim.text.entry import Entry, number_hint, read_number, read_seconds
from cardsim.text.located import Text

DEFAULT_TRIALS = 1_000_000
LIMIT_KEYS = ("trials", "produce", "precision", "time")


def read_limits(entries: Mapping[str, Entry], fallback: Limits | None) -> Limits:
    """Read a scenario's limits. If it gives none, use the fallback, or without one the default number of trials."""
    limits = Limits(
        entries["trials"].whole_number() if "trials" in entries else None,
        entries["produce"].whole_number() if "produce" in entries else None,
        read_precision(entries["precision"].text()) if "precision" in entries else None,
        read_seconds(entries["time"].text()) if "time" in entries else None,
    )
    return limits if any(limits) else fallback or Limits(DEFAULT_TRIALS)


def read_precision(text: Text) -> Precision:
    """Read a standard error, or with `%` a relative one."""
    written = text.plain().value.strip()
    number = read_number(written.removesuffix("%"))
    if number is None or not 1e-30 < number < 1e30:
        wanted = "above 0, such as 1e-4 or, for a relative one, 1%"
        raise text.error(f"'precision' must be {wanted}; not {text.quoted}{number_hint(text)}")
    relative = written.endswith("%")
    return Precision(float(number / 100 if relative else number), relative)
