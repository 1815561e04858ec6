import faulthandler

from preshed.bloom import BloomFilter


def test_finding():
    f = BloomFilter.from_error_rate(1, 0.9)
    f.add(int("0"))


if __name__ == "__main__":
    faulthandler.enable()
    test_finding()
