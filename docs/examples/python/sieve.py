"""A Bloom filter with one fault, for the manual to find."""

from __future__ import annotations

import hashlib
import math
import struct


class Sieve:
    def __init__(self, capacity: int, error_rate: float) -> None:
        self.probes = math.ceil(-math.log2(error_rate))
        self.bits = bytearray(int(capacity * self.probes / math.log(2)) // 8 + 8)

    def _places(self, key: str) -> list[int]:
        digest = hashlib.shake_128(ascii(hash(key)).encode()).digest(8 * self.probes)
        size = 8 * len(self.bits)
        return [word % size for word in struct.unpack(f"<{self.probes}Q", digest)]

    def add(self, key: str) -> None:
        for place in self._places(key):
            self.bits[place // 8] |= 1 << place % 8

    def __contains__(self, key: str) -> bool:
        return all(self.bits[place // 8] >> place % 8 & 1 for place in self._places(key))

    def to_bytes(self) -> bytes:
        return bytes([self.probes]) + self.bits

    @classmethod
    def from_bytes(cls, saved: bytes) -> Sieve:
        if len(saved) < 2:
            raise ValueError("this is no saved filter")
        sieve = cls(1, 0.5)
        sieve.probes, sieve.bits = saved[0], bytearray(saved[1:])
        return sieve
