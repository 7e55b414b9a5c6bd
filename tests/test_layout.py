"""import-linter catches a private import from every subpackage."""

import shutil
from pathlib import Path

import pytest

from tests.processes import ROOT, start

# _core and _tables are open to all, and the layers let nothing import cli.
GUARDED = {path.parent for path in ROOT.glob("fastcore/*/__init__.py")} - {
    ROOT / "fastcore" / "_core",
    ROOT / "fastcore" / "_tables",
    ROOT / "fastcore" / "cli",
}
DECLARED = {
    "cli": {"fastcore.shuffles._dealing", "fastcore.memory._hosting"},
    "kernels": {"fastcore.shuffles._dealing", "fastcore.josephus._compiled"},
}


def private_modules():
    for package in GUARDED:
        for source in package.rglob("*.py"):
            if source != package / "__init__.py":
                parts = source.relative_to(ROOT).with_suffix("").parts
                yield ".".join(parts).removesuffix(".__init__")


@pytest.mark.parametrize("importer", DECLARED)
def test_only_the_declared_interfaces_may_be_imported_from_outside(importer):
    shutil.copytree(ROOT / "fastcore", "fastcore", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", ".")
    modules = {name for name in private_modules() if not name.startswith(f"fastcore.{importer}.")}
    planted = Path("fastcore", importer, "_planted.py")
    planted.write_text("".join(f"import {name}\n" for name in modules))
    code = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    with start("-c", code, PYTHONPATH=".", COLUMNS="200") as process:
        out, _ = process.communicate()
    assert process.returncode == 1
    assert {name for name in modules if f"_planted -> {name} " not in out} == DECLARED[importer]
