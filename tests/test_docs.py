"""The examples in the manual run, and print what it says they print."""

import doctest
import importlib
import re
import shlex

import pytest

from fastcore import cli
from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, capsys):
    names, runner = {}, doctest.DocTestRunner(optionflags=FLAGS)
    for kind, block in re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text(), re.S | re.M):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            report = []
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = test.globs
            continue
        for command, shown in re.findall(r"^\$ fastcore (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            cli.main(shlex.split(command))
            printed = "".join(capsys.readouterr())
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (
                f"{command}\n{printed}"
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()


@pytest.mark.parametrize(
    "package", sorted(p.parent.name for p in ROOT.glob("fastcore/[a-z]*/__init__.py"))
)
def test_every_public_name_has_an_example(package):
    module = importlib.import_module(f"fastcore.{package}")
    public = [getattr(module, name) for name in module.__all__]
    ours = [thing for thing in public if thing.__module__.startswith("fastcore")]
    assert ours
    assert [thing for thing in ours if ">>>" not in (thing.__doc__ or "")] == []
