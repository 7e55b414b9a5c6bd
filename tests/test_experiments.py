import pytest

from tests.processes import ROOT, start


@pytest.mark.parametrize("script", sorted(ROOT.glob("experiments/[a-z]*.py")), ids=lambda p: p.stem)
def test_quick_mode_prints_a_table(script):
    with start(str(script), "--quick") as process:
        out, err = process.communicate()
    assert (process.returncode, err) == (0, "")
    assert len(out.splitlines()) > 3
