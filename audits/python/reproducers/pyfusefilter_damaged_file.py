import faulthandler

from pyfusefilter import Fuse8

faulthandler.enable()
saved = bytearray(Fuse8(["a"]).serialize())
# This is the top byte of the length of a segment.
saved[15] ^= 0xFF
Fuse8.deserialize(bytes(saved)).contains("0")
