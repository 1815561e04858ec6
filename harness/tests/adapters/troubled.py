"""An exact multiset whose arguments say how it misbehaves: troubled.py TROUBLE...

The file `starts` gets a line each time that it is started.
"""

import collections
import json
import os
import sys
import threading
import time
from pathlib import Path

TROUBLES = set(sys.argv[1:])
MIB = 1 << 20
held: collections.Counter[str] = collections.Counter()
garbage: list[bytes] = []


def is_first_time() -> bool:
    """True once, in whichever process asks first."""
    if Path("struck").exists():
        return False
    Path("struck").touch()
    return True


def work(seconds: float) -> None:
    """Uses this much processor time on the calling thread."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def work_at_the_lowest_priority() -> None:
    """On Linux both settings are for the calling thread alone."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.nice(19)
    work(0.02)


def strike_once() -> None:
    if "starves-once" in TROUBLES:
        thread = threading.Thread(target=work_at_the_lowest_priority)
        thread.start()
        thread.join()
    if "blocks-once" in TROUBLES:
        threading.Event().wait()
    if "spins-once" in TROUBLES:
        work(600)
    if "stalls-once" in TROUBLES:
        time.sleep(3)
    while "grows-once" in TROUBLES:
        garbage.append(b"x" * MIB)
    if "exits-once" in TROUBLES:
        os._exit(3)


def add(key: str) -> str:
    if held.total() == 20 and is_first_time():
        strike_once()
    if "slow" in TROUBLES:
        time.sleep(0.02)
    if "litters" in TROUBLES:
        garbage.append(b"x" * (MIB // 32))
    held[key] += 1
    return "added"


def remove(key: str) -> str:
    held[key] -= 1
    return "removed"


def answer(op: str, *arguments):
    match op, arguments:
        case "hello", _:
            ops = ["bulk", "parallel"]
            return {"protocol": 1, "name": "troubled", "sizing": "rate", "ops": ops}
        case "new", _:
            held.clear()
            return "ok"
        case "has", [key]:
            return held[key] > 0
        case "bulk", ["add", first, count]:
            return [len([add(f"#{number}") for number in range(first, first + count)]), 1]
        case "parallel", [threads]:
            return [[answer(*one) for one in thread] for thread in threads]
    return {"add": add, "remove": remove}[op](*arguments)


with open("starts", "a") as starts:
    print(os.getpid(), file=starts)
for replies, line in enumerate(sys.stdin):
    if "dies-on-reply-30" in TROUBLES and replies == 29:
        os._exit(3)
    print(json.dumps([answer(*op) for op in json.loads(line)]), flush=True)
