from probables import QuotientFilter

# It has 8 slots, and never holds more than one key.
quotient = QuotientFilter(3, auto_expand=False)
for key in map(str, range(9)):
    quotient.add(key)
    quotient.remove(key)
