"""The examples in the README and the manual are real."""

import re

import pytest

import cardsim
from cardsim.study.reading import read_study
from tests.support import ROOT, dealer

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_readme_shows_the_real_output_of_its_study(tmp_path, write):
    (study,), (output,) = blocks(PAGES[0], "yaml"), blocks(PAGES[0], "text")
    assert (cardsim.run(write(study), tmp_path / "out").folder / "report.txt").read_text(encoding="utf-8") == output


@pytest.mark.parametrize("study", [study for page in PAGES for study in blocks(page, "yaml")], ids=lambda _: "")
def test_each_study_in_the_manual_is_sound(write, study):
    assert read_study(write(study)).scenarios


@pytest.mark.parametrize("script", [script for page in PAGES for script in blocks(page, "dealer")], ids=lambda _: "")
def test_each_script_in_the_manual_finds_its_deals(script):
    assert "Produced 2 hands" in dealer(script, "-s", 1, "-p", 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
