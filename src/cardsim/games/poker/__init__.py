"""Poker: seventeen variants, and the course format, in which any hands may share cards.

A scenario's keys (`keys`) are read into a `Table` (`table`), which says who holds which known and dealt cards.
`dealing` turns that into values in a graph, and `description` into words. The rest is:

- `variants`: the rules of each kind of poker. `boards` and `stakes` read the keys for the boards and for the chips.
- `notation/` and `ranges/`: read cards, hands and ranges as users write them.
- `sampling/`: draw hands from ranges. `exact/`: enumerate deals instead.
- `spots/`: enumerate many rows of fixed hands through one program. `batching` finds scenarios to answer together.
- `functions/`: what an expression can ask. `aspects` is how each function tells `exact/` what it looks at.
- `scales`: the labels of values in results. `sweeps`: the lists of all starting hands and all flops.
  `likelihood` weighs the scenarios that those make.
- `range_grid`: a range as `cardsim range` shows it.
- `kernels/`: the compiled code that deals and ranks.

Throughout, a *seat* is a player's number, from 0. The *pack* is the cards that can still be dealt: the deck, less the
known and dead cards. A *slot* is one card of a hand or a board, which is either known or dealt. Two hands *clash* if
they share a card.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cardsim.games.poker import likelihood
from cardsim.games.poker.dealing import deal
from cardsim.games.poker.keys import KEYS
from cardsim.games.poker.scales import STARTING_HANDS
from cardsim.games.poker.sweeps import all_flops, starting_hands
from cardsim.model.batch import Batch
from cardsim.query.game import Batching, GameDefinition


def _find_batches(*arguments: Any) -> Iterable[Batch]:
    from cardsim.games.poker.batching import find_batches  # it needs NumPy and Arrow

    return find_batches(*arguments)


GAME = GameDefinition(
    KEYS,
    deal,
    Path(__file__).with_name("starter.yaml"),
    alternatives=("players", "hands", "file"),
    sweeps={likelihood.STARTING_HANDS: starting_hands, likelihood.ALL_FLOPS: all_flops},
    sweep_scales=(STARTING_HANDS,),
    batching=Batching(("players", "board", "dead"), ("variant",), _find_batches),
    check_lists=likelihood.check_lists,
)
