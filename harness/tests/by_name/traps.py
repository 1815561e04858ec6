"""Classes on which a wrong guess would pass a fault, invent one, or touch a file."""

import array
import json
import math
import time
from pathlib import Path

BESIDE = Path(__file__).with_name("mine.bloom")


class Exact:
    """It has no false positives and no limit."""

    def __init__(self, capacity, error_rate=0.01):
        self._room, self._keys = capacity, set()

    def add(self, key):
        self._keys.add(key)

    def __contains__(self, key):
        return key in self._keys


class Limited(Exact):
    """Past its capacity, an add answers what `_refuse` does."""

    def add(self, key):
        if len(self._keys) >= self._room and key not in self._keys:
            return self._refuse(key)
        self._keys.add(key)
        return self._accept()

    def _accept(self):
        return True


class Saves(Exact):
    def to_bytes(self):
        return json.dumps([self._room, sorted(self._keys)]).encode()

    @classmethod
    def from_bytes(cls, saved):
        room, keys = json.loads(saved)
        loaded = cls(room)
        loaded._keys = set(keys)
        return loaded


# Files


class SavesToADefault(Exact):
    def save(self, pretty=False, where=BESIDE):
        Path(where).write_bytes(Saves.to_bytes(self))

    @classmethod
    def load(cls, where=BESIDE):
        return Saves.from_bytes.__func__(cls, Path(where).read_bytes())


class SavesToAFixedFile(Saves):
    def save(self):
        BESIDE.write_text("overwritten")

    def load(self):
        BESIDE.read_text()


class LivesInAFile(Exact):
    def __init__(self, capacity, error_rate, path=BESIDE):
        super().__init__(capacity)
        Path(path).write_text("overwritten")


class LogsToItsFolder(Exact):
    def __init__(self, capacity, error_rate):
        super().__init__(capacity)
        Path("mine.bloom").write_text("overwritten")


class HasOtherMethods(Exact):
    def destroy(self, name):
        BESIDE.unlink()

    delete_file = set_path = add_to_index = save_to_cloud = destroy


# Errors and results of an add


class MistypesWhenFull(Limited):
    def _refuse(self, key):
        return self._full_hash(key)


class OverflowsAByte(Limited):
    def _refuse(self, key):
        array.array("B", [256])


class CorruptError(Exception):
    pass


class CorruptWhenFull(Limited):
    def _refuse(self, key):
        raise CorruptError("the full table is corrupt")


class RejectsSomeKeys(Exact):
    def add(self, key):
        if not key.isalpha():
            raise RuntimeError("that will not do")
        self._keys.add(key)


class NoRoom(BaseException):
    pass


class RaisesNoException(Limited):
    def _refuse(self, key):
        raise NoRoom(key)


class RefusesByTuple(Limited):
    def _accept(self):
        return True, None

    def _refuse(self, key):
        return False, "full"


class RefusesByDict(Limited):
    def _accept(self):
        return {"load": len(self._keys), "status": "stored"}

    def _refuse(self, key):
        return {"load": len(self._keys), "status": "declined"}


class RefusesOnlyWhenTiny(Limited):
    """No trial makes a filter this small."""

    def __init__(self, capacity, error_rate):
        super().__init__(capacity if capacity < 100 else math.inf)

    def _refuse(self, key):
        return None


class RaisesOnlyWhenTiny(RefusesOnlyWhenTiny):
    def _refuse(self, key):
        raise RuntimeError("the filter is full")


class WronglyAlready(Exact):
    def add(self, key):
        if key in self._keys or len(self._keys) > 0.6 * self._room:
            return True
        self._keys.add(key)
        return False


class WronglyNotNew(WronglyAlready):
    def add(self, key):
        return not super().add(key)


# Constructors. Each has its own way with a capacity under 100.


def when_small(reaction):
    def __init__(self, capacity, error_rate):
        if capacity < 100:
            reaction(capacity)
        Exact.__init__(self, capacity)

    return type("Sized", (Exact,), {"__init__": __init__})


def reject(capacity):
    raise ValueError("no")


def insist(capacity):
    assert capacity >= 100


def mutter(capacity):
    raise RuntimeError("no luck")


Rejects, Insists, Mutters = when_small(reject), when_small(insist), when_small(mutter)
DividesByZero = when_small(lambda capacity: 1 / 0)
TakesLogOfZero = when_small(lambda capacity: math.log(0))
IndexesPastTheEnd = when_small(lambda capacity: [][capacity])


class StaticThatCrashes:
    def __init__(self, keys):
        self._keys = {keys[0], *keys}

    def __contains__(self, key):
        return key in self._keys


# Optional ops


class LoadsNothing(Saves):
    @classmethod
    def from_bytes(cls, saved):
        return cls(json.loads(saved)[0])


class AlsoSavesWell(LoadsNothing):
    def dumps(self):
        return self.to_bytes()

    @classmethod
    def loads(cls, saved):
        return Saves.from_bytes.__func__(cls, saved)


class LoaderCrashes(Saves):
    @classmethod
    def from_bytes(cls, saved):
        return cls(saved.room)


class MergesNothing(Exact):
    def merge(self, other):
        pass


class MergesOnlyWhenNew(Saves):
    _is_loaded = False

    @classmethod
    def from_bytes(cls, saved):
        loaded = super().from_bytes(saved)
        loaded._is_loaded = True
        return loaded

    def merge(self, other):
        if self._is_loaded:
            raise ValueError("the filters differ")
        self._keys |= other._keys


class ClearsNothing(Exact):
    def clear(self):
        pass


class LoadReturnsFalse(Exact):
    def save(self, path):
        Path(path).write_bytes(Saves.to_bytes(self))

    def load(self, path):
        try:
            self._keys = set(json.loads(Path(path).read_bytes())[1])
        except ValueError:
            return False
        return True


class Slow(Exact):
    def add(self, key):
        time.sleep(0.01)
        self._keys.add(key)
