import resource
from contextlib import suppress

from simplebloom import BloomFilter

saved = bytearray(BloomFilter(4, 0.1).dumps())
# This byte is part of the table's length. A larger value takes gigabytes.
saved[12] = 16
with suppress(ValueError):
    BloomFilter.loads(bytes(saved))
mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
assert mib < 200, f"it takes over 200 MiB to read a file of {len(saved)} bytes"
