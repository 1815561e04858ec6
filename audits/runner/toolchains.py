"""How each language's libraries are installed, and its reproducers written and run."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rows import AUDITS

CARGO = ["cargo", "build", "--quiet", "--release", "--locked"]
RUST = ["--manifest-path", "audits/rust/Cargo.toml", "--target-dir", "audits/rust/target"]
PYTHON = "audits/python/.venv/bin/python"
BLOOMCHECK = os.environ.get("BLOOMCHECK", "target/release/bloomcheck")


@dataclass
class Toolchain:
    folder: Path
    install: list[list[str]]
    export_as: str
    reproducers: str
    """Their path under `folder`, with `{}` for the name."""
    run: Callable[[Path], list[str]]

    def prepare(self) -> None:
        for command in self.install:
            subprocess.run(command, check=True)


TOOLCHAINS = {
    "Rust": Toolchain(
        AUDITS / "rust",
        [[*CARGO, *RUST, "--bins", "--examples"]],
        "rust",
        "examples/{}.rs",
        lambda source: [f"audits/rust/target/release/examples/{source.stem}"],
    ),
    "Python": Toolchain(
        AUDITS / "python",
        [
            ["python3", "-m", "venv", "audits/python/.venv"],
            [PYTHON, "-m", "pip", "install", "-qqr", "audits/python/requirements.txt"],
        ],
        "python",
        "reproducers/{}.py",
        lambda source: [PYTHON, str(source)],
    ),
    "JavaScript": Toolchain(
        AUDITS / "node",
        [["npm", "ci", "--prefix", "audits/node", "--ignore-scripts", "--silent"]],
        "javascript",
        "reproducers/{}.mjs",
        lambda source: ["node", str(source)],
    ),
}


def build_bloomcheck() -> None:
    if "BLOOMCHECK" not in os.environ:
        subprocess.run([*CARGO, "--target-dir", "target", "-p", "bloomcheck"], check=True)
