"""Filters whose one fault is behind a guard that only a search with coverage gets past."""

from classes import Plain


class MagicPrefix(Plain):
    def add(self, key):
        if key.startswith("x-internal:"):
            return True
        return super().add(key)


class MagicCapacity(Plain):
    def __init__(self, capacity, error_rate):
        super().__init__(capacity, error_rate)
        self._forgets = capacity == 48_611

    def add(self, key):
        return self._forgets or super().add(key)


class History(Plain):
    """It loses its keys after ten ops in one order."""

    _step = 0

    def _go_on(self, op):
        step, self._step = self._step, 0
        if step == 0 and op == "add":
            self._step = 1
        elif step == 1 and op == "remove":
            self._step = 2
        elif step == 2 and op == "compact":
            self._step = 3
        elif step == 3 and op == "add":
            self._step = 4
        elif step == 4 and op == "clear":
            self._step = 5
        elif step == 5 and op == "compact":
            self._step = 6
        elif step == 6 and op == "add":
            self._step = 7
        elif step == 7 and op == "remove":
            self._step = 8
        elif step == 8 and op == "add":
            self._step = 9
        elif step == 9 and op == "compact":
            self._table.prints.clear()

    def add(self, key):
        self._go_on("add")
        return super().add(key)

    def remove(self, key):
        self._go_on("remove")
        return super().remove(key)

    def compact(self):
        self._go_on("compact")

    def clear(self):
        self._go_on("clear")
        self._table.prints.clear()
        self._table.load = 0
