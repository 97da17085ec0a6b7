#!/usr/bin/env python3
"""Times host loops that mesicc has guarded, beside the same loops built by cc -O2."""

import argparse
import tempfile
from pathlib import Path

from measure import BENCH, output_of
from report import print_table

# Where a loop of a few instructions happens to lie would otherwise decide its time.
FLAGS = ["-O2", "-falign-functions=64", "-falign-loops=64"]
ROUNDS = 5


def times_of(program: Path, device: str) -> dict[str, float]:
    lines = output_of(program, env={"MC_DEVICE": device}).splitlines()
    return {name: float(time) for name, time in map(str.split, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesicc", type=Path, default="build/mesicc")
    parser.add_argument("--device", default="opencl")
    options = parser.parse_args()
    sources = [BENCH / "host" / name for name in ("loops.mc", "grid.mc", "plain.c")]
    with tempfile.TemporaryDirectory(prefix="mesicc-bench-") as folder:
        guarded, plain = Path(folder, "guarded"), Path(folder, "plain")
        target = f"--target={options.device}"
        output_of(options.mesicc.resolve(), target, *FLAGS, *sources, "-o", guarded)
        output_of("cc", *FLAGS, "-x", "c", *sources, "-o", plain)
        rounds = [[times_of(p, options.device) for p in (plain, guarded)] for _ in range(ROUNDS)]
    lines = []
    for name in rounds[0][0]:
        cc, mesicc = (min(times[build][name] for times in rounds) for build in range(2))
        lines.append((name, {"cc": cc, "mesicc": mesicc, "mesicc / cc": mesicc / cc}))
    print_table("host loop, ns a trip", lines)


if __name__ == "__main__":
    main()
