"""pyprobables' CountingBloomFilter."""

from typing import Any, ClassVar

from protocol import serve

# isort: split
from probables import CountingBloomFilter
from probables.exceptions import InitializationError


class CountingBloom:
    hello: ClassVar = {
        "name": "pyprobables 0.7.1 CountingBloomFilter",
        "sizing": "rate",
    }
    size_error = InitializationError

    def __init__(self, params: dict[str, Any]) -> None:
        self.inner = CountingBloomFilter(params["capacity"], params["rate"])

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        # It returns the copies left, which is 0 for the last copy and for an absent key.
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key) > 0

    def counters(self) -> list[int]:
        return list(self.inner.bloom)

    def positions(self, key: str) -> list[int]:
        return [value % self.inner.bloom_length for value in self.inner.hashes(key)]

    def len(self) -> int:
        return self.inner.elements_added

    def reload(self) -> None:
        self.inner = CountingBloomFilter.frombytes(bytes(self.inner))

    def merge(self, other: "CountingBloom") -> bool:
        self.inner = self.inner.union(other.inner)
        return True


serve(CountingBloom)
