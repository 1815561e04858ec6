"""Short programs that show a finding with nothing but the library."""

import os
import subprocess
from pathlib import Path

from rows import AUDITS, Fault
from toolchains import ENVIRONMENT, toolchain_of

# What a reproducer prints just before a call that never returns.
HANG = "never returns"
HANG_SECONDS = 2


def source(fault: Fault) -> Path:
    return AUDITS / fault.reproducer


def problems(fault: Fault) -> list[str]:
    """It must fail, and in the words on the page: a broken program fails too."""
    with subprocess.Popen(
        toolchain_of(source(fault)).run(source(fault)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | ENVIRONMENT,
    ) as program:
        assert program.stdout
        if HANG in fault.shows:
            output, failed = program.stdout.readline(), still_runs(program)
        else:
            output, failed = program.stdout.read(), program.wait() != 0
    if failed and fault.shows in output:
        return []
    return [f"{source(fault)} does not fail with {fault.shows!r}:\n{output}"]


def still_runs(program: subprocess.Popen[str]) -> bool:
    try:
        program.wait(HANG_SECONDS)
    except subprocess.TimeoutExpired:
        program.kill()
        return True
    return False
