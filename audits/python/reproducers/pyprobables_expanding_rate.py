from probables import ExpandingBloomFilter

bloom = ExpandingBloomFilter(100, 0.01)
for key in range(2000):
    bloom.add(f"held {key}")
wrong = sum(f"other {key}" in bloom for key in range(2000))
assert wrong <= 60, f"at 20 times its capacity: {wrong} false positives where 20 are expected"
