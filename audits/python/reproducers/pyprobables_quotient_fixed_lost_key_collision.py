# Exported by bloomcheck. It needs only the filter under test.

# pip install pyprobables==0.7.1
from probables import QuotientFilter
from probables.exceptions import QuotientFilterError


class Subject:
    def __init__(self, capacity: int, seed: int) -> None:
        self.inner = QuotientFilter(max(3, (capacity - 1).bit_length()), auto_expand=False)

    def add(self, key: str) -> bool:
        try:
            self.inner.add(key)
        except QuotientFilterError:
            return False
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


# Seen on pyprobables 0.7.1 QuotientFilter, fixed: held key "c90fab1e6eeb52f6" is reported
# absent after `remove "963dddcb5560405b"`
def test_lost_key_1976e1ce473d():
    f = Tracked(Subject(4, 0))
    f.add("963dddcb5560405b")
    f.add("c90fab1e6eeb52f6")
    f.remove("963dddcb5560405b")
    f.has("c90fab1e6eeb52f6")
    f.check_held_keys()


if __name__ == "__main__":
    test_lost_key_1976e1ce473d()
