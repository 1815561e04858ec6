import io

from pybloom_live import BloomFilter


def test_finding():
    f = BloomFilter(4, 0.1)
    stream = io.BytesIO()
    f.tofile(stream)
    stream.seek(0)
    f = BloomFilter.fromfile(stream)
    other = BloomFilter(4, 0.1)
    if isinstance(result := f.union(other), type(f)):
        f = result


if __name__ == "__main__":
    test_finding()
