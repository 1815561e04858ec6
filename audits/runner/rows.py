"""The audited libraries, and where their records are kept. Paths are from the repository's root."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

AUDITS = Path("audits")
SPEEDS = AUDITS / "speeds.json"
Report = dict[str, Any]
Reports = dict[str, Report]

# Each record says which search made it, and `method.md` says what each number stands for.
SEARCH = 2
# The one kind of finding that needs the caller to remove a key that was never added.
MISUSE = "absent-remove"
# How the label ends for a finding that needs a file to be cut short or altered.
DAMAGE = "/damaged-file"


@dataclass
class Fault:
    """What is said of one finding. `audits/README.md` describes the fields."""

    what: str
    takes: str
    disclosed: str
    where: str
    note: str
    reproducer: str
    shows: str
    also: list[str] = field(default_factory=list)


@dataclass
class Row:
    name: str
    library: str
    version: str
    language: str
    method: str
    subject: list[str]
    family: str = ""
    """Empty for a pair."""
    audit: list[str] = field(default_factory=list)
    measure: list[str] | None = None
    measure_more: list[str] = field(default_factory=list)
    slow: bool = False
    superseded: bool = False
    unseeded: bool = False
    quick: bool = False
    remark: str = ""
    faults: dict[str, Fault] = field(default_factory=dict)

    @property
    def findings(self) -> Path:
        return AUDITS / "findings" / self.name

    @property
    def result(self) -> Path:
        return AUDITS / "results" / f"{self.name}.json"

    def recorded(self) -> Reports:
        """The result of each command: `audit` and `measure`, or for a pair `diff`."""
        reports: Reports = json.loads(self.result.read_text())
        return reports

    def fault_of(self, finding: Report) -> str:
        """Its label, or that of the fault which it is another view of."""
        name = label(finding)
        return next((key for key, fault in self.faults.items() if name in fault.also), name)

    def shortest(self, *reports: Report) -> dict[str, Report]:
        """The finding that best shows each fault. A filter may crash with several messages."""
        findings = [finding for report in reports for finding in report["findings"]]

        def fitness(finding: Report) -> tuple[bool, bool, int]:
            name = self.fault_of(finding)
            has_its_words = name in self.faults and self.faults[name].shows in finding["summary"]
            return label(finding) == name, has_its_words, -finding["length"]

        findings.sort(key=fitness)
        return dict(sorted({self.fault_of(each): each for each in findings}.items()))

    def outcome(self, report: Report) -> str:
        """What must stay the same between runs: not the cases, which a better search changes."""
        return " ".join([report["verdict"], *self.shortest(report)])


def read_rows() -> list[Row]:
    rows = []
    for name, fields in tomllib.loads((AUDITS / "rows.toml").read_text()).items():
        faults = {key: Fault(**fault) for key, fault in fields.pop("faults", {}).items()}
        if "command" in fields:
            fields["subject"] = ["--", *fields.pop("command").split()]
        rows.append(Row(name, faults=faults, **fields))
    return rows


def label(finding: Report) -> str:
    return "/".join(finding[part] for part in ("kind", "cause") if part in finding)
