from rbloom import Bloom

saved = bytearray(Bloom(4, 0.1, len).save_bytes())
# This is the top byte of the number of probes.
saved[7] ^= 0xFF
bloom = Bloom.load_bytes(bytes(saved), len)
print("an add to a filter with one altered byte never returns", flush=True)
bloom.add("a")
