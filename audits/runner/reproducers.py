"""Stand-alone programs that show a finding with nothing but the library."""

import subprocess
from pathlib import Path

from rows import Report, Row, label, shortest
from toolchains import BLOOMCHECK, TOOLCHAINS

KINDS = ("lost-key", "absent-remove", "crash")


def path(row: Row, finding: Report) -> Path:
    tools = TOOLCHAINS[row.language]
    name = f"{row.name}_{label(finding)}".replace("/", "_").replace("-", "_")
    return tools.folder / tools.reproducers.format(name)


def shown(report: Report) -> list[Report]:
    """The findings that get one: the shortest of each label that loses a key or crashes."""
    return [finding for finding in shortest(report) if finding["kind"] in KINDS]


def write(row: Row, report: Report) -> None:
    tools = TOOLCHAINS[row.language]
    for finding in shown(report):
        source = path(row, finding)
        source.parent.mkdir(exist_ok=True)
        export = [BLOOMCHECK, "corpus", "export", finding["file"], "--to", tools.export_as]
        binding = str(tools.folder / "bindings" / row.binding)
        options = ["--program", "--binding", binding, "--force", "--out", str(source)]
        subprocess.run([*export, *options], check=True, stdout=subprocess.DEVNULL)
        if row.language == "Rust":
            subprocess.run(["rustfmt", "--edition", "2024", source], check=True)


def problems(row: Row, report: Report) -> list[str]:
    """Runs each. It must fail, and for the recorded reason: a broken program fails too."""
    found = []
    for finding in shown(report):
        source = path(row, finding)
        command = TOOLCHAINS[row.language].run(source)
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        if finding["kind"] == "crash":
            reason = finding["summary"].split(": ", 1)[-1].split(" (")[0].splitlines()[0]
        else:
            reason = "is lost"
        if ran.returncode == 0 or reason.lower() not in ran.stderr.lower():
            found.append(f"{source} does not fail with {reason!r}:\n{ran.stderr}")
    return found
