#!/usr/bin/env python3
"""Tests mesicc on random programs, against their serial builds.

A seed gives one program, the options to build it with, a cap on device memory, and whether the CPU
shares its loops. The part of a program that fails is saved, for tests/run.py. Large tiles need
large loops: a GPU of a hundred units wants --scale 1000 or more.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from generator.check import WATCHERS, check_trial
from generator.source import Trial, program_text, trial_of
from harness.sandbox import Failure, Sandbox, Settings


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("first", type=int, help="the first seed")
    add("end", type=int, help="the seed after the last")
    add("--mesicc", type=Path, default="build/mesicc", help="the compiler to test")
    watchers = ", ".join(WATCHERS)
    add("--devices", default="opencl", help=f"values of MC_DEVICE, or {watchers}; with commas")
    add("--scale", type=float, default=1, help="multiplies the work of each loop")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--keep", type=Path, default="build/random", help="the folder for loops that fail")
    add("--verbose", action="store_true", help="a line for each program that passes")
    return parser.parse_args()


def attempt(trial: Trial, options: argparse.Namespace) -> set[str] | Failure:
    settings = Settings(options.mesicc.resolve(), None, options.devices.split(","), False)
    with tempfile.TemporaryDirectory(prefix="mesicc-random-") as folder:
        try:
            return check_trial(trial, settings.devices, Sandbox(settings, Path(folder)))
        except Failure as failure:
            return failure


def try_seed(seed: int, options: argparse.Namespace) -> set[str] | None:
    """The passes that fired, or None if the program fails."""
    trial, start = trial_of(seed, options.scale), time.monotonic()
    outcome = attempt(trial, options)
    if isinstance(outcome, set):
        if options.verbose:
            print(f"ok {seed} {time.monotonic() - start:.1f}s", *sorted(outcome), flush=True)
        return outcome
    parts = (replace(trial, cases=[case]) for case in trial.cases)
    trial = next((part for part in parts if isinstance(attempt(part, options), Failure)), trial)
    path = options.keep / f"seed_{seed}.mc"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(program_text(trial))
    print(f"FAIL {path}{', shared with the CPU' * trial.shares}: {outcome}", flush=True)
    return None


def main() -> int:
    options = read_options()
    seeds = range(options.first, options.end)
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda seed: try_seed(seed, options), seeds))
    counts = Counter(name for passes in outcomes for name in passes or ())
    print("programs that ran a kernel of each pass:")
    for name, count in sorted(counts.items()):
        print(f"    {name:10} {count:5} {count / len(seeds):6.1%}")
    failed = outcomes.count(None)
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
