"""Fast, exact engines for the Josephus problem, projective planes, shuffles and Memory.

Import an engine by name: ``from fastcore import josephus, memory, planes, shuffles``.

This file must hold nothing else. An unrelated package has the same import name, and when
both are installed either may own it.
"""
