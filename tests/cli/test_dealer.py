import subprocess

import pytest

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
