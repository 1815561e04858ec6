"""pyprobables' CuckooFilter and CountingCuckooFilter.

Usage: cuckoo.py plain|counting default|rate
"""

import sys
from typing import Any, ClassVar

from protocol import serve

# isort: split
from probables import CountingCuckooFilter, CuckooFilter
from probables.exceptions import CuckooFilterFullError, InitializationError

CLASS = {"plain": CuckooFilter, "counting": CountingCuckooFilter}[sys.argv[1]]
SIZING = {"default": "capacity", "rate": "rate"}[sys.argv[2]]


class Cuckoo:
    hello: ClassVar = {
        "name": f"pyprobables 0.7.1 {CLASS.__name__}, sized by {sys.argv[2]}",
        "sizing": SIZING,
        # The plain class is a set: the counting one exists to hold a key twice.
        "duplicates": CLASS is CountingCuckooFilter,
    }
    size_error = InitializationError

    def __init__(self, params: dict[str, Any]) -> None:
        self.rate = params["rate"] if SIZING == "rate" else None
        if self.rate is None:
            self.inner = CLASS(params["capacity"])
        else:
            self.inner = CLASS.init_error_rate(self.rate, params["capacity"])

    def add(self, key: str) -> bool:
        try:
            self.inner.add(key)
        except CuckooFilterFullError:
            return False
        return True

    def remove(self, key: str) -> bool:
        return self.inner.remove(key)

    def has(self, key: str) -> bool:
        return key in self.inner

    def len(self) -> int:
        return self.inner.elements_added

    def reload(self) -> None:
        # The export leaves out the fingerprint size, so the docs ask for the rate again.
        self.inner = CLASS.frombytes(bytes(self.inner), error_rate=self.rate)


serve(Cuckoo)
