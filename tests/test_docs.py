"""The examples in the manual and the docstrings run, and print what they say they print."""

import ast
import doctest
import importlib
import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from fastcore import cli
from tests.processes import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = sorted(f"fastcore.{p.parent.name}" for p in ROOT.glob("fastcore/[a-z]*/__init__.py"))
PUBLIC_MODULES = [*PACKAGES, "fastcore.errors"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Docstring(NamedTuple):
    module: str
    name: str
    text: str


def docstrings_with_examples():
    """Search the sources. doctest's own finder misses the methods of a class that we publish."""
    for source in sorted(ROOT.glob("fastcore/**/*.py")):
        parts = source.relative_to(ROOT).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        for parent in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            for node in ast.iter_child_nodes(parent):
                match node:
                    case ast.Expr(ast.Constant(str(text))) if ">>>" in text:
                        yield Docstring(module, getattr(parent, "name", "__doc__"), text)


def skip_training_without_pytorch(example):
    if re.search(r"memory[. ]train\b", example):
        pytest.importorskip("torch")


def check_python(text, names):
    """Run a session at the Python prompt, and return the names that it leaves."""
    skip_training_without_pytorch(text)
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
    outcome = runner.run(test, out=report.append, clear_globs=False)
    assert not outcome.failed, "".join(report)
    return test.globs


def check_console(text, capsys):
    """Run a session at the shell. A command must exit 0, unless `echo $?` shows another status."""
    for step in re.split(r"^\$ (?!echo \$\?$)", text, flags=re.MULTILINE)[1:]:
        command, _, rest = step.partition("\n")
        shown, _, shown_status = rest.partition("$ echo $?\n")
        program, *arguments = shlex.split(command)
        assert program == "fastcore", f"cannot run {command}"
        skip_training_without_pytorch(command)
        status = cli.main(arguments)
        printed = "".join(capsys.readouterr())
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{command}\n{printed}"
        assert status == int(shown_status or 0), f"{command}\nexits {status}"


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def broken_links(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def public_objects(module):
    names = vars(importlib.import_module(module))
    public = [names[name] for name in names["__all__"]]
    return [thing for thing in public if getattr(thing, "__module__", "").startswith("fastcore")]


def has_examples(page):
    kinds = {kind for kind, _ in FENCED.findall(page.read_text(encoding="utf-8"))}
    return bool(kinds & {"pycon", "console"})


def test_only_pages_of_reference_have_no_example_that_runs():
    without = {page.stem for page in PAGES if not has_examples(page)}
    assert without == {"CHANGELOG", "architecture", "experiments", "formats", "performance"}


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_in_pages(page, capsys):
    names = {}
    for kind, block in FENCED.findall(page.read_text(encoding="utf-8")):
        if kind == "python" and (file := re.match(r"# (\w+\.py)\n", block)):
            Path(file[1]).write_text(block)
        elif kind == "pycon":
            names = check_python(block, names)
        elif kind == "console":
            check_console(block, capsys)


@pytest.mark.parametrize(
    "docstring", list(docstrings_with_examples()), ids=lambda d: f"{d.module}.{d.name}"
)
def test_examples_in_docstrings(docstring):
    check_python(docstring.text, vars(importlib.import_module(docstring.module)))


def test_a_wrong_example_fails(capsys):
    with pytest.raises(AssertionError, match="Expected"):
        check_python(">>> 1 + 1\n3\n", {})
    refused = "$ fastcore plane build 6\nfastcore: q must be a prime power...\n"
    check_console(f"{refused}$ echo $?\n2\n", capsys)
    for wrong in refused, f"{refused}$ echo $?\n1\n":
        with pytest.raises(AssertionError, match="exits 2"):
            check_console(wrong, capsys)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# It's `here`\n[1](#its-here) [2](a.md#its-here) [3](a.md#gone) [4](b.md)\n")
    assert list(broken_links(page)) == ["a.md#gone", "b.md"]


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_every_public_name_has_an_example(module):
    public = public_objects(module)
    assert public
    assert [thing for thing in public if ">>>" not in (thing.__doc__ or "")] == []


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_public_classes_report_their_public_module(module):
    classes = [thing for thing in public_objects(module) if isinstance(thing, type)]
    assert [kind for kind in classes if kind.__module__ != module] == []


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_every_public_module_is_in_the_reference(module):
    page = ROOT / "docs" / "api" / f"{module.removeprefix('fastcore.')}.md"
    assert f"::: {module}\n" in page.read_text(encoding="utf-8")
