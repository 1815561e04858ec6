"""Runs bloomcheck on a row."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from rows import Report, Row
from toolchains import BLOOMCHECK, ENVIRONMENT

CAPACITY = 10_000
RATE = 0.01
GRID = ["--capacity", f"100,{CAPACITY}", "--rate", f"{RATE},1e-4,1e-6"]
# A rate of one in a million needs millions of lookups, which takes a slow library minutes.
SLOW_GRID = ["--capacity", f"100,{CAPACITY}", "--rate", f"{RATE}"]
# A budget that a busy machine could use up would make the verdict depend on the machine.
AMPLE = ["--time", "3600"]


class NoVerdictError(Exception):
    pass


def plan(row: Row) -> dict[str, list[str]]:
    """The steps that make a row, with their flags. The first word of each is its command."""
    if not row.family:
        return {"diff": row.audit}
    grid = (SLOW_GRID if row.slow else GRID) if row.measure is None else row.measure
    measures = {"measure": grid, "measure more": row.measure_more}
    return {"audit": row.audit} | {step: flags for step, flags in measures.items() if flags}


def bloomcheck(row: Row, *arguments: str) -> Report:
    command = [BLOOMCHECK, *arguments, "--json", *row.subject]
    environment = os.environ | ENVIRONMENT
    ran = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if not ran.stdout:
        raise NoVerdictError(ran.stderr)
    report: Report = json.loads(ran.stdout)
    return report


def search(row: Row, step: str, out: Path, *flags: str) -> Report:
    command = step.split()[0]
    budget = AMPLE if command == "measure" else []
    return bloomcheck(row, command, *plan(row)[step], *budget, "--out", str(out), *flags)


def fails_when_large(row: Row, finding: Report) -> bool | None:
    """Whether the same ops fail at `CAPACITY`. None for a case that is about its size."""
    case = json.loads(Path(finding["file"]).read_text())
    sized = finding["kind"] in ("false-positives", "early-refusal") or row.family == "Static"
    if sized or "reproduced" in finding or row.unseeded or "capacity" not in case:
        return None
    del case["seen"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.json"
        path.write_text(json.dumps(case | {"capacity": CAPACITY}))
        found = bloomcheck(row, "replay", str(path))["findings"]
    return any(each["kind"] == finding["kind"] for each in found)


def hit_time(row: Row) -> float | None:
    """Nanoseconds to find a held key, or None for a filter that has no such size."""
    measured = row.recorded().get("measure", {}).get("rows", [])
    if not any(cell["setup"].get("capacity") == CAPACITY for cell in measured):
        return None
    size = ["--capacity", str(CAPACITY), "--jobs", "1", "--time", "1"]
    if "rate" in measured[0]["setup"]:
        size += ["--rate", str(RATE)]
    with tempfile.TemporaryDirectory() as folder:
        cells = bloomcheck(row, "measure", *size, "--out", folder).get("rows", [])
    return next((cell.get("nanoseconds", {}).get("hit") for cell in cells), None)
