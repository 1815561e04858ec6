"""Measures how many mutants of published filters each way of testing kills, and how soon.

It needs cargo-fuzz, and the release build of bloomcheck or the one that BLOOMCHECK names.
"""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from libraries import LIBRARIES, Library, prepare
from ways import WAYS, Tester

# For each way that was tried on a mutant, its seconds to the kill, or None.
Kills = dict[str, float | None]


def reached(tester: Tester) -> list[int]:
    """The mutants in each function that the library's adapter reaches."""
    mutants = tester.library.mutants
    with tempfile.NamedTemporaryFile() as trace:
        tester.learn_its_faults(Path(trace.name))
        places = [mutants[int(line)] for line in trace]
    functions = {(one.file, one.function) for one in places}
    return [number for number, one in mutants.items() if (one.file, one.function) in functions]


def measure(library: Library, fuzzer: Path, arguments: argparse.Namespace) -> Iterator[Kills]:
    tester = Tester(library, fuzzer)
    numbers = reached(tester)
    print(f"{library.name}: {len(numbers)} mutants; known faults: {sorted(set(tester.known))}")
    tester.learn_its_tests()
    ways = tester.usable_ways(arguments.ways)
    random.Random(arguments.seed).shuffle(numbers)
    for number in numbers[: round(arguments.count * library.share / 100)]:
        kills: Kills = {}
        for way in ways:
            # The quick audit is the start of the whole one.
            if way == "audit" and kills.get("quick audit") is not None:
                kills[way] = kills["quick audit"]
                continue
            is_killed, seconds = tester.kill(way, number)
            kills[way] = seconds if is_killed else None
        times = " ".join(" " * 4 + "-" if s is None else f"{s:5.1f}" for s in kills.values())
        print(f"{times}  {number}, {library.mutants[number]}", flush=True)
        yield kills


def row(name: str, mutants: list[Kills]) -> str:
    cells = [name, str(len(mutants))]
    for way in WAYS:
        tried = [kills[way] for kills in mutants if way in kills]
        times = [seconds for seconds in tried if seconds is not None]
        cell = str(len(times)) if len(tried) == len(mutants) else f"{len(times)} of {len(tried)}"
        cells.append(f"{cell}, {statistics.median(times or [0]):.1f} s" if tried else "")
    by_tests = [kills for kills in mutants if kills.get("own tests") is not None]
    both = sum(kills.get("audit") is not None for kills in by_tests)
    return f"| {' | '.join([*cells, f'{both} of {len(by_tests)}' if by_tests else ''])} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/mutants/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=2, help="picks the sample")
    parser.add_argument("--count", type=int, default=200, help="the size of the whole sample")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--only", nargs="+", choices=[library.name for library in LIBRARIES])
    arguments = parser.parse_args()
    fuzzer = prepare(LIBRARIES)
    results = {
        f"{library.name} {library.version}": list(measure(library, fuzzer, arguments))
        for library in LIBRARIES
        if library.name in (arguments.only or [library.name])
    }
    results["total"] = [kills for mutants in results.values() for kills in mutants]
    titles = ["library", "mutants", *WAYS, "audit, of those that the tests kill"]
    print(f"\n| {' | '.join(titles)} |\n|{' --- |' * len(titles)}")
    for name, mutants in results.items():
        print(row(name, mutants))


if __name__ == "__main__":
    main()
