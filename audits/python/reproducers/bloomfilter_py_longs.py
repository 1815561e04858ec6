from bloomfilter import LONG_FUNNEL, BloomFilter

# This funnel stands for Guava's longFunnel.
saved = BloomFilter(1000, 0.01, funnel=LONG_FUNNEL)
for key in range(1000):
    saved.put(key)
loaded = BloomFilter.loads(saved.dumps())
lost = sum(key not in loaded for key in range(1000))
assert not lost, f"{lost} of 1,000 small integers are lost"
