from contextlib import suppress

from cuckoopy import CuckooFilter
from cuckoopy.exceptions import CuckooFilterFullException

# One bucket, so that no add evicts a key before the refusal.
cuckoo = CuckooFilter(1, fingerprint_size=8)
for key in "abcd":
    cuckoo.insert(key)
assert all(key in cuckoo for key in "abcd")
with suppress(CuckooFilterFullException):
    cuckoo.insert("e")
assert all(key in cuckoo for key in "abcd"), "accepted keys are lost once it is full"
