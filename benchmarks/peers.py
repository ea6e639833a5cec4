"""The rates of the programs that cardsim replaces."""

import os
import shutil

from benchmarks.measuring import MissingPeerError, command_seconds, new_folder, timed


def eval7_rate() -> float:
    """Showdowns a second for AsAh against KsKh."""
    try:
        import eval7
    except ImportError:
        raise MissingPeerError("eval7 is missing: pip install eval7") from None
    hand, rival, trials = [eval7.Card("As"), eval7.Card("Ah")], eval7.HandRange("KsKh"), 15_000_000
    return trials / timed(lambda: eval7.py_hand_vs_range_monte_carlo(hand, rival, [], trials))


def dealer_rate(condition: str) -> float:
    """Deals a second for Debian's dealer, printing none of them."""
    program = shutil.which("dealer", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not program:
        raise MissingPeerError("dealer is missing: apt install dealer")
    script, deals = new_folder() / "script", 1_500_000
    script.write_text(f"generate {deals}\nproduce {deals}\ncondition {condition}\naction\n")
    return deals / command_seconds([program, script])
