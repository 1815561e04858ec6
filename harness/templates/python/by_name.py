"""The adapter behind `--python`. It makes the calls that a binding lists, and guesses nothing.

Its argument is JSON. With a binding in it, this speaks the adapter protocol. With none, it
describes the class and makes the calls of the trials.
"""

from __future__ import annotations

import protocol

# isort: split
import contextlib
import io
import json
import os
import pickle
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import reflect

JOB = json.loads(sys.argv[1])
BINDING: dict[str, Any] = JOB.get("binding", {})
BUILTINS: dict[str, Any] = {"pickle.dumps": pickle.dumps, "pickle.loads": pickle.loads}
KEYS: dict[str, Callable[[str], object]] = {"text": str, "bytes": str.encode, "integer": int}
# How a loader is given what was saved, unless it reads a file.
FORMS: dict[str, Callable[[bytes], object]] = {
    "bytes": bytes,
    "text": bytes.decode,
    "json": json.loads,
    "stream": io.BytesIO,
}
JUST_A_KEY = [{"keyword": None, "variable": "key"}]
Class: Any = None


class Calls:
    """One filter, and the binding's calls on it. Their results and errors are the library's own."""

    def __init__(self, params: dict[str, Any]) -> None:
        capacity = max(8, params.get("capacity", 0))
        derived = {"log2_capacity": (capacity - 1).bit_length(), "bits": 16 * capacity}
        self.params = {**params, **derived, "undefined": None}
        self.inner: Any = None
        # A filter may keep its file open, so each folder lasts until the op is done again.
        self.folders: dict[str, tempfile.TemporaryDirectory[str]] = {}

    def new_path(self, op: str) -> str:
        self.folders[op] = tempfile.TemporaryDirectory(dir=os.getcwd())
        return os.path.join(self.folders[op].name, "filter")

    def call(self, op: str, **values: object) -> Any:
        call, values = BINDING["calls"][op], {**self.params, "filter": self.inner, **values}
        if "path" not in values and uses(op, "path"):
            values["path"] = self.new_path(op)
        given = [
            (arg["keyword"], values[arg["variable"]] if "variable" in arg else arg["literal"])
            for arg in call["args"]
        ]
        if call["on"] == "builtin":
            member = BUILTINS[call["name"]]
        else:
            owner = Class if call["on"] == "class" else self.inner
            member = getattr(owner, call["name"]) if call["name"] else owner
        if not given and not callable(member):
            return member
        return member(*(v for k, v in given if not k), **{k: v for k, v in given if k})

    def on_key(self, op: str, key: str) -> Any:
        """The same as `call`, but quick for the usual `method(key)`."""
        call, typed = BINDING["calls"][op], KEYS[BINDING["keys"]](key)
        if call["args"] == JUST_A_KEY and call["on"] == "filter":
            return getattr(self.inner, call["name"])(typed)
        return self.call(op, key=typed)

    def change(self, op: str, **values: object) -> object:
        """Some calls change the filter, and others return a new one."""
        result = self.call(op, **values)
        if op in ("new", "build", "load") and BINDING["calls"][op]["on"] != "filter":
            if result is None or result is False:
                return False
            self.inner = result
        elif isinstance(result, type(self.inner)):
            self.inner = result
        return result

    def new(self) -> object:
        return self.change("new") if "new" in BINDING["calls"] else None

    def build(self, keys: list[str]) -> object:
        return self.change("build", keys=list(map(KEYS[BINDING["keys"]], keys)))

    def save(self) -> tuple[str, bytes]:
        """The form in which it is saved, or `object` if JSON changes it, and the bytes."""
        if uses("save", "path"):
            self.call("save", path=(path := self.new_path("save")))
            if not os.path.isfile(path):
                raise ValueError("it wrote no file at the path that it was given")
            return "path", Path(path).read_bytes()
        saved = self.call("save", stream=(stream := io.BytesIO()))
        if uses("save", "stream"):
            return "stream", stream.getvalue()
        if isinstance(saved, str):
            return "text", saved.encode()
        with contextlib.suppress(TypeError):
            if not isinstance(saved, (dict, list, tuple)):
                return "bytes", bytes(memoryview(saved))
            text = json.dumps(saved)
            return "json" if json.loads(text) == saved else "object", text.encode()
        raise ValueError("what it returned is neither bytes, text nor JSON")

    def load(self, saved: bytes) -> object:
        values = {form: make(saved) for form, make in FORMS.items() if uses("load", form)}
        if BINDING["calls"]["load"]["on"] == "filter":
            self.new()
        if uses("load", "path"):
            values["path"] = path = self.new_path("load")
            Path(path).write_bytes(saved)
        return self.change("load", **values)


def uses(op: str, variable: str) -> bool:
    return any(arg.get("variable") == variable for arg in BINDING["calls"][op]["args"])


# ---- The audit -----------------------------------------------------------------------------------


class Unsupported(Exception):
    pass


class Filter:
    """The filter as the protocol file wants it. The binding's rules say what each answer means."""

    hello: ClassVar[dict[str, object]] = JOB.get("hello", {})
    thread_safe = JOB.get("parallel", False)
    size_error = Unsupported

    def __init__(self, params: dict[str, Any]) -> None:
        self.calls = Calls(params)
        if not self.judge("new", self.calls.new):
            raise Unsupported

    def judge(self, op: str, call: Callable[[], object], key: str = "") -> bool | None:
        rules, failure = BINDING["rules"][op], None
        try:
            word, kind = reflect.words_for(call(), self.calls.inner)
        except BaseException as error:
            text, word = protocol.describe(error), reflect.word_for_error(error, key)
            # The protocol file answers only an `Exception`, and a panic in native code is none.
            failure = error if isinstance(error, Exception) else RuntimeError(text)
            if not reflect.is_deliberate(error):
                raise failure from None
            rule = next(rule for part, rule in rules["errors"] if part in text.lower())
        else:
            rule = next(rule for known, rule in rules["results"] if known in (word, kind, ""))
        means = rule["means"]
        if means in ("yes", "no", "unsaid"):
            return None if means == "unsaid" else bool(means == "yes")
        if means == "lookup" or (means == "doubt_if_absent" and self.has(key)):
            return self.has(key)
        if failure and (means == "crash" or (means == "doubt_if_loaded" and self.never_takes(key))):
            raise failure
        raise LookupError(rule["doubt"].replace("{word}", word))

    def never_takes(self, key: str) -> bool:
        empty = Calls(self.calls.params)
        try:
            empty.new()
            empty.on_key("add", key)
        except BaseException:
            return True
        return False

    def has(self, key: str) -> bool:
        return bool(self.calls.on_key("has", key))

    def add(self, key: str) -> bool | None:
        return self.judge("add", lambda: self.calls.on_key("add", key), key)

    def remove(self, key: str) -> bool | None:
        return self.judge("remove", lambda: self.calls.on_key("remove", key), key)

    def build(self, keys: list[str]) -> bool | None:
        return self.judge("build", lambda: self.calls.build(keys))


def reload(self: Filter) -> None:
    if self.calls.load(self.calls.save()[1]) is False:
        raise ValueError("it refuses to load what it has just saved")


def method_for(op: str) -> Callable[..., object]:
    """An optional op needs a line here only if it takes something other than a key."""
    special: dict[str, Callable[..., object]] = {
        "merge": lambda self, it: self.judge(
            op, lambda: self.calls.change(op, other=it.calls.inner)
        ),
        "save": lambda self: self.calls.save()[1],
        "load": lambda self, saved: self.calls.load(saved) is not False,
    }
    if uses(op, "key"):
        return lambda self, key: self.calls.on_key(op, key)
    return special.get(op, lambda self: self.calls.change(op))


def serve() -> None:
    for op in BINDING["calls"].keys() - {"new", *vars(Filter)}:
        setattr(Filter, op, method_for(op))
    protocol.serve(type("Filter", (Filter,), {"reload": reload} if hasattr(Filter, "save") else {}))


# ---- The trials ----------------------------------------------------------------------------------


class Trials:
    calls: Calls
    saved = b""

    def step(self, op: str, given: dict[str, Any]) -> dict[str, object]:
        if op == "class":
            find_class()
            return {"value": reflect.describe_class(Class, JOB["module"])}
        if op == "members":
            return {"value": reflect.members(self.calls.inner)}
        if op == "save":
            form, self.saved = self.calls.save()
            return {"word": form, "value": len(self.saved)}
        result = self.result_of(op, given)
        word, kind = reflect.words_for(result, self.calls.inner)
        return {"word": word, "kind": kind, "value": reflect.whole_number(result)}

    def result_of(self, op: str, given: dict[str, Any]) -> object:
        if op == "new":
            random.seed(given["seed"])
            self.calls = Calls(given)
            return self.calls.new()
        if "key" in given:
            return self.calls.on_key(op, given["key"])
        if "keys" in given:
            return self.calls.build(given["keys"])
        if "other" in given:
            other = Calls(self.calls.params)
            other.new()
            for key in given["other"]:
                other.on_key("add", key)
            return self.calls.change(op, other=other.inner)
        return self.calls.load(self.saved) if op == "load" else self.calls.change(op)

    def answer(self, op: str, given: dict[str, Any]) -> dict[str, object]:
        try:
            return self.step(op, given)
        except BaseException as error:
            return {
                "error": protocol.describe(error)[:1000],
                "word": reflect.word_for_error(error, given.get("key", "")),
                "is_deliberate": reflect.is_deliberate(error),
            }

    def serve(self) -> None:
        for line in sys.stdin.buffer:
            binding, steps = json.loads(line)
            BINDING.update(binding or {})
            protocol.answer([self.answer(*step) for step in steps])
        protocol.leave()


def find_class() -> None:
    """Imports it from the user's folder, and then leaves that for an empty one."""
    global Class
    for ours in "protocol", "reflect":
        del sys.modules[ours]
    Class = reflect.import_class(JOB["module"], JOB["name"])
    folders = os.environ.get("PATH", "").split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(map(os.path.abspath, folders))
    os.chdir(tempfile.mkdtemp(dir=reflect.HERE))


if "program" in JOB:
    find_class()
    exec(Path(JOB["program"]).read_text(encoding="utf-8"), {})
    protocol.leave()
elif "binding" in JOB:
    find_class()
    serve()
else:
    Trials().serve()
