#!/usr/bin/env python3
"""Shows how time and memory grow when a program has ten times the loops, lines or allocations.

The compiler is measured alone, by --emit, and allocations in the running program. The growth in
time leaves out what a program of one item takes.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BenchError, output_of
from report import print_table

LOOP = """\
#pragma mc parallel for
    for (int i = 1; i < n - 1; i++)
        b[i] = a[i - 1] + {0} * a[i + 1];
    a[{0} % n] = b[1];
"""

ALLOCATIONS = """\
#include <stdlib.h>
int main(int argc, char **argv)
{
    int count = atoi(argv[1]), sum = 0;
    int **arrays = malloc(count * sizeof *arrays);
    for (int k = 0; k < count; k++) {
        int *a = arrays[k] = malloc(64 * sizeof *a);
#pragma mc parallel for
        for (int i = 0; i < 64; i++)
            a[i] = k % 2;
    }
    for (int k = 0; k < count; k++) {
        sum += arrays[k][1];
        free(arrays[k]);
    }
    return sum != count / 2;
}
"""


def function(name: str, body: str) -> str:
    return f"void {name}(int n, float *a, float *b)\n{{\n{body}}}\n"


def in_loop(body: str) -> str:
    head = "#pragma mc parallel for\nfor (int i = 0; i < n; i++)"
    return f"{head} {{\nfloat x = a[i];\n{body}b[i] = x;\n}}\n"


def each(count: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(count)))


# What grows, its smaller count, and the source for a count.
SOURCES: list[tuple[str, int, Callable[[int], str]]] = [
    ("loops, a function each", 200, lambda n: each(n, lambda k: function(f"f{k}", LOOP.format(k)))),
    ("loops in one function", 200, lambda n: function("f", each(n, LOOP.format))),
    (
        "host lines in one function",
        4000,
        lambda n: function("f", LOOP.format(1) + each(n, lambda k: f"a[{k}] += b[{k} % n];\n")),
    ),
    (
        "host functions in a chain",
        1000,
        lambda n: each(n + 1, lambda k: f"void f{k}(int, float *, float *);\n")
        + each(n, lambda k: function(f"f{k}", f"a[{k}] += 1;\nf{k + 1}(n, b, a);\n"))
        + function(f"f{n}", LOOP.format(1)),
    ),
    (
        "lines in one loop",
        180,
        lambda n: function("f", in_loop(each(n, lambda k: f"x = x * {k} + a[i + {k % 9}];\n"))),
    ),
]


def cost_of(*command: str | Path, env: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds of CPU time, and megabytes at the peak."""
    child = subprocess.Popen(command, env=os.environ | (env or {}))
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise BenchError(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def growth(cost: Callable[[int], tuple[float, float]], count: int) -> dict[str, float]:
    times, sizes = zip(*(min(cost(n) for _ in range(3)) for n in (1, count, 10 * count)))
    return {
        "seconds": times[2],
        "MB": sizes[2],
        "time / a tenth": (times[2] - times[0]) / (times[1] - times[0]),
        "memory / a tenth": sizes[2] / sizes[1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesicc", type=Path, default="build/mesicc")
    parser.add_argument("--device", default="opencl")
    options = parser.parse_args()
    mesicc, target = options.mesicc.resolve(), f"--target={options.device}"
    with tempfile.TemporaryDirectory(prefix="mesicc-bench-") as name:
        folder = Path(name)
        source = folder / "grown.mc"
        lines = []
        for what, count, text in SOURCES:

            def compile_cost(n: int) -> tuple[float, float]:
                source.write_text(text(n))
                return cost_of(mesicc, target, f"--emit={folder / 'emitted'}", source)

            lines.append((f"{10 * count:,} {what}", growth(compile_cost, count)))
        source.write_text(ALLOCATIONS)
        output_of(mesicc, target, source, "-o", folder / "grown")
        env = {"MC_DEVICE": options.device}
        figures = growth(lambda n: cost_of(folder / "grown", str(n), env=env), 5000)
        lines.append(("50,000 live allocations", figures))
    print_table("program", lines)


if __name__ == "__main__":
    main()
