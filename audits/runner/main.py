"""Audits published filters, and exits 0 if each verdict and set of findings is as recorded."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import reproducers
import scoreboard
from rows import Report, Row, outcome, read_rows
from toolchains import BLOOMCHECK, TOOLCHAINS, build_bloomcheck

LARGE = ["--capacity", "10000"]


class NoVerdictError(Exception):
    pass


def bloomcheck(row: Row, *arguments: str) -> Report:
    # A backtrace would put this machine's paths into a recorded message.
    environment = os.environ | {"RUST_BACKTRACE": "0"}
    command = [BLOOMCHECK, *arguments, "--json", "--", *row.command.split()]
    ran = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if not ran.stdout:
        raise NoVerdictError(ran.stderr)
    report: Report = json.loads(ran.stdout)
    return report


def audit(row: Row, *flags: str) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        return bloomcheck(row, "audit", "--out", folder, *flags)


def differences(row: Row, report: Report) -> list[str]:
    now, then = outcome(report), outcome(row.recorded()["default"])
    return [] if now == then else [f"recorded: {then}\nbut now:  {now}"]


def replay(row: Row) -> list[str]:
    recorded = row.recorded()["default"]
    if not recorded["findings"]:
        return []
    replayed = bloomcheck(row, "replay", str(row.findings))
    return differences(row, replayed) + reproducers.problems(row, recorded)


def record(row: Row) -> list[str]:
    try:
        large = audit(row, *LARGE)
    except NoVerdictError as error:
        if "does not take" not in str(error):
            raise
        large = {"declined": "it cannot be built", "findings": []}
    shutil.rmtree(row.findings, ignore_errors=True)
    default = bloomcheck(row, "audit", "--out", str(row.findings))
    row.result.parent.mkdir(exist_ok=True)
    results = {"default": abridge(default), "large": abridge(large, "file")}
    row.result.write_text(json.dumps(results, indent=1) + "\n")
    reproducers.write(row, default)
    TOOLCHAINS[row.language].prepare()
    return replay(row)


def abridge(report: Report, *unwanted: str) -> Report:
    """Leaves out the cases, which are in their own files, and what the scoreboard does not show."""
    for finding in report["findings"]:
        size = {name: finding["case"].get(name) for name in ("capacity", "rate")}
        finding["size"] = " and ".join(f"{name} {value:,}" for name, value in size.items() if value)
        for name in ("case", "advice", "refused", "rate", *unwanted):
            finding.pop(name, None)
    for name in ("tried", "subject_args", *(["rates"] if unwanted else [])):
        report.pop(name, None)
    return report


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "audits/run",
        description=__doc__,
        epilog="It builds bloomcheck first, unless the variable BLOOMCHECK names a binary.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"one of {', '.join(names)}")
    parser.add_argument("--seed", default="1", help="audit with this seed")
    mode = parser.add_mutually_exclusive_group()
    for flag, does in {
        "--quick": "audit only the Rust crates, which takes about a minute",
        "--replay": "replay the recorded findings and run the reproducers, with no audit",
        "--record": "write the findings, results, reproducers and scoreboard anew",
    }.items():
        mode.add_argument(flag, action="store_true", help=does)
    arguments = parser.parse_args()
    for name in arguments.names:
        if not any(known.startswith(name) for known in names):
            parser.error(f"no row's name begins with {name!r}; there are {', '.join(names)}")
    return arguments


def choose(rows: list[Row], names: list[str]) -> list[Row]:
    """A name stands for its row, or else for all whose names begin with it."""
    prefixes = tuple(set(names) - {row.name for row in rows})
    return [row for row in rows if not names or row.name in names or row.name.startswith(prefixes)]


def run_each(rows: list[Row], job: Callable[[Row], list[str]]) -> bool:
    all_well = True
    for row in rows:
        start = time.monotonic()
        try:
            problems = job(row)
        except NoVerdictError as error:
            problems = [str(error)]
        state = "DIFFERS" if problems else outcome(row.recorded()["default"])
        print(
            f"{row.name} ({time.monotonic() - start:.0f} s): {state}",
            *problems,
            sep="\n",
            flush=True,
        )
        all_well &= not problems
    return all_well


def main() -> int:
    rows = read_rows()
    arguments = parse_arguments([row.name for row in rows])
    chosen = [
        row
        for row in choose(rows, arguments.names)
        if not arguments.quick or row.language == "Rust"
    ]
    if not chosen:
        sys.exit("none of those rows is quick")
    build_bloomcheck()
    for language in {row.language for row in chosen}:
        TOOLCHAINS[language].prepare()

    if arguments.record or arguments.replay:
        all_well = run_each(chosen, record if arguments.record else replay)
    else:
        all_well = run_each(
            chosen, lambda row: differences(row, audit(row, "--seed", arguments.seed))
        )

    page = scoreboard.page([row for row in rows if row.result.exists()])
    if arguments.record:
        scoreboard.PAGE.write_text(page)
    elif scoreboard.PAGE.read_text() != page:
        print(f"{scoreboard.PAGE} is not what the recorded results give")
        all_well = False
    return 0 if all_well else 1


if __name__ == "__main__":
    sys.exit(main())
