import pickle

from pybloomfilter import BloomFilter

bloom = BloomFilter(1000, 0.01)
bloom.update(map(str, range(100)))
loaded = pickle.loads(pickle.dumps(bloom))
assert len(loaded) == len(bloom), f"len is {len(loaded)} for {len(bloom)} keys"
