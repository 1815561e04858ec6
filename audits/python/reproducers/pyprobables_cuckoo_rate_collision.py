from probables import CuckooFilter

cuckoo = CuckooFilter.init_error_rate(0.01, 10_000)
for key in range(10_000):
    cuckoo.add(str(key))
for key in range(100):
    cuckoo.remove(str(key))
lost = sum(str(key) not in cuckoo for key in range(100, 10_000))
assert not lost, f"removing 100 keys loses {lost} of the other 9,900"
