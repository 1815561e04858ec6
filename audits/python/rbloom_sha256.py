"""rbloom's Bloom. It saves only a filter that has a hash function of the caller's."""

from hashlib import sha256
from typing import Any, ClassVar

from protocol import serve

# isort: split
from rbloom import Bloom


def digest(key: str) -> int:
    return int.from_bytes(sha256(key.encode()).digest()[:16], "big", signed=True)


class Subject:
    hello: ClassVar = {"name": "rbloom 1.5.4", "sizing": "rate", "family": "insert-only"}

    def __init__(self, params: dict[str, Any]) -> None:
        self.inner = Bloom(params["capacity"], params["rate"], digest)

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def has(self, key: str) -> bool:
        return key in self.inner

    def clear(self) -> None:
        self.inner.clear()

    def merge(self, other: "Subject") -> bool:
        self.inner.update(other.inner)
        return True

    def intersect(self, other: "Subject") -> bool:
        self.inner.intersection_update(other.inner)
        return True

    def copy(self, other: "Subject") -> None:
        self.inner = other.inner.copy()

    def add_many(self, keys: list[str]) -> bool:
        self.inner.update(keys)
        return True

    def save(self) -> bytes:
        return self.inner.save_bytes()

    def load(self, saved: bytes) -> None:
        self.inner = Bloom.load_bytes(saved, digest)


serve(Subject)
