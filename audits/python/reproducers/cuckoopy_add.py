from cuckoopy import CuckooFilter

# These buckets have room for 32,768 keys.
cuckoo = CuckooFilter(8192, fingerprint_size=8)
for key in range(28_000):
    cuckoo.insert(str(key))
lost = sum(str(key) not in cuckoo for key in range(28_000))
assert lost <= 100, f"over 100 of 28,000 keys are lost, with no add refused: {lost}"
