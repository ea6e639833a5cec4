"""Each flag of the release's `cardsim dealer`, and each statement and action of its scripts."""

import re
from pathlib import Path

import pytest

import cardsim
from tests.promises.surface import command, covers, script

SUIT = "AKQJT98765432"
ONE_SUIT_EACH = f"predeal north S{SUIT} east H{SUIT} south D{SUIT} produce 1\n"
NORTH, EAST, SOUTH, WEST = f"n {SUIT}...", f"e .{SUIT}..", f"s ..{SUIT}.", f"w ...{SUIT}"


def hands(flags, text=""):
    """North's, East's, South's and West's hands in each deal."""
    printed = script(f"{text} action printoneline", flags).stdout
    return re.findall(r"(?m)^n (\S+) e (\S+) s (\S+) w (\S+)", printed)


def printed(action):
    """The words that an action prints for the deal in which each hand is one suit."""
    return " ".join(script(f"{ONE_SUIT_EACH} action {action}", "-v").stdout.split())


@covers("command dealer", "#1", "-g", "--generate", "-p", "--produce", "-s", "--seed", "-R", "--workers", "-u")
@covers("script", "generate", "produce", "seed", "condition", "action")
def test_limits_and_seeds():
    first = hands("-s 1 -p 5")
    assert len(set(first)) == 5 and first != hands("-s 2 -p 5")
    assert first == hands("--seed 1 --produce 5 -R 2") == hands("-s 1 -g 5 --workers 1 -u")
    assert first == hands("", "seed 1 produce 5") == hands("", "seed 1 generate 5")
    assert first == hands("-s 1 --generate 5", "seed 2 generate 2")
    assert first == list(cardsim.deals("produce 5", seed=1)[["north", "east", "south", "west"]].itertuples(False))
    assert [north.index(".") for north, *_ in hands("", "condition spades(north) == 6")] == [6] * 40
    script("condition hcp(nort) > 3", status=2)


@covers("command dealer", "--classic", "--exact", "--no-direct", "--explain", "--param", "--input-deals", "-t")
def test_ways_to_deal(write, caplog):
    debians_first_deal = ("2.T98.K752.KJT84", "5.J7642.986.9763", "AQ8.AQ5.QJT.AQ52", "KJT97643.K3.A43.")
    assert hands("--classic -s 1 -p 1") == [debians_first_deal]
    assert "= 13/4" in script('action average "spades" spades(north)', "--exact").stdout
    assert hands("-s 1 -p 3 --no-direct", "hcp(north) > 22") == hands("-s 1 -p 3", "hcp(north) > 22")
    assert all(west.startswith("AK") for *_, west in hands("--param 3=west -p 4", "top2($3, spades) == 2"))

    deals = hands("-s 1 -p 9")
    write("".join(f'[Deal "N:{" ".join(deal)}"]\n\n' for deal in deals), "deals.pbn")
    assert hands("--input-deals deals.pbn") == deals
    long = sum(north.index(".") > 3 for north, *_ in deals)
    done = script("spades(north) > 3 and hcp(east) < 25", "--input-deals deals.pbn --explain")
    assert re.search(rf"\b{long}\b.*spades\(north\) > 3", done.stderr + caplog.text)  # a real process logs to stderr

    script("rnd(1e9) == 7 and rnd(1e9) == 7", "-g 1e15 -t 1 -R 1", status=1)


@covers("command dealer", "-0", "-2", "-3", "-N", "-E", "-S", "-W")
def test_exchanged_and_predealt_hands():
    first, second = hands("-s 1 -p 2")
    north, east, south, west = first
    assert hands("-s 1 -p 2 -2") == [first, (north, west, south, east)]
    six = hands("-s 1 -p 6 -3")
    assert len(set(six)) == 6 and {(deal[0], *sorted(deal)) for deal in six} == {(north, *sorted(first))}
    assert hands("-s 1 -p 2 -3 -0") == [first, second]
    assert {tuple(hand[0] for hand in deal) for deal in hands("-N SA -E SK -S SQ,HA -W SJ")} == {tuple("AKQJ")}


@covers("command dealer", "-v", "-q", "-m", "-T", "-C", "-X", "-V", "-e", "-l")
def test_what_is_printed_and_where():
    pbn = f"{ONE_SUIT_EACH} action printpbn"
    whole = script(pbn, "-s 8 -T Lesson")
    assert all(part in whole.stdout for part in ("[Deal ", "Lesson", "Generated 1 hands", "Produced 1 hands"))
    assert "Initial random seed 8" in whole.stdout
    assert "Generated" not in script(pbn, "-v").stdout and "Generated" in script(pbn, "-v -v").stdout
    assert "[Deal " not in script(pbn, "-q").stdout
    assert "%" in script("action average hcp(north)", "-m -g 1e6 -p 1e6").stderr

    files = f"{ONE_SUIT_EACH} action csvrpt(hcp(north), 7), export(north)"
    for flags, rows in (("-C rows.csv", 1), ("-C rows.csv", 2), ("-C w:rows.csv", 1)):
        assert script(files, f"{flags} -X flags.txt -v").stdout == ""
        assert Path("rows.csv").read_text(encoding="utf-8").split() == ["10,7"] * rows
        assert Path("flags.txt").read_text(encoding="utf-8").split() == ["-N", f"S{SUIT}"]

    assert cardsim.__version__ in command("dealer -V", status=1).stdout
    command("dealer -e", status=1)
    assert isinstance(script("produce 1", "-l 1", status=2).exception, cardsim.InputError)


@covers("script", "dealer", "vulnerable", "predeal", "pointcount", "altcount", "title", "startboard", "opener")
def test_statements():
    board = script(f'{ONE_SUIT_EACH} dealer east vulnerable NS title "Slams" startboard 5 opener west action printpbn')
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', board.stdout))
    assert {"Dealer": "E", "Vulnerable": "NS", "Board": "5", "Description": "Slams"}.items() <= tags.items()
    assert tags["Deal"] == f"N:{SUIT}... .{SUIT}.. ..{SUIT}. ...{SUIT}"
    assert printed('printes(hcp(north), " ", pt3(north)) pointcount 7 5 3 1 altcount 3 1 1 1') == "16 3"
    assert {north.index(".") for north, *_ in hands("", "predeal spades(north) == 7")} == {7}


@covers("script", "print*", "csvrpt", "export")
def test_actions_that_print_deals():
    cards = " ".join(SUIT)
    assert printed("printall") == f"1. {cards} - - - - {cards} - - - - {cards} - - - - {cards}"
    assert printed("printew") == printed("printside(EW)") == f"- - - {cards} - - {cards} -"
    assert printed("printns") == f"- {cards} - - {cards} - - -"
    assert printed("printcompact(hcp(north))") == printed("printoneline(10)") == f"{NORTH} {EAST} {SOUTH} {WEST} 10"
    assert printed("printpbn").count("[Deal ") == 1
    assert printed(r'printes("points", \n, hcp(north))') == "points 10"
    assert printed('printrpt("a", NS, 3)') == printed('csvrpt("a", NS, 3)') == f"'a',{NORTH} {SOUTH} ,3"
    assert printed("export(EW)") == f"-E H{SUIT} -W C{SUIT}"
    assert printed("print(east)") == f"East hands: 1. - {cards} - -"


@covers("script", "average", "frequency", "bktfreq", "evalcontract", "trix", "parcontract")
def test_actions_that_measure():
    assert printed('average "points" hcp(north)') == "points: 10"
    assert printed('frequency "points" (hcp(north), 9, 11)') == "Frequency points: 9 0 10 1 11 0"
    assert "0 0 0.00 0.00 5 0 0.00 0.00 10 1 100.00 100.00" in printed("bktfreq (hcp(north), 0, 14, 5)")
    assert printed("printrpt(trix(north), parcontract)").upper() == "0,13,0,13,0,' 7S BY NS NONE'"
    result = re.search(r"Avg Result = (\S+),", printed("evalcontract(NS, z7S, vul)"))
    assert float(result[1]) == pytest.approx(2210)
    assert "1510/1510" in printed("evalcontract")
