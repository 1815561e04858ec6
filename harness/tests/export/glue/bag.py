import os

FAULT = os.environ.get("FAULT")


class Subject:
    """Up to `capacity` keys of bytes, with every optional op and the fault that FAULT names."""

    def __init__(self, capacity: int, rate: float, seed: int) -> None:
        self.keys: list[bytes] = []
        self.capacity = capacity

    def add(self, key: bytes) -> bool:
        if len(self.keys) >= self.capacity:
            return False
        self.keys.append(key.replace(b"\xff", b"?") if FAULT == "binary" else key + b"")
        return True

    def add_many(self, keys: list[bytes]) -> bool:
        return all(map(self.add, keys[FAULT == "add_many" :]))

    def remove(self, key: bytes) -> bool:
        self.keys.remove(key)
        return FAULT != "absent"

    def has(self, key: bytes) -> bool:
        return key in self.keys

    def len(self) -> int:
        return len(self.keys) + (FAULT == "len" and self.has(b"d"))

    def count(self, key: bytes) -> int:
        return self.keys.count(key) - (FAULT == "count")

    def counters(self) -> list[int]:
        return [len(self.keys) + (FAULT == "counters")]

    def clear(self) -> None:
        del self.keys[FAULT == "residue" :]

    def merge(self, other: "Subject") -> bool:
        self.keys += other.keys[FAULT == "union" :]
        return True

    def intersect(self, other: "Subject") -> bool:
        self.keys = [key for key in self.keys if other.has(key) and FAULT != "intersect"]
        return True

    def copy(self, original: "Subject") -> None:
        self.keys = original.keys[FAULT == "copy" :]

    def save(self) -> bytes:
        return "".join(key.hex() + "\n" for key in self.keys).encode()

    def load(self, saved: bytes) -> bool:
        *lines, rest = saved.decode().split("\n")
        if rest and FAULT == "damage":
            os._exit(3)
        assert not rest
        self.keys = [*map(bytes.fromhex, lines)] + [b"z"] * (FAULT == "ghost")
        return True
