"""A board's par, as hand records write it."""

from typing import NamedTuple

from cardsim.games.bridge.boards.layouts import STRAINS
from cardsim.games.bridge.solver.par import par_of

_DECLARERS = {"N": [0], "E": [1], "S": [2], "W": [3], "NS": [0, 2], "EW": [1, 3]}


class BoardPar(NamedTuple):
    """A board's par."""

    score: int
    """North-South's."""
    contract: str
    """Such as `NS 4S=`, `W 3NT+1`, `EW 5DX-2` or `Pass`."""


def board_par(tricks: list[int], vulnerable: int, dealer: int) -> BoardPar:
    """The par for a table that is indexed by `4 * strain + declarer`."""
    par = par_of(tricks, vulnerable, dealer)
    if not par.level:
        return BoardPar(0, "Pass")
    (declarer, seats), (name, strain) = list(_DECLARERS.items())[par.seats], list(STRAINS.items())[par.strain]
    over = max(tricks[4 * strain + seat] for seat in seats) - 6 - par.level
    return BoardPar(par.score, f"{declarer} {par.level}{name}{'X' * par.doubled}{f'{over:+}' if over else '='}")
