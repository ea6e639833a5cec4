"""Every way to write a deal that cardsim reads, and the deals that it must not lose."""

import array
import re
from urllib.parse import quote

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.bridge.deal_files import holds_deals, read_deals
from cardsim.games.bridge.notation import write_holding
from cardsim.runs.exporting import Spreadsheets, export_boards
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings
from tests.oracles import bridge, debian
from tests.support import dealer, run_one

HANDS = N, E, S, W = ["2.T98.K752.KJT84", "5.J7642.986.9763", "AQ8.AQ5.QJT.AQ52", "KJT97643.K3.A43."]
OTHER = [E, S, W, N]
LINE = f"n {N} e {E} s {S} w {W}"
VIEWER = "https://www.bridgebase.com/tools/handviewer.html"


def lettered(hand, marks="SHDC", between=""):
    return between.join(map(str.__add__, marks, hand.split(".")))


def md(*hands):
    return f"md|3{','.join(hand and lettered(hand) for hand in hands)}|"


LIN = f"pn|a,b,c,d|st||{md(S, W, N, '')}rh||ah|Board 1|sv|o|mb|1N|an|15-17 !S; 100%|pg||"
WRITTEN = {
    "myhands": LIN,
    "LIN with all hands": md(S, W, N, E),
    "LIN with three hands": md(S, W, N).lower(),
    "LIN that leaves out West": md(S, "", N, E),
    "LIN with an empty hand": md(S, W, N, "..."),
    "LIN with rising ranks": md(*(".".join(suit[::-1] for suit in hand.split(".")) for hand in (S, W, N))),
    "vugraph": f"vg|Final,1,I,1,1,A,0,B,0|\nrs|3NS=,|\npn|a,b,c,d|pg||\nqx|o1|st||\n{md(S, W, N, E)}sv|o|\n"
    "nt|x: well... maybe... see https://example.org/a?b, or\n[y: cmd|pg||\npc|sA|mc|9|pg||",
    "a link": f"{VIEWER}?bbo=y&lin={LIN}",
    "an encoded link": f"{VIEWER}?lin={quote(LIN)}",
    "a link that starts with the deal": f"{VIEWER}?lin={quote(md(S, W, N))}".lower(),
    "a link in a link": f"https://example.org/out?url={quote(f'{VIEWER}?lin={quote(md(S, W, N))}', safe='')}&x=1",
    "a page of myhands": f"<td><a onclick=\"hv_popuplin('{quote(LIN)}');\">Movie</a></td>",
    "a link with seats": f"{VIEWER}?sn=Me&s={lettered(S)}&w={lettered(W)}&n={lettered(N)}&e={lettered(E)}&d=n&v=o",
    "a link in a page": f'Board 1: <a href="{VIEWER}?n={lettered(N)}&amp;e={lettered(E)}&amp;w={lettered(W)}">'.lower(),
    "suit letters": f'[Deal "S:{" ".join(lettered(hand, between=".") for hand in (S, W, N, E))}"]',
    "suit letters and no dots": "E:" + " ".join(map(lettered, OTHER)),
    "suit signs": "N: " + "  ".join(lettered(hand, "♠♥♦♣", " ") for hand in HANDS),
    "suit signs in a tag": f'[Deal "N:{" ".join(lettered(hand, "♠♥♦♣", " ") for hand in HANDS)}"]',
    "no seat": " ".join(HANDS),
    "no seat in a tag": f'[Deal "{" ".join(HANDS)}"]',
    "a numbered list": "1. " + ", ".join(HANDS),
    "a line for each hand": "\n".join(HANDS),
    "every seat named": f"W:{W} N:{N} S:{S} E:{E}",
    "seats in words": "\n".join(
        f"{seat.title()}: {' '.join(lettered(hand))}" for seat, hand in zip(bridge.SEATS, HANDS, strict=True)
    ),
    "an empty hand": f'[Deal "N:{N} {E} ... {W}"]',
    "a remark": f"{LINE}  # see {VIEWER}?n={N}",
    "a diagram": "   1.\n2      5          A Q 8    K J T 9 7 6 4 3\nT 9 8  J 7 6 4 2  A Q 5    K 3\n"
    "K 7 5 2\t9 8 6\tQ J T\tA 4 3\nK J T 8 4  9 7 6 3  A Q 5 2  -\n\nFrequency :\nLow\t1\n    3\t0",
    "averages with the names of seats": f"{LINE}\nN: 5\ne: -1.5e+06\nn e s w: no deal matched\n12",
}


def deals_in(content):
    holdings = list(map(write_holding, array.array("h", read_deals(Text.of(Source(content, "deals"))).holdings)))
    hands = [".".join(holdings[first : first + 4]) for first in range(0, len(holdings), 4)]
    return [hands[first : first + 4] for first in range(0, len(hands), 4)]


@pytest.mark.parametrize("name", WRITTEN)
def test_a_deal_however_it_is_written(caplog, name):
    assert deals_in(WRITTEN[name]) == [HANDS]
    assert "warning:" not in caplog.text
    unnamed = name.startswith(("no seat", "a numbered", "a line for"))
    assert ("note: where no seat is named, the hands are North's, East's" in caplog.text) == unnamed


@pytest.mark.parametrize("between", ["\n", " ", "\n\nThe next board:\n"])
def test_links_and_lin_may_follow_one_another(between):
    other = f"{VIEWER}?n={lettered(E)}&e={lettered(S)}&s={lettered(W)}"
    content = between.join([WRITTEN["myhands"], WRITTEN["a link"], other, WRITTEN["an encoded link"]])
    assert deals_in(content) == [HANDS, HANDS, OTHER, HANDS]


@pytest.mark.parametrize("name", ["myhands", "an encoded link", "a link with seats", "no seat", "every seat named"])
def test_a_deal_may_stand_in_place_of_a_files_name(name):
    assert dealer("action printoneline", "--input-deals", WRITTEN[name], "-v") == f"{LINE} \n"
    assert run_one(game="bridge", deals=WRITTEN[name], average="hcp(south)").averages["mean"][0] == 21


@pytest.mark.parametrize("name", ["a.b.c.d.e.f.g.h.i.j.pbn", "../../../../../x y.lin", "club 1.2.2026.pbn", "-", "md"])
def test_a_files_name_is_no_deal(name):
    assert not holds_deals(name)


STATISTICS = """average "N" hcp(north), average hcp(east) - 20, frequency "a.b" (hcp(north), 9, 11),
    frequency (hcp(north), 9, 11, aces(south), 1, 2)"""
LONG_SUITS = "predeal north SAKQJT98765 east HAKQJT987654 south DAKQJT9876543"


@pytest.mark.parametrize("flags", [["-v"], []])
@pytest.mark.parametrize(
    ("start", "action"),
    [
        ("", "printall"),
        (LONG_SUITS, "printall"),
        ('title "No. 1"', "printcompact(hcp(north))"),
        ("", "printpbn"),
        ("", 'printes("Board ", 1, ": "), printoneline(1)'),
        ("", 'csvrpt("v1.0", west, hcp(west), NS, east, 7)'),
        ("", "csvrpt(north, deal, west)"),
        ("", "printrpt(EW), printrpt(NS)"),
        (LONG_SUITS, "export(NS), export(EW)"),
    ],
)
def test_what_is_printed_with_its_statistics_is_read_back(caplog, start, action, flags):
    lines = dealer(f"{start} produce 60 action printoneline", "-s", 1, "-v").splitlines()
    printed = dealer(f"{start} produce 60 action {action}, {STATISTICS}, bktfreq (hcp(east), 4, 12, 4)", "-s1", *flags)
    assert deals_in(printed) == [line.split()[1::2] for line in lines]
    assert not caplog.text


@pytest.mark.skipif(not debian.PROGRAM, reason="Debian's dealer package is not installed")
def test_debians_diagrams_of_long_suits():
    printed = debian.run(f"{LONG_SUITS} produce 60 action printall, {STATISTICS}".encode(), "-s", 1)
    lines = debian.run(f"{LONG_SUITS} produce 60 action printoneline".encode(), "-s", 1, "-v").splitlines()
    assert deals_in(printed) == [line.split()[1::2] for line in lines]


def test_other_output_is_passed_over_only_if_the_closing_lines_account_for_every_deal():
    script = r'produce 3 action printoneline, printew, printes("a remark", \n), print(north)'
    printed = dealer(script, "-s", 1)
    assert len(deals_in(printed + dealer(script, "-s", 2))) == 6
    for damaged in (dealer(script, "-s", 1, "-v"), printed.partition("\n")[2]):
        with pytest.raises(InputError, match=r"deals:\d: .* is not a deal"):
            deals_in(damaged)


@pytest.mark.parametrize("form", ["lin", "sheets", "csv"])
def test_what_is_exported_is_read_back(form):
    results = run_one(game="bridge", keep=40, trials=40, average="hcp(north)")
    exported = (
        Spreadsheets(results.folder, ()).table("deals")
        if form == "csv"
        else export_boards(results.folder, form, seats=[3, 0, 1, 2])
    )
    content = b"".join(exported).decode("utf-8-sig").replace("\r", "")
    assert deals_in(content) == results.deals("it")[list(bridge.SEATS)].to_numpy().tolist()


@pytest.mark.parametrize(
    "partial",
    [
        f'[Deal "N:{N} - {S} -"]',
        f'[Deal "E:{E} ... ... ..."]',
        '[Deal "N:- - - -"]',
        '[Deal "N:AK... .AK.. ..AK. ...AK"]',
        f"N:{N} - {S} -",
        md(S, "", N),
        "md|1,,,|",
        f"{VIEWER}?s={lettered(S)}",
    ],
)
def test_a_partial_deal_is_passed_over_with_a_note(caplog, partial):
    whole = {"[": f'[Deal "N:{N} {E} {S} {W}"]', "N": LINE}.get(partial[0], LIN)
    with collect_warnings(strict=True):
        assert deals_in(f"{whole}\n\n{partial}\n\n{partial}") == [HANDS]
    assert caplog.messages == [
        "deals:3: note: this deal does not give three whole hands, so it is passed over, and 1 other like it"
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f'[Deal "N:{N[1:]} - {S} -"]', "1: north's hand '.T98.K752.KJT84' has 12 cards"),
        (f'[Deal "N:{N} - {N} -"]', "1: this deal has the two of spades twice"),
        (f'[Deal "N:S{N} {E} {S} {W}"]', "1: north's 'S2.T98.K752.KJT84' is not a hand"),
        (f"N:x{N[1:]} {E} {S} {W}", "only 'predeal' takes an x"),
        (f"{LINE}\n{N} {E} {S}\n{W}", "is not a whole deal: no hand can be read for west"),
        (f"{LINE}\nn {N}\ne {E}\nw {W}\n{LINE}", "2: 'n 2.T98.K752.KJT84' is not a whole deal"),
        (f"{LINE}\nn 2.T9\nopener: 11", "2: 'n 2.T9' is not a deal"),
        (f"{LINE}\n{LINE[:-20]}: 11", "is not a whole deal"),
        (f"{LINE}\n{LINE[:20]}\nGenerated 2 hands\nProduced 2 hands", "2: 'n 2.T98.K752.KJT84 e' is not a whole"),
        (f"south,west,north,east\n{S},{W},{N},{E}", "1: 'south,west,north,east' is not a deal"),
        (WRITTEN["a diagram"].replace("K 3\n", "\n"), "1: this diagram lacks a suit"),
        (WRITTEN["a diagram"].replace("K 3\n", "K\n"), "has 12 cards"),
        (f"{LINE}\n" + WRITTEN["a diagram"][:60], "2: '1.' is not a deal"),
        (f"{LIN}\n{md(S, W, N)[:-3]}", "2: north's hand 'S2HT98DK752CKJT' has 11 cards"),
        (f"{LIN}\n{LIN.replace('md|', 'md')}", "2: these hands are neither in a link nor in LIN"),
        (f"{LIN}\n{N} {E} {S} {W}", "2: these hands are neither in a link nor in LIN"),
        (f"{LINE}\n{LIN}", "2: 'pn|a,b,c,d"),
        (md(S, W, N, E, S), "has 5 hands"),
        (f"{VIEWER}?n={lettered(N)}&n={lettered(S)}", "gives a seat two hands"),
        (f"{VIEWER}?myhand=M-1-2", "there are no deals here"),
    ],
)
def test_a_damaged_deal_is_an_error(content, words):
    with pytest.raises(InputError, match=re.escape(words)):
        deals_in(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"{LIN}\n{VIEWER}?myhand=M-1-2", "2: warning: .* has no cards in it"),
        (f'[Deal "N:{N} {E} {S} {W}"]\n\n[Dael "E:{N} {E} {S} {W}"]', "3: warning: this deal is in no Deal tag"),
        (f"{LINE} n {E} e {S}", "1: warning: this line has hands after its deal"),
        (f"{LINE}\nGenerated 9 hands\nProduced 2 hands", "3: note: this says that 2 were produced, but it follows 1"),
    ],
)
def test_a_deal_that_may_be_missing_is_mentioned(caplog, content, words):
    assert deals_in(content) == [HANDS]
    assert re.search(words, caplog.text)


def test_two_deals_on_a_line_are_both_read():
    assert deals_in(f"{LINE} n {E} e {S} s {W} w {N}") == [HANDS, OTHER]


def test_repeated_boards_all_count_and_get_a_warning(write, caplog):
    file = write("\n".join(f"qx|{room}|{md(*hands)}" for hands in (HANDS, OTHER) for room in "oco"), "match.lin")
    study = {"scenarios": [{"game": "bridge", "deals": file, "average": "hcp(${x})", "sweep": {"x": ["east", "west"]}}]}
    assert cardsim.run(study).scenarios["deals"].tolist() == [6, 6]
    assert caplog.text.count("match.lin:2: warning: this deal repeats an earlier one: of the 6 deals here, only 2") == 1
    with pytest.raises(InputError, match="only 2 are distinct"):
        dealer("", "--input-deals", file, "--strict")


@pytest.mark.parametrize(
    ("content", "warns"),
    [
        (f'[Vulnerable "EW"]\n[Deal "N:{N} {E} {S} {W}"]', True),
        (f'[Vulnerable "None"]\n[Deal "N:{N} {E} {S} {W}"]', False),
        (LIN.replace("sv|o", "sv|b"), True),
        (f"{VIEWER}?lin={quote(LIN.replace('sv|o', 'sv|n'))}", True),
        (WRITTEN["a link with seats"].replace("v=o", "v=e"), True),
        (LIN, False),
    ],
)
def test_par_warns_that_it_does_not_follow_a_files_vulnerability(write, caplog, content, warns):
    dealer("action average par(NS)", "--input-deals", write(content, "deals.txt"), "-g", -1)
    assert ("takes neither side to be vulnerable" in caplog.text) == warns
