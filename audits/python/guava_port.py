"""bloomfilter-py's BloomFilter, which reads Guava's files.

Usage: guava_port.py strings|longs|long-funnel
"""

import sys
from ctypes import c_int64
from typing import Any, ClassVar

from protocol import serve

# isort: split
from bloomfilter import LEGACY_FUNNEL, LONG_FUNNEL, BloomFilter

STRINGS = sys.argv[1] == "strings"
# The legacy funnel is the default.
FUNNEL = LONG_FUNNEL if sys.argv[1] == "long-funnel" else LEGACY_FUNNEL


def item(key: str) -> str | int:
    return key if STRINGS else c_int64(int(key)).value


class Bloom:
    hello: ClassVar = {
        "name": f"bloomfilter-py 2.0.0, {sys.argv[1]}",
        "sizing": "rate",
        "family": "insert-only",
        "keys": "text" if STRINGS else "integer",
    }
    size_error = ValueError

    def __init__(self, params: dict[str, Any]) -> None:
        self.inner = BloomFilter(params["capacity"], params["rate"], funnel=FUNNEL)

    def add(self, key: str) -> bool:
        self.inner.put(item(key))
        return True

    def has(self, key: str) -> bool:
        return item(key) in self.inner

    def save(self) -> bytes:
        return self.inner.dumps()

    def load(self, saved: bytes) -> None:
        self.inner = BloomFilter.loads(saved, FUNNEL)


serve(Bloom)
