"""Whether a random program prints what its serial build prints, within its limits."""

import math
import re
from collections import Counter

from generator.source import Case, make_case, options_for, program_text
from harness.checks import oclgrind_run
from harness.compare import check_on_device, check_output
from harness.sandbox import Profile, Sandbox, expect, target_option

LOOPS_PER_PROGRAM = 6


def check_limits(cases: list[Case], options: list[str], profile: Profile) -> None:
    allowed = [int(word.partition("=")[2]) for word in options if word.startswith("--shared-mem")]
    for case, loop in zip(cases, profile["loops"], strict=True):
        kernel, threads = loop.get("kernel", ""), math.prod(loop["block"])
        most_bytes = min(allowed, default=loop["shared_bytes"])
        expect(loop["shared_bytes"] <= most_bytes, f"{kernel} has {loop['shared_bytes']} bytes")
        counts_inner = case.may_deepen or "spread" in kernel or case.has_block_clause
        most_threads = 1024 if counts_inner else max(1, min(case.iterations // 8, 1024))
        expect(threads <= most_threads, f"{kernel} has {threads} threads, not {most_threads}")


def check_cases(
    cases: list[Case], options: list[str], devices: list[str], box: Sandbox
) -> Counter[str]:
    """Counts the kinds of kernel that ran. A device may be `oclgrind`."""
    source = box.write("random.mc", program_text(cases, options))
    box.run("cc", "-w", "-O1", "-x", "c", source, "-o", "serial")
    serial = box.run("./serial").stdout
    target = target_option([device.replace("oclgrind", "opencl") for device in devices])
    box.run(box.settings.mesicc, target, source, "-o", "built", *options)
    kernels: Counter[str] = Counter()
    for device in devices:
        if device == "oclgrind":
            output, profile = oclgrind_run(box, "./built")
        else:
            output, profile = box.profiled(device, "./built")
        names = [loop.get("kernel", "") for loop in profile["loops"]]
        check_output(f"on {device} ({' '.join(names)})", serial, output)
        if device != "cpu":
            check_on_device(device, profile)
            check_limits(cases, options, profile)
            kernels.update(re.sub(r"^loop[_\d]*", "", name) or "none" for name in names)
    return kernels


def cases_of(seed: int, scale: float) -> list[Case]:
    return [make_case(seed, number, scale) for number in range(LOOPS_PER_PROGRAM)]


def check_seed(seed: int, box: Sandbox) -> None:
    """For the suite. Oclgrind is ready far sooner than PoCL, and sees more."""
    check_cases(cases_of(seed, 1), options_for(seed), ["oclgrind"], box)
