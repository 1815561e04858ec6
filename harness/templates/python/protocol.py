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
from collections.abc import Callable
from typing import Any, NoReturn

# Answers keep the real standard output. Whatever the library prints goes to the log.
ANSWERS = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.stdout = sys.stderr

# Each is offered if the filter has a method of that name.
OPTIONAL_OPS = (
    *("counters", "positions", "len", "count", "add_many", "reload", "compact"),
    *("clear", "save", "bytes", "intersect", "copy", "coverage"),
)
# A key as the filter gets it, from its text in a line.
Decoder = Callable[[str], Any]
# How many keys `bulk` makes at a time, off the clock.
CHUNK = 1024


class Session:
    """One method for each op of the protocol."""

    def __init__(self, filter_class: Any) -> None:
        self.filter_class = filter_class
        # The filter in use, and how its keys are read.
        self.number = 0
        self.filter: Any = None
        self.key: Decoder = str
        self.others: dict[int, tuple[Any, Decoder]] = {}

    def hello(self, _version: int) -> dict[str, object]:
        if hasattr(self.filter_class, "save") != hasattr(self.filter_class, "load"):
            raise TypeError("define both save and load, or neither")
        ops = [op for op in OPTIONAL_OPS if hasattr(self.filter_class, op)]
        if hasattr(self.filter_class, "merge"):
            ops.append("union")
        if not getattr(self.filter_class, "one_at_a_time", False):
            ops.append("use")
        if getattr(self.filter_class, "thread_safe", False):
            ops.append("parallel")
        return {"protocol": 1, "ops": [*ops, "bulk"], **self.filter_class.hello}

    def use(self, number: int) -> str:
        self.others[self.number] = self.filter, self.key
        self.number, (self.filter, self.key) = number, self.others.pop(number, (None, str))
        return "ok"

    def numbered(self, number: int) -> Any:
        return self.filter if number == self.number else self.others[number][0]

    def new(self, params: dict[str, Any]) -> str:
        takes_bytes = params.get("keys", self.filter_class.hello.get("keys")) == "bytes"
        self.filter, self.key = None, bytes.fromhex if takes_bytes else str
        random.seed(params.get("seed", 0))
        try:
            self.filter = self.filter_class(params)
        except getattr(self.filter_class, "size_error", ()) as error:
            print(f"unsupported: {params}: {error}", file=sys.stderr)
            return "unsupported"
        return "ok"

    def add(self, key: str) -> str:
        return "added" if accepted("add", self.filter.add(self.key(key))) else "refused"

    def build(self, keys: list[str]) -> str:
        return ok_or_refused("build", self.filter.build(list(map(self.key, keys))))

    def add_many(self, keys: list[str]) -> str:
        return ok_or_refused("add_many", self.filter.add_many(list(map(self.key, keys))))

    def remove(self, key: str) -> str | None:
        removed = self.filter.remove(self.key(key))
        if removed is None:
            return None
        return "removed" if removed else "absent"

    def has(self, key: str) -> bool:
        return bool(self.filter.has(self.key(key)))

    def count(self, key: str) -> int:
        return int(self.filter.count(self.key(key)))

    def counters(self) -> list[int]:
        return list(map(int, self.filter.counters()))

    def positions(self, key: str) -> list[int]:
        return list(map(int, self.filter.positions(self.key(key))))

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

    def union(self, number: int) -> str:
        return ok_or_refused("merge", self.filter.merge(self.numbered(number)))

    def intersect(self, number: int) -> str:
        return ok_or_refused("intersect", self.filter.intersect(self.numbered(number)))

    def copy(self, number: int) -> str:
        self.filter.copy(self.numbered(number))
        return "ok"

    def coverage(self, request: str = "stop") -> object:
        return self.filter_class.coverage(request)

    def save(self) -> str:
        return base64.b64encode(self.filter.save()).decode()

    def load(self, text: str) -> str:
        saved = base64.b64decode(text, validate=True)
        try:
            return "refused" if self.filter.load(saved) is False else "ok"
        except (SystemExit, KeyboardInterrupt):
            raise
        except BaseException as error:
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
            if self.key is not str:
                keys = [self.key(key.encode().hex()) for key in keys]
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


def ok_or_refused(method: str, answer: object) -> str:
    return "ok" if accepted(method, answer) else "refused"


def describe(error: BaseException) -> str:
    # Half a surrogate pair is not UTF-8, so it is replaced.
    return f"{type(error).__name__}: {error}".encode(errors="replace").decode()


def run(session: Session, op: str, *arguments: object) -> object:
    try:
        return getattr(session, op)(*arguments)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in native code is no `Exception`.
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
