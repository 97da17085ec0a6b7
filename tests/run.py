#!/usr/bin/env python3
"""Runs mesicc's tests: all of them, or those at or under the given paths.

A program (tests/programs, samples, bench) is a .mc file, or a folder that holds .c files or a
main.mc. What it prints must equal what its serial build prints: integers exactly, other numbers
to 1e-4. Comment lines in it say more:

  // FLAGS: -DN=3 --direct  Options for mesicc. Each such line is one build; it may be empty.
                            With --from=openmp, the serial build is OpenMP on one thread.
  // ARGS: 67 3             Arguments. Each such line is one run of each build.
  // ENV: NAME=value        Environment of the runs.
  // DEVICES: cuda opencl   Runs only on these.
  // HOST: why              Loops may run on the host. Without it, one that does is a failure.
  // PROFILE: launches=1 block=[125,1,1] to_device_bytes<=4096
                            What MC_PROFILE must say, with =, <= or >=, on every device but cpu.
                            A key is a total, or else a loop's: of the loop whose pragma follows
                            the line, or of any one loop if no pragma does.
  // EXPLAIN: text          --explain must say this.
  // UNCHECKED: why         It is not also run under MC_CHECK.
  // FAILS: text            On every device but cpu, the run must fail and say this.
  // MEMORY: 40K 6K         With each as MC_DEVICE_MEM, loops must be cut and stay on the device.
                            Without this line the largest run is repeated with a quarter of the
                            memory that it used, and only a workload must be cut.
  // OCLGRIND               Also runs on Oclgrind, which must find no race or bad access.
  // OCLGRIND: --direct     The same, and once more with these options added.
  // SANITIZE               Also runs with the runtime under ASan and UBSan.

A diagnostic (tests/diagnostics) has `// ERROR: text`, `// WARNING: text` or `// NOTE: text` at the
end of each line at fault, and may have FLAGS. Any other error is a failure. Programs may expect
warnings in the same way.

tests/unit/*.c are linked with the runtime and must exit 0. tests/golden holds emitted code.
tests/command/*.py hold functions named test_*, which use the command as a person would.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.sandbox import Failure, Sandbox, Settings, Skip
from harness.suites import Test, all_tests


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path)
    add("--mesicc", type=Path, default="build/mesicc", help="the compiler to test")
    add("--sanitized", type=Path, help="a mesicc built with ASan and UBSan, to test as well")
    add("--devices", default="cpu,opencl", help="values of MC_DEVICE, with commas")
    add("--kinds", help="only these kinds of test, with commas: see docs/testing.md")
    add("--match", default="", help="only tests whose name holds this text")
    # One more than the cores, as some tests spend their time waiting.
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1)
    add("--memory-parts", type=int, nargs="*", default=[4], metavar="N",
        help="also run each program with an Nth of the device memory that it used")
    add("--no-sharing", action="store_true", help="do not also run programs on several devices")
    add("--renew", action="store_true", help="rewrite the golden files")
    add("--verbose", action="store_true", help="name each test that passes, with its time")
    return parser.parse_args()


def select(tests: list[Test], options: argparse.Namespace) -> list[Test]:
    roots = [path.resolve() for path in options.paths]
    return [
        test
        for test in tests
        if (not roots or any(test.path.is_relative_to(root) for root in roots))
        and (not options.kinds or test.kind in options.kinds.split(","))
        and options.match in test.name
    ]


def attempt(test: Test, settings: Settings, verbose: bool) -> tuple[str, str]:
    """Gives the outcome, and for a skip the reason."""
    start = time.monotonic()
    try:
        with tempfile.TemporaryDirectory(prefix="mesicc-test-") as folder:
            test.body(Sandbox(settings, Path(folder)))
    except Skip as skip:
        return "skipped", str(skip)
    except Exception as error:
        why = str(error) if isinstance(error, Failure) else traceback.format_exc()
        print(f"FAIL {test.name}: {why}", flush=True)
        return "failed", ""
    if verbose:
        print(f"pass {test.name} ({time.monotonic() - start:.1f} s)", flush=True)
    return "passed", ""


def main() -> int:
    options = read_options()
    if not options.mesicc.is_file():
        sys.exit(f"{options.mesicc} does not exist: run make, or give --mesicc")
    settings = Settings(
        mesicc=options.mesicc.resolve(),
        sanitized=options.sanitized and options.sanitized.resolve(),
        devices=options.devices.split(","),
        renew=options.renew,
        shares=not options.no_sharing,
        memory_parts=tuple(options.memory_parts),
    )
    tests = select(all_tests(options.paths), options)
    if not tests:
        sys.exit("no test matches")
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda test: attempt(test, settings, options.verbose), tests))
    for why, count in Counter(why for outcome, why in results if outcome == "skipped").items():
        print(f"skipped {count}: {why}")
    counts = Counter(outcome for outcome, _ in results)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
