from probables import CuckooFilter

cuckoo = CuckooFilter.init_error_rate(1e-10, 10_000)
for key in range(100):
    cuckoo.add(str(key))
bytes(cuckoo)
