"""Writes the scoreboard page from the recorded results."""

from pathlib import Path

import reproducers
from rows import Report, Row, label, shortest

PAGE = Path("docs/scoreboard.md")
INTRODUCTION = Path(__file__).with_name("introduction.md")
DOCUMENTED = {"yes": "documented limit", "partly": "partly documented", "no": "not documented"}


def page(rows: list[Row]) -> str:
    summary = table(
        ["Library", "Verdict", "Findings, with the ops in the shortest case"],
        [summarise(row) for row in rows],
    )
    return "\n".join([INTRODUCTION.read_text(), summary, *map(section, rows)])


def table(columns: list[str], lines: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *lines]
    return "".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |\n" for line in lines
    )


def documented(row: Row, finding: Report) -> str:
    disclosure = row.disclosures.get(label(finding))
    return DOCUMENTED[disclosure["disclosed"]] if disclosure else "docs not checked"


def summarise(row: Row) -> list[str]:
    report = row.recorded()["default"]
    findings = []
    for finding in shortest(report):
        disclosed = documented(row, finding)
        remark = "" if disclosed == DOCUMENTED["no"] else f", {disclosed}"
        findings.append(f"`{label(finding)}` ({finding['length']:,}{remark})")
    name = f"[{row.name}](#{row.name}) {row.version}, {row.language}"
    return [name, report["verdict"], ", ".join(findings)]


def section(row: Row) -> str:
    default, large = (row.recorded()[audit] for audit in ("default", "large"))
    parts = [
        f"## {row.name}\n",
        f"{row.library} {row.version}, {row.language}. Method: {row.method}.\n",
        f"- Verdict: **{default['verdict']}**, after {default['ops_checked']:,} ops. "
        f"At capacity 10,000: {large.get('declined') or large['verdict']}.",
        f"- Profile: {profile(default['profile'])}.",
        f"- False positives: {rates(default.get('rates', []))}.\n",
    ]
    if default["findings"]:
        columns = ["Finding", "Shortest case", "At capacity 10,000", "The library's docs"]
        parts.append(table(columns, [detail(row, each, large) for each in shortest(default)]))
    only_large = {label(f) for f in large["findings"]} - {label(f) for f in default["findings"]}
    if only_large:
        parts.append(f"Seen only at capacity 10,000: {', '.join(sorted(only_large))}.\n")
    return "\n".join(parts)


def detail(row: Row, finding: Report, large: Report) -> list[str]:
    case = f"[{finding['length']:,} ops](../{finding['file']}) at {finding['size']}"
    if count := finding.get("reproduced"):
        case += f", reproduced in {count['times']} of {count['of']} replays"
    if finding["kind"] in reproducers.KINDS:
        case += f"; [reproducer](../{reproducers.path(row, finding)})"
    there = [other["length"] for other in large["findings"] if label(other) == label(finding)]
    docs = documented(row, finding).capitalize() + "."
    if disclosure := row.disclosures.get(label(finding)):
        docs += f" {disclosure['note']} ({disclosure['where']})"
    return [
        f"`{label(finding)}`",
        case,
        f"yes, in {min(there):,} ops" if there else "not seen",
        docs,
    ]


def profile(traits: Report) -> str:
    wording = {
        "bits": "{}-bit counters",
        "overflow": "overflow `{}`",
        "repeats": "repeats `{}`",
        "removal": "removal `{}`",
        "when_full": "{} when full",
        "confirmed": "its counters match the oracle's",
    }
    known = [words.format(traits[name]) for name, words in wording.items() if name in traits]
    return ", ".join(known) or "not established"


def rates(measured: list[Report]) -> str:
    """The fullest filter when fresh, and after churn."""
    parts = []
    for churned, when in ((False, "fresh"), (True, "after churn")):
        if alike := [rate for rate in measured if rate["churned"] == churned]:
            rate = max(alike, key=lambda rate: rate["held"])
            share, low, high = (percent(rate[name]) for name in ("measured", "low", "high"))
            promise = f"{percent(rate['promised'])} expected" if rate["promised"] else "no promise"
            parts.append(
                f"{when}, {share} ({low} to {high}) with {rate['held']:,} keys and {promise}"
            )
    return "; ".join(parts) or "not measured"


def percent(share: float) -> str:
    return f"{share * 100:.3g}%"
