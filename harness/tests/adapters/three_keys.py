"""An adapter for a list that takes three keys, whatever capacity it is given."""

import json
import sys

HELLO = {
    "protocol": 1,
    "name": "three-keys",
    "sizing": "capacity",
    "family": "insert-only",
    "ops": ["positions"],
}
keys = []


def answer(verb, argument):
    if verb == "hello":
        return HELLO
    if verb == "new":
        keys.clear()
        return "ok"
    if verb == "has":
        return argument in keys
    if verb == "positions":
        return [0]
    if len(keys) == 3:
        return "refused"
    keys.append(argument)
    return "added"


for line in sys.stdin:
    print(json.dumps([answer(*op) for op in json.loads(line)]), flush=True)
