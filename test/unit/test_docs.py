"""Runs every example of the README and the manual.

A `console` block holds `$ command` lines, each followed by its output, in which a line `...` stands
for any lines. A `pycon` block is a doctest. A block after `<!-- FILE -->` is that file's text.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (\S+) -->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
REFERENCE_TOOL = re.compile(r"\b(?:[a-z]+-)+(?:13|15|22)\b|\bspirv-val\b|\bdot\b")
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def blocks(wanted):
    return [
        pytest.param(file, text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, (file, language, text) in enumerate(BLOCK.findall(page.read_text("utf-8")))
        if wanted(file, language)
    ]


@pytest.mark.parametrize(("file", "text"), blocks(lambda _, language: language == "console"))
def test_console_example(file, text, tmp_path):
    for folder in ("docs", "test", "utils"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        if missing := [tool for tool in REFERENCE_TOOL.findall(command) if not shutil.which(tool)]:
            pytest.skip(f"needs {missing[0]}")
        output = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env={**os.environ, "PATH": PATH},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        lines = expected.strip().splitlines()
        pattern = "".join(
            r"(?:.*\n)*?" if line.strip() == "..." else r" *" + re.escape(line.strip()) + r" *\n"
            for line in lines
        )
        assert re.fullmatch(pattern + r"\s*", output), f"$ {command}\n{output}"


@pytest.mark.parametrize(("file", "text"), blocks(lambda _, language: language == "pycon"))
def test_python_example(file, text, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = doctest.DocTestParser().get_doctest(text, {}, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize(("file", "text"), blocks(lambda file, _: file))
def test_quoted_file(file, text):
    assert text == (ROOT / file).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_generated_pages_are_current():
    subprocess.run([sys.executable, ROOT / "utils" / "generate_docs.py", "--check"], check=True)
