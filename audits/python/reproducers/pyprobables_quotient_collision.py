from probables import QuotientFilter

quotient = QuotientFilter(14)
quotient.add("75da44929e27a696")
quotient.add("e9e4a8a8b6ceb264")
quotient.remove("e9e4a8a8b6ceb264")
assert quotient.check("75da44929e27a696"), "removing one key loses another"
