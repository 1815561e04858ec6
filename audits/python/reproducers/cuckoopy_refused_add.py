from contextlib import suppress

from cuckoopy import CuckooFilter
from cuckoopy.exceptions import CuckooFilterFullException

cuckoo, held = CuckooFilter(256, fingerprint_size=8), []
for key in map(str, range(1200)):
    with suppress(CuckooFilterFullException):
        cuckoo.insert(key)
        held.append(key)
assert all(key in cuckoo for key in held), "accepted keys are lost once it is full"
