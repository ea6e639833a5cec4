"""Scripts that are legal but hardly meant get a warning, and their correct neighbours get none."""

import pytest

from cardsim import InputError
from cardsim.text.warnings import collect_warnings
from tests.support import dealer, planned


def warnings_of(write, script):
    with collect_warnings() as warnings:
        planned(game="bridge", file=write(script, "s.dlr"))
    return [warning.partition("s.dlr:")[2] for warning in warnings]


@pytest.mark.parametrize(
    ("script", "place", "words"),
    [
        ("pointcount 4.5 3 1.5", "1:16", "'4.5' is worth 450 and '3' only 3; give every value of this count a point"),
        ("altcount 2 0 -1 .5", "1:14", "as in -1.0"),
        ('\n#include "my bids.dlr"', "2:1", "is only a comment, so that file is not read"),
        (" # include <bids> // ours", "1:2", "'# include <bids>' is only a comment"),
        ("#INCLUDE ../bids.dlr", "1:1", "is only a comment"),
        ("par(EW) > 0 action printpbn", "1:1", "as in 'vulnerable NS' or 'par(EW, none)'"),
        ("action printpbn,\n printrpt(parcontract)", "2", "'parcontract' takes neither side to be vulnerable"),
    ],
)
def test_a_warning_has_the_place_and_what_to_write(caplog, script, place, words):
    dealer(script, "-g", -1)
    (warning,) = (message for message in caplog.messages if ": note: " not in message)
    assert warning.startswith(f"script:{place}: warning: ")
    assert words in warning
    with pytest.raises(InputError, match="--strict makes 1 warning an error"):
        dealer(script, "--strict", "-g", -1)


@pytest.mark.parametrize(
    "script",
    [
        "pointcount 4.5 3.0 1.5 0 0",
        "pointcount 450 3.0 150 .75 25",
        "pointcount 6 4 2 1 altcount 0 1.5 0.5",
        "# include weak hands too",
        '# include "strong" hands, e.g. 22.5',
        "#includes.txt has the rest",
        '/*\n#include "x.dlr" */ title "#include x.dlr"',
        "par(NS) > 0 action printoneline",
        "par(NS, ns) > 0 action printpbn",
        "par(NS) > 0 action printpbn vulnerable none",
    ],
)
def test_a_correct_script_is_quiet(write, script):
    assert warnings_of(write, script) == []


def test_a_note_is_no_error_under_strict(caplog):
    assert dealer("altcount 0 1 produce 1 action average 1", "--strict", "-v") == "1\n"
    assert "note: 'altcount K' sets ptK" in caplog.text


def test_explaining_a_condition_does_not_repeat_its_warning(caplog):
    dealer("hcp(north) > 36 and par(NS) > 0 action printpbn", "-g", 9)
    assert (caplog.text.count("warning:"), "each part of the condition" in caplog.text) == (1, True)
