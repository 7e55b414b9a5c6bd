"""Compiling a function that is only ever inlined into others.

Numba would give each such callee wrappers for Python and C, optimize it in full and make machine
code for it, and then do all that again as part of its caller. Here it stops at LLVM's IR.
"""

from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler


class _IrLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that can be linked into other code, and cannot be run."""

    def _optimize_final_module(self) -> None:
        """Its caller's turn will come."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class CalleeCompiler(compiler.Compiler):  # type: ignore[misc]
    """A ``pipeline_class`` for a function that Python never calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context, flags = self.state.targetctx, self.state.flags
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        self.state.library = _IrLibrary(context.codegen(), function.__qualname__)
        compiled = super().compile_extra(function)
        # Numba knows a compiled form by its entry point, which must be a built-in function.
        entry_point = object().__sizeof__
        context.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)
