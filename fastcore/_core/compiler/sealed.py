"""Collections that kernels hand to users' compiled code.

A struct is a tuple, so users could read its fields, and `len`, `in` and a loop would take it for
one. A *sealed* struct shows only the methods of `Collection`, under Python's usual spellings, and
any that are declared for it with `method`. It counts no references, so it must not outlive its
arrays.
"""

import hashlib
import inspect
import operator
from collections.abc import Callable
from typing import Any, Protocol

import numba
from numba import extending, types
from numba.core import cgutils, imputils

from fastcore._core.compiler.jit import AS_CALLEE, int64, kernel
from fastcore._core.compiler.simd import Typed, intrinsic

END = -1


class Collection(Protocol):
    """A struct that holds different integers from 0, in some order."""

    def size(self) -> int: ...

    def contains(self, number: int) -> bool: ...

    def nth(self, index: int) -> int:
        """Return a member, for an index from 0 up to the size."""

    def following(self, member: int) -> int:
        """Return the next member. `END` comes before the first, and after the last."""

    def drawn_by(self, rng: Any) -> int:
        """Return a uniform member, or raise `ValueError`."""


class Sealed(types.IterableType):  # type: ignore[misc]
    """Numba's type of a sealed struct. Its errors show a short name."""

    def __init__(self, content: Any) -> None:
        self.content = content
        digest = hashlib.sha256(str(content).encode()).hexdigest()[:12]
        super().__init__(f"{content.instance_class.__name__}#{digest}")

    @property
    def iterator_type(self) -> "_Iterator":
        return _Iterator(self)


class _Iterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, sealed: Sealed) -> None:
        self.sealed = sealed
        super().__init__(f"iter({sealed})", types.int64)


@extending.register_model(Sealed)
class _SealedModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, sealed: Sealed) -> None:
        super().__init__(manager, sealed, manager.lookup(sealed.content).get_value_type())


@extending.register_model(_Iterator)
class _IteratorModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, iterator: _Iterator) -> None:
        members = [("sealed", iterator.sealed), ("last", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


@intrinsic
def seal(_: Any, content: Any) -> Typed:
    """Seal a struct."""
    return Sealed(content)(content), lambda context, builder, signature, args: args[0]


@intrinsic
def unseal(_: Any, sealed: Any) -> Typed:
    """Return the struct, in code that counts no references."""
    return sealed.content(sealed), lambda context, builder, signature, args: args[0]


def operation(symbol: Any, *operands: type) -> Callable[[Callable[..., Any]], None]:
    """Declare what an operator, or a built-in function, does to a sealed struct.

    `operands` are the classes of Numba's types that the other arguments must have.
    """

    def declare(function: Callable[..., Any]) -> None:
        choose = _if_suited(function, tuple, operands)
        extending.overload(symbol, AS_CALLEE, strict=False)(choose)

    return declare


def method(struct: type, name: str, *operands: type) -> Callable[[Callable[..., Any]], None]:
    """Declare a method that one class of struct has when it is sealed, as for `operation`."""

    def declare(function: Callable[..., Any]) -> None:
        choose = _if_suited(function, struct, operands)
        extending.overload_method(Sealed, name, jit_options=AS_CALLEE, strict=False)(choose)

    return declare


def _if_suited(function: Callable[..., Any], struct: type, operands: tuple[type, ...]) -> Any:
    def choose(sealed: Any, *others: Any) -> Any:
        is_ours = isinstance(sealed, Sealed) and issubclass(sealed.content.instance_class, struct)
        return function if is_ours and all(map(isinstance, others, operands)) else None

    choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return choose


@operation(len)
def _len(sealed: Sealed) -> int:
    return int64(unseal(sealed).size())


@operation(bool)
def _bool(sealed: Sealed) -> bool:
    return bool(unseal(sealed).size())


@operation(operator.contains, types.Integer)
def _contains(sealed: Sealed, number: int) -> bool:
    return bool(unseal(sealed).contains(int64(number)))


@operation(operator.getitem, types.Integer)
def _getitem(sealed: Sealed, index: int) -> int:
    size, at = unseal(sealed).size(), int64(index)
    if not -size <= at < size:
        raise IndexError("index is out of bounds for this set of positions")
    return int64(unseal(sealed).nth(at + size if at < 0 else at))


@kernel
def _following(sealed: Sealed, member: int) -> int:
    return int64(unseal(sealed).following(member))


@extending.lower_builtin("getiter", Sealed)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.sealed = args[0]
    iterator.last = cgutils.alloca_once_value(builder, context.get_constant(types.int64, END))
    return iterator._getvalue()


@extending.lower_builtin("iternext", _Iterator)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    (kind,), following = signature.args, numba.typeof(_following)
    iterator = context.make_helper(builder, kind, args[0])
    call = following.get_call_type(context.typing_context, (kind.sealed, types.int64), {})
    arguments = iterator.sealed, builder.load(iterator.last)
    member = context.get_function(following, call)(builder, arguments)
    builder.store(member, iterator.last)
    result.set_valid(builder.icmp_signed("!=", member, member.type(END)))
    result.yield_(member)
