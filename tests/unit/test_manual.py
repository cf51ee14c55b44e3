"""The manual's examples run, and its links lead somewhere."""

import html
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from perihel.cli.commands import app
from perihel.cli.site.manual import manual_files
from perihel.engine import load, loads
from perihel.engine.analysis.validation import CHECKS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SLOW = "build", "serve", "stability", "sweep", "validate"  # their own tests run these; here they are only parsed


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def having(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, language)], ids=lambda page: page.stem)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def rendered():
    return {name.removeprefix("manual/"): data.decode() for name, data in manual_files(ROOT).items()}


@having("python")
def test_python_examples_print_what_their_comments_say(page, checkout, capsys):
    names = {"__name__": "__main__", "__package__": "perihel.engine.integrators"}  # for the contributors' example
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"(?m)^print\(.*\)  # (.*)", code)) <= set(printed)


@having("sh")
def test_commands_work(page, checkout):
    for line in re.findall(r"(?m)^perihel (.*)", "".join(blocks(page, "sh")).replace("\\\n", "")):
        name, *arguments = shlex.split(line, comments=True)
        if name in SLOW:
            typer.main.get_command(app).commands[name].make_context(name, arguments)
        else:
            result = CliRunner().invoke(app, [name, *arguments])
            assert result.exit_code == 0, (line, result.output, result.exception)


def test_whole_setups_open():
    setups = [text for page in PAGES for text in blocks(page, "toml") if text.startswith("format")]
    assert setups and all(loads(text).names for text in setups)


def test_links_in_the_repository_lead_to_files():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https://)([^)#\s]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_links_in_the_site_lead_to_pages_headings_and_experiments(rendered):
    for name, text in rendered.items():
        for target in map(html.unescape, re.findall(r'<(?:a|iframe) [^>]*?(?:href|src)="(?!https://)(.*?)"', text)):
            page, _, anchor = target.partition("#")
            if page.startswith("../"):
                assert not anchor or load(anchor).names
            else:
                assert not anchor or f'id="{anchor}"' in rendered[page or name], (name, target)
                assert (page or name) in rendered, (name, target)


def test_the_contents_list_every_page(rendered):
    assert set(re.findall(r'href="([\w-]+\.html)"', rendered["index.html"])) == set(rendered)


def test_equations_are_mathml(rendered):
    assert "<mfrac>" in rendered["model.html"]
    for name, text in rendered.items():
        assert not re.search(r"\$|\\[a-z]{2}", re.sub(r"(?s)<code.*?</code>", "", text)), name


def test_the_validation_page_has_every_check():
    text = (ROOT / "docs/validation.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^## (.*)", text) == [check.title for check in CHECKS]
    assert "MISS" not in text
