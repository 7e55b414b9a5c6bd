import json
import shlex
from typing import NamedTuple

import pytest

from fastcore import cli


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    def run(command):
        status = cli.main(shlex.split(command))
        return Outcome(status, *capsys.readouterr())

    return run
