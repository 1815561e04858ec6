"""`python -m bloomcheck` is the command, with `--python` in this interpreter."""

import os
import signal
import subprocess
import sys

from . import _command

if __name__ == "__main__":
    command = [_command.binary(), *sys.argv[1:]]
    if os.name == "posix":
        os.execve(command[0], command, _command.environment())
    # The command gets Ctrl-C too, and reports what it has found.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command, env=_command.environment()))
