"""The `coverage` op for `--python`: which lines and branches of the library's own files run."""

from __future__ import annotations

import ast
import contextlib
import dis
import inspect
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

# Tracing is slow, so a record ends after this many lines. A long op is then not taken for a hang.
MOST_LINES = 300_000
LONGEST_WORD = 64
STANDARD_LIBRARY = os.path.dirname(os.__file__)


class Coverage:
    def __init__(self, files: dict[str, str]) -> None:
        # What a place calls each file, by its path.
        self.files = files
        # For each file, the pairs of lines of which the second ran right after the first.
        self.arcs: dict[str, set[tuple[int, int]]] = {}
        self.lines_left = 0

    @staticmethod
    def of(Class: Any, module: str, folder: str) -> Coverage | None:
        """The library is the packages of the class and its bases, and the modules in `folder`.

        A class that is all native code has no coverage.
        """
        bases = getattr(Class, "__mro__", ())
        packages = {name.partition(".")[0] for name in [module, *(b.__module__ for b in bases)]}
        files = {}
        for name, loaded in list(sys.modules.items()):
            path = str(inspect.getattr_static(loaded, "__file__", ""))
            is_installed = "-packages" in path
            is_standard = path.startswith(STANDARD_LIBRARY) and not is_installed
            is_local = path.startswith(folder + os.sep) and not is_installed and name != "__main__"
            is_its_own = name.partition(".")[0] in packages or is_local
            if is_its_own and not is_standard and path.endswith(".py") and os.path.isfile(path):
                depth = name.count(".") + 1 + path.endswith("__init__.py")
                files[path] = "/".join(Path(path).parts[-depth:])
        members = [Class, *(member for base in bases for member in vars(base).values())]
        functions = filter(inspect.isfunction, members)
        return Coverage(files) if any(f.__code__.co_filename in files for f in functions) else None

    def answer(self, request: str) -> object:
        if request == "start":
            self.arcs, self.lines_left = {path: set() for path in self.files}, MOST_LINES
            sys.settrace(self.trace_call)
            return "ok"
        if request == "stop":
            sys.settrace(None)
            return sorted(set(self.places()))
        return list(dict.fromkeys(self.lines() if request == "lines" else self.constants()))

    def trace_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        arcs = self.arcs.get(frame.f_code.co_filename)
        if arcs is None:
            return None
        last = 0

        def trace_line(frame: FrameType, event: str, _argument: object) -> Any:
            nonlocal last
            # The way out of a function is an arc to line 0.
            line = frame.f_lineno if event == "line" else 0
            arcs.add((last, line))
            last = line
            self.lines_left -= 1
            if self.lines_left < 0:
                sys.settrace(None)
            return trace_line

        return trace_line

    def places(self) -> Iterator[str]:
        for path, arcs in self.arcs.items():
            for first, second in arcs:
                yield f"{self.files[path]}:{first}>{second}"
                if second:
                    yield f"{self.files[path]}:{second}"

    def sources(self) -> Iterator[tuple[str, ast.Module, CodeType]]:
        for path, name in self.files.items():
            with contextlib.suppress(OSError, SyntaxError):
                tree = ast.parse(Path(path).read_bytes())
                yield name, tree, compile(tree, path, "exec", dont_inherit=True)

    def lines(self) -> Iterator[str]:
        """Those in the bodies of functions, since the rest ran when the class was imported."""
        for name, _, module in self.sources():
            for code in codes_in(module):
                # From Python 3.14, annotations are in functions of their own.
                is_written = not code.co_name.startswith(("<", "__annotate__"))
                if code.co_flags & inspect.CO_OPTIMIZED and is_written:
                    starts = {line for _, line in dis.findlinestarts(code) if line}
                    yield from (f"{name}:{n}" for n in sorted(starts - {code.co_firstlineno}))

    def constants(self) -> Iterator[object]:
        for _, tree, module in self.sources():
            # The compiler has worked out sums such as `2**16 + 1`.
            folded = [constant for code in codes_in(module) for constant in code.co_consts]
            yield from (number for number in folded if type(number) is int and 0 <= number < 2**64)
            for value in literals_in(tree):
                if isinstance(value, bytes):
                    value = value.decode(errors="ignore")
                if isinstance(value, str) and len(value) <= LONGEST_WORD:
                    yield value.encode(errors="ignore").decode()
                elif type(value) is int and value < 2**64:
                    yield value


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def literals_in(node: ast.AST) -> Iterator[object]:
    """Docstrings and the messages of errors are left out, since no key is compared with them."""
    is_a_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Constant):
        yield node.value
    elif not is_a_docstring and not isinstance(node, ast.Raise):
        for child in ast.iter_child_nodes(node):
            yield from literals_in(child)
