"""Finds every test."""

import importlib
import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from generator.check import check_seed
from generator.planted import FAULTS, check_is_caught
from harness import checks
from harness.program import Program, find_programs
from harness.sandbox import ROOT, Sandbox

TESTS = ROOT / "tests"
PROGRAM_FOLDERS = ["bench/workloads", "bench/kernels", "samples", "tests/programs"]
RANDOM_SEEDS = range(4)
Check = Callable[[Program, list[str], Sandbox], None]


@dataclass(frozen=True)
class Test:
    kind: str
    path: Path
    detail: str
    body: Callable[[Sandbox], None]

    @property
    def name(self) -> str:
        return f"{os.path.relpath(self.path)} [{f'{self.kind} {self.detail}'.strip()}]"


def make_test(kind: str, check: Check, program: Program, flags: list[str]) -> Test:
    return Test(kind, program.path, shlex.join(flags), partial(check, program, flags))


def tests_of(program: Program) -> Iterator[Test]:
    for flags in program.word_lists("FLAGS"):
        if program.said("ERROR") or program.path.is_relative_to(TESTS / "diagnostics"):
            yield make_test("diagnostic", checks.is_diagnosed, program, flags)
            continue
        yield make_test("run", checks.against_serial, program, flags)
        yield make_test("nvcc", checks.through_nvcc, program, flags)
        if program.said("OCLGRIND"):
            yield make_test("oclgrind", checks.on_oclgrind, program, flags)
        for more in program.word_lists("OCLGRIND"):
            if more:
                yield make_test("oclgrind", checks.on_oclgrind, program, flags + more)
        if program.said("SANITIZE"):
            yield make_test("sanitize", checks.under_sanitizers, program, flags)


def command_tests(path: Path) -> Iterator[Test]:
    for name, function in vars(importlib.import_module(f"command.{path.stem}")).items():
        if name.startswith("test_"):
            yield Test("command", path, name.removeprefix("test_"), function)


def all_tests(named: list[Path]) -> list[Test]:
    """The project's tests, and the programs among `named` that lie outside the project."""
    folders = [ROOT / folder for folder in PROGRAM_FOLDERS] + [TESTS / "diagnostics"]
    folders += [path.resolve() for path in named if not path.resolve().is_relative_to(ROOT)]
    programs = [program for folder in folders for program in find_programs(folder)]
    tests = [test for program in programs for test in tests_of(program)]
    for path in sorted(TESTS.glob("golden/*.mc")):
        program = Program(path)
        flags = program.word_lists("FLAGS")[0]
        tests.append(make_test("golden", checks.matches_golden, program, flags))
    for path in sorted(TESTS.glob("unit/*.c")):
        tests.append(Test("unit", path, "", partial(checks.unit_passes, path)))
    for path in sorted(TESTS.glob("command/*.py")):
        tests += command_tests(path)
    for seed in RANDOM_SEEDS:
        tests.append(Test("random", TESTS / "generator", str(seed), partial(check_seed, seed)))
    for name, fault in FAULTS.items():
        tests.append(Test("random", TESTS / "generator", name, partial(check_is_caught, fault)))
    return tests
