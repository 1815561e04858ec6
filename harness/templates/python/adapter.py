"""A bloomcheck adapter. Change the marked part, then run:

bloomcheck audit -- python3 adapter.py
"""

# This comes first, since it sends whatever a library prints to the log.
from protocol import serve

# isort: split
from typing import Any, ClassVar

# isort: split
# ---- Change from here ----------------------------------------------------------------------------

from collections import Counter


class Filter:
    """Your filter. As written, a multiset stands in for it."""

    hello: ClassVar[dict[str, object]] = {
        "name": "my-filter 1.0",
        "sizing": "rate",  # params has capacity and rate; or "capacity"; or "shape": m, k
        # "family": "insert-only",  # it has no remove; or "static": build, and no add or remove
        # "grows": True,  # capacity is only where it starts
        # "keys": "integer",  # keys are decimal strings up to 2^64 - 1: use int(key)
        # "keys": "bytes",  # keys are any bytes
        # "other_keys": ["bytes", "integer"],  # it takes these too: params.get("keys") says when
        # "altered_files": False,  # load only files that are whole or cut short, as for a pickle
        # "duplicates": False,  # never add a key that is held
        # "remove_absent": False,  # remove only keys that are held
    }
    # What the constructor raises for a size that it cannot take.
    size_error: type[Exception] = ValueError
    # thread_safe = True  # the library lets threads share one filter
    # one_at_a_time = True  # a second filter would share this one's file or server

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
    # def build(self, keys: list[str]) -> bool: return self.inner.populate(keys)  # if static
    # def counters(self) -> list[int]: return self.inner.counters
    # def positions(self, key: str) -> list[int]: return self.inner.probes(key)
    # def len(self) -> int: return len(self.inner)
    # def count(self, key: str) -> int: return self.inner.count(key)
    # def clear(self) -> None: self.inner.clear()
    # def compact(self) -> None: self.inner.shrink()
    # def reload(self) -> None: self.inner = MyFilter.frombytes(bytes(self.inner))
    # def save(self) -> bytes: return bytes(self.inner)
    # def load(self, saved: bytes) -> None: self.inner = MyFilter.frombytes(saved)
    # def bytes(self) -> int: return self.inner.size_in_bytes
    # def merge(self, other: "Filter") -> bool:  # False only if the library refused
    #     self.inner.merge(other.inner)
    #     return True
    # def intersect(self, other: "Filter") -> bool:  # likewise
    #     self.inner &= other.inner
    #     return True
    # def add_many(self, keys: list[str]) -> bool:  # False if it refused any of them
    #     self.inner.update(keys)
    #     return True
    # def copy(self, other: "Filter") -> None: self.inner = other.inner.copy()


# ---- to here -------------------------------------------------------------------------------------

if __name__ == "__main__":
    serve(Filter)
