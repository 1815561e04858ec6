# pip install pyprobables==0.7.1
from probables import QuotientFilter
from probables.exceptions import QuotientFilterError


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = QuotientFilter(max(3, (capacity - 1).bit_length()), auto_expand=False)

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
