import os

STUCK = None if os.environ["FAULT"] == "non-sticky" else 15


class Subject:
    """The contract. With FAULT=non-sticky, it lowers a saturated counter."""

    def __init__(self, m, k):
        self.cells, self.m, self.k = [0] * m, m, k

    def positions(self, item):
        stride = 1 + item // self.m % (self.m - 1)
        return {(item + i * stride) % self.m for i in range(self.k)}

    def add(self, item):
        for p in self.positions(item):
            self.cells[p] = min(self.cells[p] + 1, 15)

    def remove(self, item):
        present = self.has(item)
        for p in self.positions(item):
            self.cells[p] -= present and self.cells[p] != STUCK
        return present

    def has(self, item):
        return all(self.cells[p] for p in self.positions(item))

    def counters(self):
        return self.cells
