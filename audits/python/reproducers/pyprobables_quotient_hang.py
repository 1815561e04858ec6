from probables import QuotientFilter

keys = ["0", "11c63f16d3d8fe78", "94e33df8868fc10d", "9f3e1fb7d12e04ff"]
keys += ["a7ea8af0eedb1214", "a90011aa2a9566ce", "b14bb88cb231dd05", "f5389746b9ca68a3"]
quotient = QuotientFilter(3, auto_expand=False)
for key in keys:
    quotient.add(key)
print("a remove from a full filter of 8 never returns", flush=True)
quotient.remove(keys[2])
