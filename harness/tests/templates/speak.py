"""Speaks every op to each template, with a `part` file of this folder as its marked part.

Each part is the same filter: a list of at most `capacity` keys, of the family that the variable
FAMILY names. Its ops leave traces that the answers below rely on.

| op | what it does |
| --- | --- |
| new | prints, and cannot take a rate above 0.5 |
| has | throws for "throw", and for "meet" waits until three threads have asked |
| remove | does not say, for "unsaid" |
| counters, positions, bytes | give the keys' sizes, a key's bytes and the seed |
| compact, reload | keep only the first key; add "reloaded" |
| save, load | end each key with the byte 0xFF |

Usage: speak.py [LANGUAGE...], with bloomcheck on the PATH.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MARKED = re.compile(r"(?<=Change from here).*?\n(?=[#/ -]+to here)", re.DOTALL)
FAMILIES = ["deletable", "insert-only", "static"]
OPTIONAL = "bulk bytes clear compact counters len merge parallel positions reload save"
SEVERAL = "add_many copy count intersect union use"
AWKWARD = ["", "\0", 'q"\\/\b\f\n\r\t', "é€😀\u2028", "[{,:}]"]
STRICT = "-Wall -Wextra -Werror -pthread -o adapter"
CHECKED = f"{STRICT} -fsanitize=address,undefined -fno-sanitize-recover=all"
Exchange = tuple[list[Any], Any]


@dataclass
class Template:
    language: str
    file: str
    build: str
    run: str = "./adapter"
    # C has no exceptions, and takes its family when it is compiled.
    is_c: bool = False
    has_threads: bool = True
    # It has the ops on several filters, in place of `merge`.
    has_several: bool = False


TEMPLATES = [
    Template("c", "adapter.c", f"gcc -std=c99 -pedantic {CHECKED} adapter.c", is_c=True),
    Template("c", "adapter.c", f"g++ -O2 {STRICT} adapter.c", is_c=True),
    Template("cpp", "adapter.cpp", f"g++ -std=c++17 -pedantic {STRICT} adapter.cpp"),
    Template("go", "adapter.go", "go vet && go build -o adapter"),
    Template("java", "Adapter.java", "javac -Xlint:all -Werror Adapter.java", "java Adapter"),
    Template("python", "adapter.py", "true", "python3 adapter.py", has_several=True),
    Template(
        "node", "adapter.mjs", "true", "node adapter.mjs", has_threads=False, has_several=True
    ),
]


@dataclass
class Timed:
    """Equals an answer to `bulk` with this count."""

    count: int

    def __eq__(self, answer: Any) -> bool:
        return list(map(type, answer)) == [int, int] and answer[0] == self.count and answer[1] >= 0


class Fault:
    """Equals the answer for the exception that a part throws."""

    def __eq__(self, answer: Any) -> bool:
        return isinstance(answer, dict) and 'a "fault"' in answer["error"]


def numbered(number: int) -> str:
    x = 2**64 - 1 - number
    for _ in range(3):
        x = (x ^ (x >> 31)) * 0x9E3779B97F4A7C15 % 2**64
    return str(x)


def new(capacity: int, rate: float = 1e-9) -> list[Any]:
    return ["new", {"capacity": capacity, "rate": rate, "seed": 2**32 - 1}]


def saved(*keys: str) -> str:
    return base64.b64encode(b"".join(key.encode() + b"\xff" for key in keys)).decode()


def in_every_family(template: Template) -> Iterator[Exchange]:
    yield new(9, rate=0.75), "unsupported"
    yield ["new", {"policy": {"bits": 4, "overflow": "}"}, "capacity": 9, "seed": 7}], "ok"
    yield ["bytes"], 7
    yield new(9), "ok"
    yield ["bytes"], 2**32 - 1
    yield ["counters"], []
    for key in AWKWARD:
        yield ["positions", key], list(key.encode())
    # Each length of padding, and each digit that alphabets differ in.
    for keys in [AWKWARD, [], ["a"], ["ab"], ["abc"], ["ab>ab?"], ["x", "yz"]]:
        yield ["load", saved(*keys)], "ok"
        yield ["counters"], [len(key.encode()) for key in keys]
        yield ["save"], saved(*keys)
    yield ["reload"], "ok"
    yield ["save"], saved("x", "yz", "reloaded")
    yield ["compact"], "ok"
    yield ["len"], 1
    yield ["has", "x"], True
    yield ["clear"], "ok"
    yield ["has", "x"], False
    yield ["load", base64.b64encode(b"cut short").decode()], "refused"
    yield new(9), "ok"
    # It ends only if all three run at once.
    yield ["parallel", [[["has", "meet"]]] * 3 + [[]]], [[True]] * 3 + [[]]
    if not template.is_c:
        yield ["has", "throw"], Fault()
        yield ["parallel", [[["has", "throw"], ["has", "x"]]]], [[Fault(), False]]


def with_several() -> Iterator[Exchange]:
    yield new(4), "ok"
    yield ["add_many", ["a", "b"]], "ok"
    yield ["add_many", ["c", "d", "e"]], "refused"
    yield ["use", 255], "ok"
    yield new(4), "ok"
    yield ["copy", 0], "ok"
    yield ["union", 255], "ok"
    yield ["union", 0], "refused"
    yield ["count", "a"], 2
    yield ["use", 1], "ok"
    yield ["new", {"capacity": 4, "rate": 0.1, "seed": 0, "keys": "bytes"}], "ok"
    yield ["add", b"b".hex()], "added"
    yield ["positions", "00fe"], [0, 254]
    yield ["use", 0], "ok"
    yield ["save"], saved("a", "b")
    yield ["intersect", 1], "ok"
    yield ["save"], saved("b")


def with_merge() -> Iterator[Exchange]:
    yield new(3), "ok"
    yield ["merge", ["a", "b", "c", "d"]], "refused"
    yield ["merge", ["a", "b"]], "ok"
    yield ["merge", []], "ok"
    yield ["merge", ["c", "d"]], "refused"
    yield ["save"], saved("a", "b")


def with_add(template: Template) -> Iterator[Exchange]:
    yield new(len(AWKWARD)), "ok"
    for key in AWKWARD:
        yield ["has", key], False
        yield ["add", key], "added"
        yield ["has", key], True
    yield ["add", "one too many"], "refused"
    yield from with_several() if template.has_several else with_merge()
    yield new(1500), "ok"
    first = 2**53 - 4000
    yield ["bulk", "add", first, 1], Timed(1)
    yield ["bulk", "add", first + 1, 3000], Timed(1499)
    yield ["save"], saved(*(numbered(first + i) for i in range(1500)))
    yield ["bulk", "has", first - 1100, 2200], Timed(1100)


def with_remove() -> Iterator[Exchange]:
    yield new(2000), "ok"
    yield ["bulk", "add", 0, 1100], Timed(1100)
    yield ["bulk", "remove", 1, 1200], Timed(1200)
    yield ["remove", numbered(0)], "removed"
    yield ["remove", numbered(0)], "absent"
    yield ["remove", "unsaid"], None
    lists = [[[op, f"{t}/{i}"] for op in ("add", "has", "remove") for i in range(99)] for t in "ab"]
    yield ["parallel", lists], [["added"] * 99 + [True] * 99 + ["removed"] * 99] * 2
    yield ["len"], 0
    yield new(1), "ok"
    ops = [["add", "a"], ["add", "b"], ["remove", "a"], ["remove", "b"], ["remove", "b"]]
    yield ["parallel", [ops]], [["added", "refused", "removed", "skipped", "absent"]]


def with_build() -> Iterator[Exchange]:
    for keys in [AWKWARD, []]:
        yield new(len(keys)), "ok"
        yield ["build", keys], "ok"
        yield ["save"], saved(*keys)
    yield ["build", ["one too many"]], "refused"
    yield new(1500), "ok"
    yield ["bulk", "build", 5, 1500], Timed(1500)
    yield ["save"], saved(*map(numbered, range(5, 1505)))
    yield new(1500), "ok"
    yield ["bulk", "build", 5, 1501], Timed(0)


def shell(command: str, folder: str, family: str, text: str = "") -> str:
    ran = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"FAMILY": family},
        input=text,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert ran.returncode == 0, f"`{command}` exits {ran.returncode}:\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def speak(template: Template, folder: str, family: str) -> int:
    own = {"deletable": [*with_add(template), *with_remove()], "insert-only": with_add(template)}
    script = [*in_every_family(template), *own.get(family, with_build())]
    script = [(op, wanted) for op, wanted in script if template.has_threads or op[0] != "parallel"]
    optional = [op for op in OPTIONAL.split() if template.has_threads or op != "parallel"]
    if template.has_several:
        optional = sorted({*optional, *SEVERAL.split()} - {"merge"})
    ops = [op for op, _ in script]
    # All on one line in UTF-8, then a line for each with spaces and escapes.
    lines = ['[["hello",1]]', json.dumps(ops, ensure_ascii=False, separators=(",", ":"))]
    lines += [json.dumps([op]) for op in ops]
    printed = shell(f"exec {template.run}", folder, family, "\n".join([*lines, ""]))
    [hello], together, *singly = map(json.loads, printed.rstrip("\n").split("\n"))
    assert sorted(hello["ops"]) == optional, hello
    assert (hello["family"], hello["grows"], hello["name"]) == (family, True, "list"), hello
    for answers in [together, [answer for [answer] in singly]]:
        for (op, wanted), answer in zip(script, answers, strict=True):
            # To Python, True equals 1.
            is_right = wanted == answer and isinstance(wanted, bool) == isinstance(answer, bool)
            assert is_right, f"{template}, {family}: {op} gave {answer}, and not {wanted}"
    return len(script)


def try_template(template: Template) -> str:
    with tempfile.TemporaryDirectory() as folder:
        shell(f"bloomcheck init {template.language}", folder, "")
        file = Path(folder, template.file)
        part = (HERE / f"part{file.suffix}").read_text()
        file.write_text(MARKED.sub(lambda _: f"\n{part}", file.read_text()))
        answers = 0
        for number, family in enumerate(FAMILIES, 1):
            if template.is_c:
                shell(f"{template.build} -DFAMILY_NUMBER={number}", folder, family)
            elif number == 1:
                shell(template.build, folder, family)
            answers += speak(template, folder, family)
    return f"{template.language}: {answers} right answers"


if __name__ == "__main__":
    chosen = [t for t in TEMPLATES if t.language in sys.argv[1:] or not sys.argv[1:]]
    with ThreadPoolExecutor(2) as pool:
        print(*pool.map(try_template, chosen), sep="\n")
