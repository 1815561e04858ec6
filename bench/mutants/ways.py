"""The ways of testing a library. Each says whether it fails, and in how much processor time."""

import json
import math
import os
import re
import resource
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from libraries import ROOT, SUBJECT, Library

BLOOMCHECK = Path(os.environ.get("BLOOMCHECK", ROOT / "target/release/bloomcheck")).resolve()
WAYS = ["own tests", "quick audit", "audit", "cargo fuzz", "plain proptest"]
NO_MUTANT = 1 << 30
FUZZER_SECONDS = 4
PROPTEST_SECONDS = 1
# A test that takes longer than the first without a mutant is left out. At the second it has hung.
MOST_TEST_SECONDS = 2
HUNG_TEST_SECONDS = 6
MOST_BYTES = 4 << 30
AUDIT_SECONDS = 600


@dataclass
class Ran:
    status: int
    seconds: float
    output: str


@dataclass
class Tester:
    library: Library
    fuzzer: Path
    # The faults of the library as it is published, which kill no mutant.
    known: list[str] = field(default_factory=list)
    # The command of each of its own tests, the quickest first.
    tests: list[list[str | Path]] = field(default_factory=list)

    def run(self, command: list[str | Path], choice: int | Path, seconds: float) -> Ran:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds), math.ceil(seconds) + 1))
            resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        environment = os.environ | self.library.choose(choice) | {"RUST_BACKTRACE": "0"}
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "known.txt").write_text("\n".join(self.known))
            ran = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, preexec_fn=limit
            )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Ran(ran.returncode, used, ran.stdout.decode(errors="replace"))

    def audit(self, choice: int | Path, *flags: str) -> Ran:
        named = self.library.python_class
        subject: list[str | Path] = ["--python", named] if named else ["--", SUBJECT]
        limits = ["--jobs", "1", "--timeout", "1", "--max-memory", "256"]
        command = ["audit", "--json", "--known-failures", "known.txt", *limits, *flags]
        return self.run([BLOOMCHECK, *command, *subject], choice, AUDIT_SECONDS)

    def learn_its_faults(self, trace: Path) -> None:
        """Audits it without a mutant, which writes those that it reaches to the file."""
        # Tracing makes Python slow, so that is left to the quick audit.
        traced = self.audit(trace, "--quick")
        for ran in traced, self.audit(NO_MUTANT):
            for finding in json.loads(ran.output)["findings"]:
                self.known.append("/".join(filter(None, [finding["kind"], finding.get("cause")])))

    def learn_its_tests(self) -> None:
        timed = []
        for binary in self.library.tests:
            listed = self.run([binary, "--list", *self.library.test_names], NO_MUTANT, 1).output
            for name in re.findall(r"^(.+): test$", listed, re.MULTILINE):
                command: list[str | Path] = [binary, "--exact", name]
                timed.append((self.run(command, NO_MUTANT, MOST_TEST_SECONDS), command))
        timed.sort(key=lambda pair: pair[0].seconds)
        self.tests = [command for ran, command in timed if ran.status == 0]
        print(f"{self.library.name}: {len(self.tests)} of its {len(timed)} tests are run")

    def kill(self, way: str, mutant: int) -> tuple[bool, float]:
        if way == "own tests":
            used = 0.0
            for command in self.tests:
                ran = self.run(command, mutant, HUNG_TEST_SECONDS)
                used += ran.seconds
                if ran.status != 0:
                    return True, used
            return False, used
        if way == "cargo fuzz":
            ran = self.run([self.fuzzer, "-seed=1", "-timeout=3"], mutant, FUZZER_SECONDS)
            return ran.status != -signal.SIGXCPU, ran.seconds
        if way == "plain proptest":
            ran = self.run([SUBJECT, str(PROPTEST_SECONDS)], mutant, PROPTEST_SECONDS + 1)
        else:
            ran = self.audit(mutant, "--fail-fast", *(["--quick"] if way == "quick audit" else []))
        return ran.status != 0, ran.seconds

    def usable_ways(self, wanted: list[str]) -> list[str]:
        """Those that it has, and that pass it without a mutant."""
        usable = []
        for way in wanted:
            if self.library.python_class and "audit" not in way:
                continue
            has_failed, seconds = self.kill(way, NO_MUTANT)
            print(f"{self.library.name}, {way}: {'fails' if has_failed else 'passes'}", end="")
            print(f" without a mutant, in {seconds:.1f} s", flush=True)
            if not has_failed:
                usable.append(way)
        return usable
