from flor import BloomFilter


def key(number):
    """The keys differ only in the case of their letters."""
    return f"{number:032b}".replace("0", "k").replace("1", "K").encode()


bloom = BloomFilter(500, 0.1)
for number in range(499):
    bloom.add(key(number))
wrong = sum(key(number) in bloom for number in range(500, 1500))
assert wrong <= 300, f"{wrong} false positives where 100 are expected"
