import os
import threading


class Filter:
    thread_safe = True
    size_error = ValueError
    hello = {"name": "list", "sizing": "rate", "grows": True, "family": os.environ["FAMILY"]}  # noqa: RUF012

    def __init__(self, params):
        print("noise")
        if params.get("rate", 0) > 0.5:
            raise ValueError("rate")
        self.params, self.keys = params, []
        self.lock, self.met = threading.Lock(), threading.Barrier(3)

    def build(self, keys):
        with self.lock:
            fits = len(self.keys) + len(keys) <= self.params["capacity"]
            self.keys += keys * fits
        return fits

    def add(self, key):
        return self.build([key.decode() if isinstance(key, bytes) else key])

    def remove(self, key):
        with self.lock:
            return None if key == "unsaid" else key in self.keys and not self.keys.remove(key)

    def has(self, key):
        if key == "throw":
            raise RuntimeError('a "fault"\n\ud800')
        return self.met.wait() >= 0 if key == "meet" else key in self.keys.copy()

    def counters(self):
        return [len(key.encode()) for key in self.keys]

    def positions(self, key):
        return key if isinstance(key, bytes) else key.encode()

    def len(self):
        return len(self.keys)

    def bytes(self):
        return self.params["seed"]

    def clear(self):
        self.keys = []

    def compact(self):
        del self.keys[1:]

    def reload(self):
        self.add("reloaded")

    def save(self):
        return b"".join(key.encode() + b"\xff" for key in self.keys)

    def load(self, saved):
        *self.keys, rest = (key.decode() for key in saved.split(b"\xff"))
        if rest:
            raise RuntimeError("cut short")

    def merge(self, other):
        return self.build(other.keys)

    def intersect(self, other):
        self.keys = [key for key in self.keys if key in other.keys]
        return True

    def copy(self, other):
        self.keys = other.keys.copy()

    def count(self, key):
        return self.keys.count(key)

    def add_many(self, keys):
        return self.build(keys)
