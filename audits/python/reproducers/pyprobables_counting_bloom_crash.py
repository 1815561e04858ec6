from probables import CountingBloomFilter

bloom = CountingBloomFilter(10_000, 0.01)
bloom.add("a")
bloom.add("a")
bloom = bloom.union(CountingBloomFilter(10_000, 0.01))
bloom.remove("a")
bloom.remove("a")
bytes(bloom)
