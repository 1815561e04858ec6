"""Writes the scoreboard as data, from which `bloomcheck report audits/results` makes its page."""

import json
import re
from typing import Any

import details
import scoreboard
import verdicts
from commands import CAPACITY, RATE
from markdown import rate
from rows import AUDITS, MISUSE, SPEEDS, Row

PAGE = AUDITS / "results" / "scoreboard.json"
# Every filter adds and looks up, so that need would narrow nothing.
NEEDS = {need: has for need, has in scoreboard.NEEDS.items() if need != "Add and look up"}
GROUPS = {
    "current": "Current releases",
    "older": "Older releases",
    "pairs": "Saved by one, loaded by another",
}
ABOUT = (
    "Each row is one release, used by one method. A pass means that nothing was found, not that "
    f"there is nothing. Bits and times are with {CAPACITY:,} keys at {rate(RATE)}, on logarithmic "
    "axes. A library that takes no rate may be paying for a much lower one, so its bits have the "
    'measured rate beside them. "Saved" bits are those of its file, which may be text. A time '
    "includes hashing, which costs less for a library that takes integers. Trust a factor of two "
    "in a time, and no less."
)


def page(rows: list[Row]) -> str:
    board = {
        "about": ABOUT,
        "verdicts": terms(meanings()),
        "needs": terms({word(need): need for need in NEEDS}),
        "groups": terms(GROUPS),
        "rows": [entry(row) for row in rows],
    }
    return json.dumps({"scoreboard": board}, indent=1, ensure_ascii=False) + "\n"


def word(need: str) -> str:
    """What stands for the need in an address."""
    return need.split(maxsplit=1)[0].lower()


def terms(meanings: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "meaning": meaning} for name, meaning in meanings.items()]


def meanings() -> dict[str, str]:
    """The method's table of verdicts, which runs from the best to the worst."""
    table = details.METHOD.read_text().split("| Verdict | Meaning |\n")[1].split("\n\n")[0]
    return dict(re.findall(r"^\| (\w.*?) \| (.*) \|$", plain(table), re.MULTILINE))


def plain(markdown: str) -> str:
    return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", markdown).replace("**", "")


def entry(row: Row) -> dict[str, Any]:
    facts = {"Library": f"{row.library} {row.version}", "Method": row.method, "Remark": row.remark}
    figures = {}
    if row.family:
        facts |= {
            "Threads": verdicts.threads(row),
            "Saved files": verdicts.saved_files(row),
            "Absent remove": verdicts.absent_removes(row),
        }
        figures = {"rate": verdicts.false_positives(row), "bits": bits(row), "lookup": lookup(row)}
    for name in sorted(verdicts.findings(row).keys() & row.faults.keys()):
        facts[f"Its docs on {name}"] = details.disclosure(row.faults[name])
    return {
        "name": row.name,
        "results": row.result.name,
        "about": ", ".join(filter(None, [row.version, row.language, row.family])),
        "languages": row.language.split(" to "),
        "group": "pairs" if not row.family else "older" if row.superseded else "current",
        "needs": [word(need) for need, has in NEEDS.items() if row.family and has(row)],
        "verdict": plain(verdicts.verdict(row)),
        "reasons": reasons(row),
        **figures,
        "facts": [[heading, plain(fact)] for heading, fact in facts.items() if fact],
    }


def reasons(row: Row) -> list[str]:
    reports = row.recorded().values()
    said = [fault for fault in scoreboard.faults(row).split("<br>") if fault]
    said = said or [reason for report in reports for reason in report.get("lacking", [])]
    if verdicts.verdict(row) == verdicts.PASS:
        said = [f"Nothing was found in {sum(report['ops_checked'] for report in reports):,} ops"]
    if MISUSE in verdicts.findings(row):
        said.append("It loses keys if an absent key is removed, which is the caller's mistake")
    if harm := verdicts.harm_of_damage(row):
        said.append(harm.capitalize())
    return said


def bits(row: Row) -> dict[str, Any] | None:
    usual = verdicts.usual_cell(row)
    if not usual or not usual.get("bits"):
        return None
    saved = "saved, " * (usual["bits"]["from"] == "save")
    sample = usual["rate"]
    at = rate(sample["measured"]) if sample["positives"] else f"under {rate(sample['high'])}"
    return {"value": round(usual["bits"]["per_key"], 1), "remark": f"{saved}at {at}"}


def lookup(row: Row) -> dict[str, Any] | None:
    time = json.loads(SPEEDS.read_text()).get(row.language, {}).get(row.name)
    ratio = scoreboard.lookup_time(row)
    return (
        {"value": time, "remark": ratio and f"{ratio} the best in {row.language}"} if time else None
    )
