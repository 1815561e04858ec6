"""What a row's records amount to, in a few words each."""

from commands import CAPACITY, RATE
from markdown import rate, times
from rows import DAMAGE, MISUSE, Report, Row

PASS = "pass"
DAMAGED = {
    "refuses": "refused",
    "crashes": "crashes",
    "keeps-keys": "keeps its keys",
    "loses-keys": "loses keys",
}


def findings(row: Row) -> dict[str, Report]:
    return row.shortest(*row.recorded().values())


def in_fair_use(row: Row) -> list[str]:
    return [name for name in findings(row) if name != MISUSE and not name.endswith(DAMAGE)]


def harm_of_damage(row: Row) -> str:
    """What the worst of the damaged files did, if any was a finding."""
    harms = {"crash": "ends the process", "hang": "hangs it", "memory": "exhausts memory"}
    found = (harm for kind, harm in harms.items() if kind + DAMAGE in findings(row))
    return next((f"a damaged file {harm}" for harm in found), "")


def verdict(row: Row) -> str:
    if names := in_fair_use(row):
        documented = {name for name, fault in row.faults.items() if fault.disclosed == "yes"}
        if not (others := set(names) - documented):
            return "documented limit"
        return "misses its rate" if others == {"false-positives"} else "**fail**"
    unsure = any(report["verdict"] == "inconclusive" for report in row.recorded().values())
    return "inconclusive" if unsure else PASS


def cells(row: Row) -> list[Report]:
    """Each size at which a rate was measured."""
    every = (cell for report in row.recorded().values() for cell in report.get("rows", []))
    return [cell for cell in every if cell.get("rate")]


def usual_cell(row: Row) -> Report | None:
    """The size at which rows are compared."""
    usual = (cell for cell in cells(row) if cell["setup"].get("capacity") == CAPACITY)
    return next((cell for cell in usual if cell["setup"].get("rate", RATE) == RATE), None)


def false_positives(row: Row) -> str:
    usual = usual_cell(row)
    if not usual:
        fresh = row.recorded()["audit"]["rates"][0]
        return f"{rate(fresh['measured'])} with {fresh['held']:,} keys; takes no rate"
    if not usual["rate"].get("promised"):
        return f"{rate(usual['rate']['measured'])}; takes no rate"
    if broken := [cell for cell in cells(row) if cell["standing"] == "broken"]:
        worst = max(broken, key=lambda cell: cell["ratio"])
        size = f"{worst['rate']['held']:,} keys at {rate(worst['rate']['promised'])}"
        return f"{times(usual['ratio'])}; {times(worst['ratio'])} with {size}"
    lowest = min(cell["rate"]["promised"] for cell in cells(row))
    return f"{times(usual['ratio'])}; tried " + (
        "at 1% only" if lowest == RATE else f"to {rate(lowest)}"
    )


def bits(row: Row) -> str:
    found = (usual_cell(row) or {}).get("bits")
    return f"{found['per_key']:.1f}{' saved' * (found['from'] == 'save')}" if found else ""


def grows(row: Row) -> bool:
    when_full = row.recorded()["audit"].get("profile", {}).get("when_full")
    return row.family == "Growing" or when_full == "grows"


def threads(row: Row) -> str:
    if "lost-key/race" in findings(row):
        return "**race**"
    # An audit whose threads never overlapped is inconclusive.
    passed = row.recorded()["audit"]["verdict"] == "pass"
    return "no race found" if passed and scenario_ran(row, "threads") else ""


def saved_files(row: Row) -> str:
    short = row.recorded()["audit"].get("profile", {}).get("truncated")
    if findings(row).keys() & {"lost-key/reload", "lost-key/restart", "load-refused"}:
        return "**lose keys**"
    if harm := harm_of_damage(row):
        return f"keys kept; **{harm}**"
    return f"keys kept; cut short: {DAMAGED[short]}" if short else ""


def absent_removes(row: Row) -> str:
    if MISUSE in findings(row):
        return "loses keys"
    return "no loss found" if scenario_ran(row, "absent removes") else ""


def scenario_ran(row: Row, name: str) -> bool:
    return any(each["scenario"] == name for each in row.recorded()["audit"].get("tried", []))
