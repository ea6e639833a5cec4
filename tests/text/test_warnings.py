"""Input that is legal but likely a mistake keeps its meaning and gets one warning. Correct input gets none."""

import subprocess

import pytest
from click.testing import CliRunner

import cardsim
from cardsim.cli import cardsim as command
from cardsim.engine.shards import Shard
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study, read_study_or_script
from cardsim.text.warnings import MAX_OF_A_KIND, collect_warnings
from tests.support import COMMAND, cli, dealer, planned

THREE_PLAYERS = {"game": "poker", "players": ["AsKs", "AhKh", "AdKd"]}
CHAINED = """\
scenarios:
  - name: notrump
    game: bridge
    trials: 1000
    condition: ${least} <= hcp(south) <= 14
    sweep: {least: [10, 11, 12]}
"""


def warnings_of(**scenario):
    study = read_study({"scenarios": [{"game": "bridge", "method": "sample", "trials": 10, **scenario}]})
    return tuple(study.warnings)


@pytest.fixture
def script_warnings(write):
    return lambda script: tuple(read_study_or_script(write(script, "test.dlr")).warnings)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ({"condition": "12 <= hcp(south) <= 14"}, "write '12 <= hcp(south) and hcp(south) <= 14'"),
        ({"condition": "spades(west) == hearts(west) == 5"}, "'spades(west) == hearts(west) and hearts(west) == 5'"),
        ({"average": "not hcp(south) >= 12"}, "always false, since 'not hcp(south)' is a test"),
        ({"average": "spades(south) > 14"}, "always false, since 'spades(south)' goes from 0 to 13"),
        ({"condition": "controls(south) <= 17"}, "always true, since 'controls(south)' goes from 0 to 12"),
        ({"condition": "hcp(south) == 12 or 13"}, "'or hcp(south) == 13'"),
        ({**THREE_PLAYERS, "condition": "rank(p1) == pair or flush"}, "'flush' stands alone"),
        ({"condition": "ltc(south) <= 8"}, "for 8 write 800"),
        ({"average": "24 - ltc(south) - ltc(north)"}, "for 24 write 2400"),
        ({"frequency": {"a": {"of": "cccc(south)", "from": 0, "to": 30}}}, "for 30 write 3000"),
        ({"average": "aces(south) / (aces(south) + kings(south) + 1)"}, "a fraction becomes 0"),
        ({"average": "3 / 4 * hcp(south)"}, "a fraction becomes 0"),
        ({"define": {"half": "(hcp(south) + hcp(north)) / 2"}, "average": "half + 1"}, "biases the mean"),
        ({"average": "aces(south) * 70000 * 70000"}, "may reach 19,600,000,000"),
        ({"average": "aces(south) + 4000000000"}, "wraps around to -294,967,296"),
        ({**THREE_PLAYERS, "average": "2 * share(p2) - 50"}, "'share(p2)' is rounded down"),
        ({"condition": "hcp(south) > ${k}", "sweep": {"k": "8-11"}}, "write that as 8..11"),
        ({"condition": "hcp(south) > ${k}", "sweep": {"k": ["8-11", 12]}}, "is a subtraction here"),
        ({"condition": "hcp(south) > ${k}", "sweep": {"k": {"from": 8, "to": 11, "step": 1}}}, "none between"),
        ({"average": "3 * ${x}", "sweep": {"x": ["aces(east) + aces(west)"]}}, "write '(${x})'"),
        ({"average": "40 - ${x}", "sweep": {"x": ["hcp(east) + hcp(west)"]}}, "write '(${x})'"),
        ({"condition": "${x} and aces(east)", "sweep": {"x": ["aces(west) or kings(west)"]}}, "write '(${x})'"),
        ({"condition": "not ${x}", "sweep": {"x": ["aces(west) == 1"]}}, "write '(${x})'"),
    ],
)
def test_a_likely_mistake_gets_one_warning_that_says_what_to_write(scenario, words):
    (warning,) = warnings_of(**scenario)
    assert warning.startswith("study['scenarios'][0][")
    assert words in warning


@pytest.mark.parametrize(
    "scenario",
    [
        {"condition": "hcp(south) >= 0 and hcp(south) <= 40 and spades(south) < 14 and aces(south) <= 99"},
        {"condition": "(hcp(south) > 9) + (hcp(north) > 9) == 1"},
        {"condition": "${on} == 1 or hcp(south) > 9", "sweep": {"on": [0, 1]}},
        {"condition": "ltc(south) <= 750 and cccc(south) / 100 >= 12 and cccc(north) > 100 * hcp(north)"},
        {"game": "arithmetic", "preset": "twenty_four", "average": "2 * (solutions + total) + target"},
        {"define": {"unused": "1 < hcp(south) < 3"}},
        {"average": "100 * hcp(south) / (hcp(south) + hcp(north) + 1)", "by": "hcp(south) / 5"},
        {"average": {"a": "hcp(south) / 5 == 2", "b": "(2 * hcp(south) + 4) / 2", "c": "-2147483648 + aces(east)"}},
        {**THREE_PLAYERS, "condition": "share(p1) >= 50", "frequency": "share(p1)"},
        {"game": "poker", "players": ["AsKs", "AhKh"], "average": "share(p1)"},
        {"average": "1 + ${x} - 2 * (${x})", "sweep": {"x": ["aces(east) - aces(west)"]}},
        {"condition": "hcp(south) ${test} and aces(south)", "sweep": {"test": [">= 12", "< 9"]}},
        {"condition": "shape(south, any 4333 + ${more})", "sweep": {"more": ["any 4432 - 44xx"]}},
        {"game": "poker", "players": ["${held}", "AA"], "sweep": {"held": ["22-99"]}},
    ],
)
def test_correct_input_gets_no_warning(scenario):
    assert warnings_of(**scenario) == ()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("hcp(south) + 0.25 * tens(south) >= 12", "write '100 * (hcp(south))'"),
        ("hcp(south) >= 11.5", "'11.5' is in hundredths and 'hcp(south)' is not"),
        ("most = 8\nltc(south) <= most", "test.dlr:2:1: warning: in 'ltc(south) <= most'"),
        ("cccc(south) >= 13", "for 13 write 13.0"),
        ("pointcount 4.5 3.0 1.5 0.75 0.25\nhcp(south) >= 15", "for 15 write 15.0"),
        ("cccc(south) >= 12.125", "'12.125' is 12.12"),
    ],
)
def test_hundredths_in_a_script(script_warnings, script, words):
    (warning,) = script_warnings(script)
    assert words in warning


def test_a_script_that_keeps_its_units_apart_gets_no_warning(script_warnings):
    assert (
        script_warnings("100 * hcp(south) + 0.5 * tens(south) >= 15.0 and ltc(south) <= 6.5 and rnd(100) < 0.3") == ()
    )


def test_one_mistake_on_many_lines_is_not_shown_for_ever(script_warnings):
    warnings = script_warnings(" or\n".join(f"{low} < hcp(south) < 30" for low in range(25)))
    assert len(warnings) == MAX_OF_A_KIND + 1
    assert warnings[-1].endswith("Further warnings of this kind are not shown")


def test_a_sweep_warns_once_in_python_and_in_both_reports_and_keeps_its_meaning(write, tmp_path, caplog):
    study = write(CHAINED)
    for _ in range(2):  # a second call in one process warns again
        caplog.clear()
        results = cardsim.run(study, tmp_path / "out")
        assert caplog.text.count(f"{study}:5: warning: '10 <= hcp(south) <= 14'") == caplog.text.count("warning:") == 1
    assert results.scenarios["probability"].tolist() == [1, 1, 1]
    for report in ("report.txt", "report.html"):
        (tmp_path / "out" / report).unlink()
    cli("report", tmp_path / "out")
    for report in ("report.txt", "report.html"):
        assert (tmp_path / "out" / report).read_text(encoding="utf-8").count("study.yaml:5: warning:") == 1


def test_one_screen_shows_a_warning_once_and_a_redirected_report_still_has_it(write, tmp_path):
    arguments = ["run", str(write(CHAINED)), "--out", str(tmp_path / "out")]
    screen = subprocess.check_output([*COMMAND, *arguments], stderr=subprocess.STDOUT, text=True, timeout=200)
    assert screen.count("study.yaml:5: warning:") == 1
    assert "notrump[least=12]" in screen
    apart = cli(*arguments)
    assert apart.stdout.count("study.yaml:5: warning:") == apart.stderr.count("study.yaml:5: warning:") == 1


def test_merged_shards_report_the_warning_with_its_line(write, tmp_path):
    run_study(read_study(write(CHAINED)), tmp_path / "out", Options(shard=Shard(0, 1)))
    assert merge(tmp_path / "out").report.count("study.yaml:5: warning:") == 1


def test_the_dealer_command_and_its_function_warn(caplog):
    assert "Produced 3 hands" in dealer("12 <= hcp(south) <= 14", "-p", 3)
    assert len(cardsim.deals("12 <= hcp(south) <= 14", 3)) == 3
    assert caplog.text.count("script:1:1: warning:") == 2


@pytest.mark.parametrize("name", ["run", "check", "dealer"])
def test_strict_turns_warnings_into_errors_before_anything_is_dealt(write, tmp_path, monkeypatch, dealt, name):
    monkeypatch.chdir(tmp_path)
    text, file = ("\n\n\n\n12 <= hcp(south) <= 14", "test.dlr") if name == "dealer" else (CHAINED, "study.yaml")
    write(text, file)
    with pytest.raises(cardsim.InputError, match=rf"{file}:5(:1)?: error: '1. <= hcp"):
        CliRunner().invoke(command, [name, file, "--strict"], catch_exceptions=False)
    assert (dealt, (tmp_path / "results").exists()) == ([], False)
    write(text.replace("<= 14", "and hcp(south) <= 14"), file)
    assert CliRunner().invoke(command, [name, file, "--strict"], catch_exceptions=False).exit_code == 0


def test_a_note_passes_strict(caplog):
    with collect_warnings(strict=True):
        dealer("altcount 3 1 1", "-p", 1)
    assert "note: 'altcount K'" in caplog.text


@pytest.mark.parametrize(
    ("expression", "words"),
    [("puts(p1)", "the functions here are .*nuts, on_board"), ("wnis(p1)", "mean 'wins'"), ("rang(p1)", "mean 'rank'")],
)
def test_an_unknown_function_gets_a_close_guess_or_the_list(expression, words):
    with pytest.raises(cardsim.InputError, match=words):
        warnings_of(**THREE_PLAYERS, average=expression)


def test_an_unknown_function_in_a_script_gets_the_list(script_warnings):
    with pytest.raises(cardsim.InputError, match=r"unknown function 'honours'; the functions here are .*hcp"):
        script_warnings("honours(north) > 1")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"predeal": "south KJ84.Q73.Q952.8", "average": "hcp(north)"}, "has 12 cards"),
        ({"frequency": {"points": "hcp(north)", "produce": 300}}, "to set the scenario's 'produce', indent it"),
        ({"average": "tricks(north, NT)"}, "with no limit this scenario deals 1,000,000 times"),
    ],
)
def test_slips_in_a_first_bridge_study_are_pointed_out(caplog, keys, words):
    caplog.set_level("INFO")
    planned(game="bridge", **keys)
    assert words in caplog.text
