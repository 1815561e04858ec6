# Seen on pyprobables 0.7.1 CuckooFilter: held key "42c5fbd492f3f4c8" is reported absent after
# `remove "e7abe28d566db3f5"`
from probables import CuckooFilter

f = CuckooFilter(4)
f.add("42c5fbd492f3f4c8")
f.add("e7abe28d566db3f5")
f.remove("e7abe28d566db3f5")
assert "42c5fbd492f3f4c8" in f, "a held key is reported absent"
