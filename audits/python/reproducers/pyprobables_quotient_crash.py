from probables import QuotientFilter

quotient = QuotientFilter(3, auto_expand=False)
for key in ["0", "1", "2", "3", "4", "5", "6", "150"]:
    quotient.add(key)
quotient.remove("2")
quotient.remove("3")
