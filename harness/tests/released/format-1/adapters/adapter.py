"""A bloomcheck adapter. Change the marked part, then run:

bloomcheck audit -- python3 adapter.py
"""

import json
import os
import random
import sys
from collections.abc import Callable
from typing import Any, ClassVar

# Answers keep the real standard output. Whatever the library prints goes to the log.
ANSWERS = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.stdout = sys.stderr

# ---- Change from here ----------------------------------------------------------------------------

# Import your library here, below the lines that redirect its output.
from collections import Counter  # noqa: E402


class Filter:
    """Your filter. As written, a multiset stands in for it."""

    hello: ClassVar[dict[str, object]] = {
        "name": "my-filter 1.0",
        "sizing": "rate",  # params has capacity and rate; or "capacity"; or "shape": m, k
        # "keys": "integer",  # keys are decimal strings up to 2^64 - 1: use int(key)
        # "duplicates": False,  # never add a key that is held
        # "remove_absent": False,  # remove only keys that are held
    }
    # What the constructor raises for a size that it cannot take.
    size_error: type[Exception] = ValueError

    def __init__(self, params: dict[str, Any]) -> None:
        """An empty filter. Seed what you can with params["seed"]."""
        self.inner: Counter[str] = Counter()

    def add(self, key: str) -> bool:
        """False if the library said that it did not take the key."""
        self.inner[key] += 1
        return True

    def remove(self, key: str) -> bool | None:
        """True for removed, False for absent, None if the library does not say."""
        copies = self.inner.pop(key, 0)
        if copies > 1:
            self.inner[key] = copies - 1
        return copies > 0

    def has(self, key: str) -> bool:
        return key in self.inner

    # Optional. Each one that you define is used.
    # def counters(self) -> list[int]: return self.inner.counters
    # def positions(self, key: str) -> list[int]: return self.inner.probes(key)
    # def len(self) -> int: return len(self.inner)
    # def reload(self) -> None: self.inner = MyFilter.frombytes(bytes(self.inner))
    # def compact(self) -> None: self.inner.shrink()
    # def merge(self, other: "Filter") -> bool:  # False only if the library refused
    #     self.inner.merge(other.inner)
    #     return True


# ---- to here. The rest speaks the protocol -------------------------------------------------------

OPTIONAL_OPS = ("counters", "positions", "len", "reload", "compact", "merge")


class Session:
    """One method for each op of the protocol."""

    def __init__(self, filter_class: Any) -> None:
        self.filter_class = filter_class
        self.filter: Any = None
        self.params: dict[str, Any] = {}

    def hello(self, _version: int) -> dict[str, object]:
        ops = [op for op in OPTIONAL_OPS if hasattr(self.filter_class, op)]
        return {"protocol": 1, "ops": ops, **self.filter_class.hello}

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
        return "added" if self.filter.add(key) else "refused"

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

    def reload(self) -> str:
        self.filter.reload()
        return "ok"

    def compact(self) -> str:
        self.filter.compact()
        return "ok"

    def merge(self, keys: list[str]) -> str:
        other = self.filter_class(self.params)
        merged = all(map(other.add, keys)) and self.filter.merge(other)
        return "ok" if merged else "refused"


def serve(filter_class: type) -> None:
    """Answers each line of ops with a line of results, until the input ends."""
    session = Session(filter_class)
    names = ("hello", "new", "add", "remove", "has", *OPTIONAL_OPS)
    ops: dict[str, Callable[..., object]] = {op: getattr(session, op) for op in names}
    for line in sys.stdin.buffer:
        results: list[object] = []
        for op, *arguments in json.loads(line):
            try:
                results.append(ops[op](*arguments))
            except Exception as error:
                # Half a surrogate pair is not UTF-8, so it is replaced.
                message = f"{type(error).__name__}: {error}".encode(errors="replace")
                results.append({"error": message.decode()})
        ANSWERS.write(json.dumps(results, separators=(",", ":")).encode() + b"\n")
        ANSWERS.flush()
    sys.stderr.flush()
    os._exit(0)  # A library's threads must not keep the adapter alive.


if __name__ == "__main__":
    serve(Filter)
