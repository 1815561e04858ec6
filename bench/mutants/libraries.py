"""Fetches the pinned libraries, and builds them with their mutants inside."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mutate import Mutant, embed, mutants_of

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SCRATCH = HERE / "target"
SUBJECT = SCRATCH / "debug/subject"
CARGO_PROFILES = {
    "CARGO_INCREMENTAL": "0",
    "CARGO_PROFILE_DEV_OPT_LEVEL": "1",
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "1",
    "CARGO_TARGET_DIR": str(SCRATCH),
}
# A crate's benchmarks, and what only they depend on, would take long to build.
BENCHMARKS = re.compile(r"^\[(\[bench\]|dev-dependencies\.(criterion.*|mimalloc))\]\n(.+\n)*", re.M)
PYTHON_SWITCH = """
import os

reached = set()

def reach(number):
    if number not in reached:
        reached.add(number)
        with open(os.environ["MUTANT"], "a") as file:
            print(number, file=file)
"""


@dataclass
class Library:
    name: str
    version: str
    # The files to mutate, and how many of each hundred mutants in a sample are its own.
    files: list[str]
    share: float
    # For a crate, words in the names of the tests to run. For a Python package, its class.
    test_names: list[str] = field(default_factory=list)
    python_class: str | None = None
    mutants: dict[int, Mutant] = field(default_factory=dict)
    sources: dict[Path, bytes] = field(default_factory=dict)
    tests: list[str] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return SCRATCH / "libraries" / self.name

    def read(self) -> None:
        files = sorted(file for pattern in self.files for file in self.folder.glob(pattern))
        self.sources = {file: file.read_bytes() for file in files}
        found = (one for file, source in self.sources.items() for one in mutants_of(file, source))
        self.mutants = dict(enumerate(found))

    def in_file(self, file: Path) -> dict[int, Mutant]:
        return {number: one for number, one in self.mutants.items() if one.file == file}

    def choose(self, choice: int | Path) -> dict[str, str]:
        """The environment in which it has this mutant, or lists those it reaches in a file."""
        for file, source in self.sources.items() if self.python_class else ():
            if isinstance(choice, Path):
                source = embed(source, self.in_file(file), python_trace)[0]
            elif one := self.in_file(file).get(choice):
                source = source[: one.start] + one.new + source[one.end :]
            file.write_bytes(source)
        return {"MUTANT": str(choice), "SUBJECT": self.name, "PYTHONPATH": str(self.folder)}


LIBRARIES = [
    Library("fastbloom", "0.17.0", ["src/*.rs"], 22.5),
    Library("pdatastructs", "0.7.0", ["src/filters/cuckoofilter.rs"], 25, ["cuckoofilter"]),
    Library("scalable_cuckoo_filter", "0.5.1", ["src/*.rs"], 22.5),
    Library("xorf", "0.13.0", ["src/*.rs", "src/prelude/*.rs"], 22.5, ["bfuse8", "construct"]),
    Library(
        "pyprobables",
        "0.7.1",
        ["probables/blooms/bloom.py", "probables/hashes.py"],
        7.5,
        python_class="probables:BloomFilter",
    ),
]


def python_trace(number: int, mutant: Mutant) -> tuple[bytes, bytes]:
    reach = b'__import__("mutant").reach(%d)' % number
    return (reach + b"; ", b"") if mutant.is_statement else (b"(%s or (" % reach, b"))")


def rust_switch(number: int, mutant: Mutant) -> tuple[bytes, bytes]:
    before, after = b"if !crate::mutant::is(%d) { " % number, b" } else { %s }" % mutant.new
    return (before, after + b";") if mutant.old.endswith(b";") else (b"(" + before, after + b")")


def cargo(*arguments: str | Path, check: bool = True) -> list[Any]:
    """Runs where the mutated copies stand in for the registry's, and returns its lines of JSON."""
    environment = os.environ | CARGO_PROFILES
    ran = subprocess.run(
        ["cargo", *arguments], cwd=SCRATCH, env=environment, stdout=subprocess.PIPE, check=check
    )
    return [json.loads(line) for line in ran.stdout.splitlines() if line.startswith(b"{")]


def prepare(libraries: list[Library]) -> Path:
    """Returns the path of the fuzz target."""
    shutil.rmtree(SCRATCH / "libraries", ignore_errors=True)
    shutil.rmtree(SCRATCH / ".cargo", ignore_errors=True)
    shutil.copy(ROOT / "audits/rust/Cargo.lock", HERE)
    packages = cargo("metadata", "--format-version", "1")[0]["packages"]
    patches = ["[patch.crates-io]"]
    for library in libraries:
        if library.python_class:
            fetch_package(library)
            continue
        pinned = (library.name, library.version)
        package = next(one for one in packages if (one["name"], one["version"]) == pinned)
        copy_crate(library, Path(package["manifest_path"]).parent)
        build_tests(library)
        patches.append(f"{library.name}.path = {json.dumps(str(library.folder))}")
    (SCRATCH / ".cargo").mkdir()
    (SCRATCH / ".cargo/config.toml").write_text("\n".join(patches))
    cargo("build", "--quiet", "--bin", "subject")
    flags = ["--sanitizer", "none", "--codegen-units", "16", "--features", "fuzz"]
    cargo("fuzz", "build", "--fuzz-dir", HERE, *flags, "fuzzer")
    return next(SCRATCH.glob("*/release/fuzzer"))


def fetch_package(library: Library) -> None:
    install = [sys.executable, "-m", "pip", "install", "-qq", "--no-compile", "--target"]
    subprocess.run([*install, library.folder, f"{library.name}=={library.version}"], check=True)
    (library.folder / "mutant.py").write_text(PYTHON_SWITCH)
    library.read()


def copy_crate(library: Library, published: Path) -> None:
    shutil.copytree(published, library.folder, ignore=shutil.ignore_patterns("benches"))
    manifest, root = library.folder / "Cargo.toml", library.folder / "src/lib.rs"
    manifest.write_text(BENCHMARKS.sub("", manifest.read_text()) + "\n[workspace]\n")
    text = root.read_text().replace("#![deny(", "#![allow(")
    root.write_text(f"#![allow(warnings)]\n{text}\nmod mutant;\n")
    library.read()
    shutil.copy(HERE / "switch.rs", library.folder / "src/mutant.rs")


def build_tests(library: Library) -> None:
    """Leaves out the mutants that do not compile, until the rest do."""
    build = ["--quiet", "--tests", "--message-format", "json"]
    build += ["--manifest-path", str(library.folder / "Cargo.toml")]
    while True:
        spans = {}
        for file, source in library.sources.items():
            text, spans[file] = embed(source, library.in_file(file), rust_switch)
            file.write_bytes(text)
        said = [line.get("message") for line in cargo("check", *build, check=False)]
        errors = [one for one in said if one and one["level"] == "error" and one["spans"]]
        if not errors:
            break
        for number in {culprit(error, library, spans) for error in errors}:
            del library.mutants[number]
    built = cargo("test", "--no-run", *build)
    library.tests = [line["executable"] for line in built if line.get("executable")]


def culprit(error: Any, library: Library, spans: dict[Path, dict[int, range]]) -> int:
    """The innermost mutant round the error, or else the nearest."""
    place = next(span for span in error["spans"] if span["is_primary"])
    start = place["byte_start"]
    candidates = spans.get(library.folder / place["file_name"])
    if not candidates:
        raise SystemExit(error["rendered"])
    distance = {
        number: (max(span.start - start, start - span.stop + 1, 0), len(span))
        for number, span in candidates.items()
    }
    return min(distance, key=distance.__getitem__)
