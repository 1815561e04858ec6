from probables import CuckooFilter

cuckoo = CuckooFilter.init_error_rate(0.01, 10_000)
for key in range(10_000):
    cuckoo.add(str(key))
wrong = sum(f"other {key}" in cuckoo for key in range(10_000))
assert wrong <= 300, f"{wrong} of 10,000 other keys are reported present"
