"""bloomcheck's adapter protocol. Nothing here needs changing: your filter goes in adapter.py."""

from __future__ import annotations

import base64
import json
import os
import random
import sys
import threading
import time
from collections import Counter
from typing import Any, NoReturn

# Answers keep the real standard output. Whatever the library prints goes to the log.
ANSWERS = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.stdout = sys.stderr

# Each is offered if the filter has a method of that name.
OPTIONAL_OPS = (
    *("counters", "positions", "len", "reload", "compact"),
    *("merge", "clear", "save", "bytes"),
)
# How many keys `bulk` makes at a time, off the clock.
CHUNK = 1024


class Session:
    """One method for each op of the protocol."""

    def __init__(self, filter_class: Any) -> None:
        self.filter_class = filter_class
        self.filter: Any = None
        self.params: dict[str, Any] = {}

    def hello(self, _version: int) -> dict[str, object]:
        if hasattr(self.filter_class, "save") != hasattr(self.filter_class, "load"):
            raise TypeError("define both save and load, or neither")
        ops = [op for op in OPTIONAL_OPS if hasattr(self.filter_class, op)]
        if getattr(self.filter_class, "thread_safe", False):
            ops.append("parallel")
        return {"protocol": 1, "ops": [*ops, "bulk"], **self.filter_class.hello}

    def new(self, params: dict[str, Any]) -> str:
        self.filter, self.params = None, params
        random.seed(params.get("seed", 0))
        try:
            self.filter = self.filter_class(params)
        except getattr(self.filter_class, "size_error", ()) as error:
            print(f"unsupported: {params}: {error}", file=sys.stderr)
            return "unsupported"
        return "ok"

    def add(self, key: str) -> str:
        return "added" if accepted("add", self.filter.add(key)) else "refused"

    def build(self, keys: list[str]) -> str:
        return "ok" if accepted("build", self.filter.build(keys)) else "refused"

    def remove(self, key: str) -> str | None:
        removed = self.filter.remove(key)
        if removed is None:
            return None
        return "removed" if removed else "absent"

    def has(self, key: str) -> bool:
        return bool(self.filter.has(key))

    def counters(self) -> list[int]:
        return list(map(int, self.filter.counters()))

    def positions(self, key: str) -> list[int]:
        return list(map(int, self.filter.positions(key)))

    def len(self) -> int:
        return int(self.filter.len())

    def bytes(self) -> int:
        return int(self.filter.bytes())

    def reload(self) -> str:
        self.filter.reload()
        return "ok"

    def compact(self) -> str:
        self.filter.compact()
        return "ok"

    def clear(self) -> str:
        self.filter.clear()
        return "ok"

    def merge(self, keys: list[str]) -> str:
        other = self.filter_class(self.params)
        filled = all(accepted("add", other.add(key)) for key in keys)
        return "ok" if filled and accepted("merge", self.filter.merge(other)) else "refused"

    def save(self) -> str:
        return base64.b64encode(self.filter.save()).decode()

    def load(self, text: str) -> str:
        saved = base64.b64decode(text, validate=True)
        try:
            return "refused" if self.filter.load(saved) is False else "ok"
        except Exception as error:
            print(f"load refused: {describe(error)}", file=sys.stderr)
            return "refused"

    def parallel(self, lists: list[list[list[str]]]) -> list[list[object]]:
        start = threading.Barrier(len(lists))
        results: list[list[object]] = [[] for _ in lists]

        def work(ops: list[list[str]], answers: list[object]) -> None:
            refused: Counter[str] = Counter()
            start.wait()
            for op, key in ops:
                if op == "remove" and refused[key]:
                    refused[key] -= 1
                    answers.append("skipped")
                else:
                    answers.append(run(self, op, key))
                    refused[key] += answers[-1] == "refused"

        # By default a thread keeps the interpreter for 5 ms, which is enough to finish its list.
        sys.setswitchinterval(1e-6)
        threads = [
            threading.Thread(target=work, args=(ops, results[i])) for i, ops in enumerate(lists)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return results

    def bulk(self, verb: str, first: int, count: int) -> list[int]:
        call, end = getattr(self.filter, verb), first + count
        chunk = count if verb == "build" else CHUNK
        total = nanoseconds = 0
        for start in range(first, end, chunk):
            keys = [numbered_key(number) for number in range(start, min(start + chunk, end))]
            began = time.perf_counter_ns()
            done = run_on_keys(verb, call, keys)
            nanoseconds += time.perf_counter_ns() - began
            total += done
            if verb == "add" and done < len(keys):
                break
        return [total, nanoseconds]


def run_on_keys(verb: str, call: Any, keys: list[str]) -> int:
    """What `bulk` counts for these keys."""
    if verb == "build":
        return len(keys) if accepted(verb, call(keys)) else 0
    if verb == "add":
        for done, key in enumerate(keys):
            if not (answer := call(key)) and not accepted(verb, answer):
                return done
        return len(keys)
    present = sum(map(bool, map(call, keys)))
    return present if verb == "has" else len(keys)


def numbered_key(number: int) -> str:
    x = ~number & 0xFFFFFFFFFFFFFFFF
    for _ in range(3):
        x = (x ^ x >> 31) * 0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF
    return str(x)


def accepted(method: str, answer: object) -> bool:
    """A forgotten `return` must not pass for a refusal, after which no key would be checked."""
    if answer is None:
        raise TypeError(f"the adapter's {method} returned None: return True, or False if refused")
    return bool(answer)


def describe(error: BaseException) -> str:
    # Half a surrogate pair is not UTF-8, so it is replaced.
    return f"{type(error).__name__}: {error}".encode(errors="replace").decode()


def run(session: Session, op: str, *arguments: object) -> object:
    try:
        return getattr(session, op)(*arguments)
    except Exception as error:
        return {"error": describe(error)}


def answer(value: object) -> None:
    ANSWERS.write(json.dumps(value, separators=(",", ":")).encode() + b"\n")
    ANSWERS.flush()


def leave() -> NoReturn:
    sys.stderr.flush()
    os._exit(0)  # A library's threads must not keep the adapter alive.


def serve(filter_class: type) -> NoReturn:
    """Answers each line of ops with a line of results, until the input ends."""
    session = Session(filter_class)
    for line in sys.stdin.buffer:
        answer([run(session, *op) for op in json.loads(line)])
    leave()
