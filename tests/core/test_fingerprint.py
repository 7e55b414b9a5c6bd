"""A fingerprint changes with what code computes, and with nothing else."""

import itertools
import logging
import runpy
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from fastcore import decks
from fastcore._core.fingerprint import fingerprint, first_change
from tests.processes import python

CODE = '''
import collections, dataclasses, enum, functools, math, threading
import numba
import numpy as np

KEPT, UNUSED, NAMES = 4, 1, {"a", "b", "c"}
TABLE, LOCK = np.arange(3), threading.Lock()
low, high = lambda x: x - 10, lambda x: x + 20
Span = collections.namedtuple("Span", "start stop")

class Mood(enum.Enum):
    CALM = 31

@dataclasses.dataclass
class Settings:
    rate: float = 0.5
    seen: list = dataclasses.field(default_factory=lambda: [32])

class Base:
    LIMIT = 33
    def __init__(self, size):
        self.size = size
    def __call__(self):
        return 34
    @property
    def half(self):
        return self.size / 35
    @staticmethod
    def fixed():
        return 36

class Player(Base):
    __slots__ = ["slot"]

@numba.njit(fastmath=False)
def compiled(x):
    return x * KEPT

@functools.cache
def even(n):
    """Say whether it is."""
    return n == 0 or not even(n - 1)  # Recursion.

def scaled(factor):
    return lambda x: x * factor

player, triple, rounded = Player(37), scaled(3), functools.partial(round, ndigits=38)
player.slot = 39

def task(x: int, y=40, *, z=41):
    with LOCK:
        inner = [compiled(each) for each in TABLE]
    parts = inner, NAMES, high(x), Span(1, 2), Mood.CALM, Settings(), even(x), math.floor(x)
    return parts, player, triple(x), rounded(x), np.sum(x, axis=42)
'''
_numbers = itertools.count()


def of(code, *, has_file=True):
    if not has_file:
        exec(code, names := {})
        return fingerprint(names["task"])
    (path := Path(f"code_{next(_numbers)}.py")).write_text(code)
    return fingerprint(runpy.run_path(str(path))["task"])


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("= 4, 1", "= 2, 1", "KEPT"),
        ("= 4, 1", "= 4.0, 1", "KEPT"),
        ('"c"}', '"d"}', "NAMES"),
        ("arange(3)", "arange(3)[::-1]", "TABLE"),
        ("arange(3)", "arange(3).view(np.uint64)", "TABLE"),
        ("x + 20", "x + 21", "high"),
        ("start stop", "stop start", None),
        ("31", "30", "CALM"),
        ("0.5", "0.25", "rate"),
        ("32", "30", "seen"),
        ("33", "30", "LIMIT"),
        ("34", "30", "__call__"),
        ("35", "30", "half"),
        ("36", "30", "fixed"),
        ("37", "30", "player"),
        ("38", "30", "rounded"),
        ("39", "30", "player"),
        ("40", "30", None),
        ("41", "30", None),
        ("axis=", "initial=", None),
        ("fastmath=False", "fastmath=True", "compiled"),
        ("not even", "even", "even"),
        ("scaled(3)", "scaled(2)", "factor"),
        ("math.floor", "math.ceil", None),
        ("import numba\n", "import numba, cmath as math\n", "math"),
    ],
)
def test_a_change_is_noticed_and_named(old, new, culprit, has_file):
    before, after = (of(code, has_file=has_file) for code in (CODE, CODE.replace(old, new)))
    change = first_change(before, after, "task")
    assert change
    assert culprit is None or change == f"{culprit}, which task uses,"


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import numba\n", "# A comment.\n\n\nimport numba\n"),
        ("# Recursion.", ""),
        ("Say whether it is.", "Another docstring."),
        ('    """Say whether it is."""\n', ""),
        ("x: int", "x: float"),
        ("return x * KEPT", "return (x\n  *KEPT)"),
        ("= 4, 1", "= 4, 2"),
        ("x - 10", "x - 11"),
        ('"a", "b", "c"', "'c', 'b', 'a'"),
        ("player.slot = 39", "player.slot = 39; even(9); import copy; copy.deepcopy(player)"),
    ],
)
def test_what_computes_nothing_is_not_noticed(old, new, has_file):
    assert old in CODE
    assert of(CODE, has_file=has_file) == of(CODE.replace(old, new), has_file=has_file)


def test_the_same_code_without_a_file_does_not_change_it():
    code = "def task():\n    return 'hashed first without a file'"
    of(code, has_file=False)
    assert of(code) == of(f"\n{code}")


def test_it_is_the_same_in_every_process_and_release():
    """Checkpoints hold fingerprints, so the value here is part of their format."""
    Path("mine.py").write_text(CODE)
    code = (
        "import mine; from fastcore._core.fingerprint import *; print(fingerprint(mine.task)['*'])"
    )
    assert (
        {python(code, PYTHONHASHSEED=seed) for seed in "12"}
        == {of(CODE)["*"]}
        == {"09775b7bb4e054c6"}
    )


def test_a_file_that_was_edited_does_not_speak_for_the_code_that_runs():
    Path("mine.py").write_text("def task():\n    return 1001\n")
    running = runpy.run_path("mine.py")["task"]
    Path("mine.py").write_text("def task():\n    return 22\n")
    assert fingerprint(running) != fingerprint(runpy.run_path("mine.py")["task"])


@pytest.mark.parametrize("folder", ["project", "site-packages"])
@pytest.mark.parametrize(
    "code",
    [
        "import helper\ndef task(): return helper.step()",
        "from helper import step\ndef task(): return step()",
        "import helper\ndef task(): return getattr(helper, 'step')()",
        "def task():\n    import helper\n    return helper.step()",
        "def task():\n    from helper import step\n    return step()",
    ],
)
def test_code_in_another_module_counts(code, folder, monkeypatch):
    found = []
    for version, size in enumerate([1, 1, 2]):
        (home := Path(str(version), folder).absolute()).mkdir(parents=True)
        (home / "helper.py").write_text(f"SIZE = {size}\ndef step(): return SIZE\n")
        monkeypatch.syspath_prepend(home)
        found.append(of(code))
        sys.modules.pop("helper", None)
    assert found[0] == found[1] != found[2]


def test_a_deep_graph_with_cycles():
    def ring(length, back):
        nodes = [[] for _ in range(length)]
        for node, following in zip(nodes, [*nodes[1:], nodes[back]], strict=True):
            node.append(following)
        return fingerprint(nodes[0])

    assert ring(5000, 0) == ring(5000, 0) != ring(5000, 1)


PRELUDE = """
import io, pandas as pd
import dataclasses, functools, types, numba, numba.extending, numpy as np, scipy.stats
A, B = object(), object()
class Normal: pass
class Cauchy: pass
def scale(x, k): return x * k
def stub(): ...
def leaf(size):
    tree = {"size": size, "leaf": {}}
    tree["leaf"]["parent"] = tree
    return tree["leaf"]
ONE, TWO = leaf(1), leaf(2)
def task(): return A, B, ONE, TWO, VALUE, stub
VALUE = """


@pytest.mark.parametrize(
    ("value", "one", "other"),
    [
        ("{}()", "Normal", "Cauchy"),
        ("{}", "A", "B"),
        ("{}", "ONE", "TWO"),
        ("types.MappingProxyType(dict(a={}))", 1, 2),
        ("dict(a={}).values()", 1, 2),
        ("memoryview(b'{}')", 1, 2),
        ("range(10**{})", 18, 19),
        ("numba.typed.List([{}])", 1, 2),
        ("dataclasses.make_dataclass('S', [('kept', int, {})], slots=True)", 1, 2),
        ("numba.njit('{}(f8, f8)')(scale)", "i8", "f8"),
        ("functools.update_wrapper(functools.partial(scale, k={}), scale)", 1, 2),
        ("0; numba.extending.overload(stub)(lambda: lambda: {})", 1, 2),
        ("scipy.stats{}.rankdata", "", ".mstats"),
        ("scipy.stats.norm({})", 1, 2),
        ("np.random.{}", "default_rng", "seed"),
        ("np.random.default_rng({})", 1, 2),
        ("pd.DataFrame(dict(a=[{}], b=['x']))", 1, 2),
        ("pd.Timestamp(2020, 1, {})", 1, 2),
        ("scipy.sparse.csr_array([[{}]])", 1, 2),
        ("io.StringIO('{}')", 1, 2),
    ],
)
def test_look_alikes(value, one, other):
    first, again, second = (of(PRELUDE + value.format(each)) for each in (one, one, other))
    assert first == again != second
    assert "?" not in first


def test_a_cached_property_that_has_been_used_is_no_change():
    deck = decks.make_deck(3)
    before = fingerprint(deck)
    assert len(deck.cards) == deck.incidence().shape[0]
    assert fingerprint(deck) == before != fingerprint(decks.make_deck(3, rng=1))


def test_tensors_by_their_values():
    torch = pytest.importorskip("torch")
    first, again, second = (fingerprint(torch.full((2,), x)) for x in (1.0, 1.0, 2.0))
    assert first == again != second


def test_what_holds_no_setting():
    def parts(name, stream):
        return fingerprint([threading.Lock(), stream, logging.getLogger(name), scipy.stats.norm])

    before = parts("a", sys.__stdout__)
    np.random.random()  # noqa: NPY002 (SciPy's distributions hold this generator.)
    assert parts("b", sys.__stderr__) == before
    assert "?" not in before


@pytest.mark.parametrize(
    "value",
    [
        "(x for x in ())",
        "np.frompyfunc(scale, 2, 1)",
        "np.broadcast_to(0, (10**9, 52))",
        "lambda: globals()['A']",
        "0; import importlib; VALUE = lambda: importlib.import_module('math')",
        "numba.experimental.jitclass([])(type('Box', (), {'__init__': lambda self: None}))()",
    ],
)
def test_what_cannot_be_seen_into_is_marked(value):
    assert "?" in of(PRELUDE + value)


def test_an_import_that_is_never_reached_does_no_harm(monkeypatch):
    (folder := Path("site-packages")).mkdir()
    (folder / "heavy.py").write_text("open('imported', 'w').close()")
    Path("broken.py").write_text("raise RuntimeError")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.syspath_prepend(".")
    assert "heavy" in of("def task(gpu):\n    if gpu:\n        import heavy, broken, absent")
    assert not Path("imported").exists()


def test_arrays_by_their_values():
    grid = np.arange(6).reshape(2, 3)
    assert fingerprint(grid) == fingerprint(np.asfortranarray(grid)) != fingerprint(grid.ravel())
    assert fingerprint(np.ma.masked_less(grid, 1)) != fingerprint(np.ma.masked_less(grid, 2))
    assert fingerprint(np.array([10**30])) == fingerprint(np.array([10**15]).astype(object) ** 2)


DATA = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from([1.0, "1", "list", "parts"]),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(DATA, DATA)
def test_data_is_told_apart_just_as_its_text_is(a, b):
    assert (fingerprint(a) == fingerprint(b)) == (repr(a) == repr(b))
    assert fingerprint(a) == fingerprint(eval(repr(a)))
