import pickle

from pybloomfilter import BloomFilter

bloom = BloomFilter(1000, 0.01)
bloom.update(map(str, range(1000)))
loaded = pickle.loads(pickle.dumps(bloom))
lost = sum(str(key) not in loaded for key in range(1000))
assert lost <= 900, f"over 900 of 1,000 keys are lost: {lost}"
