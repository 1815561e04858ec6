"""A counting Bloom filter in Python, with the fault that its argument names."""

import sys

from adapter import serve

FAULT = sys.argv[1]


class Counting:
    hello = {"name": FAULT, "sizing": "shape", "keys": "integer"}  # noqa: RUF012
    size_error = ValueError

    def __init__(self, params):
        self.m, self.k, self.cells = params["m"], params["k"], [0] * params["m"]

    def walk(self, key):
        laps, start = divmod(int(key), self.m)
        probes = [(start + i * (1 + laps % (self.m - 1))) % self.m for i in range(self.k)]
        return probes if FAULT == "double-counted-positions" else list(dict.fromkeys(probes))

    def add(self, key):
        for p in self.walk(key):
            self.cells[p] = min(15, self.cells[p] + 1)
        return True

    def remove(self, key):
        if FAULT != "non-atomic-remove" and not self.has(key):
            return False
        for p in self.walk(key):
            if self.cells[p] == 0 and FAULT == "non-atomic-remove":
                return False
            if 0 < self.cells[p] < (16 if FAULT == "non-sticky-saturation" else 15):
                self.cells[p] -= 1
        return True

    def has(self, key):
        return all(self.cells[p] for p in self.walk(key))

    def counters(self):
        return self.cells


serve(Counting)
