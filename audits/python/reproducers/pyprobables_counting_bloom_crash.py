# Exported by bloomcheck. It needs only the filter under test.

# pip install pyprobables==0.7.1
from probables import CountingBloomFilter


class Subject:
    def __init__(self, capacity: int, rate: float, seed: int) -> None:
        self.inner = CountingBloomFilter(capacity, rate)

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key) > 0

    def reload(self) -> None:
        self.inner = CountingBloomFilter.frombytes(bytes(self.inner))

    def merge(self, other: "Subject") -> bool:
        self.inner = self.inner.union(other.inner)
        return True


class Tracked:
    """A filter, and the keys that it has accepted and must therefore find."""

    def __init__(self, subject):
        self.filter = subject
        self.held = []

    def add(self, key):
        if self.filter.add(key) is not False:
            self.held.append(key)

    def remove(self, key):
        """Removes a key only if it is held."""
        if key in self.held:
            self.held.remove(key)
            self.filter.remove(key)

    def merge(self, other, keys):
        filled = all(other.add(key) is not False for key in keys)
        if filled and self.filter.merge(other) is not False:
            self.held += keys

    def reload(self):
        self.filter.reload()

    def has(self, key):
        found = self.filter.has(key)
        assert found or key not in self.held, f"held key {key!r} is lost"
        return found

    def check_held_keys(self):
        for key in self.held:
            self.has(key)


# Seen on pyprobables 0.7.1 CountingBloomFilter: error: argument out of range
def test_crash_c186666e7974():
    f = Tracked(Subject(4, 0.01, 0))
    f.add("0")
    f.merge(Subject(4, 0.01, 0), [])
    f.remove("0")
    f.reload()
    f.check_held_keys()


if __name__ == "__main__":
    test_crash_c186666e7974()
