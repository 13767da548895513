"""The examples and the README's Python run as they stand."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from registry import IDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [example.name, "--quick"])
    runpy.run_path(example, run_name="__main__")
    assert capsys.readouterr().out.strip()


def test_the_readmes_python(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    exec(code, {})
    assert "reached" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("env_id", IDS)
def test_an_environments_page_is_its_docstring(env_id):
    name, make = env_id.removeprefix("rcss/").removesuffix("-v0"), runpy.run_path(ROOT / "scripts/env_pages.py")["page"]
    assert (ROOT / f"docs/envs/{name}.md").read_text("utf-8") == make(name), "run scripts/env_pages.py"
