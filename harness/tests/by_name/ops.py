"""Filters with optional ops and several types of key. Only those that say so have a fault."""

import copy
import json
import pickle
from collections import Counter
from pathlib import Path

from classes import Plain, RaisesItsOwn, Table


class Operators(Plain):
    def with_prints(self, prints):
        made = copy.deepcopy(self)
        made._table.prints, made._table.load = prints, sum(prints.values())
        return made

    def __add__(self, other):
        return self.with_prints(self._table.prints + other._table.prints)

    def __and__(self, other):
        return self.with_prints(self._table.prints & other._table.prints)

    def __len__(self):
        return self._table.load

    def copy(self):
        return self.with_prints(Counter(self._table.prints))

    def count(self, key):
        return self._table.prints[self._table.print(key)]

    def add_many(self, keys):
        return all(map(self.add, keys))


class CopyShares(Operators):
    """The fault: a copy has the same table."""

    def copy(self):
        return copy.copy(self)


class IntersectsToNothing(Operators):
    """The fault: an intersection keeps no key."""

    def __and__(self, other):
        return self.with_prints(Counter())


class SkipsTheFirst(Operators):
    """The fault: of a list, the first key is left out."""

    def add_many(self, keys):
        return super().add_many(keys[1:])


class ForgetsItsLength(Operators):
    """The fault: a union does not count the other side's keys."""

    def __add__(self, other):
        made = super().__add__(other)
        made._table.load = self._table.load
        return made


class DeclinesItsLength(Operators):
    is_a_union = False

    def __add__(self, other):
        made = super().__add__(other)
        made.is_a_union = True
        return made

    def __len__(self):
        if self.is_a_union:
            raise ValueError("the length of a union is not known")
        return super().__len__()


class KnowsItsSize(Operators):
    nbytes = 64


class ForgetsItsSize(KnowsItsSize):
    def copy(self):
        made = super().copy()
        made.nbytes = None
        return made


class DeclinesItself(Operators):
    def __add__(self, other):
        if other is self:
            raise ValueError("these cannot be combined")
        return super().__add__(other)


class RaisesInAList(RaisesItsOwn):
    def update(self, keys):
        for key in keys:
            self.add(key)


class LookAlikes(Plain):
    """Each has the name of an op, and does something else."""

    elements_added = 0

    def add(self, key):
        self.elements_added += 1
        return super().add(key)

    def __len__(self):
        return self._table.span

    def count(self, key):
        return int(key in self)

    def intersection(self, other):
        return len(self._table.prints & other._table.prints)

    def add_many(self, keys):
        return sum(map(self.add, keys))

    def copy(self):
        return dict(self._table.prints)


class AnyTable(Table):
    def print(self, key):
        return super().print(repr(key))


class AnyKey(Plain):
    def __init__(self, capacity, error_rate):
        self._table = AnyTable(capacity, error_rate)


class SaysText(AnyKey):
    def add(self, key: str):
        return super().add(key)


class RemovesOnlyText(AnyKey):
    def remove(self, key):
        return super().remove(key + "")


class LosesSmallIntegers(AnyKey):
    """The fault: it stores no integer that is below 2^32."""

    def add(self, key):
        return (isinstance(key, int) and key < 2**32) or super().add(key)


class LosesBytesWithNul(AnyKey):
    """The fault: an add, but not a lookup, ends a key of bytes at its first NUL."""

    def add(self, key):
        return super().add(key.split(b"\0")[0] if isinstance(key, bytes) else key)


class DecodingTable(Table):
    def print(self, key):
        return super().print(key.decode())


class Decodes(Plain):
    def __init__(self, capacity, error_rate):
        self._table = DecodingTable(capacity, error_rate)


class SavesJson(Plain):
    def dumps(self):
        return json.dumps({**vars(self._table), "prints": list(self._table.prints.items())})

    @classmethod
    def loads(cls, text):
        loaded, fields = cls(1, 0.5), json.loads(text)
        vars(loaded._table).update(fields, prints=Counter(dict(fields["prints"])))
        return loaded


class LoadsOneCopy(SavesJson):
    """The fault: it loads each count as 1."""

    @classmethod
    def loads(cls, text):
        loaded = super().loads(text)
        loaded._table.prints = Counter(set(+loaded._table.prints))
        return loaded


class LivesInAFile(Plain):
    def __init__(self, capacity, error_rate, filename=None):
        super().__init__(capacity, error_rate)
        self._filename = filename

    def __reduce_cython__(self):
        raise TypeError("no default __reduce__")

    __reduce__ = __reduce_cython__

    def copy(self, filename):
        if not self._filename:
            raise NotImplementedError("a filter in memory has no file to copy")
        Path(filename).write_text(SavesJson.dumps(self))

    @classmethod
    def open(cls, filename):
        opened = cls(1, 0.5, filename)
        opened._table = SavesJson.loads(Path(filename).read_text())._table
        return opened


class HidesAPickle(Plain):
    def dumps(self):
        return pickle.dumps(self)[::-1]

    @staticmethod
    def loads(data):
        return pickle.loads(data[::-1])
