"""Install cardsim as users do, each time in a clean environment outside the checkout, and put it to work.

`python .ci/installs.py [CHECK ...]` needs only pip and git. With no names it runs every check but `lowest`.
"""

import contextlib
import functools
import itertools
import os
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
import venv
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOBODY = 65534
SOLVED = "generate 2 action average tricks(south, notrump)"
CLUSTER = """
import cardsim, distributed
pages = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
with distributed.Client(processes=False, n_workers=1, host="127.0.0.1", protocol="tcp://", **pages) as client:
    there = cardsim.run("poker.yaml", "there", client=client)
assert there.equity.equals(cardsim.run("poker.yaml", "here").equity)
"""


class Environment:
    """A virtual environment, with an empty folder to work in."""

    def __init__(self, folder: Path) -> None:
        self.prefix, self.work = folder / "environment", folder / "work"
        self.scripts = self.prefix / ("Scripts" if os.name == "nt" else "bin")
        venv.create(self.prefix, with_pip=True, symlinks=os.name != "nt")
        self.work.mkdir()

    def run(self, program: str, *arguments: object, status: int = 0, **options: Any) -> str:
        """All that a program prints. It must end with the status, and show no traceback."""
        command = [str(self.scripts / program), *map(str, arguments)]
        defaults = {"cwd": self.work, "input": "", "encoding": "utf-8", "errors": "replace"}
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **defaults | options)
        require(done.returncode == status and "Traceback" not in done.stdout, f"{command} printed:\n{done.stdout}")
        return str(done.stdout)

    def install(self, *requirements: object) -> None:
        """Install with pip."""
        self.run("python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements)

    def do_the_main_job(self, **options: Any) -> None:
        """Write each game's starter, run it, and look at the results."""
        for game in ("poker", "bridge", "arithmetic"):
            self.run("cardsim", "init", game, **options)
            self.run("cardsim", "run", f"{game}.yaml", "--out", game, **options)
            require("</html>" in (self.work / game / "report.html").read_text("utf-8"), f"{game} has no report")
        self.run("cardsim", "equity", "AsAh", "10%", "--trials", 1000, **options)  # which reads an ordering
        self.run("python", "-c", "import cardsim; assert len(cardsim.load('poker').equity)", **options)


def require(condition: object, complaint: str) -> None:
    """End with the complaint, unless the condition holds."""
    if not condition:
        sys.exit(complaint)


@contextlib.contextmanager
def clean_environment() -> Iterator[Environment]:
    """One that lasts as long as the block."""
    with tempfile.TemporaryDirectory(prefix="cardsim-install-") as folder:
        yield Environment(Path(folder))


@functools.cache
def built(pattern: str) -> Path:
    """The package whose name fits. The wheel is built from the source package, so it shows what that lacks."""
    return next(Path(_build().name).glob(pattern))


@functools.cache
def _build() -> "tempfile.TemporaryDirectory[str]":
    packages = tempfile.TemporaryDirectory(prefix="cardsim-packages-")
    with clean_environment() as builder:
        builder.install("build")
        builder.run("python", "-m", "build", "--outdir", packages.name, ROOT)
    return packages


def tracked_files(*folders: str) -> set[str]:
    """Those that git knows, or would add."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *folders]
    return set(subprocess.check_output(command, cwd=ROOT, encoding="utf-8").split("\0")[:-1])


def check_wheel(environment: Environment) -> None:
    """It holds the package with all its data, and says what to do when an extra is missing."""
    with zipfile.ZipFile(built("*.whl")) as wheel:
        names = {f"src/{name}" for name in wheel.namelist() if ".dist-info/" not in name}
    odd = names ^ tracked_files("src/cardsim")
    require(not odd, f"the wheel and src/cardsim differ in {sorted(odd)}")
    environment.install(built("*.whl"))
    environment.do_the_main_job()
    said = environment.run("cardsim", "dealer", input=SOLVED, status=2)
    said += environment.run("cardsim", "run", "poker.yaml", "--dask", "not an address", status=2)
    require("[dds]" in said and "[cluster]" in said, f"a missing extra is not named:\n{said}")


def check_sdist(environment: Environment) -> None:
    """It holds nothing that git does not."""
    with tarfile.open(built("*.tar.gz")) as package:
        junk = {name.partition("/")[2] for name in package.getnames()} - tracked_files() - {"PKG-INFO"}
    require(not junk, f"the source package holds {sorted(junk)}")
    environment.install(built("*.tar.gz"))
    environment.do_the_main_job()


def check_git(environment: Environment) -> None:
    """What is committed installs."""
    environment.install(f"git+{ROOT.as_uri()}")
    environment.do_the_main_job()


def check_read_only(environment: Environment) -> None:
    """It needs no home, and writes nothing where it is installed. Root ignores modes, so it becomes nobody."""
    environment.install(built("*.whl"))
    subprocess.run(["chmod", "-R", "a+rX,a-w", environment.prefix], check=True)
    environment.work.parent.chmod(0o755)
    environment.work.chmod(0o777)
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    try:
        environment.do_the_main_job(env={"HOME": str(environment.prefix / "no home"), "TMPDIR": "."}, **user)
    except PermissionError as error:
        sys.exit(f"{error}: start this with a Python that every user may run")


def check_dds(environment: Environment) -> None:
    """The solver answers."""
    environment.install(f"{built('*.whl')}[dds]")
    environment.run("cardsim", "dealer", input=SOLVED)


def check_cluster(environment: Environment) -> None:
    """A cluster gives the tables that threads do."""
    environment.install(f"{built('*.whl')}[cluster]")
    environment.run("cardsim", "init", "poker")
    environment.run("python", "-c", CLUSTER)


def check_game(environment: Environment) -> None:
    """The single file builds, and starts as far as looking for a desktop."""
    _make(environment, "game")
    said = environment.run(str(environment.work / "dist" / "cardsim-game"), env={}, status=1)
    require("needs a desktop" in said, f"the game did not start:\n{said}")


def check_test(environment: Environment) -> None:
    """The source package's tests can all be imported, and those of the manual pass."""
    _unpack(environment)
    environment.install(".[test]")
    environment.run("pytest", "--quiet", "--numprocesses", 1, "-k", "test_docs")


def check_lint(environment: Environment) -> None:
    """The source package passes."""
    _make(environment, "lint")


def check_lowest(environment: Environment) -> None:
    """Every lower bound is one that works. The linters are tried apart, since old libraries have other types."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    extras = settings["project"]["optional-dependencies"]
    with clean_environment() as linting:
        linting.install(*_lowest(extras.pop("lint")))
        _make(linting, "lint")
    needs = (settings["build-system"]["requires"], settings["project"]["dependencies"], *extras.values())
    environment.install(*_lowest(itertools.chain(*needs)))
    _unpack(environment)
    environment.install("--no-build-isolation", ".")
    environment.do_the_main_job()
    # The test of the types is skipped here, where there is no mypy, and CI would make that a failure.
    environment.run("pytest", "--quiet", "--numprocesses", "auto", "--maxprocesses", 4, env=os.environ | {"CI": ""})


def _lowest(requirements: Iterable[str]) -> list[str]:
    return [one.replace(">=", "==") for one in requirements if not one.startswith("cardsim[")]


def _unpack(environment: Environment) -> None:
    subprocess.run(["tar", "-xzf", built("*.tar.gz"), "--strip-components=1"], cwd=environment.work, check=True)


def _make(environment: Environment, target: str) -> None:
    _unpack(environment)
    done = subprocess.run(["make", "--silent", f"VENV={environment.prefix}", target], cwd=environment.work)
    require(done.returncode == 0, f"make {target} failed")


CHECKS: dict[str, Callable[[Environment], None]] = {
    name.removeprefix("check_"): check for name, check in globals().items() if name.startswith("check_")
}


def main(names: list[str]) -> None:
    """Run the named checks, up to the first that fails."""
    require(set(names) <= CHECKS.keys(), f"choose from {', '.join(CHECKS)}")
    for name in names or [name for name in CHECKS if name != "lowest"]:
        began = time.monotonic()
        with clean_environment() as environment:
            CHECKS[name](environment)
        print(f"{name}: passed in {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
