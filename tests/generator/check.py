"""Whether a random program prints what its serial build prints, within its limits."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from generator.source import Case, Trial, program_text, trial_of
from harness.checks import oclgrind_run
from harness.compare import check_on_device, check_output
from harness.sandbox import Env, Profile, Sandbox, excerpt, expect, target_option

KERNEL = re.compile(rb"/\* Passes:([a-z ]*)\*/\n[^\n]*\n(\w+)\(")
Tamper = Callable[[Path], None]
# Tools that watch a program as it runs on a device. The last three are compute-sanitizer's.
WATCHERS = {"oclgrind": "opencl", "memcheck": "cuda", "racecheck": "cuda", "synccheck": "cuda"}


def check_limits(trial: Trial, profile: Profile) -> None:
    options = trial.options
    allowed = [int(word.partition("=")[2]) for word in options if word.startswith("--shared-mem")]
    follows_rule = not any(word.startswith("--random-plans") for word in options)
    for loop in profile["loops"]:
        kernel, threads = loop.get("kernel", ""), math.prod(loop["block"])
        most_bytes = min(allowed, default=loop["shared_bytes"])
        expect(loop["shared_bytes"] <= most_bytes, f"{kernel} has {loop['shared_bytes']} bytes")
        case: Case | None = next((c for c in trial.cases if kernel.startswith(f"{c.name}_")), None)
        if case and case.iterations is not None and follows_rule and "spread" not in kernel:
            most_threads = max(1, min(case.iterations // 8, 1024))
            expect(threads <= most_threads, f"{kernel} has {threads} threads, not {most_threads}")


def build(trial: Trial, devices: list[str], box: Sandbox, tamper: Tamper | None) -> dict[str, str]:
    """Makes ./serial and emitted/random. Gives the passes behind each kernel."""
    source = box.write("random.mc", program_text(trial))
    box.run("cc", "-w", "-x", "c", source, "-o", "serial", "-lm")
    kinds = [WATCHERS.get(kind, kind) for device in devices for kind in device.split("+")]
    box.run(box.settings.mesicc, target_option(kinds), source, "--emit=emitted", *trial.options)
    if tamper:
        tamper(box.folder / "emitted")
    box.run("make", "-C", "emitted")
    code = b"".join(path.read_bytes() for path in box.folder.glob("emitted/random.c[lu]"))
    return {name.decode(): passes.decode() for passes, name in KERNEL.findall(code)}


def run_on(device: str, trial: Trial, box: Sandbox) -> tuple[str, Profile]:
    env = {"MC_DEVICE_MEM": str(trial.memory)} if trial.memory else {}
    if device == "oclgrind":
        # Where memory is short, the count of units decides the shape of a grid.
        env |= {"OCLGRIND_COMPUTE_UNITS": "132"} if trial.memory else {}
        return oclgrind_run(box, "emitted/random", env=env)
    if device in WATCHERS:
        return compute_sanitizer_run(box, device, "emitted/random", env=env)
    env["POCL_CACHE_DIR"] = str(box.folder / "pocl")
    shared = f"{device}+cpu" if trial.shares and device != "cpu" else device
    return box.profiled(shared, "emitted/random", env=env)


def compute_sanitizer_run(box: Sandbox, tool: str, program: str, env: Env) -> tuple[str, Profile]:
    log = box.folder / f"{tool}.log"
    watch = ["compute-sanitizer", f"--tool={tool}", f"--log-file={log}"]
    result = box.profiled("cuda", *watch, program, env=env)
    report = log.read_text(errors="replace")
    is_clean = re.search(r"SUMMARY: 0 (errors|hazards)", report)
    expect(is_clean, f"{tool} reports:\n{excerpt(report)}")
    return result


def check_on(device: str, trial: Trial, serial: str, box: Sandbox) -> list[str]:
    """Gives the kernels that ran. A device may be one of WATCHERS."""
    output, profile = run_on(device, trial, box)
    kernels = [loop.get("kernel", "") for loop in profile["loops"]]
    check_output(f"on {device} ({' '.join(kernels)})", serial, output)
    if trial.memory:
        peak = profile["peak_device_bytes"]
        expect(peak <= trial.memory, f"{device} held {peak} bytes, not {trial.memory}")
    elif device != "cpu" and not trial.shares:
        check_on_device(device, profile)
    check_limits(trial, profile)
    return kernels


def check_trial(
    trial: Trial, devices: list[str], box: Sandbox, tamper: Tamper | None = None
) -> set[str]:
    """Gives the passes behind the kernels that ran."""
    passes = build(trial, devices, box, tamper)
    serial = box.run("./serial").stdout
    kernels = [kernel for device in devices for kernel in check_on(device, trial, serial, box)]
    return {name for kernel in kernels for name in passes.get(kernel, "").split()}


def check_seed(seed: int, box: Sandbox) -> None:
    """For the suite. Oclgrind is ready far sooner than PoCL, and sees more."""
    check_trial(trial_of(seed, 1), ["cpu", "oclgrind"], box)
