#!/usr/bin/env python3
"""Times the programs that mesicc builds, and checks every element that they compute.

On a GPU, a workload stands beside the yardstick and beside its own --direct build; a program of
bench/kernels stands beside its --direct build and, if it respells a workload, beside that one.
Times are milliseconds for one launch, from device events. Without a GPU the CPU target stands
beside gcc's OpenMP, by the wall clock.

A program's `// BENCH:` line gives its size on a GPU and on a CPU, the power of the size that its
work grows with, and the workload that it respells.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import applications
import report
import sharing
import streaming
from measure import BENCH, Bench, BenchError, Program, Row, awkward_sizes, output_of

# Benchmarks that make their own tables.
PARTS = {
    "streaming": streaming.measure,
    "sharing": sharing.measure,
    "applications": applications.measure,
}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", default=["workloads", *PARTS],
        help="programs or patterns ('product_*'), 'kernels', 'launch', or of the defaults: "
        + ", ".join(["workloads", *PARTS]))
    add("--mesicc", type=Path, default="build/mesicc")
    add("--devices", help="of cuda and opencl, with commas, or cpu; default: what is present")
    add("--flags", default="", help="more options for mesicc, as in --flags=-ffast-math")
    add("--size", type=int, help="in place of each program's own size")
    add("--repeats", type=int, help="in place of each program's own count of launches")
    add("--awkward", action="store_true", help="also time n - 1, n + 1 and the prime below")
    add("--no-baseline", action="store_true", help="skip the --direct build, and so the check")
    add("--no-check", action="store_true", help="do not compare the results")
    add("--no-yardstick", action="store_true")
    add("--yardstick", type=Path, help="one that is already built")
    add("--out", type=Path, default="build/bench", help="the folder for bench.json and bench.svg")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    options.no_check |= options.no_baseline
    return options


def choose_programs(names: list[str]) -> list[Program]:
    paths: list[Path] = []
    for name in names:
        pattern = f"{name}/*.mc" if name in ("workloads", "kernels") else f"*/{name}.mc"
        found = sorted(path for path in BENCH.glob(pattern) if "// BENCH:" in path.read_text())
        if not found and name not in ("launch", *PARTS):
            sys.exit(f"no benchmark is named {name}")
        paths += found
    return [Program(path) for path in dict.fromkeys(paths)]


def gpu_name() -> str | None:
    if not shutil.which("nvidia-smi"):
        return None
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    result = subprocess.run(query, capture_output=True, text=True)
    return result.stdout.partition("\n")[0] if result.returncode == 0 else None


def measure_programs(bench: Bench, programs: list[Program]) -> list[Row]:
    options = bench.options
    names = [program.name for program in programs if program.is_workload]
    wants_yardstick = names and not (bench.on_cpu or options.no_yardstick or options.size)
    with ThreadPoolExecutor(options.jobs) as pool:
        yardstick = pool.submit(bench.build_yardstick) if wants_yardstick else None
        rows = [Row(p.name, p.size(options.size, bench.on_cpu)) for p in programs]
        list(pool.map(bench.build, programs, rows))
        work = [(program, row) for program, row in zip(programs, rows) if not row.failures]
        if options.awkward:
            more = [(p, Row(p.name, n, r.size)) for p, r in work for n in awkward_sizes(r.size)]
            rows += [row for _, row in more]
            work += more
    # A program that only starts its driver already slows the kernels of another.
    for program, row in work:
        bench.measure(program, row)
    if yardstick:
        record_yardstick(output_of(yardstick.result(), *names), rows)
    return rows


def record_yardstick(output: str, rows: list[Row]) -> None:
    """'direct' is the fastest plain direct variant, and 'best' the fastest of any."""
    for line in output.splitlines():
        name, *variant, time, _ = line.split()
        is_direct = variant[0] == "direct" and "rsqrtf" not in variant
        row = next(row for row in rows if row.name == name)
        for key in ["best", "direct"] if is_direct else ["best"]:
            row.times[key] = min(row.times.get(key, float(time)), float(time))


def main() -> int:
    options = read_options()
    gpu = gpu_name()
    devices = (options.devices or ("cuda,opencl" if gpu else "cpu")).split(",")
    programs = choose_programs(options.names)
    with tempfile.TemporaryDirectory(prefix="mesicc-bench-") as folder:
        bench = Bench(options, devices, Path(folder))
        rows = measure_programs(bench, programs)
        launch = bench.launch_costs() if "launch" in options.names else {}
        tables: report.Tables = {}
        for part in filter(PARTS.__contains__, options.names):
            tables |= PARTS[part](bench)
    machine = gpu if gpu and not bench.on_cpu else f"{len(os.sched_getaffinity(0))} CPU cores"
    print(f"On {machine}:\n")
    report.print_tables({program.name: program for program in programs}, rows, launch)
    for title, lines in tables.items():
        report.print_table(title, lines)
    options.out.mkdir(parents=True, exist_ok=True)
    results = {"machine": machine, "rows": [asdict(row) for row in rows], "launch": launch}
    (options.out / "bench.json").write_text(json.dumps(results | tables, indent=1) + "\n")
    if chart := report.chart(machine, rows):
        (options.out / "bench.svg").write_text(chart)
    failures = [f"FAIL {row.name} {row.size}: {why}" for row in rows for why in row.failures]
    print(*failures, f"The results are in {options.out}.", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(str(error))
