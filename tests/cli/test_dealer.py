import contextlib
import io
import os
import re
import signal
import subprocess

import pytest

from cardsim.games.bridge.script.statements import read_script
from cardsim.runs.dealer import Flags, ScriptRun
from cardsim.text.located import Source, Text
from tests.support import COMMAND, ROOT, cli

STAYMAN = ROOT / "configs" / "stayman.dlr"


def test_a_script_comes_from_a_file_or_from_stdin():
    from_file = cli("dealer", "-vs1", STAYMAN, "-p", 3)
    assert (from_file.returncode, from_file.stdout.count(".\n")) == (0, 3)
    assert cli("dealer", "-v", "-s", 1, "-p3", input=STAYMAN.read_text()).stdout == from_file.stdout


def test_endless_output_streams_and_a_closed_pipe_ends_it_quietly(write):
    command = [*COMMAND, "dealer", "-g", "1e15", "-p", "1e15", write("action printoneline", "script")]
    cli("dealer", input="action printoneline")  # compiles the kernels
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"n ")
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@pytest.mark.parametrize(
    ("script", "flags", "code", "words"),
    [
        ("hcp(nort)", [], 2, "stdin:1:5: 'nort' is not a seat"),
        ("", ["absent.dlr"], 2, "cannot read 'absent.dlr'"),
        ("", ["-z"], 2, "No such option"),
        ("", ["-p", "many"], 2, "-p: its value must be a whole number"),
        ("", ["--param", "x"], 2, "is not N=TEXT"),
        ("", ["-l", "1"], 2, "--input-deals"),
        ("", ["-e"], 1, "Exhaust mode not included"),
        ("hcp(north) == 37 and hascard(north, 2C)", ["-t", "1", "-g", "1e15"], 1, "nothing matched within 1 s"),
        ("hcp(north) + hcp(south) > 40", ["-t", "1", "-g", "1e15"], 1, "nothing matched within 1 s"),
        ("action", ["-m"], 0, "Calculating... 100% complete"),
    ],
)
def test_exit_codes_and_messages(script, flags, code, words):
    done = cli("dealer", *flags, input=script)
    assert (done.returncode, words in done.stderr) == (code, True)


def test_check_takes_a_script(write):
    done = cli("check", STAYMAN)
    assert all(words in done.stdout for words in ("opener and stayman", "trials 1,000,000, produce 8"))
    wrong = cli("check", write("a = 1\nhcp(north) > b", "wrong.txt"))
    assert (wrong.returncode, "wrong.txt:2:14: unknown name 'b'" in wrong.stderr) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_prints_the_summaries_so_far(write):
    script = write('condition hcp(north) > 9\naction average "points" hcp(north), frequency (hcp(north), 0, 37)', "s")
    command = [*COMMAND, "dealer", "-m", "-g", "1e15", "-p", "1e15", script]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # Tests that a shell runs in the background ignore Ctrl-C, and the command would inherit that.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL), **pipes) as process:
        try:
            assert process.stderr.read(11) == "Calculating"
            process.send_signal(signal.SIGINT)
            out, notes = process.communicate(timeout=100)
        finally:
            process.kill()
    deals, matches = re.search(r"partial, from the first ([\d,]+) deals, of which ([\d,]+)", notes).groups()
    assert process.returncode == 130 and "points: " in out
    assert f"Generated {deals.replace(',', '')} hands" in out
    assert sum(map(int, re.findall(r"^ +\d+\t +(\d+)$", out, re.MULTILINE))) == int(matches.replace(",", ""))


def test_the_summaries_after_ctrl_c_are_those_of_the_first_deals(caplog, request):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))

    def printed(generate, on_progress=None):
        script, out = read_script(Text.of(Source("action average hcp(north)", "s")), {}), io.BytesIO()
        script.seed, script.generate, script.produce = 1, int(generate), 10**15
        with pytest.raises(KeyboardInterrupt) if on_progress else contextlib.nullcontext():
            ScriptRun(script, Flags(on_progress=on_progress)).run({"out": out})
        return out.getvalue().decode().partition("Time needed")[0]

    partial = printed(10**15, lambda share: share and signal.raise_signal(signal.SIGINT))
    assert "the figures are partial" in caplog.text
    assert partial == printed(re.search(r"Generated ([1-9]\d*)", partial)[1])
