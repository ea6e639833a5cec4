"""The rates of the programs that cardsim replaces."""

import os
import random
import shlex
import subprocess
from collections.abc import Sequence
from typing import Any

from benchmarks.measuring import MissingPeerError, command_seconds, new_folder, timed
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.games.poker.variants import VARIANTS
from tests.oracles import debian


def eval7_rate() -> float:
    """Showdowns a second for AsAh against KsKh."""
    try:
        import eval7
    except ImportError:
        raise MissingPeerError("eval7 is missing: pip install eval7") from None
    hand, rival, trials = [eval7.Card("As"), eval7.Card("Ah")], eval7.HandRange("KsKh"), 15_000_000
    return trials / timed(lambda: eval7.py_hand_vs_range_monte_carlo(hand, rival, [], trials))


def debian_dealer() -> str:
    """The program's path."""
    if not debian.PROGRAM:
        raise MissingPeerError("dealer is missing: apt install dealer")
    return debian.PROGRAM


def outside_command(variable: str) -> list[str]:
    """A peer that was built by hand, and is named by an environment variable."""
    if variable not in os.environ:
        raise MissingPeerError(f"set {variable} to a command, as docs/speed.md says")
    return shlex.split(os.environ[variable])


def release_seconds(arguments: Sequence[Any], **env: str) -> float:
    """The time that the release's command takes."""
    command = [*outside_command("CARDSIM_RELEASE_PYTHON"), "-m", "cardsim", *arguments]
    return command_seconds(command, 1, PYTHONPATH="", **env)


def dealer_rate(command: Sequence[str], condition: str, deals: int) -> float:
    """Deals a second for a dealer program, printing none of them."""
    script = new_folder() / "script"
    script.write_text(f"generate {deals}\nproduce {deals}\ncondition {condition}\naction average 1\n")
    return deals / command_seconds([*command, script])


def ompeval(arguments: Sequence[str]) -> float:
    """What the command in `OMPEVAL` prints. docs/speed.md says what that is."""
    return float(subprocess.check_output([*outside_command("OMPEVAL"), *arguments]))


def _poker_equity() -> Any:
    try:
        import poker_equity
    except ImportError:
        raise MissingPeerError("poker-equity is missing: pip install poker-equity") from None
    return poker_equity


def poker_equity_rate(variant: str, players: Sequence[str], board: str = "") -> float:
    """Showdowns a second for poker-equity, on one thread."""
    peer, trials = _poker_equity(), 1_000_000
    return trials / timed(lambda: peer.chunk_from_text(variant, list(players), board, samples=trials, threads=1))


def poker_equity_exact_rate(variant: str) -> float:
    """How many random heads-up flops poker-equity enumerates in a second."""
    peer, chance, hole = _poker_equity(), random.Random(1), 2 * VARIANTS[variant].hole
    deals = ["".join(chance.sample(CARD_LETTERS, hole + 3)) for _ in range(1000)]
    spots = [([cards[:hole], cards[hole : 2 * hole]], cards[2 * hole :]) for cards in deals]
    return len(spots) / timed(lambda: [peer.exact_from_text(variant, hands, board) for hands, board in spots])
