from bloomfilter import BloomFilter

bloom = BloomFilter(100, 1e-6)
for key in range(100):
    bloom.put(key)
wrong = sum(key in bloom for key in range(100, 100_100))
assert wrong <= 3, f"{wrong} false positives where 0.1 is expected"
