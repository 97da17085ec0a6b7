#!/usr/bin/env python3
"""Tests the optimising passes on random programs, against their serial builds.

A seed gives one program of several loops, and the options to build it with. Each loop that fails
by itself is saved as a program that tests/run.py can run. Large tiles need large loops: a GPU of
a hundred units wants --scale 1000 or more.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator.check import cases_of, check_cases
from generator.source import Case, options_for, program_text
from harness.sandbox import Failure, Sandbox, Settings


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("first", type=int, help="the first seed")
    add("end", type=int, help="the seed after the last")
    add("--mesicc", type=Path, default="build/mesicc", help="the compiler to test")
    add("--devices", default="opencl", help="values of MC_DEVICE, or oclgrind, with commas")
    add("--scale", type=float, default=1, help="multiplies the work of each loop")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--keep", type=Path, default="build/random", help="the folder for loops that fail")
    return parser.parse_args()


def try_cases(seed: int, cases: list[Case], options: argparse.Namespace) -> Counter[str]:
    settings = Settings(options.mesicc.resolve(), None, options.devices.split(","), False)
    with tempfile.TemporaryDirectory(prefix="mesicc-random-") as folder:
        try:
            box = Sandbox(settings, Path(folder))
            return check_cases(cases, options_for(seed), settings.devices, box)
        except Failure as failure:
            why = str(failure)
    if len(cases) > 1:
        # A loop that the message names is the first to suspect.
        suspects = [case for case in cases if f"'{case.name} " in why] or cases
        alone = sum((try_cases(seed, [case], options) for case in suspects), Counter[str]())
        if alone["failed"]:
            return alone
    path = options.keep / f"{cases[0].name if len(cases) == 1 else f'seed_{seed}'}.mc"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(program_text(cases, options_for(seed)))
    print(f"FAIL {path}: {why}", flush=True)
    return Counter(failed=1)


def main() -> int:
    options = read_options()

    def try_seed(seed: int) -> Counter[str]:
        return try_cases(seed, cases_of(seed, options.scale), options)

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = sum(pool.map(try_seed, range(options.first, options.end)), Counter[str]())
    failed = counts.pop("failed", 0)
    print("kernels that ran:", ", ".join(f"{n} {kind}" for kind, n in sorted(counts.items())))
    print(f"{failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
