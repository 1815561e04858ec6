"""Finds the class that `--python` names, and describes its methods, its results and its errors."""

from __future__ import annotations

import contextlib
import dis
import enum
import importlib
import inspect
import numbers
import os
import pickle
import re
import sys
from collections.abc import Callable
from typing import Any

OPERATORS = [
    f"__{name}__"
    for names in ("contains len bytes copy getitem delitem", "ior or iand and iadd add")
    for name in names.split()
]
HERE = os.path.dirname(os.path.abspath(__file__))
# The start of a pickle's first frame, or the whole of an older pickle.
PICKLE = rb"\x80[\x04\x05]\x95.{4}\x00{4}|\A\x80[\x02\x03].*\.\Z"
# These are mistakes in a program, whoever raises them.
MISTAKES = (AttributeError, NameError, ZeroDivisionError, RecursionError, SystemError, ImportError)
# The interpreter's own complaints, which have the same classes as those of a native extension.
INTERPRETERS_WORDS = re.compile(
    r"math (domain|range)|expected a (positive|nonnegative) input|negative (shift )?count"
    r"|cannot convert float|too big to convert|cannot fit|range\(\)|empty (range|sequence)|is empty"
    r"|index out of|out of bounds|must be in range|than (max|min)imum|not in list|invalid literal"
    r"|format requires|unpack|attempt to|result out of range|changed size|pow\(\)"
)


def import_class(module: str, name: str) -> Any:
    # The user's folder takes the place of this one, as with `python3 -m`.
    sys.path[:] = [os.getcwd(), *(os.path.abspath(at) for at in sys.path[1:])]
    try:
        found: Any = importlib.import_module(module)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise LookupError(f"{sys.executable} cannot import {module}: {cause}") from None
    for part in name.split("."):
        if not hasattr(found, part):
            classes = [n for n, c in vars(found).items() if inspect.isclass(c) and n[0] != "_"]
            raise LookupError(
                f"{module} has no {name}. Its classes: {', '.join(classes) or 'none'}"
            )
        found = getattr(found, part)
    if not callable(found):
        raise LookupError(f"{name} is not a class")
    return found


def describe_class(Class: Any, module: str) -> dict[str, object]:
    def is_static(name: str) -> bool:
        kinds = (staticmethod, classmethod, type(vars(dict)["fromkeys"]), type(len))
        return isinstance(inspect.getattr_static(Class, name, None), kinds)

    names = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")
    own = [vars(base) for base in getattr(Class, "__mro__", ()) if base.__module__ != "builtins"]
    hooks = [getattr(base[name], "__name__", "") for base in own for name in names if name in base]
    return {
        "library": library(module),
        "makers": [described("", Class), *members(Class, is_static)],
        # Cython gives such hooks to every class, even if all that they do is raise.
        "has_code_for_pickle": any(not hook.endswith("_cython__") for hook in hooks),
    }


def library(module: str) -> str:
    with contextlib.suppress(Exception):
        from importlib import metadata

        name = metadata.packages_distributions()[module.partition(".")[0]][0]
        return f"{name} {metadata.version(name)}"
    return module


def members(owner: Any, wanted: Callable[[str], bool] = bool) -> list[dict[str, object]]:
    found = []
    for name in filter(wanted, dir(owner)):
        if name in OPERATORS or not name.startswith("_"):
            # A property is not read, since it may be slow or raise.
            descriptor = inspect.getattr_static(owner, name, None)
            is_property = inspect.isdatadescriptor(descriptor) or hasattr(descriptor, "attrname")
            member = None if is_property else getattr(owner, name, None)
            found += [] if inspect.isclass(member) else [described(name, member)]
    return found


def described(name: str, member: Any) -> dict[str, object]:
    """`params` is None if the signature is hidden, as it often is in native code."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        # An annotation may name what only a type checker imports, so none is evaluated.
        options["annotation_format"] = importlib.import_module("annotationlib").Format.FORWARDREF
    try:
        found = list(inspect.signature(member, **options).parameters.values())
    except (TypeError, ValueError):
        return {"name": name, "is_callable": callable(member), "params": None}
    params = [param(p) for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if any(p.kind is p.VAR_KEYWORD for p in found):
        params += [{"name": k, "is_optional": True, "is_keyword": True} for k in keywords(member)]
    return {"name": name, "is_callable": True, "params": None if found and not params else params}


def param(p: inspect.Parameter) -> dict[str, object]:
    is_a_path = isinstance(p.default, str) and (os.sep in p.default or "/" in p.default)
    return {
        "name": p.name,
        "is_optional": p.default is not p.empty,
        "is_keyword": p.kind is p.KEYWORD_ONLY,
        "has_default": isinstance(p.default, (str, bytes, os.PathLike)) and bool(p.default),
        "default_is_a_path": is_a_path or isinstance(p.default, os.PathLike),
        "annotation": "" if p.annotation is p.empty else str(p.annotation),
    }


def keywords(member: Any) -> list[str]:
    """Those that its source, or that of a constructor which it inherits, takes from `kwargs`."""
    found: list[str] = []
    for function in [base.__init__ for base in getattr(member, "__mro__", ())] or [member]:
        with contextlib.suppress(OSError, TypeError):
            source = inspect.getsource(function)
            found += re.findall(r"""\bkw\w*(?:\.get\(|\.pop\(|\[)\s*["'](\w+)""", source)
    return list(dict.fromkeys(found))


def unpickles(load: Callable[[bytes], object], saved: bytes) -> bool:
    """Whether it is seen to call pickle. Native code is not seen to, so the bytes are read too."""
    called = []
    sys.setprofile(lambda _frame, event, it: called.append(it) if event == "c_call" else None)
    try:
        load(saved)
    finally:
        sys.setprofile(None)
    owners = [getattr(function, "__self__", None) for function in called]
    if any(it is sys.modules.get("_pickle") or isinstance(it, pickle.Unpickler) for it in owners):
        return True
    return bool(re.search(PICKLE, saved, re.DOTALL))


def whole_number(result: object) -> int | None:
    is_a_count = isinstance(result, numbers.Real) and 0 <= float(result) < 2**63
    return int(result) if is_a_count else None  # type: ignore[call-overload]


def words_for(result: Any, its_filter: object) -> tuple[str, str]:
    """What a binding calls this result, and `string` or `object` if it is one."""
    if result is None:
        return "null", ""
    if type(result).__name__ in ("bool", "bool_"):
        return "true" if result else "false", ""
    if isinstance(result, enum.Enum):
        return result.name, ""
    if isinstance(result, (int, numbers.Real)):
        number: Any = result
        return "negative" if number < 0 else {0: "0", 1: "1"}.get(number, "positive"), ""
    if isinstance(result, str):
        return re.sub(r"[^\w .:-]", "_", result[:60]).strip() or "string", "string"
    if isinstance(result, type(its_filter)):
        return "filter", ""
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("it is asynchronous")
    # A result with several parts is known by its first boolean, or else by its first status.
    if isinstance(result, (tuple, list, dict)):
        parts = result.items() if isinstance(result, dict) else enumerate(result[:4])
        fields = {f"[{name}]": value for name, value in parts}
    else:
        names = [*getattr(result, "__dict__", ()), *getattr(result, "__slots__", ())]
        fields = {f".{name}": getattr(result, name, None) for name in names}
    for kinds in bool, (enum.Enum, str):
        for place, value in fields.items():
            if isinstance(value, kinds) and re.fullmatch(r"[.\[]\w+]?", place):
                return f"{place}={words_for(value, its_filter)[0]}", "object"
    return "object", "object"


def word_for_error(error: BaseException, key: str) -> str:
    """Its class, and the words of its message up to the first that may differ next time."""
    message = str(error).split(key)[0] if len(key) > 3 else str(error)
    start = re.match(r"[A-Za-z]+\b( [A-Za-z]+\b){0,5}", message)
    return type(error).__name__ + (f": {start[0]}" if start else "")


def is_deliberate(error: BaseException) -> bool:
    """Whether a library's `raise` or `assert` made it, or native code of the library's own."""
    if isinstance(error, MISTAKES):
        return False
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    assert last, "it has been raised"
    code = last.tb_frame.f_code
    file = code.co_filename
    if file.startswith((os.path.dirname(os.__file__), "<frozen")) and "-packages" not in file:
        return False
    # Cython makes up a frame, with no instructions, for each function that an error leaves.
    is_cython = file.endswith((".pyx", ".pxi", ".pxd"))
    if not is_cython and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS":
        return True
    is_native = is_cython or os.path.dirname(os.path.abspath(file)) == HERE
    mistakes = (
        TypeError,
        MemoryError,
        OSError,
        UnicodeError,
        *([] if is_native else [LookupError]),
    )
    return not isinstance(error, mistakes) and not INTERPRETERS_WORDS.search(str(error))
