from pybloom_live import BloomFilter

bloom = BloomFilter(1000, 0.01)
bloom.add("a")
assert len(bloom.copy()) == 1, f"a copy's len is {len(bloom.copy())} for 1 key"
