"""Running Python in a fresh process."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def start(*arguments, stdin=subprocess.DEVNULL, **environment):
    return subprocess.Popen(
        [sys.executable, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def python(code, **environment):
    """Run code, and return what it prints."""
    with start("-c", code, **environment) as process:
        out, err = process.communicate()
    assert process.returncode == 0, err
    return out.strip()
