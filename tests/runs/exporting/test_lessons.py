"""Lessons: tricks and par, turned boards, and hand records. endplay reads the files, and solves the boards again."""

import html
import re
from collections import Counter

import pytest
import yaml
from endplay.dds import calc_dd_table, par
from endplay.parsers import lin, pbn
from endplay.types import Denom, Player, Vul

import cardsim
from cardsim import InputError
from cardsim.games.bridge.boards.par_contracts import board_par
from cardsim.runs.exporting import boards as exporting
from cardsim.runs.exporting import export_boards
from tests.oracles.bridge import SEATS
from tests.support import ROOT, cli, run_one

LESSON = ROOT / "configs" / "bridge" / "lesson.yaml"
MIXED = {"shuffle": True, "rotate": True}


def exported(results, form, **options):
    return b"".join(export_boards(results.folder, form, **options)).decode()


def hands_of(board):
    return board.deal.to_pbn().removeprefix("N:").split()


def cells(table):
    rows = re.findall(r"(?s)<tr>(.*?)</tr>", table)
    return [[text_of(cell) for cell in re.findall(r"(?s)<t[hd]\b[^>]*>(.*?)</t[hd]>", row)] for row in rows]


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup)).strip()


def answer_key(page):
    headings, *rows = cells(page.partition("Answer key")[2])
    return [dict(zip(headings, row, strict=True)) for row in rows]


def printed_hands(page):
    hands = re.findall(r'<div class="hand \w+">(.*?</div>)</div>', page)
    return [re.sub("[♥♦♣]", ".", text_of(hand)[1:]).replace("—", "") for hand in hands]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return cardsim.run(LESSON, tmp_path_factory.mktemp("lesson"))


@pytest.fixture(scope="module")
def short_lesson(tmp_path_factory):
    study = yaml.safe_load(LESSON.read_text(encoding="utf-8"))
    study["scenarios"][0] |= {"file": LESSON.with_suffix(".dlr"), "keep": {"each": 1}}
    return cardsim.run(study, tmp_path_factory.mktemp("short"))


def test_all_the_files_of_a_lesson_have_the_same_boards_and_the_key_has_their_themes(lesson):
    kept = {tuple(row[seat] for seat in SEATS): row["theme"] for row in lesson.deals("responses").to_dict("records")}
    boards, on_bbo = pbn.loads(exported(lesson, "pbn", **MIXED)), lin.loads(exported(lesson, "lin", **MIXED))
    page = exported(lesson, "html", **MIXED)
    assert [(b.board_num, b.dealer, b.vul, hands_of(b)) for b in boards] == [
        (b.board_num, b.dealer, b.vul, hands_of(b)) for b in on_bbo
    ]
    assert printed_hands(page) == [hand for board in boards for hand in hands_of(board)]
    assert [board.dealer for board in boards] == list(Player) * 4
    from_dealer = [tuple((hands_of(board) * 2)[board.dealer :][:4]) for board in boards]
    assert sorted(from_dealer) == sorted(kept) and from_dealer != list(kept)
    key = answer_key(page)
    assert [row["theme"] for row in key] == [kept[hands] for hands in from_dealer]
    assert [row["South moved to"] for row in key] == ["South", "West", "North", "East"] * 4
    assert Counter(kept.values()) == {"Transfer": 6, "Stayman": 5, "Raise in notrump": 3, "Pass": 2}
    assert not any(theme in page.partition("Answer key")[0] for theme in kept.values())


def test_tricks_and_par_are_those_of_each_turned_board(short_lesson, solves):
    done = cli("export", short_lesson.folder, "--format", "pbn", "--tricks", "--shuffle", "--rotate")
    boards, on_bbo = pbn.loads(done.stdout), lin.loads(exported(short_lesson, "lin", **MIXED))
    tables = [calc_dd_table(board.deal) for board in on_bbo]
    assert len(boards) == 4
    for board, other, table in zip(boards, on_bbo, tables, strict=True):
        rows = board.info["OptimumResultTable"]["rows"]
        assert {(Denom.find(strain), Player.find(seat)): int(tricks) for seat, strain, tricks in rows} == {
            (strain, seat): table[strain, seat] for strain in Denom for seat in Player
        }
        best = par(table, other.vul, other.dealer)
        assert board.info["OptimumScore"] == f"NS {best.score}"
        seats, level, strain, doubled, result = re.split(r" (\d)(NT|.)(X?)", board.info["ParContract"])
        assert (Player.find(seats[0]), int(level), Denom.find(strain), bool(doubled), int(result.strip("=") or 0)) in [
            (one.declarer, one.level, one.denom, one.penalty.abbr.upper() == "X", one.result) for one in best
        ]

    # The other formats get the same tricks, which the folder now has.
    page, sheets = (exported(short_lesson, form, tricks=True, **MIXED) for form in ("html", "sheets"))
    assert not solves
    wanted = [
        [str(table[strain, Player.find(seat)]) for strain in Denom.bidorder()] for table in tables for seat in "NSEW"
    ]
    assert [row[1:] for row in cells(page.partition("Answer key")[0]) if row[0]] == wanted
    assert [row.split()[::-1] for row in re.findall(r"(?m)^[NSEW]((?: [ 1]\d){5})$", sheets)] == wanted
    assert re.findall("Par: (.*),", sheets) == [board.info["ParContract"] for board in boards]
    assert [int(row["Score"].removeprefix("NS ").replace("\u2212", "-")) for row in answer_key(page)] == [
        int(board.info["OptimumScore"][3:]) for board in boards
    ]


def test_par_follows_the_vulnerability_and_the_dealer():
    save = [10, 3, 10, 3, 5, 6, 5, 6, 6, 6, 6, 6, 5, 8, 5, 8, 6, 6, 6, 6]
    assert [board_par(save, vulnerable, 0) for vulnerable in (0, 1)] == [(420, "NS 4S="), (500, "EW 5CX-3")]
    either = [6] * 16 + [7] * 4
    assert [board_par(either, 0, dealer) for dealer in (0, 1)] == [(90, "NS 1NT="), (-90, "EW 1NT=")]
    assert board_par([6] * 20, 0, 0) == (0, "Pass")


def test_a_scripts_dealer_and_vulnerability_turn_with_the_hands(write):
    results = run_one(
        game="bridge", file=write("dealer west vulnerable NS predeal west SA startboard 2", "a.dlr"), keep=4
    )
    boards = pbn.loads(exported(results, "pbn", rotate=True))
    assert [board.dealer for board in boards] == [Player.east, Player.south, Player.west, Player.north]
    assert all(hands_of(board)[board.dealer].startswith("A") for board in boards)
    assert [board.vul for board in boards] == [Vul.ns, Vul.ew] * 2


def test_hand_records_keep_text_as_text_and_need_no_other_file(write):
    evil = "<script src=x>&amp;"
    first = {
        "name": "a<b>",
        "file": write(f'title "{evil}"', "a.dlr"),
        "define": {"kind": {evil: "else"}},
        "by": "kind",
    }
    second = {"name": "c", "frequency": {evil: "pattern(south)"}, "average": {"half": "0.5 * clubs(NS)"}}
    keys = {"game": "bridge", "keep": 10, "trials": 10}
    results = cardsim.run({"seed": 1, "defaults": keys, "scenarios": [first, second]})
    page = exported(results, "html", seats=[2])
    assert not re.search(r"<script|<link|<img|url\(", page)
    assert printed_hands(page) == [hand for name in ("a<b>", "c") for hand in results.deals(name)["south"]]
    assert page.count("<section>") == 3
    key, last = answer_key(page), results.deals("c").iloc[-1]
    assert [key[0][name] for name in ("Scenario", "Title", "kind", "half")] == ["a<b>", evil, evil, ""]
    assert (key[-1][evil], float(key[-1]["half"])) == (last[f"{evil}_label"], last["half"])


def test_what_cannot_be_done_is_refused_or_noted(lesson, monkeypatch):
    done = cli("export", lesson.folder, "--rotate")
    assert (done.returncode, "--rotate goes with boards" in done.stderr) == (2, True)
    done = cli("export", lesson.folder, "--format", "lin", "--tricks")
    assert (done.stdout, "no place for tricks" in done.stderr) == (exported(lesson, "lin"), True)
    monkeypatch.setattr(exporting, "MAX_SOLVED_BOARDS", 15)
    with pytest.raises(InputError, match="--tricks takes at most 15 boards, not 16"):
        exported(lesson, "pbn", tricks=True)
