"""Time loops on an accelerator, on the CPU, and on both once their shares have settled."""

import math

from measure import BENCH, Bench, BenchError, output_of
from report import Figures, Tables

# The name of each row, with the loop of sharing/steps.mc, its elements and its steps.
LOOPS = {
    "stencil": ("stencil", 1 << 25, 600),
    "normalised": ("normalised", 1 << 24, 600),
    "normalised, small": ("normalised", 1 << 12, 30000),
    "written out": ("written_out", 1 << 24, 90),
    "edited": ("edited", 1 << 24, 120),
    "round trip": ("round_trip", 1 << 24, 120),
    "narrow": ("narrow", 1 << 23, 120),
}


def measure(bench: Bench) -> Tables:
    if bench.on_cpu:
        return {}
    binary = bench.mesicc(BENCH / "sharing/steps.mc", "steps")
    device = bench.devices[0]
    both = f"{device}+cpu"
    lines = []
    for name, (loop, size, steps) in LOOPS.items():
        figures: Figures = {}
        checksums = []
        for choice in (device, "cpu", both):
            args = [loop, str(bench.options.size or size), str(steps)]
            output = output_of(binary, *args, env={"MC_DEVICE": choice})
            figures[choice], checksum = map(float, output.split())
            checksums.append(checksum)
        if not math.isclose(min(checksums), max(checksums), rel_tol=1e-4):
            raise BenchError(f"{name}: the devices' results differ: {checksums}")
        figures["both / better"] = figures[both] / min(figures[device], figures["cpu"])
        lines.append((name, figures))
    return {"sharing, ms for a step": lines}
