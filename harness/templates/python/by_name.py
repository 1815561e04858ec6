"""The adapter behind `--python`. It makes the calls that a binding lists, and guesses nothing.

Its argument is JSON. With a binding in it, this speaks the adapter protocol. With none, it
describes the class and tries the bindings that it is sent.
"""

from __future__ import annotations

import protocol

# isort: split
import contextlib
import enum
import importlib
import inspect
import io
import json
import numbers
import os
import pickle
import random
import re
import sys
import tempfile
from collections.abc import Callable
from typing import Any, ClassVar

JOB = json.loads(sys.argv[1])
BUILTINS: dict[str, Any] = {"pickle.dumps": pickle.dumps, "pickle.loads": pickle.loads}
KEYS: dict[str, Callable[[str], object]] = {"text": str, "bytes": str.encode, "integer": int}
OPERATORS = ("__contains__", "__len__", "__bytes__", "__ior__", "__or__", "__iadd__")
# Where the variables `bytes`, `text` and the rest come from, for a loader.
SAVED: dict[str, Callable[[bytes], object]] = {
    "bytes": bytes,
    "text": bytes.decode,
    "json": json.loads,
    "stream": io.BytesIO,
    "path": lambda saved: new_file(saved),
}
Class: Any = None


class Bound:
    """The filter, as the protocol file wants it. `bind` gives it its optional ops."""

    binding: ClassVar[dict[str, Any]]
    hello: ClassVar[dict[str, object]]
    thread_safe = False
    # Nothing says which errors mean a size that it cannot take, so none is called a crash.
    size_error = Exception

    def __init__(self, params: dict[str, Any]) -> None:
        self.calls, self.key = self.binding["calls"], KEYS[self.binding["keys"]]
        self.params = dict(params)
        if "capacity" in params:
            self.params["log2_capacity"] = max(3, (params["capacity"] - 1).bit_length())
        self.inner: Any = None
        self.use(self.call("new") if "new" in self.calls else None)

    def use(self, inner: Any) -> None:
        self.inner, self.methods = inner, dict[str, Callable[[Any], Any]]()

    def call(self, op: str, **values: object) -> Any:
        call, values = self.calls[op], {**self.params, "filter": self.inner, **values}
        given = [
            (arg["keyword"], values[arg["variable"]] if "variable" in arg else arg["literal"])
            for arg in call["args"]
        ]
        member = self.member(call)
        if not given and not callable(member):
            return member
        return member(*(v for k, v in given if not k), **{k: v for k, v in given if k})

    def member(self, call: dict[str, Any]) -> Any:
        if call["on"] == "builtin":
            return BUILTINS[call["name"]]
        owner = Class if call["on"] == "class" else self.inner
        return getattr(owner, call["name"]) if call["name"] else owner

    def on_key(self, op: str, key: str) -> Any:
        """The same as `call`, but quick for the usual `method(key)`."""
        if op not in self.methods:
            plain = self.calls[op]["args"] == [{"keyword": None, "variable": "key"}]
            general = lambda key: self.call(op, key=key)  # noqa: E731
            self.methods[op] = self.member(self.calls[op]) if plain else general
        return self.methods[op](self.key(key))

    def signalled(self, op: str, key: str, *signals: str) -> str | None:
        """Runs the op, and names the first of these signals that it gave."""
        try:
            said = token(self.on_key(op, key))
        except Exception as error:
            if signal := next((s for s in signals if self.means(s, error)), None):
                return signal
            raise
        return next((signal for signal in signals if said in self.binding[signal]), None)

    def means(self, signal: str, error: Exception) -> bool:
        text = protocol.describe(error).lower()
        words = (word for word in self.binding[signal] if word not in self.binding["results"])
        return any(word.lower() in text for word in words)

    def add(self, key: str) -> bool:
        signal = self.signalled("add", key, "already", "full")
        return self.has(key) if signal == "already" else signal is None

    def remove(self, key: str) -> bool | None:
        absent = self.signalled("remove", key, "absent")
        return not absent if self.binding["absent"] else None

    def has(self, key: str) -> bool:
        return bool(self.on_key("has", key))

    def build(self, keys: list[str]) -> bool:
        try:
            return self.try_to_build(keys) is not False
        except MemoryError:
            raise
        except Exception as error:
            print(f"build refused: {protocol.describe(error)}", file=sys.stderr)
            return False

    def try_to_build(self, keys: list[str]) -> object:
        return self.replace_by("build", keys=list(map(self.key, keys)))

    def replace_by(self, op: str, **values: object) -> object:
        """Some calls change the filter, and others return a new one."""
        result = self.call(op, **values)
        is_made = self.calls[op]["on"] != "filter" and op != "merge"
        if is_made or isinstance(result, type(self.inner)):
            self.use(result)
        return result


def merge(self: Bound, other: Bound) -> bool:
    try:
        return self.replace_by("merge", other=other.inner) is not False
    except Exception as error:
        if self.means("full", error):
            return False
        raise


def save(self: Bound) -> bytes:
    if uses(self.calls["save"], "path"):
        self.call("save", path=(path := new_file(None)))
        with open(path, "rb") as file:
            return file.read()
    saved = self.call("save", stream=(stream := io.BytesIO()))
    if uses(self.calls["save"], "stream"):
        return stream.getvalue()
    if isinstance(saved, (dict, list, tuple)):
        saved = json.dumps(saved)
    return saved.encode() if isinstance(saved, str) else bytes(memoryview(saved))


def load(self: Bound, saved: bytes) -> None:
    call, loaded = self.calls["load"], self
    if call["on"] == "filter":
        loaded = Bound(self.params)
    loaded.replace_by("load", **{v: make(saved) for v, make in SAVED.items() if uses(call, v)})
    self.use(loaded.inner)


OPTIONAL: dict[str, Callable[..., object]] = {
    "merge": merge,
    "save": save,
    "load": load,
    "clear": lambda self: self.call("clear"),
    "compact": lambda self: self.replace_by("compact"),
    "len": lambda self: int(self.call("len")),
    "bytes": lambda self: int(self.call("bytes")),
    "counters": lambda self: list(map(int, self.call("counters"))),
    "positions": lambda self, key: list(map(int, self.on_key("positions", key))),
}


def bind(binding: dict[str, Any]) -> type[Bound]:
    Bound.binding = binding
    ops = {op: method for op, method in OPTIONAL.items() if op in binding["calls"]}
    if "save" in ops:
        ops["reload"] = lambda self: load(self, save(self))
    return type("Filter", (Bound,), ops)


def uses(call: dict[str, Any], variable: str) -> bool:
    return any(arg.get("variable") == variable for arg in call["args"])


def new_file(content: bytes | None) -> str:
    """The last one is deleted and not overwritten, since a filter may have it mapped."""
    path = os.path.join(JOB["scratch"], f"saved-{os.getpid()}")
    if os.path.exists(path):
        os.remove(path)
    if content is not None:
        with open(path, "wb") as file:
            file.write(content)
    return path


def token(result: object) -> str:
    """What kind of result this is, in the words that a binding uses."""
    if result is None:
        return "null"
    if type(result).__name__ in ("bool", "bool_"):
        return "true" if result else "false"
    if isinstance(result, enum.Enum):
        return result.name
    if isinstance(result, numbers.Real):
        number = float(result)
        return {0.0: "0", 1.0: "1"}.get(number, "negative" if number < 0 else "positive")
    return result if isinstance(result, str) else "object"


# ---- Describing the class, and trying bindings ---------------------------------------------------


def described(name: str, member: Any) -> dict[str, object]:
    """`params` is None if the signature is hidden, as it often is in native code."""
    try:
        found = list(inspect.signature(member).parameters.values())
    except (TypeError, ValueError):
        found = None
    named = [p for p in found or () if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    params = [
        {"name": p.name, "optional": p.default is not p.empty, "keyword": p.kind is p.KEYWORD_ONLY}
        for p in named
    ]
    if any(p.kind is p.VAR_KEYWORD for p in found or ()):
        params += [{"name": k, "optional": True, "keyword": True} for k in keywords_read_by(member)]
    is_hidden = found is None or (found and not params)
    return {"name": name, "callable": callable(member), "params": None if is_hidden else params}


def keywords_read_by(member: Any) -> list[str]:
    """Those that its source, or that of a constructor which it inherits, takes from `kwargs`."""
    found: list[str] = []
    for function in [base.__init__ for base in getattr(member, "__mro__", ())] or [member]:
        with contextlib.suppress(OSError, TypeError):
            source = inspect.getsource(function)
            found += re.findall(r"""\bkw\w*(?:\.get\(|\.pop\(|\[)\s*["'](\w+)""", source)
    return list(dict.fromkeys(found))


def members(owner: Any, wanted: Callable[[str], bool]) -> list[dict[str, object]]:
    found = []
    for name in filter(wanted, dir(owner)):
        # A property is not read, since it may be slow or raise.
        is_property = inspect.isdatadescriptor(inspect.getattr_static(owner, name, None))
        member = None if is_property else getattr(owner, name, None)
        if (name in OPERATORS or not name.startswith("_")) and not inspect.isclass(member):
            found.append(described(name, member))
    return found


def is_static(name: str) -> bool:
    member = inspect.getattr_static(Class, name, None)
    kinds = (staticmethod, classmethod, type(vars(dict)["fromkeys"]), type(len))
    return isinstance(member, kinds) and not name.startswith("_")


def describe_class() -> dict[str, object]:
    hooks = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")
    own = [base for base in getattr(Class, "__mro__", ()) if base.__module__ != "builtins"]
    return {
        "library": library(),
        "makers": [described("", Class), *members(Class, is_static)],
        "supports_builtin": any(hook in vars(base) for base in own for hook in hooks),
    }


def library() -> str:
    from importlib import metadata

    package = JOB["module"].partition(".")[0]
    try:
        name = metadata.packages_distributions()[package][0]
        return f"{name} {metadata.version(name)}"
    except Exception:
        return str(JOB["module"])


def step(state: dict[str, Any], op: str, argument: Any) -> object:
    bound = state.get("filter")
    if op == "class":
        find_class()
        # Whatever files a wrong guess makes are not left in the user's folder.
        os.chdir(tempfile.mkdtemp(dir=JOB["scratch"]))
        return describe_class()
    if op == "new":
        random.seed(argument["seed"])
        state["filter"] = None
        state["filter"] = state["class"](argument)
        return None
    assert bound is not None, "it could not be made"
    if op == "members":
        return members(bound.inner, lambda _: True)
    if op in ("add", "has", "remove"):
        result = bound.on_key(op, argument)
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError("it is asynchronous")
        return token(result)
    if op == "build":
        return token(bound.try_to_build(argument))
    if op == "merge":
        other = state["class"](bound.params)
        return all(map(other.add, argument)) and bound.merge(other)
    if op == "save":
        return len(bound.save())
    result = getattr(bound, op)(*([argument] if op == "positions" else []))
    return result if op in ("len", "bytes") else None


def answer_trials() -> None:
    state: dict[str, Any] = {}
    for line in sys.stdin.buffer:
        binding, steps = json.loads(line)
        state["class"], answers = bind(binding), list[dict[str, object]]()
        for op, argument in steps:
            try:
                answers.append({"value": step(state, op, argument)})
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # A panic in native code is no `Exception`.
                is_own = type(error).__module__.partition(".")[0] not in STANDARD
                answers.append({"error": protocol.describe(error)[:1000], "own": is_own})
        protocol.answer(answers)
    protocol.leave()


STANDARD = {"builtins", "pyo3_runtime", *getattr(sys, "stdlib_module_names", ())}


def find_class() -> None:
    global Class
    # The user's folder takes the place of this one, as with `python3 -m`.
    sys.path[0] = os.getcwd()
    sys.modules.pop("protocol", None)
    try:
        Class = importlib.import_module(JOB["module"])
    except Exception as error:
        cause = protocol.describe(error)
        raise LookupError(f"{sys.executable} cannot import {JOB['module']}: {cause}") from None
    for name in JOB["name"].split("."):
        if not hasattr(Class, name):
            classes = [n for n, c in vars(Class).items() if inspect.isclass(c) and n[0] != "_"]
            known = ", ".join(classes) or "none"
            raise LookupError(f"{JOB['module']} has no {JOB['name']}. Its classes: {known}")
        Class = getattr(Class, name)
    if not callable(Class):
        raise LookupError(f"{JOB['name']} is not a class")


if "binding" in JOB:
    find_class()
    Bound.hello, Bound.thread_safe = JOB["hello"], JOB["parallel"]
    protocol.serve(bind(JOB["binding"]))
answer_trials()
