"""pyprobables' QuotientFilter.

Usage: quotient.py expanding|fixed
"""

import sys
from contextlib import suppress
from typing import Any, ClassVar

from protocol import serve

# isort: split
from probables import QuotientFilter
from probables.exceptions import QuotientFilterError

SMALLEST_QUOTIENT = 3


class Fixed:
    hello: ClassVar = {
        "name": f"pyprobables 0.7.1 QuotientFilter, {sys.argv[1]}",
        "sizing": "capacity",
        # It is a set: adding a key that it holds changes nothing.
        "duplicates": False,
    }
    size_error = QuotientFilterError
    auto_expand = False

    def __init__(self, params: dict[str, Any]) -> None:
        quotient = max(SMALLEST_QUOTIENT, (params["capacity"] - 1).bit_length())
        self.inner = QuotientFilter(quotient, auto_expand=self.auto_expand)

    def add(self, key: str) -> bool:
        try:
            self.inner.add(key)
        except QuotientFilterError:
            return False
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key)

    def len(self) -> int:
        return self.inner.elements_added

    def merge(self, other: "Fixed") -> bool:
        try:
            self.inner.merge(other.inner)
        except QuotientFilterError:
            return False
        return True


class Expanding(Fixed):
    auto_expand = True

    def compact(self) -> None:
        # The documented way of saying that it cannot be halved.
        with suppress(QuotientFilterError):
            self.inner.resize(self.inner.quotient - 1)


serve({"expanding": Expanding, "fixed": Fixed}[sys.argv[1]])
