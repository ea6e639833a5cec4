"""The examples in the README and the manual are real. `tests/manual.py` says how they are read."""

import re
import shlex
import shutil

import click
import matplotlib.pyplot as plt
import pytest

import cardsim
from cardsim.cli import cardsim as commands
from cardsim.study.reading import read_study
from tests.manual import Block, follow, read_blocks, run_console, run_python, shows
from tests.oracles import libraries
from tests.support import ROOT, dealer

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
FOR_USERS = [page for page in PAGES if page.name != "contributing.md"]
"""That page changes cardsim itself, and has tests of its own."""


def blocks(page, *languages):
    return [block for block in read_blocks(page) if block.language in languages]


def examples(language, pages=FOR_USERS):
    found = [(page, block) for page in pages for block in blocks(page, language)]
    return [pytest.param(block.text, id=f"{page.name}:{block.line}") for page, block in found]


@pytest.fixture(scope="module")
def after_the_readme(tmp_path_factory):
    """A reader's folder: `configs/` with a small library, and the README's `study.yaml` with its results."""
    folder = tmp_path_factory.mktemp("reader")
    shutil.copytree(ROOT / "configs", folder / "configs")
    (folder / "configs" / "bridge" / "rpdd.zrd").write_bytes(libraries.zrd(libraries.random_deals(100)))
    (folder / "study.yaml").write_text(blocks(README, "yaml")[0].text, encoding="utf-8")
    cardsim.run(folder / "study.yaml", folder / "results" / "study")
    return folder


@pytest.mark.parametrize(
    "page", [page for page in FOR_USERS if blocks(page, "python", "pycon", "console")], ids=lambda page: page.name
)
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_each_page_does_what_it_shows(page, after_the_readme, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(after_the_readme, tmp_path / "reader"))
    plt.switch_backend("agg")
    try:
        follow(page)
    finally:
        plt.close("all")


@pytest.mark.parametrize("study", examples("yaml", [page for page in FOR_USERS if "tutorial" not in page.name]))
def test_each_study_in_the_manual_is_sound(write, study):
    """A tutorial's studies are run in full above, with the files that it has made for them."""
    assert read_study(write(study)).scenarios


@pytest.mark.parametrize("script", examples("dealer"))
def test_each_script_in_the_manual_finds_its_deals(script):
    assert "Produced 2 hands" in dealer(script, "-s", 1, "-p", 2)


@pytest.mark.parametrize("lines", examples("sh"))
def test_each_command_in_the_manual_has_its_flags_and_arguments(lines):
    for line in re.findall(r"(?:^|[|&] )cardsim ([a-z].*)", lines.replace("\\\n", ""), re.MULTILINE):
        # Brackets mark what may be left out. Values are not read, since many are such as N or DIR.
        name, *words = shlex.split(
            re.sub(r" (>|\||&&) .*|(?<= )\[(?=[-A-Z])|(?<=\S)\](?= |$)", "", line), comments=True
        )
        context = click.Context(commands.get_command(click.Context(commands), name))
        values, left_over, _ = context.command.make_parser(context).parse_args(words)
        required = [one.name for one in context.command.params if one.required and not values.get("help")]
        assert left_over == [], line
        assert all(isinstance(values.get(name), str | tuple) for name in required), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_find_their_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_a_wrong_example_would_be_noticed():
    assert shows("...\n  expect about 2m05s\nequity 1...%\n", "a\nb\n  expect about 58s\nequity 12%\n")
    assert not shows("a\n", "a\nb\n")
    assert not shows("p1  2s 3s\n", "p1  2s 4s\n")
    with pytest.raises(AssertionError, match="1 solution"):
        run_console("$ cardsim solve 1 3 4 6 --target 24\n...\n2 solutions\n")
    with pytest.raises(AssertionError, match="page:8: it gives 2"):
        run_python(Block("python", "1 + 1  # 3: a sum\n", 7), {}, "page")
