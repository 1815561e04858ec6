#!/usr/bin/env python3
"""Runs the manual's examples, and checks its links.

Each page gets a folder of its own, with a copy of the project in docs/examples that it links to. In
a `console` block, a line after `$ ` is a command, and each line under it but `...` must begin a
line of the output. A block with `title="FILE"` replaces the marked part of that adapter, or else is
the whole file.

With a page and a folder as arguments, it runs only that page, and leaves its files in that folder.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
MARKED = re.compile(r"(?<=Change from here).*?\n(?=[#/ -]+to here)", re.DOTALL)
ENVIRONMENT = os.environ | {"PATH": f"{ROOT}/target/debug:{os.environ['PATH']}"}


def failed_examples(page: Path, folder: Path) -> Iterator[str]:
    (folder / "corpus").symlink_to(ROOT / "corpus")
    for project in re.findall(r"\]\((examples/\w+)\)", page.read_text()):
        shutil.copytree(page.parent / project, folder, dirs_exist_ok=True)
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            write(folder / title, text)
        if language != "console":
            continue
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            # No package is installed here, so npx would look for one in the registry.
            command, *shown = example.removeprefix("npx ").splitlines()
            ran = subprocess.run(
                command, shell=True, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
            )
            printed = (ran.stdout + ran.stderr).splitlines()
            expected = [line for line in shown if line.strip() not in ("", "...")]
            missing = [line for line in expected if not any(p.startswith(line) for p in printed)]
            if missing or (ran.returncode != 0 and not expected):
                yield "\n".join(
                    [f"`{command}` exits {ran.returncode} without {missing}:", *printed]
                )


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(MARKED.sub(lambda _: f"\n{text}", file.read_text()) if file.exists() else text)


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} leads nowhere"


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def count_problems(page: Path, folder: Path) -> int:
    problems = [*broken_links(page), *failed_examples(page, folder)]
    for problem in problems:
        print(f"{page.relative_to(ROOT)}: {problem}")
    return len(problems)


def main() -> int:
    subprocess.run(["cargo", "build", "--quiet", "--locked"], cwd=ROOT, check=True)
    if len(sys.argv) > 1:
        page, kept = (Path(argument).resolve() for argument in sys.argv[1:])
        return 1 if count_problems(page, kept) else 0
    problems = 0
    for page in [ROOT / "README.md", *sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("audits/*.md")])]:
        with tempfile.TemporaryDirectory() as folder:
            problems += count_problems(page, Path(folder))
    print(f"docs: {problems} problems")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
