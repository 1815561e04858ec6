"""Tests a Bloom, cuckoo, quotient or xor filter from pytest or unittest.

    def test_filter():
        bloomcheck.audit(MyFilter)

Each function runs the `bloomcheck` command of its name, in this interpreter.
"""

from __future__ import annotations

import subprocess
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, TypedDict, Union

from . import _command

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["AuditFlags", "ReplayFlags", "audit", "replay"]

_Path = Union[str, PathLike[str]]


class _Flags(TypedDict, total=False):
    bind: str | Sequence[str]
    known_failures: _Path
    cases: int
    time: float
    jobs: int
    shard: str
    timeout: float
    max_memory: int
    html: _Path
    json: bool


class AuditFlags(_Flags, total=False):
    """The flags of `bloomcheck audit`, with `_` for `-`."""

    quick: bool
    seed: int
    capacity: int
    rate: float
    m: int
    k: int
    tolerance: float
    fail_fast: bool
    out: _Path
    verbose: bool


class ReplayFlags(_Flags, total=False):
    """The flags of `bloomcheck replay`, with `_` for `-`."""

    junit: _Path


def audit(subject: type | str, **flags: Unpack[AuditFlags]) -> str:
    """Searches a class, or the one that "MODULE:CLASS" names, for faults.

    Returns the report of a pass. Raises AssertionError with any other report.
    """
    __tracebackhide__ = True
    return _run(["audit"], subject, flags)


def replay(
    paths: _Path | Sequence[_Path], subject: type | str, **flags: Unpack[ReplayFlags]
) -> str:
    """Runs case files, or folders of them, on a class.

    Returns the report of a pass. Raises AssertionError with any other report.
    """
    __tracebackhide__ = True
    each = [paths] if isinstance(paths, (str, PathLike)) else paths
    return _run(["replay", *map(_command.path_argument, each)], subject, flags)


def _run(words: list[str], subject: type | str, flags: Mapping[str, object]) -> str:
    __tracebackhide__ = True
    named = {**flags, "python": _command.name_of(subject)}
    ran = subprocess.run(
        [_command.binary(), *words, *_command.arguments(named)],
        env=_command.environment_of_a_test(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if ran.returncode == _command.PASSED:
        return ran.stdout
    # Without a finding, the reason may be an error or the way in which the class was bound.
    log = "" if ran.returncode == _command.FAILED else ran.stderr
    raise AssertionError(
        f"{ran.stdout}{log}".strip() or f"bloomcheck ended with status {ran.returncode}"
    )
