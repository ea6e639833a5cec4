"""A results folder as pandas DataFrames."""

from pathlib import Path
from typing import TYPE_CHECKING

from cardsim.model.errors import InputError, did_you_mean, plural, quote
from cardsim.results.folder import DEALS_FILE, Folder

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """The tables of a study. `cardsim.run` and `cardsim.load` make these.

    Attributes:
        scenarios: A row for each scenario.
        equity: A row for each poker player, overall and in each group.
        averages: A row for each average, overall and in each group.
        frequencies: A row for each bin of each histogram.
        seed: The seed that gives these deals again.
        folder: Where the tables are.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = Folder(folder.absolute())
        manifest = Folder(folder).require()
        if not self._folder.table("scenarios").exists() or not manifest:
            raise InputError(
                f"'{folder}' has no tables yet: let its run finish, or merge its shards with 'cardsim merge'"
            )
        self._deals: dict[str, str] = manifest["deals"]
        self.folder = self._folder.path
        self.seed: int = manifest["seed"]
        self.scenarios = _read(self._folder.table("scenarios"))
        self.equity = _read(self._folder.table("equity"))
        self.averages = _read(self._folder.table("averages"))
        self.frequencies = _read(self._folder.table("frequencies"))

    def deals(self, name: str) -> "pd.DataFrame":
        """The deals that a scenario kept, read when asked for."""
        if name in self._deals:
            return _read(self._folder.deals / self._deals[name] / DEALS_FILE)
        names = list(self.scenarios["scenario"])
        if name in names:
            raise InputError(f"the scenario {quote(name)} kept no deals: give it a 'keep'")
        raise InputError(f"there is no scenario {quote(str(name))}{did_you_mean(str(name), names)}")

    def __repr__(self) -> str:
        return f"<cardsim.Results: {plural(len(self.scenarios), 'scenario')} in '{self.folder}'>"


def _read(path: Path) -> "pd.DataFrame":
    import pandas as pd

    try:
        with path.open("rb") as file:
            return pd.read_parquet(file)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(f"cannot read '{path}': {cause}. Running the study again rewrites it") from None
