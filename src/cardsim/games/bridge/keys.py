"""The keys of a bridge scenario."""

from cardsim.games.bridge.notation import SEATS
from cardsim.text.keys import FLAG, TEXT, Choice, Fields, Key, OneOrList

_PARAMS = {digit: Key(TEXT, f"The text for ${digit} in the script.") for digit in "0123456789"}
_LEADS = {
    "contract": Key(TEXT, "The contract to lead against, such as 3NT or 4Hx."),
    "declarer": Key(Choice(SEATS), "Declarer's seat. The next seat's 13 cards must be in 'predeal'."),
    "vulnerable": Key(FLAG, "Whether declarer is vulnerable."),
    "only": Key(Choice(["defeats"]), "Ask only whether each lead beats the contract, which is far quicker."),
}
_COUNTS = {digit: Key(OneOrList(TEXT), f"The points for pt{digit}, from the ace down.") for digit in "0123456789"}

KEYS = {
    "predeal": Key(
        OneOrList(TEXT),
        "Fixed cards or lengths, as in 'south SAKx, HQ2', 'south AK32.Q2.JT98.765' or 'spades(north) == 5'.",
    ),
    "pointcount": Key(OneOrList(TEXT), "Other points for hcp, from the ace down, as in [4, 2.8, 1.8, 1, 0.4]."),
    "altcount": Key(Fields(_COUNTS), "Other points for pt0 to pt9, from the ace down, as in {0: [6, 4, 2, 1]}."),
    "dealer": Key(Choice(SEATS), "The dealer, for par and for exported boards."),
    "vulnerable": Key(
        Choice(["none", "ns", "ew", "all", "both"]), "Who is vulnerable, for par and for exported boards."
    ),
    "file": Key(TEXT, "A dealer script, relative to the study. The other keys add to it."),
    "params": Key(Fields(_PARAMS), "The script's parameters, as in {0: west}."),
    "deals": Key(
        TEXT, "Deals to measure in place of random ones: PBN, LIN, a .zrd library, a results folder or a link."
    ),
    "distinct": Key(FLAG, "With true a deal that the file of 'deals' repeats counts once."),
    "leads": Key(Fields(_LEADS), "Compare all the opening leads, as in {contract: 3NT, declarer: south}."),
    "direct": Key(FLAG, "With false every deal is dealt, even those that cannot match."),
}
