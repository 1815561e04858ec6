# Seen on pyprobables 0.7.1 QuotientFilter: held key "3d59f2e09b6477bb" is reported absent
# after `remove "12ef1c396fc1c0d8"`
from probables import QuotientFilter

f = QuotientFilter(3)
f.add("12ef1c396fc1c0d8")
f.add("3d59f2e09b6477bb")
f.remove("12ef1c396fc1c0d8")
assert "3d59f2e09b6477bb" in f, "a held key is reported absent"
