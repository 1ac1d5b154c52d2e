"""The manual's examples run: one page at a time, in an empty folder."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# A command, and the lines that the page shows under it.
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# A page whose examples need libraries that we do not depend on names them in a comment.
NEEDS = re.compile(r"<!-- needs: (.*?) -->")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PRELUDE = f"""set -e
python() {{ "{sys.executable}" "$@"; }}
unseen() {{ python -m unseen "$@"; }}
"""


def run_console(block):
    """Each command succeeds, unless it is shown to fail, and prints what is shown of it."""
    for command, shown in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-c", PRELUDE + command],
            env=os.environ | {"PYTHONPATH": str(ROOT / "src")},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        notes = re.sub(r"Compiling for this machine.*\n", "", done.stderr)
        assert bool(done.returncode) == ("Error: " in shown), f"{command}\n{notes}"
        views = done.stdout, notes + done.stdout, done.stdout + notes  # a page may omit the notes
        matches = (doctest.OutputChecker().check_output(shown, view, LOOSELY) for view in views)
        assert not shown.strip() or any(matches), f"{command}\n{notes}{done.stdout}"


def run_pycon(block, names, page):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    for library in " ".join(NEEDS.findall(page.read_text())).replace(",", " ").split():
        pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, block in BLOCK.findall(page.read_text()):
        if language == "console":
            run_console(block)
        elif language == "pycon":
            run_pycon(block, names, page)
        else:
            exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", reference.PAGES)
def test_the_reference_is_current(page):
    assert (ROOT / "docs" / page).read_text() == reference.PAGES[page](), "run `make docs`"
