"""An adapter round an exact set. Its argument names a fault that needs over 5,000 keys."""

import base64
import json
import os
import sys

FAULT = sys.argv[1:] and sys.argv[1]


class Exact:
    def __init__(self):
        self.held, self.says_yes = set(), False

    def suffers(self, fault):
        return fault == FAULT and len(self.held) > 5000

    def hello(self, version):
        return {"protocol": 1, "sizing": "rate", "ops": ["save"]}

    def new(self, params):
        self.__init__()
        return "ok"

    def add(self, key):
        self.held.add(key)
        return "added"

    def remove(self, key):
        if self.suffers("large-remove-drops"):
            self.held.discard(self.held.pop())
        self.held.discard(key)
        return "removed"

    def has(self, key):
        return self.says_yes or key in self.held

    def save(self):
        return base64.b64encode(json.dumps([os.getpid(), *self.held]).encode()).decode()

    def load(self, saved):
        process, *keys = json.loads(base64.b64decode(saved))
        self.held = set(keys)
        self.says_yes = self.suffers("large-load-fills")
        is_salted = self.suffers("large-load-salted") and process != os.getpid()
        if is_salted or self.suffers("large-load-drops"):
            self.held.pop()
        if self.suffers("large-load-raises"):
            return {"error": "too many keys"}
        return "refused" if self.suffers("large-load-refused") else "ok"


exact = Exact()
for line in sys.stdin:
    print(json.dumps([getattr(exact, op)(*args) for op, *args in json.loads(line)]), flush=True)
