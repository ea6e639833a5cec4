"""Bridge: whole deals, with the language of the `dealer` program.

- `keys` and `scenario` turn a study's keys into a `Dealing`. `notation` reads and writes seats, cards and hands.
- `script/` reads dealer scripts, and prints what their actions ask for.
- `dealing/` makes the deals, `deal_files/` reads them from files, and `boards/` prints them.
- `functions/` has what an expression can ask about a deal. `solver/` finds double-dummy tricks for it, and `leads`
  compares opening leads.
- `features` finds out how the questions depend on the cards. From that, `exact/` enumerates classes of deals, and
  `direct/` samples rare conditions directly.
- `kernels/` has the compiled code that runs for each deal.

A *holding* is one seat's cards in one suit, as an integer with a bit for each rank; the two is the lowest bit. A deal
is 16 holdings, and holding number `4 * seat + suit` counts seats from North and suits from spades.
"""

from pathlib import Path

from cardsim.games.bridge.keys import KEYS
from cardsim.games.bridge.scenario import deal
from cardsim.query.game import GameDefinition

GAME = GameDefinition(KEYS, deal, Path(__file__).with_name("starter.yaml"))
