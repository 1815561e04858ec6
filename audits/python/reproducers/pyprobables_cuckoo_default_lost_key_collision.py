# Exported by bloomcheck. It needs only the filter under test.

# pip install pyprobables==0.7.1
from probables import CuckooFilter


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = CuckooFilter(capacity)

    def add(self, key: str) -> bool:
        self.inner.add(key)
        return True

    def remove(self, key: str) -> None:
        self.inner.remove(key)

    def has(self, key: str) -> bool:
        return key in self.inner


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


# Seen on pyprobables 0.7.1 CuckooFilter, sized by default: held key "a689803aa56fd829" is
# reported absent after `remove "0baa90e77f578650"`
def test_lost_key_1c9678c041e1():
    f = Tracked(Subject(4, 0))
    f.add("0baa90e77f578650")
    f.add("a689803aa56fd829")
    f.remove("0baa90e77f578650")
    f.has("a689803aa56fd829")
    f.check_held_keys()


if __name__ == "__main__":
    test_lost_key_1c9678c041e1()
