"""`cardsim dealer` beside Debian's program. `make test-scripts` sets ALL_SCRIPTS, for every script and more deals."""

import math
import os
import re

import pytest

from cardsim import InputError
from tests.games.bridge import sample_scripts
from tests.oracles import debian
from tests.support import dealer, run_one

pytestmark = pytest.mark.skipif(not debian.PROGRAM, reason="Debian's dealer package is not installed")

EVERYTHING = bool(os.environ.get("ALL_SCRIPTS"))
CHOSEN = sample_scripts.ALL[:: 1 if EVERYTHING else 8]
SEEDS, CLASSIC_DEALS, SAMPLED_DEALS = (
    ((1, 77, 2**32 + 2**31), 300_000, 1_000_000) if EVERYTHING else ((5,), 50_000, 200_000)
)

VALUES = ["hcp(north)", "hcp(east, hearts)", "controls(south)", "loser(west)", "losers(north, clubs)", "cccc(east)"]
VALUES += ["quality(south, spades)", "hascard(west, TD)", "shape(north, any 5xxx - 5xxx + 5332, x6xx 4441)"]
VALUES += [f"pt{row}(south)" for row in range(10)] + ["ten(north, spade)", "c13(west)", "top3(east)", "aces(east)"]
VALUES += [f"score({v}, x{n}{s}, hcp(north) - 3)" for v in ("nv", "vul") for n in range(1, 8) for s in "CHN"]
VALUES += [
    "imps(hcp(north) * 15 - 150)",
    "-7 * spades(north) / 3 % 4",
    "not hcp(west) == 0",
    "aces(north) * 2000000000",
]
FEATURES = {
    "every function": "produce 3000 action printes(" + ', " ", '.join(VALUES) + r", \n)",
    "no action": "hcp(north) > 15",
    "layouts": "produce 7 action printall, printew, printcompact, printcompact(hcp(east)), printoneline(-5),",
    "long suits": "predeal north SAKQJT98765432 east HAKQJT987654 produce 5 action printall, print(east, north)",
    "print": 'produce 10 action average "before" 1, print(west), average 2',
    "pbn": "produce 18 action printpbn",
    "pbn with a dealer": "dealer west vulnerable ew produce 2 action printpbn",
    "strings": r'produce 2 action printes("a\n", "two' + '\nlines"' + r", \n, 1, 2)",
    "histograms": 'generate 999 action frequency (hcp(north), 5, 15), frequency "all" (spades(east) - 2, -2, 13), '
    'frequency "g" (hcp(north), 9, 11, hearts(south), 3, 4), average "x" hcp(north) * 1000, average spades(west) / 9',
    "first limit, last action": "produce 0 produce 3 produce 9 action printall action average 1",
    "bare conditions": "a = hcp(north) -1 a > 3 (a > 12)\npointcount 5 3 1 produce 3",
    "predeal": "predeal south SAK, HQ2, C north D432 predeal east CT produce 5",
    "all of west": "predeal west SAKQJT98765432 produce 500 action printoneline",
    "all cards": "predeal west SAKQJT98765432 north HAKQJT98765432 east DAKQJT98765432 south CAKQJT98765432 produce 2",
    "names": "conditionA=1 N=2 x=3 North=4 par=5 title=6 seed=7 ltc=8 deal=9 export=1 produce 1 conditionA "
    "action printes(N, x, North, par, title, seed, ltc, deal, export, 1and 1)",
    "rnd": 'r = rnd(100) hcp(north) > 9 and r < 50 or rnd(0) + rnd(3) == 1 produce 300 action average r, printes(r, '
    r'hcp(east) > 9 ? rnd(-9) : 0 * r, " ", rnd(r), \n), frequency (r, 0, 9, rnd(2), 0, 1), printoneline',
}  # fmt: skip


def comparable(output):
    """Without the time; and without the closing lines of PBN, which Debian's program toggles with each record."""
    varying = "Time needed" if "[Event" not in output else "Time needed|Generated|Produced|Initial random"
    return re.sub(f"({varying}).*\n", "", output).replace("-nan", "no deal matched")


@pytest.mark.parametrize("script", FEATURES.values(), ids=FEATURES)
@pytest.mark.parametrize("seed", [0, 2**32 - 5])
def test_classic_output_is_the_same_bytes(script, seed):
    assert debian.can_run(script.encode())
    assert comparable(dealer(script, "--classic", "-s", seed)) == comparable(debian.run(script.encode(), "-s", seed))


@pytest.mark.parametrize(
    "flags", ["-2", "-3", "-3 -0", "-v", "-vv -u", "-q -v", "-p2 -g 5000", "-g 7", "-g -1", "-s -3"]
)
def test_classic_flags(flags):
    script = b"predeal north SA hcp(east) > 11 produce 700 action printoneline" + b", printpbn" * ("q" in flags)
    arguments = ["-s", 9, *flags.split()]
    assert comparable(dealer(script, "--classic", *arguments)) == comparable(debian.run(script, *arguments))


@pytest.mark.parametrize("name", CHOSEN)
def test_a_real_script(name):
    path = sample_scripts.path_of(name)
    script = path.read_bytes()
    if not debian.can_run(script):
        try:
            output = dealer(script, "-g", 3000, "-p", 1, "-s", 1)
        except InputError as error:
            assert re.match(r"script:\d+:\d+: ", str(error))
        else:
            assert "Generated" in output
        return
    for seed in SEEDS:
        flags = ("-s", seed, "-g", CLASSIC_DEALS)
        assert comparable(dealer(script, "--classic", *flags)) == comparable(debian.run(script, *flags))
    assert_agrees_within_sampling_error(path)


def assert_agrees_within_sampling_error(path):
    """Debian's neighbouring deals are slightly alike, and there are many comparisons, so five errors are allowed."""
    script = path.read_bytes()
    theirs = debian.run(script, "-s", 1, "-q", "-g", SAMPLED_DEALS, "-p", 20_000)
    deals, matches = (int(re.findall(rf"{word} (\d+) hands", theirs)[-1]) for word in ("Generated", "Produced"))
    ours = run_one(game="bridge", file=path, trials=20 * deals, keep=0)
    share = (ours.scenarios["matches"][0] + matches) / (21 * deals)
    assert abs(matches - share * deals) <= 5 * math.sqrt(deals * share * (1 - share)) + 3
    means = re.findall(r"(?m)^(?:.*: )?(-?[0-9.]+(?:e[-+]\d+)?)$", theirs)[-len(ours.averages) :]
    for row, mean in (
        zip(ours.averages.itertuples(), means, strict=True) if matches >= 30 and len(ours.averages) else ()
    ):
        leeway = 5.2 * row.stddev / math.sqrt(matches) + 3 * (row.max - row.min) / matches + 1e-5 * abs(row.mean)
        assert abs(float(mean) - row.mean) <= leeway
