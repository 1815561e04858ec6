"""Filters with awkward interfaces, for `--python`. Only those that say so have a fault."""

import enum
import hashlib
import io
import json
import math
from collections import Counter


class Table:
    """A multiset of fingerprints, with room for twice its capacity."""

    def __init__(self, capacity, rate):
        if not (isinstance(capacity, int) and capacity > 0 and 0 < rate < 1):
            raise ValueError("a bad size")
        self.room, self.span = 2 * capacity, math.ceil(2 * capacity / rate)
        self.prints, self.load = Counter(), 0

    def print(self, key):
        return int.from_bytes(hashlib.md5(key.encode()).digest(), "big") % self.span

    def put(self, key):
        if self.load >= self.room:
            return False
        self.prints[self.print(key)] += 1
        self.load += 1
        return True

    def take(self, key):
        if not self.holds(key):
            return False
        self.prints[self.print(key)] -= 1
        self.load -= 1
        return True

    def holds(self, key):
        return self.prints[self.print(key)] > 0


class Sized:
    def __init__(self, capacity, error_rate):
        self._table = Table(capacity, error_rate)


class Asked(Sized):
    def __contains__(self, key):
        return self._table.holds(key)


class InsertOnly(Asked):
    def add(self, key):
        return self._table.put(key)


class Plain(InsertOnly):
    def remove(self, key):
        return self._table.take(key)


# Constructors


class Swapped(Plain):
    def __init__(self, a, b):
        super().__init__(b, a)


class Lying(Plain):
    def __init__(self, capacity, error_rate):
        super().__init__(error_rate, capacity)


class Keywords(Plain):
    def __init__(self, label="", *, fpp=0.5, seed=0, max_items=10):
        super().__init__(max_items, fpp)


class Kwargs(Plain):
    def __init__(self, **kwargs):
        super().__init__(kwargs.get("element_num", 10), kwargs.get("error_ratio", 0.5))


class CountsBits(Plain):
    def __init__(self, size):
        super().__init__(size, 0.5)
        self._table.room, self._table.span = math.inf, size


class CountsBytes(Plain):
    def __init__(self, size, error_rate):
        super().__init__(size, error_rate)
        self._table.room, self._table.span = math.inf, 8 * size


class NeedsMore(Plain):
    def __init__(self, capacity, fingerprint_bits):
        super().__init__(capacity, 0.5 ** int(fingerprint_bits))


# Adds


class NoVacancy(Exception):
    pass


class RaisesItsOwn(Plain):
    def add(self, key):
        if not self._table.put(key):
            raise NoVacancy(key)


class RaisesAnother(Plain):
    def add(self, key):
        if not self._table.put(key):
            raise IndexError(f"sorry about {key}")


class Status(enum.Enum):
    OK = 0
    TOO_BAD = 1


class GivesAStatus(Plain):
    def add(self, key):
        return Status.OK if self._table.put(key) else Status.TOO_BAD


class GivesACode(Plain):
    def add(self, key):
        return 0 if self._table.put(key) else -1


class FalseIfSeen(Asked):
    """False means either that the key seemed to be there, or that there is no room."""

    def add(self, key):
        return key not in self and self._table.put(key)


class TakesBytes(Plain):
    def __init__(self, capacity, error_rate):
        super().__init__(capacity, error_rate)
        self._table.print = lambda key: Table.print(self._table, key.hex())

    def __reduce__(self):
        raise TypeError("it cannot be pickled")


# Lookups and removes


class CheckAdds(Sized):
    def add(self, key):
        return self._table.put(key)

    def check(self, key):
        return self._table.holds(key) or not self._table.put(key)

    def peek(self, key):
        return self._table.holds(key)


class RemoveWipes(Plain):
    """The fault: a remove takes every key out."""

    def remove(self, key):
        self._table.prints.clear()


class RemoveRaises(Plain):
    def remove(self, key):
        if not self._table.take(key):
            raise KeyError(key)


class CannotRemove(InsertOnly):
    def remove(self, key):
        raise NotImplementedError


class HeldKeysOnly(Plain):
    """Its docs would forbid removing a key that it does not hold."""

    def remove(self, key):
        if not self._table.take(key):
            self._table.prints.popitem()


# Optional ops and families


class Complete(Plain):
    def merge(self, other):
        self._table.prints.update(other._table.prints)
        self._table.load += other._table.load

    def clear(self):
        self._table.prints, self._table.load = Counter(), 0

    def write(self, file):
        file.write(json.dumps([self._table.room // 2, list(self._table.prints.items())]).encode())

    @classmethod
    def read(cls, file, error_rate=0.002):
        capacity, prints = json.load(file)
        loaded = cls(capacity, error_rate)
        loaded._table.prints = Counter(dict(prints))
        loaded._table.load = sum(loaded._table.prints.values())
        return loaded

    @classmethod
    def parse(cls, data, error_rate=0.002):
        return cls.read(io.BytesIO(data), error_rate)


class TakesTheLarger(Plain):
    def union(self, other):
        self._table.prints |= other._table.prints


class ResetsItsLoad(Plain):
    def reset(self):
        self._table.load = 0


class Scaling(InsertOnly):
    def __init__(self, initial_capacity, error_rate):
        super().__init__(initial_capacity + 2**40, error_rate)


class Static(Asked):
    def __init__(self, items):
        super().__init__(len(items) + 1, 0.004)
        for item in items:
            self._table.put(item)


class SkipsSeenKeys(Plain):
    """The fault: two keys with one fingerprint share an entry."""

    def add(self, key):
        return key in self or self._table.put(key)


class ForgetsWhenFull(RaisesItsOwn):
    """The fault: a refused add costs another key its place."""

    def add(self, key):
        if self._table.load >= self._table.room:
            self._table.prints.pop(max(+self._table.prints, default=0), None)
        return super().add(key)


class MergesTooFew(Complete):
    """The fault: of a larger filter, it merges only the first few keys."""

    def merge(self, other):
        self._table.prints.update(dict(list((+other._table.prints).items())[:2]))


class SavesOneCopy(Complete):
    """The fault: it saves each count as 1."""

    def write(self, file):
        prints = [(entry, 1) for entry in +self._table.prints]
        file.write(json.dumps([self._table.room // 2, prints]).encode())
