"""Runs the examples in the README, the manual and the docstrings."""

import doctest
import importlib
import pkgutil
import re
import shlex
from collections import Counter

import pytest

import spvtables
from codegen.__main__ import argument_parser
from spvtables._core import limits
from tests.support import ROOT, api_reference, copy_project, run_python
from tests.support.manual import FLAGS, blocks, failed_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [each.name for each in pkgutil.walk_packages(spvtables.__path__, "spvtables.")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(copy_project(tmp_path, "examples"))
    assert not blocks(page, "python"), "write it as pycon, which is run"
    assert failed_examples("\n".join(blocks(page, "pycon"))) == 0

    for command, expected in re.findall(
        r"^\$ (.*)\n((?:[^$].*\n|\n)*)", "".join(blocks(page, "console")), re.M
    ):
        result = run_python("-m", *shlex.split(command), text=True)
        printed = result.stdout + result.stderr
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed

    for number, text in enumerate(blocks(page, "json") if page.stem == "devices" else ()):
        (path := tmp_path / f"{number}.json").write_text(text)
        assert spvtables.Device.load(path).limits["maxPushConstantsSize"] == 256

    # These need a network or take minutes. .ci/run runs the README's first two as they stand.
    for session, arguments in re.findall(
        r"nox -s (\w+)(?: -- ([^#\n]*))?", "".join(blocks(page, "sh"))
    ):
        assert f"def {session}(" in (ROOT / "noxfile.py").read_text()
        if session in ("generate", "upgrade"):
            argument_parser().parse_args([session, *shlex.split(arguments)])


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    plain = [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in titles]
    return {*plain, *(f"{each}-1" for each, count in Counter(plain).items() if count > 1)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    wanted = {}
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        wanted.setdefault(page.parent / (path or page.name), set()).update(filter(None, [anchor]))
    for target, each in wanted.items():
        assert target.exists()
        assert not each or each - anchors(target) == set(), target


def test_the_api_reference_is_current():
    assert api_reference.PAGE.read_text(encoding="utf-8") == api_reference.page(), "run nox -s api"


def test_docstrings():
    # A public class counts as the package's own, and is found there once it has been loaded.
    for name in spvtables.__all__:
        getattr(spvtables, name)
    modules = map(
        importlib.import_module,
        ["spvtables", *(name for name in MODULES if "_generated" not in name)],
    )
    found = (each for module in modules for each in doctest.DocTestFinder().find(module))
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    results = [runner.run(each) for each in found if each.examples]
    assert sum(each.failed for each in results) == 0 < sum(each.attempted for each in results)


def test_the_readme_lists_every_page_and_the_manual_every_limit():
    titles = {page.name: page.read_text().partition("\n")[0][2:] for page in PAGES[1:]}
    links = [f"[{title}](docs/{name})" for name, title in titles.items()]
    assert [each for each in links if each not in PAGES[0].read_text()] == []
    table = (ROOT / "docs" / "limits.md").read_text()
    assert [name for name in vars(limits) if name.isupper() and f"`{name}`" not in table] == []
