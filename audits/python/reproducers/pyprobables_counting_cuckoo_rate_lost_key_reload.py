# Exported by bloomcheck. It needs only the filter under test.

# pip install pyprobables==0.7.1
from probables import CountingCuckooFilter


class Subject:
    def __init__(self, capacity: int, rate: float, seed: int) -> None:
        self.inner, self.rate = CountingCuckooFilter.init_error_rate(rate, capacity), rate

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return key in self.inner

    def reload(self) -> None:
        self.inner = CountingCuckooFilter.frombytes(bytes(self.inner), error_rate=self.rate)


class Tracked:
    """A filter, and the keys that it has accepted and must therefore find."""

    def __init__(self, subject):
        self.filter = subject
        self.held = []

    def add(self, key):
        if self.filter.add(key) is not False:
            self.held.append(key)

    def reload(self):
        self.filter.reload()

    def has(self, key):
        found = self.filter.has(key)
        assert found or key not in self.held, f"held key {key!r} is lost"
        return found

    def check_held_keys(self):
        for key in self.held:
            self.has(key)


# Seen on pyprobables 0.7.1 CountingCuckooFilter, sized by rate: held key 50 is reported
# absent after `reload`
def test_lost_key_a9611032284e():
    f = Tracked(Subject(4, 0.1, 0))
    f.add("50")
    f.reload()
    f.has("50")
    f.check_held_keys()


if __name__ == "__main__":
    test_lost_key_a9611032284e()
