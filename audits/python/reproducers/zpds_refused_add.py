from contextlib import suppress

from zpds import CuckooFilter


def test_finding():
    f = CuckooFilter(4, 12)
    for _ in range(6):
        f.add("0")
    f.add("1")
    f.add("0")
    with suppress(Exception):  # It is refused.
        f.add("0")
    assert f.contains("1"), "a held key is reported absent"


if __name__ == "__main__":
    test_finding()
