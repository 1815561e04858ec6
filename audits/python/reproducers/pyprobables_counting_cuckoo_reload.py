from probables import CountingCuckooFilter

cuckoo = CountingCuckooFilter.init_error_rate(0.01, 10_000)
for key in range(10_000):
    cuckoo.add(str(key))
loaded = CountingCuckooFilter.frombytes(bytes(cuckoo), error_rate=0.01)
lost = sum(str(key) not in loaded for key in range(10_000))
assert not lost, f"{lost} of 10,000 keys are lost"
