"""Finds the command, and spells out its arguments and its environment."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from functools import reduce
from importlib import metadata
from pathlib import Path

PASSED, FAILED = 0, 1
# It is set in each process that imports the class for a test.
IN_A_TEST = "BLOOMCHECK_IN_A_TEST"


def binary() -> str:
    """The one that was installed with this module, whatever the PATH has."""
    name = "bloomcheck.exe" if os.name == "nt" else "bloomcheck"
    recorded = [Path(file.locate()) for file in metadata.files("bloomcheck") or []]
    # `pip install --target` moves it, and leaves the record as it was.
    for path in [Path(__file__).parent.parent / "bin" / name, *recorded]:
        if path.name == name and path.is_file():
            return str(path)
    raise FileNotFoundError("the bloomcheck command is missing; install the wheel again")


def environment() -> dict[str, str]:
    return {**os.environ, "BLOOMCHECK_PYTHON": sys.executable}


def environment_of_a_test() -> dict[str, str]:
    """With it, another process can import all that this one can."""
    if IN_A_TEST in os.environ:
        raise RuntimeError(
            "importing the class starts another run of bloomcheck; "
            'put that call in a test, or under `if __name__ == "__main__":`'
        )
    folders = os.pathsep.join(map(os.path.abspath, sys.path))
    return {**environment(), "PYTHONPATH": folders, IN_A_TEST: "1"}


def name_of(subject: type | str) -> str:
    """MODULE:CLASS, which must lead to this very class."""
    if isinstance(subject, str):
        return subject
    if not isinstance(subject, type):
        raise TypeError(f'expected a class or "MODULE:CLASS", and got {subject!r}')
    name, module = subject.__module__, sys.modules.get(subject.__module__)
    found: object = module
    found = reduce(lambda at, part: getattr(at, part, None), subject.__qualname__.split("."), found)
    if name == "__main__":
        spec, file = getattr(module, "__spec__", None), getattr(module, "__file__", "")
        name = spec.name if spec else Path(file).stem
    if found is not subject or not name:
        raise ValueError(
            f"another process cannot import {subject.__qualname__} by that name; "
            'define it at the top of a module, or pass "MODULE:CLASS"'
        )
    return f"{name}:{subject.__qualname__}"


def path_argument(path: str | os.PathLike[str]) -> str:
    text = os.fspath(path)
    return os.path.join(os.curdir, text) if text.startswith("-") else text


def arguments(flags: Mapping[str, object]) -> Iterator[str]:
    """True is a bare flag, False and None are none, and a list repeats its flag."""
    for name, given in flags.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is True:
                yield flag
            elif value is not False and value is not None:
                yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
