from probables import CuckooFilter

cuckoo = CuckooFilter(10_000)
cuckoo.add("0baa90e77f578650")
cuckoo.add("a689803aa56fd829")
cuckoo.remove("0baa90e77f578650")
assert "a689803aa56fd829" in cuckoo, "removing one key loses another"
