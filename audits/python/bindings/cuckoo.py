# pip install pyprobables==0.7.1
from probables import CuckooFilter


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = CuckooFilter(capacity)

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return key in self.inner
