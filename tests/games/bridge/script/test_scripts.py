import collections
import math
import re
from fractions import Fraction

import pytest

import cardsim
from cardsim import InputError
from tests.oracles import bridge
from tests.support import dealer, planned, run_one

ONE_SUIT_EACH = "predeal north SAKQJT98765432 east HAKQJT98765432 south DAKQJT9876543, C2 produce 1 "


def test_the_published_first_deal_of_debians_stream():
    assert dealer("produce 1 action printoneline", "--classic", "-s", 1, "-v") == (
        "n 2.T98.K752.KJT84 e 5.J7642.986.9763 s AQ8.AQ5.QJT.AQ52 w KJT97643.K3.A43. \n"
    )


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("predeal south SAK action average hascard(south,AS)", "1\n"),
        ("predeal north SAKQJT,HAKQJ,DAKQJ action average losers(north)", "0\n"),
        ("conditionA=1 conditionA action average conditionA", "1\n"),
        ("\ufeffaction average -(1000) # a note\r\n// and no last line end", "-1000\n"),
        ('/* <>EOF é */ action average "é" 2000000000', "é: 2e+09\n"),
        ('0 action average "a" 1', "a: no deal matched\n"),
        ("action average 12.5, average .25, average 0.29, average 3", "1250\n25\n29\n3\n"),
        ("action average " + " + ".join(["shape(north, xxxx)"] * 50), "50\n"),
        (
            ONE_SUIT_EACH + "altcount 2 1 1.5 action average pt2(north), average hcp(north), average tens(north)",
            "151\n10\n1\n",
        ),
        (
            ONE_SUIT_EACH + 'action printrpt("a", 1, north, EW)',
            " 'a',1,n AKQJT98765432... ,e .AKQJT98765432.. w ..2.AKQJT9876543 \n",
        ),
        (
            ONE_SUIT_EACH + "action export(NS), export(west)",
            "-N SAKQJT98765432  -S DAKQJT9876543,C2 \n-W D2,CAKQJT9876543 \n",
        ),
        (ONE_SUIT_EACH + "action printes(shape{south, 2-m(xxx):d>11}, ltc(west))", "1100"),
        (
            "ltc=1 par=2 deal=3 trix=4 both=5 printns=6 opc=7 produce 1 "
            "action printrpt(ltc, par, deal, trix, both+printns+opc)",
            " 1,2,3,4,18\n",
        ),
    ],
)
def test_a_scripts_output(script, output):
    assert dealer(script, "-v") == output


def test_dealerv2s_statements():
    script = (
        'title "Lesson $0" seed 5 startboard 14 vulnerable both produce 2 opener west\n hcp($0) > $1 action printpbn'
    )
    flags = ("--param", "0=east", "--param", "1=19")
    output = dealer(script, *flags)
    assert re.findall(r'\[(?:Board|Dealer|Vulnerable) "(\w+)', output) == ["14", "E", "All", "15", "S", "All"]
    assert all(bridge.points(hand) > 19 for hand in re.findall(r'"N:\S+ (\S+)', output))
    assert re.search(r"\nLesson \$0\nGenerated \d+ hands\nProduced 2 hands\nInitial random seed 5\n", output)
    assert "random seed 6\n" in dealer(script, *flags, "-s", 6)


def test_a_partnership_is_printed_with_south_or_west_on_the_left():
    outputs = [
        dealer(f"{ONE_SUIT_EACH} action {action}", "-v")
        for action in ("printns", "printside(NS)", "printew", "printside(EW)")
    ]
    assert outputs[0] == outputs[1] != outputs[2] == outputs[3]
    assert outputs[0].startswith("-                   A K Q J T 9 8 7 6 5 4 3 2 \n")


def test_buckets_count_the_values_that_are_printed():
    output = dealer(
        r"produce 500 action printes(cccc(north), \n), bktfreq (cccc(north), 5.00, 15.00, 2.5)", "-v", "-s", 1
    )
    values, table = output.split("\nDescription: \n")
    buckets = collections.Counter(
        "Low" if n < 500 else "High" if n >= 1750 else str(n // 250 * 250) for n in map(int, values.split())
    )
    assert {line.split()[0]: int(line.split()[1]) for line in table.splitlines()[1:-2]} == buckets


def test_rows_and_predeals_can_go_to_files(tmp_path):
    flags = ("-C", tmp_path / "rows", "-X", tmp_path / "hands", "-v", "-N", "SAKQJT98765432")
    assert [dealer("produce 1 action csvrpt(hcp(north)), export(north)", *flags) for _ in range(2)] == ["", ""]
    assert ((tmp_path / "rows").read_text(), (tmp_path / "hands").read_text()) == (" 10\n 10\n", "-N SAKQJT98765432 \n")


@pytest.mark.parametrize(
    ("script", "flags", "counts"),
    [
        ("", [], (40, 40)),
        ("action average 1", [], (100_000, 100_000)),
        ("action printall action average 1", [], (40, 40)),
        ("0", [], (1_000_000, 0)),
        ("generate 5000000000 produce 5000000000 action", ["-g", "1e3"], (1000, 1000)),
        ("produce 7 action", ["-g", "99999999999"], (7, 7)),
        ("generate 150000 action", ["--classic"], (150_000, 150_000)),
    ],
)
def test_limits(script, flags, counts):
    assert "Generated {} hands\nProduced {} hands".format(*counts) in dealer(script, *flags)


def test_one_seed_gives_the_same_deals_on_any_workers_and_under_any_condition():
    def deals(condition, workers):
        return dealer(
            f"{condition} action printoneline", "-s", 1, "-v", "-g", 150_000, "-p", 150_000, "-R", workers
        ).splitlines()

    everything = deals("", 1)
    assert len(set(everything)) == 150_000
    assert deals("hcp(north) > 17", 7) == [line for line in everything if bridge.points(line.split()[1]) > 17]


@pytest.mark.parametrize(
    ("flag", "orders"), [("-2", ["nesw", "nwse"]), ("-3", ["nesw", "nwse", "nwes", "news", "nswe", "nsew"])]
)
def test_swapping_follows_each_deal_with_its_hands_in_other_seats(flag, orders):
    lines = dealer("predeal north SA produce 3000 action printoneline", flag, "-v", "-s", 1).splitlines()
    deals = [line.split()[1::2] for line in lines]
    for first in range(0, 3000, len(orders)):
        assert deals[first : first + len(orders)] == [
            [deals[first]["nesw".index(seat)] for seat in order] for order in orders
        ]
    assert len(set(lines)) == 3000
    with pytest.raises(InputError, match="would move what is predealt to east"):
        dealer("predeal east SA", flag)


def test_notes_name_the_lines_and_the_flag(caplog):
    dealer('title "open\ncondition hcp(north) > 1\naltcount 0 1\n\nhcp(north) > 27\n')
    for words in ("on line 5 replaces the one on line 2", "'altcount K' sets ptK", "use -g", "no closing quote"):
        assert words in caplog.text


def test_with_no_match_each_part_of_the_condition_is_counted(caplog):
    def matches(condition):
        return int(re.search(r"Produced (\d+)", dealer(f"{condition} action", "-s", 1, "-g", 9000))[1])

    dealer(
        "long = spades(north) > 5\nwanted = long\n and hcp(north) > 9 and shape(north, 4333)\nwanted",
        "-s",
        1,
        "-g",
        9000,
    )
    rows = [line.replace(",", "").split()[:4] for line in caplog.text.strip().splitlines()[-3:]]
    long, both = matches("spades(north) > 5"), matches("spades(north) > 5 and hcp(north) > 9")
    assert rows == [
        [str(long), str(long), "2", "long"],
        [str(matches("hcp(north) > 9")), str(both), "3", "hcp(north)"],
        [str(matches("shape(north, 4333)")), "0", "3", "shape(north"],
    ]
    caplog.clear()
    dealer("hcp(north) > 9", "--explain")
    assert "each part of the condition keeps" in caplog.text


@pytest.mark.parametrize(
    ("script", "place", "words"),
    [
        ("notMajor=1 condition not Major", "1:26", "unknown name 'Major'; did you mean 'notMajor'?"),
        ("prodce 40\nhcp(north) > 1", "1:1", "did you mean 'produce'?"),
        ("a = hpc(north)", "1:5", "unknown function 'hpc'; did you mean 'hcp'?"),
        ("condition a\na = 1", "1:11", "used before it is defined, on line 2"),
        ("a = (1 and\n  (2 or 3)\naction printall", "1:5", "never closed before 'action' on line 3"),
        ("a = hcp(north\nb = 2", "1:8", "never closed"),
        ("a = shape(north, 4333\nb = hcp(north)", "1:10", "never closed"),
        ("a = (1))", "1:8", "no bracket for this one to close"),
        ("a = 1 and\nb = 2", "2:1", "before the definition of 'b' is unfinished"),
        ("a = 1 and\naction", "2:1", "found the keyword 'action'"),
        ("a = 1\n ace = 2", "2:2", "'ace' is a keyword, so it cannot be a name"),
        ("a = 1\n1NT = hcp(north) >= 15", "2:1", "'1NT' cannot be a name: a name starts with a letter"),
        ("2C=1", "1:1", "a name starts with a letter"),
        ("1M = 1", "1:1", "a name starts with a letter"),
        ("_x = 1", "1:1", "a name starts with a letter"),
        ("weak-two = 1", "1:1", "'weak-two' cannot be a name"),
        ("Süd = 1", "1:1", "'Süd' cannot be a name"),
        ("15 = hcp(north)", "1:4", "to compare, write =="),
        ("HA = 2", "1:1", "'HA' is a holding"),
        ("a = 1\na = 2", "2:1", "already defined, on line 1"),
        ("hcp(north) = 5", "1:12", "to compare, write =="),
        ("a = 1;", "1:6", "leave it out"),
        ("/* open", "1:1", "this comment is never closed"),
        ("action average 'x' 1", "1:16", "takes double quotes"),
        ("action frequency (hcp(north), 1,000, 2,000)", "1:19", "if 1,000 is one number, leave its commas out"),
        ("imps(1,000)", "1:1", "if 1,000 is one number"),
        ("ltc(north) < 1.5e1", "1:14", "worth 100 times its value"),
        ("hcp(north) < 1e10", "1:14", "is too large"),
        ("generate 1.2.3", "1:10", "must be a whole number"),
        ("predeal north ♠AKyy", "1:15", "neither a seat nor a holding"),
        ("action printal", "1:8", "did you mean 'printall'?"),
        ("action printall printew", "1:17", "a comma is missing"),
        ("printall", "1:1", "put 'action' before"),
        ("action frequency (1, 5, 2)", "1:19", "the bounds must not fall"),
        ("x = 3 action frequency (1, x, 5)", "1:28", "as a plain number"),
        ("action bktfreq (1, -2000000000, 2000000000, 1000000000)", "1:17", "span more than 32 bits"),
        ("generate lots", "1:10", "must be a whole number"),
        ("dealer nrth", "1:8", "did you mean 'north'?"),
        ("predeal north SA south SAK", "1:24", "the ace of spades twice"),
        ("predeal spades(north) == 9 spades(south) == 5", "1:28", "no deal has all these"),
        ("predeal north SAK spades(north) == 1", "1:19", "no deal has all these"),
        ("predeal spades(north) > 4", "1:23", "can only fix a length"),
        ("pointcount " + "1 " * 14, "1:38", "only 13 ranks"),
        ("score(nv, 8N, 9)", "1:11", "is not a contract"),
        ("shape{north, 5M(33)}", "1:14", "write four lengths"),
        ("shape{north, 5xxx:q>1}", "1:14", "compare the lengths"),
        ("shape{north, 77xx}", "1:14", "impossible"),
        ("opc(NS) > 1", "1:1", "'opc' needs an outside program"),
        ("action average usereval(1, NS, 0)", "1:16", "'usereval' needs an outside program"),
        ("hcp($3) > 1", "1:5", "--param 3=TEXT"),
        ("action average\n 13 / spades(north)", "2:2", "division by zero in '13 / spades(north)'"),
    ],
)
def test_a_mistake_gets_its_line_its_column_and_its_cause(script, place, words):
    with pytest.raises(InputError) as raised:
        dealer(script)
    message, line, underline = str(raised.value).split("\n")
    row, column = map(int, place.split(":"))
    assert message.startswith(f"script:{place}: ")
    assert words in message
    assert (line.strip(), underline.index("^")) == (script.split("\n")[row - 1].strip(), 3 + column)


SCRIPT = """\
strong = hcp(north) >= $0
generate 50000 produce 25 dealer east
condition strong
action printall, average "a" hcp(south), average "a" hcp(east), average spades(south) /* x */ + 1,
  bktfreq (hcp(south), 2, 6, 2), printes(hcp(west))
"""


def test_a_script_in_a_study(write):
    keys = {"game": "bridge", "file": write(SCRIPT, "script.dlr"), "params": {0: 20}}
    results = run_one(**keys, condition="not strong or spades(north) > 4", average={"mine": "hcp(north)"})
    deals = results.deals("it")
    assert results.averages["measure"].tolist() == ["a", "a (2)", "spades(south) + 1", "mine"]
    assert results.frequencies["value"].fillna(-1).tolist() == [-1, 2, 4, 6, -1]
    assert (results.scenarios["stopped_by"][0], len(deals), set(deals["dealer"])) == ("produce", 25, {"east"})
    assert all(bridge.points(hand) >= 20 and bridge.lengths(hand)[0] > 4 for hand in deals["north"])

    longer = run_one(**keys, trials=10**6, define={"strong": "hcp(north) < 3"}, average={"mine": "hcp(north)"})
    assert (longer.scenarios["deals"][0], len(longer.deals("it")), longer.averages["max"][3]) == (10**6, 25, 2)
    with pytest.raises(cardsim.InputError, match="kept no deals"):
        run_one(game="bridge", file=write("action average 1", "quiet.dlr")).deals("it")


@pytest.mark.parametrize(
    ("script", "keys", "limits", "keep"),
    [
        ("", {"average": "flat"}, (10**6, None), 0),
        ("predeal north SA dealer east", {"frequency": "flat"}, (10**6, None), 0),
        ("", {"average": "flat", "produce": 16}, (None, 16), 16),
        ("", {"condition": "flat"}, (10**6, None), 40),
        ("predeal north SA", {}, (10**6, 40), 40),
        ("condition flat", {"average": "flat"}, (10**6, 40), 40),
        ("action printpbn", {"average": "flat"}, (10**6, 40), 40),
        ("produce 7", {"average": "flat"}, (10**6, 7), 7),
        ("action average flat", {}, (10**6, 10**5), 0),
    ],
)
def test_a_script_that_asks_nothing_leaves_the_limits_to_the_study(write, caplog, script, keys, limits, keep):
    scenario = planned(game="bridge", file=write(f"flat = shape(west, 4333) {script}", "s.dlr"), **keys)
    assert (scenario.limits[:2], scenario.keep) == (limits, keep)
    assert ("stops at 40 matches" in caplog.text) == (limits[1] == 40 and "average" in keys)


@pytest.mark.parametrize("script", ["", "condition flat", "produce 9 condition flat action printpbn, average 1"])
def test_an_exact_study_has_no_use_for_a_scripts_limits(write, script):
    file = write(f"flat = shape(west, 4333) {script}", "s.dlr")
    results = run_one(game="bridge", file=file, condition="flat", average="flat", method="exact")
    assert results.scenarios["exact"][0] == str(Fraction(715 * 286**3, math.comb(52, 13)))
