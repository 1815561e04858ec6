"""Makes the calls that a binding lists, for the trials and the audit alike."""

from __future__ import annotations

import contextlib
import io
import json
import os
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILTINS: dict[str, Any] = {"pickle.dumps": pickle.dumps, "pickle.loads": pickle.loads}
# A key in each type, from the form in which the protocol file gives it.
KEYS: dict[str, Any] = {"text": str, "bytes": bytes, "utf8": str.encode, "integer": int}
# How a loader is given what was saved, unless it reads a file.
FORMS: dict[str, Callable[[bytes], object]] = {
    "bytes": bytes,
    "text": bytes.decode,
    "json": json.loads,
    "stream": io.BytesIO,
}
JUST_A_KEY = [{"keyword": None, "variable": "key"}]


class Binding:
    """A class, and the call for each op."""

    def __init__(self, Class: Any, fields: dict[str, Any]) -> None:
        self.Class, self.calls, self.keys = Class, fields["calls"], fields["keys"]
        # The name of each method that is given a key and nothing else.
        self.on_a_key: dict[str, str] = {
            op: call["name"]
            for op, call in self.calls.items()
            if call["args"] == JUST_A_KEY and call["on"] == "filter"
        }

    def uses(self, op: str, variable: str) -> bool:
        return any(arg.get("variable") == variable for arg in self.calls[op]["args"])


class Calls:
    """One filter, and the binding's calls on it. Their results and errors are the library's own."""

    def __init__(self, binding: Binding, params: dict[str, Any]) -> None:
        capacity = max(8, params.get("capacity", 0))
        derived = {"log2_capacity": (capacity - 1).bit_length(), "bits": 16 * capacity}
        self.params = {**params, **derived, "undefined": None}
        self.binding, self.typed = binding, KEYS[params.get("keys", binding.keys)]
        self.inner: Any = None
        # A filter may keep its file open, so each folder lasts until the op is done again.
        self.folders: dict[str, tempfile.TemporaryDirectory[str]] = {}

    def new_path(self, op: str) -> str:
        self.folders[op] = tempfile.TemporaryDirectory(dir=os.getcwd())
        return os.path.join(self.folders[op].name, "filter")

    def call(self, op: str, **values: object) -> Any:
        call, values = self.binding.calls[op], {**self.params, "filter": self.inner, **values}
        if "path" not in values and self.binding.uses(op, "path"):
            values["path"] = self.new_path(op)
        given = [
            (arg["keyword"], values[arg["variable"]] if "variable" in arg else arg["literal"])
            for arg in call["args"]
        ]
        if call["on"] == "builtin":
            member = BUILTINS[call["name"]]
        else:
            owner = self.binding.Class if call["on"] == "class" else self.inner
            member = getattr(owner, call["name"]) if call["name"] else owner
        if not given and not callable(member):
            return member
        return member(*(v for k, v in given if not k), **{k: v for k, v in given if k})

    def on_key(self, op: str, key: object) -> Any:
        """The same as `call`, but quick for the usual `method(key)`."""
        if name := self.binding.on_a_key.get(op):
            return getattr(self.inner, name)(self.typed(key))
        return self.call(op, key=self.typed(key))

    def on_keys(self, op: str, keys: list[Any]) -> object:
        return self.change(op, keys=list(map(self.typed, keys)))

    def change(self, op: str, **values: object) -> object:
        """Some calls change the filter, and others return a new one."""
        result = self.call(op, **values)
        if op in ("new", "build", "load") and self.binding.calls[op]["on"] != "filter":
            if result is None or result is False:
                return False
            self.inner = result
        elif isinstance(result, type(self.inner)):
            self.inner = result
        return result

    def new(self) -> object:
        return self.change("new") if "new" in self.binding.calls else None

    def copy(self, original: Calls) -> object:
        self.inner = original.call("copy")
        return self.inner

    def save(self) -> tuple[str, bytes]:
        """The form in which it is saved, or `object` if JSON changes it, and the bytes."""
        if self.binding.uses("save", "path"):
            self.call("save", path=(path := self.new_path("save")))
            if not os.path.isfile(path):
                raise ValueError("it wrote no file at the path that it was given")
            return "path", Path(path).read_bytes()
        saved = self.call("save", stream=(stream := io.BytesIO()))
        if self.binding.uses("save", "stream"):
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
        forms = [form for form in FORMS if self.binding.uses("load", form)]
        values = {form: FORMS[form](saved) for form in forms}
        if self.binding.calls["load"]["on"] == "filter":
            self.new()
        if self.binding.uses("load", "path"):
            values["path"] = path = self.new_path("load")
            Path(path).write_bytes(saved)
        return self.change("load", **values)
