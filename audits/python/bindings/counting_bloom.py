# pip install pyprobables==0.7.1
from probables import CountingBloomFilter


class Subject:
    def __init__(self, capacity: int, rate: float, seed: int) -> None:
        self.inner = CountingBloomFilter(capacity, rate)

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key) > 0

    def reload(self) -> None:
        self.inner = CountingBloomFilter.frombytes(bytes(self.inner))

    def merge(self, other: "Subject") -> bool:
        self.inner = self.inner.union(other.inner)
        return True
