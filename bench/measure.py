"""Builds benchmark programs, times them and compares their results."""

import argparse
import json
import math
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CPU_FLAGS = ["-O3", "-march=native"]


class BenchError(Exception):
    """A command failed."""


def output_of(*command: str | Path, env: dict[str, str] | None = None) -> str:
    try:
        result = subprocess.run(
            command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=600
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchError(str(error)) from error
    if result.returncode != 0:
        said = result.stderr.strip()[:500]
        raise BenchError(f"{Path(command[0]).name} exits {result.returncode}: {said}")
    return result.stdout


def awkward_sizes(size: int) -> list[int]:
    primes = (n for n in range(size - 2, 1, -1) if all(n % d for d in range(2, math.isqrt(n) + 1)))
    return [size - 1, size + 1, next(primes)]


class Program:
    def __init__(self, path: Path):
        line = re.findall(r"// BENCH: (.*)", path.read_text())[0]
        self.facts: dict[str, str] = dict(word.split("=") for word in line.split())
        self.path = path
        self.name = path.stem
        self.is_workload = path.parent.name == "workloads"

    def size(self, chosen: int | None, on_cpu: bool) -> int:
        return chosen or int(self.facts["cpu" if on_cpu else "gpu"])


@dataclass
class Row:
    """One program at one size."""

    name: str
    size: int
    round_size: int | None = None  # Where this size is an awkward one.
    times: dict[str, float] = field(default_factory=dict)  # Milliseconds, by column.
    errors: dict[str, float] = field(default_factory=dict)  # The largest that compare.c found.
    loops: dict[str, object] = field(default_factory=dict)  # From the profiles.
    failures: list[str] = field(default_factory=list)


class Bench:
    def __init__(self, options: argparse.Namespace, devices: list[str], folder: Path):
        self.options = options
        self.devices = devices
        self.folder = folder
        self.on_cpu = devices == ["cpu"]
        self.baseline = "gcc" if self.on_cpu else "--direct"
        output_of("cc", "-O2", BENCH / "compare.c", "-o", folder / "compare", "-lm")

    def mesicc(self, source: Path, name: str, *more: str) -> Path:
        flags = [*(CPU_FLAGS if self.on_cpu else ["-O2"]), *shlex.split(self.options.flags), *more]
        target = "--target=" + ",".join(self.devices)
        output_of(self.options.mesicc.resolve(), target, *flags, source, "-o", self.folder / name)
        return self.folder / name

    def nvcc(self, source: Path, *libraries: str) -> Path:
        built = self.folder / source.stem
        output_of("nvcc", "-O3", "-std=c++17", "-arch=native", source, *libraries, "-o", built)
        return built

    def build_yardstick(self) -> Path:
        if self.options.yardstick:
            return Path(self.options.yardstick).resolve()
        return self.nvcc(BENCH / "yardstick/yardstick.cu", "-lcublas", "-lcusparse")

    def build_baseline(self, program: Program) -> None:
        name = f"{program.name}.baseline"
        if not self.on_cpu:
            self.mesicc(program.path, name, "--direct")
            return
        source = self.folder / f"{program.name}.c"
        source.write_text(program.path.read_text().replace("#pragma mc ", "#pragma omp "))
        include = f"-I{program.path.parent}"
        output_of("gcc", *CPU_FLAGS, "-fopenmp", include, source, "-o", self.folder / name, "-lm")

    def build(self, program: Program, row: Row) -> None:
        try:
            self.mesicc(program.path, program.name)
            if not self.options.no_baseline:
                self.build_baseline(program)
        except BenchError as error:
            row.failures.append(str(error))

    def time(self, binary: str, device: str, row: Row, column: str) -> Path:
        """Fills one column of the row, and gives the file that holds the program's result."""
        result = self.folder / f"{row.name}.{row.size}.{column}"
        profile = self.folder / f"{result.name}.json"
        repeats = self.options.repeats or (5 if self.on_cpu else None)
        env = {
            "MC_DEVICE": device,
            "BENCH_RESULT": os.devnull if self.options.no_check else str(result),
        }
        if not self.on_cpu:
            env["MC_PROFILE"] = str(profile)
        args = [str(number) for number in (row.size, repeats) if number]
        output = output_of(self.folder / binary, *args, env=env)
        if self.on_cpu:
            row.times[column] = 1e3 * float(output.split()[1]) / int(args[1])
            return result
        (loop,) = json.loads(profile.read_text())["loops"]
        if loop["device"] != device:
            raise BenchError(f"its loop ran on the host: {loop.get('reason')}")
        row.times[column] = 1e3 * loop["kernel_seconds"] / loop["launches"]
        row.loops[column] = loop
        return result

    def measure(self, program: Program, row: Row) -> None:
        expected = None
        runs = [(program.name, device, device) for device in self.devices]
        if not self.options.no_baseline:
            runs.insert(0, (f"{program.name}.baseline", self.devices[0], self.baseline))
        for binary, device, column in runs:
            try:
                result = self.time(binary, device, row, column)
                if column == self.baseline:
                    expected = result
                elif expected and not self.options.no_check:
                    row.errors[column] = float(output_of(self.folder / "compare", expected, result))
            except BenchError as error:
                row.failures.append(f"{column}: {error}")
        for path in self.folder.glob(f"{row.name}.{row.size}.*"):
            path.unlink()
        times = [f"{column} {time:.3f} ms" for column, time in row.times.items()]
        sys.stderr.write(f"{row.name} {row.size}: {', '.join(times + row.failures)}\n")

    def launch_costs(self) -> dict[str, float]:
        """Microseconds for one launch of a small loop."""
        built = self.mesicc(BENCH / "launch/small_loop.mc", "small_loop")
        costs = {name: float(output_of(built, env={"MC_DEVICE": name})) for name in self.devices}
        if "cuda" in costs:
            costs["bare"] = float(output_of(self.nvcc(BENCH / "launch/bare.cu")))
        return costs
