from tests.support import ROOT, cli

POKER = ("poker", ROOT / "configs" / "three_hands.txt", "--seed", 1)


def test_kernels_are_compiled_once_and_again_if_their_cache_is_damaged(tmp_path):
    env = {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = cli(*POKER, env=env), cli(*POKER, env=env)
    assert "compiling kernels" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")

    entry = next(tmp_path.rglob("*.settle"))
    entry.write_bytes(entry.read_bytes()[:100])
    assert cli(*POKER, env=env).stdout == first.stdout


def test_a_run_needs_no_cache_folder(write):
    blocked = str(write("not a folder", "file"))
    done = cli(
        *POKER, env=dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), blocked) | {"TMPDIR": blocked[:-5]}
    )
    assert done.stdout == cli(*POKER).stdout
    assert f"{blocked[:-5]}/cardsim-" in done.stderr
