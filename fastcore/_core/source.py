"""What a Python function says and reads, apart from its layout and its file."""

import ast
import dis
import itertools
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import NamedTuple, TypeAlias

_Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_WITHOUT_EFFECT = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx"}
_GLOBAL_LOADS = {"LOAD_GLOBAL", "LOAD_NAME"}
_CELL_LOADS = {"LOAD_DEREF", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF"}
_ATTRIBUTE_LOADS = {"LOAD_ATTR", "LOAD_METHOD"}


class Read(NamedTuple):
    """A variable from outside a function, and the attributes taken of it, as in `config.KEPT`."""

    variable: str
    attributes: tuple[str, ...]
    is_global: bool
    """If not, it is in the function's closure."""


class Import(NamedTuple):
    """An import statement inside a function, as the arguments of `__import__`."""

    module: str
    names: tuple[str, ...]
    level: int


def nested(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@lru_cache(maxsize=4096)
def reads(code: CodeType) -> list[Read]:
    """Return what a function reads from outside itself, sorted."""
    found = set()
    for steps in map(_instructions, nested(code)):
        for i, step in enumerate(steps):
            is_global = step.opname in _GLOBAL_LOADS
            if is_global or (step.opname in _CELL_LOADS and step.argval in code.co_freevars):
                chain = itertools.takewhile(lambda s: s.opname in _ATTRIBUTE_LOADS, steps[i + 1 :])
                found.add(Read(step.argval, tuple(each.argval for each in chain), is_global))
    return sorted(found)


@lru_cache(maxsize=4096)
def imports(code: CodeType) -> list[Import]:
    """Return a function's own import statements, sorted."""
    found = set()
    for steps in map(_instructions, nested(code)):
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                found.add(Import(step.argval, names.argval or (), level.argval))
    return sorted(found)


def _instructions(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


def normal_form(code: CodeType) -> str:
    """Spell a function without its name, comments, docstrings, annotations or layout.

    This is its syntax tree, which is the same under every version of Python. The bytecode, which
    is not, stands in where there is no source or the file was edited after it was imported.
    """
    return _normal_form(code, code.co_filename)


@lru_cache(maxsize=4096)
def _normal_form(code: CodeType, file: str) -> str:
    """The file is in the cache's key, since equal code from elsewhere may have no source."""
    definition = _definition_of(code)
    return repr(_tree([definition.args, definition.body]) if definition else _bytecode(code))


def _definition_of(code: CodeType) -> _Definition | None:
    """Find a function in its file, if that still compiles to the code that is running."""
    linecache.checkcache(code.co_filename)
    definitions, codes = _parsed("".join(linecache.getlines(code.co_filename)))
    if code not in codes:
        return None
    return next((each for each in reversed(definitions) if _defines(each, code)), None)


@lru_cache(maxsize=16)
def _parsed(source: str) -> tuple[list[_Definition], set[CodeType]]:
    """Return a file's functions, outermost first, and all the code that it compiles to."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        definitions = [node for node in ast.walk(tree) if isinstance(node, _Definition)]
        return definitions, set(nested(compile(tree, "", "exec", dont_inherit=True)))
    return [], set()


def _defines(definition: _Definition, code: CodeType) -> bool:
    if not isinstance(definition, ast.Lambda):
        first = min(node.lineno for node in [definition, *definition.decorator_list])
        return (definition.name, first) == (code.co_name, code.co_firstlineno)
    if ("<lambda>", definition.lineno) != (code.co_name, code.co_firstlineno):
        return False
    # A line may hold several lambdas. The code's own is the innermost that has its instructions.
    body = definition.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    inside = [
        start <= (line or 0, column) and (end_line or 0, end_column) <= end
        for line, end_line, column, end_column in code.co_positions()
        if column is not None and end_column
    ]
    return bool(inside) and all(inside)


def _tree(node: object) -> object:
    """Do as `ast.dump` does, but leave out empty fields, which versions of Python add."""
    if isinstance(node, list):
        return [_tree(each) for each in node if not _is_docstring(each)]
    if not isinstance(node, ast.AST):
        return node
    return type(node).__name__, {
        name: _tree(value)
        for name, value in ast.iter_fields(node)
        if name not in _WITHOUT_EFFECT and value not in (None, [])
    }


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bytecode(code: CodeType) -> object:
    """List the instructions with their operands, but no line numbers or docstring."""
    steps = [step for step in _instructions(code) if step.opname != "NOP"]

    def operand(step: dis.Instruction) -> object:
        if step.opcode in dis.hasjrel:
            return sum(earlier.offset < step.argval for earlier in steps)
        if isinstance(step.argval, CodeType):
            return _bytecode(step.argval)
        return sorted(map(repr, step.argval)) if isinstance(step.argval, frozenset) else step.argval

    # Before Python 3.13, `dis` gives no operand for the names of keyword arguments.
    keywords = [code.co_consts[step.arg or 0] for step in steps if step.opname == "KW_NAMES"]
    return code.co_varnames, keywords, [(step.opname, operand(step)) for step in steps]
