"""The arithmetic card game: combine some cards with + - * / to make a target number.

This package registers two games for studies. In `arithmetic` a deal is one hand and its target. In `knock` a deal is a
whole game among model players.

- `rules`: the deck, the allowed operations, and the checker of answers.
- `solver`: finds the solutions of one puzzle, in plain Python. `cardsim solve` and the window use it.
- `knock`: the rules of a whole game, the model players, and `game: knock`.
- `keys`: the study keys of both games.
- `dealing` and `functions`: the deals of `game: arithmetic`, and what expressions can ask about them.
- `hands` and `tables`: a study solves every distinct hand once, and each deal looks its hand up in a table.
- `kernels`: the compiled code that deals hands, fills those tables and plays whole games.
"""

from pathlib import Path

from cardsim.games.arithmetic import dealing, keys
from cardsim.games.arithmetic.knock import dealing as whole_games
from cardsim.query.game import GameDefinition

_HERE = Path(__file__).parent

GAMES = {
    "arithmetic": GameDefinition(keys.KEYS, dealing.deal, _HERE / "starter.yaml", alternatives=("cards", "operands")),
    "knock": GameDefinition(keys.KNOCK_KEYS, whole_games.deal, _HERE / "knock" / "starter.yaml"),
}
