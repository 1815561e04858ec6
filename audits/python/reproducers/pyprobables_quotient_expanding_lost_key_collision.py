# Exported by bloomcheck. It needs only the filter under test.

# pip install pyprobables==0.7.1
from probables import QuotientFilter


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = QuotientFilter(max(3, (capacity - 1).bit_length()))

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return self.inner.check(key)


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

    def has(self, key):
        found = self.filter.has(key)
        assert found or key not in self.held, f"held key {key!r} is lost"
        return found

    def check_held_keys(self):
        for key in self.held:
            self.has(key)


# Seen on pyprobables 0.7.1 QuotientFilter, expanding: held key "75da44929e27a696" is reported
# absent after `remove "e9e4a8a8b6ceb264"`
def test_lost_key_c7710d72b4dc():
    f = Tracked(Subject(4, 0))
    f.add("75da44929e27a696")
    f.add("e9e4a8a8b6ceb264")
    f.remove("e9e4a8a8b6ceb264")
    f.has("75da44929e27a696")
    f.check_held_keys()


if __name__ == "__main__":
    test_lost_key_c7710d72b4dc()
