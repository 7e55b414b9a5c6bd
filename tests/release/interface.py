"""Describing the public names and the commands of whichever fastcore is imported."""

import dataclasses
import enum
import importlib
import inspect

from fastcore.cli._main import app

PACKAGES = [
    "cli",
    "decks",
    "errors",
    "josephus",
    "memory",
    "montecarlo",
    "planes",
    "plots",
    "shuffles",
]


def parameters(function):
    """List each parameter as [name, kind] or, if it has one, [name, kind, default]."""
    listed = []
    for parameter in inspect.signature(function).parameters.values():
        default = [] if parameter.default is parameter.empty else [repr(parameter.default)]
        listed.append([parameter.name, parameter.kind.name.lower(), *default])
    return listed


def public_names():
    """Map each public function, class and member to its parameters, or to None if it has none."""
    names = {}
    for package in PACKAGES:
        module = importlib.import_module(f"fastcore.{package}")
        for name in module.__all__:
            thing = getattr(module, name)
            names[f"{package}.{name}"] = parameters(thing) if _has_signature(thing) else None
            if inspect.isclass(thing):
                names |= {f"{package}.{name}.{key}": value for key, value in _members(thing)}
    return names


def _has_signature(thing):
    if inspect.isclass(thing):
        is_protocol = getattr(thing, "_is_protocol", False)
        return not (is_protocol or issubclass(thing, BaseException | enum.Enum))
    return inspect.isfunction(thing)


def _members(cls):
    if dataclasses.is_dataclass(cls):
        yield from ((field.name, None) for field in dataclasses.fields(cls) if field.name[0] != "_")
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fastcore")]
    protocols = {"__bool__", "__len__", "__iter__", "__getitem__", "__array__"}
    for name in sorted({name for base in ours for name in vars(base)}):
        if name in protocols:
            yield name, None
        elif not name.startswith("_"):
            member = getattr(cls, name)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield name, parameters(member) if is_method else None


def commands(group=app, path=()):
    """Map each command to its positional arguments, in order, and all its flags."""
    found = {}
    for name in group:
        if name.startswith("-"):
            continue
        command = group[name]
        if command.default_command is None:
            found |= commands(command, (*path, name))
            continue
        every = command.assemble_argument_collection(default_parameter=app.default_parameter)
        arguments = [argument for argument in every if argument.parse]
        found[" ".join((*path, name))] = {
            "positional": [a.field_info.name for a in arguments if a.index is not None],
            "flags": sorted(n for a in arguments for n in a.names if n.startswith("-")),
        }
    return found
