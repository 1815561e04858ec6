# pip install pyprobables==0.7.1
from probables import QuotientFilter


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = QuotientFilter(max(3, (capacity - 1).bit_length()))

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key)
