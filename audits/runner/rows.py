"""The audited libraries, and where their records are kept. Paths are from the repository's root."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

AUDITS = Path("audits")
Report = dict[str, Any]


@dataclass
class Row:
    name: str
    library: str
    version: str
    language: str
    method: str
    command: str
    binding: str = ""
    disclosures: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def findings(self) -> Path:
        return AUDITS / "findings" / self.name

    @property
    def result(self) -> Path:
        return AUDITS / "results" / f"{self.name}.json"

    def recorded(self) -> dict[str, Report]:
        """The default audit under `default`, and the one at capacity 10,000 under `large`."""
        reports: dict[str, Report] = json.loads(self.result.read_text())
        return reports


def read_rows() -> list[Row]:
    rows = tomllib.loads((AUDITS / "rows.toml").read_text())
    return [Row(name, **fields) for name, fields in rows.items()]


def label(finding: Report) -> str:
    return "/".join(finding[part] for part in ("kind", "cause") if part in finding)


def shortest(report: Report) -> list[Report]:
    """The shortest finding of each label. A filter may crash with several messages."""
    longest_first = sorted(report["findings"], key=lambda finding: -finding["length"])
    by_label = {label(finding): finding for finding in longest_first}
    return [finding for finding in report["findings"] if finding is by_label[label(finding)]]


def outcome(report: Report) -> str:
    """What must stay the same from run to run."""
    return " ".join([report["verdict"], *sorted(set(map(label, report["findings"])))])
