"""Deals in and out. endplay's readers are the judges of what is written."""

import re

import pytest
from endplay.parsers import lin, pbn
from endplay.types import Player, Vul

import cardsim
from cardsim.runs.exporting import export_boards
from tests.oracles import bridge
from tests.support import ROOT, cli, dealer, run_one

VULNERABLE = [Vul.none, Vul.ns, Vul.ew, Vul.both]
CLUB_ROTATION = [VULNERABLE[int(n)] for n in "01231230230130120"]
DEAL = "2.T98.K752.KJT84 5.J7642.986.9763 AQ8.AQ5.QJT.AQ52 KJT97643.K3.A43."


def exported(results, form, **options):
    return b"".join(export_boards(results.folder, form, **options)).decode()


def hands_of(boards):
    return [board.deal.to_pbn().removeprefix("N:").split() for board in boards]


@pytest.fixture(scope="module")
def results():
    scenarios = [
        {"name": name, "game": "bridge", "condition": f"hcp({name}) > 20", "keep": n}
        for name, n in (("north", 9), ("east", 8))
    ]
    return cardsim.run({"seed": 1, "scenarios": [*scenarios, {"game": "poker", "players": ["random"] * 2, "keep": 5}]})


def test_printpbn_rotates_the_dealer_and_the_vulnerability():
    boards = pbn.loads(dealer("produce 17 action printpbn", "-v"))
    assert [(b.board_num, b.dealer, b.vul) for b in boards] == [
        (n + 1, Player(n % 4), CLUB_ROTATION[n]) for n in range(17)
    ]


@pytest.mark.parametrize(("form", "reader"), [("pbn", pbn), ("lin", lin)])
def test_an_export_is_one_numbered_set_of_the_kept_deals(results, form, reader):
    boards = reader.loads(exported(results, form))
    assert hands_of(boards) == [
        row for name in ("north", "east") for row in results.deals(name)[list(bridge.SEATS)].to_numpy().tolist()
    ]
    assert [(b.board_num, b.dealer, b.vul) for b in boards] == [
        (n + 1, Player(n % 4), CLUB_ROTATION[n]) for n in range(17)
    ]


def test_partners_sheets_show_their_own_hands_of_the_same_shuffled_boards(results):
    plain, mixed = (hands_of(pbn.loads(exported(results, "pbn", shuffle=shuffle))) for shuffle in (False, True))
    assert sorted(plain) == sorted(mixed) != mixed != plain
    for seat in (0, 2):
        suits = re.findall(r"(?m)^[SHDC]  (.*)$", exported(results, "sheets", shuffle=True, seats=[seat]))
        assert [suit.replace(" ", "").strip("-") for suit in suits] == [
            suit for deal in mixed for suit in deal[seat].split(".")
        ]


def test_the_export_command_keeps_a_scripts_dealer(tmp_path):
    cardsim.run(ROOT / "configs" / "practice.yaml", tmp_path)
    sheet = cli("export", tmp_path, "--format", "sheets", "--seats", "south", "--scenario", "with_a_fit").stdout
    assert (sheet.count(", dealer North, "), sheet.count("\nSouth\n")) == (8, 8)
    for flags, words in [(["--scenario", "with_fit"], "did you mean"), (["--seats", "n"], "goes with --format sheets")]:
        done = cli("export", tmp_path, "--format", "pbn", *flags)
        assert (done.returncode, words in done.stderr) == (2, True)


def test_an_export_has_a_scripts_title_and_numbers_as_dealer_prints_them(write):
    script = 'title "The \\ lesson" startboard $0 produce 3 action printpbn'
    results = run_one(game="bridge", file=write(script, "lesson.dlr"), params={0: 14})
    tags = re.compile(r"\[(?:Description|Board|Dealer|Vulnerable) .*")
    printed = tags.findall(dealer(script, "--param", "0=14"))
    assert tags.findall(exported(results, "pbn")) == printed
    assert printed[:4] == ['[Description "The \\\\ lesson"]', '[Board "14"]', '[Dealer "E"]', '[Vulnerable "None"]']
    assert [board.board_num for board in lin.loads(exported(results, "lin"))] == [14, 15, 16]
    assert exported(results, "sheets").startswith("Board 14, dealer East, vulnerable: None, The \\ lesson\n")


def test_several_scripts_keep_their_titles_and_share_no_number(write):
    scripts = ['title "first" predeal north SA', "startboard 9 predeal east SA", 'title "last" predeal west SA']
    scenarios = [{"game": "bridge", "file": write(text, f"{n}.dlr"), "keep": 2} for n, text in enumerate(scripts)]
    results = cardsim.run({"seed": 1, "scenarios": scenarios})
    for shuffle in (False, True):
        boards = pbn.loads(exported(results, "pbn", shuffle=shuffle))
        assert [board.board_num for board in boards] == [1, 2, 9, 10, 11, 12]
        titles = {hands[0].startswith("A") + 2 * hands[3].startswith("A"): board.info.get("Description")
                  for board, hands in zip(boards, hands_of(boards), strict=True)}  # fmt: skip
        assert titles == {1: "first", 0: None, 2: "last"}
        assert ("first" in exported(results, "sheets", shuffle=shuffle)) != shuffle


@pytest.mark.parametrize("action", ["printpbn", "printoneline(hcp(north))", "printcompact", "csvrpt(deal, 1)"])
def test_printed_deals_can_be_read_back(write, action):
    file = write(dealer(f"produce 2500 action {action}", "-s", 1), "deals.txt")
    lines = dealer("produce 2500 action printoneline", "-s", 1, "-v").splitlines()
    assert dealer("action printoneline", "--input-deals", file, "-v").splitlines() == lines

    results = run_one(game="bridge", deals=file, condition="hcp(north) > 12", keep=2500)
    assert results.scenarios[["deals", "stopped_by"]].iloc[0].tolist() == [2500, "exhausted"]
    assert results.deals("it")["north"].tolist() == [
        hand for line in lines if bridge.points(hand := line.split()[1]) > 12
    ]
    assert run_one(game="bridge", deals=file, trials=9).scenarios["stopped_by"][0] == "trials"


def test_pbn_as_other_programs_write_it(write):
    north, east, south, west = DEAL.split()
    file = write(
        f'% PBN 2.1\r\n{{ [Deal "N:not this"]\r\n}}\r\n[Event "a \\" ; b"] ; [Deal "nor this"]\r\n'
        f'[Deal "W:{west} {north} {east} {south}"]\r\n'
        f'[Auction "N"]\r\n1C Pass\r\n\r\n[Deal "#"]\r\n[Deal "e:{east.lower()} - {west}- {north.replace("T", "10")}"]'
    )
    assert dealer("action printoneline", "--input-deals", file, "-v") == f"n {north} e {east} s {south} w {west} \n" * 3


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ":1: there are no deals here"),
        (f"N:{DEAL}\nwords", ":2: 'words' is not a deal"),
        (f'[Board "1"]\n[Deal "N:{DEAL[1:]}"]', ":2: north's hand '.T98.K752.KJT84' has 12 cards"),
        (f'[Deal "N:5{DEAL[1:]}"]', ":1: this deal has the five of spades twice"),
        (f'[Deal "N:X{DEAL[1:]}"]', ":1: north's 'X.T98.K752.KJT84' is not a hand"),
        (f'[Deal "N:{DEAL[:-17]}"]', "write the first seat, a colon and four hands"),
        (f'[Deal "N:{DEAL}"]\n[Deal "N:{DEAL}', ":2: '[Deal"),
    ],
)
def test_a_faulty_deal_is_named(write, content, words):
    with pytest.raises(cardsim.InputError, match=re.escape(words)):
        run_one(game="bridge", deals=write(content, "deals.pbn"))
