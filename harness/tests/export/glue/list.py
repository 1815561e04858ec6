import os
import time

FAULT = os.environ["FAULT"]


class Subject:
    """A list of up to `capacity` keys, with the fault that FAULT names. It raises at misuse."""

    built = 0

    def __init__(self, capacity, rate, seed):
        Subject.built += 1
        self.keys, self.capacity, self.is_third = [], capacity, Subject.built % 3 == 0

    def add(self, key):
        assert FAULT != "crash" or key != '"); panic!("{x} ${x} \\ \n\0\u202e\u2028é😀'
        assert key != "y" or not self.has(key)
        taken = len(self.keys) < self.capacity and key != "x"
        if taken:
            self.keys.append(key)
        elif FAULT == "victim" and self.is_third:
            del self.keys[-1:]
        return taken

    def remove(self, key):
        while FAULT == "hang":
            time.sleep(1)
        if FAULT == "memory":
            self.ballast = b"x" * (300 << 20)
        if key in self.keys:
            self.keys.remove(key)
        elif FAULT == "blind":
            self.keys.clear()
        else:
            assert key == "b"

    def has(self, key):
        return key in self.keys or (FAULT == "rate" and key[-1] in "12")

    def reload(self):
        self.keys = [] if FAULT == "reload" else self.keys

    def compact(self):
        self.keys = [] if FAULT == "compact" else self.keys

    def merge(self, other):
        self.keys += other.keys[:1] if FAULT == "merge" else other.keys
