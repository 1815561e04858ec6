from contextlib import suppress

from cuckoopy import CuckooFilter
from cuckoopy.exceptions import CuckooFilterFullException

# Which keys it takes depends on the process's hash salt, so many are tried.
for key in map(str, range(200)):
    cuckoo = CuckooFilter(5)
    with suppress(CuckooFilterFullException):
        for _ in range(9):
            cuckoo.insert(key)
        for _ in range(8):
            cuckoo.delete(key)
        assert key in cuckoo, "a key is lost after 9 adds and 8 removes"
