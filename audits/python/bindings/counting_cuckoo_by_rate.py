# pip install pyprobables==0.7.1
from probables import CountingCuckooFilter


class Subject:
    def __init__(self, capacity: int, rate: float, seed: int) -> None:
        self.inner, self.rate = CountingCuckooFilter.init_error_rate(rate, capacity), rate

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return key in self.inner

    def reload(self) -> None:
        self.inner = CountingCuckooFilter.frombytes(bytes(self.inner), error_rate=self.rate)
