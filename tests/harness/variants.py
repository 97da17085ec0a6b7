"""A built program's other runs: with too little device memory, and on several devices at once."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.compare import check_on_device, check_output
from harness.program import Program
from harness.sandbox import Env, Failure, Profile, Sandbox, expect

UNCUT = "cannot be cut small enough"
UNITS = {"K": 10, "M": 20, "G": 30}
TWO_POCLS = {"POCL_DEVICES": "pthread pthread"}


@dataclass(frozen=True)
class Run:
    """A run of a built program that has passed, and what is needed to repeat it."""

    again: Callable[..., tuple[str, Profile]]  # Repeats it, with `env=`.
    env: Env
    serial: str
    profile: Profile

    @property
    def peak(self) -> int:
        return int(self.profile.get("peak_device_bytes", 0))


def check_streamed(cap: int, profile: Profile, usual: Profile) -> int:
    """The cap held, and a loop left the device only for want of room. Gives the most pieces that
    any loop had beyond one for each launch."""
    peak = profile.get("peak_device_bytes", 0)
    expect(peak <= cap, f"it held {peak} bytes, with MC_DEVICE_MEM={cap}")
    on_host = {(loop["file"], loop["line"]) for loop in usual["loops"] if loop["device"] == "cpu"}
    for loop in profile["loops"]:
        reason = loop.get("reason", "")
        stayed = loop["device"] != "cpu" or (loop["file"], loop["line"]) in on_host
        stayed |= "inside another parallel loop" in reason  # That one answers for it.
        expect(stayed or UNCUT in reason, f"with MC_DEVICE_MEM={cap}, a loop fell back: {reason}")
    return max((loop.get("pieces", 0) - loop["launches"] for loop in profile["loops"]), default=0)


def is_workload(program: Program) -> bool:
    return program.is_under("bench/workloads")


def must_stream(program: Program) -> bool:
    return bool(program.said("MEMORY")) or is_workload(program)


def caps_for(program: Program, run: Run, box: Sandbox) -> list[int]:
    if program.said("MEMORY"):
        words = [word for words in program.word_lists("MEMORY") for word in words]
        return [int(word.rstrip("KMG")) << UNITS.get(word[-1], 0) for word in words]
    return [run.peak // part for part in box.settings.memory_parts if run.peak >= part]


def with_little_memory(program: Program, run: Run, box: Sandbox, must_be_cut: bool) -> None:
    for cap in caps_for(program, run, box) if run.peak else []:
        where = f"with MC_DEVICE_MEM={cap}"
        try:
            output, profile = run.again(env=run.env | {"MC_DEVICE_MEM": str(cap)})
        except Failure as failure:
            needs_gpu = UNCUT in str(failure) and "cannot run on the GPU" in str(failure)
            expect(needs_gpu and not must_be_cut, f"{where}, {failure}")
            continue
        check_output(where, run.serial, output)
        extra_pieces = check_streamed(cap, profile, run.profile)
        expect(extra_pieces > 0 or not must_be_cut, f"{where}, no loop was cut")
        if must_be_cut and not program.said("HOST"):
            check_on_device(f"{cap} bytes", profile)


@cache
def has_second_opencl_device(mesicc: Path) -> bool:
    listing = subprocess.run([mesicc, "devices"], env=os.environ | TWO_POCLS, capture_output=True)
    return b"opencl:1" in listing.stdout


def on_several_devices(program: Program, device: str, run: Run, box: Sandbox) -> None:
    """The shares move from launch to launch. A program that streams does that at once, too."""
    settings: list[Env] = []
    if program.runs_on("cpu"):
        settings.append({"MC_DEVICE": f"{device}+cpu"})
    is_about_sharing = must_stream(program) or program.is_under("tests/programs/sharing")
    wants_two = is_about_sharing or not settings
    if device == "opencl" and wants_two and has_second_opencl_device(box.settings.mesicc):
        settings.append({"MC_DEVICE": "opencl:0+opencl:1"} | TWO_POCLS)
    if settings and must_stream(program):
        caps = caps_for(program, run, box)[:1]
        settings += [settings[0] | {"MC_DEVICE_MEM": str(cap)} for cap in caps]
    for setting in settings if run.peak and "MC_DEVICE" not in run.env else []:
        where = "with " + " ".join(f"{name}={value}" for name, value in setting.items())
        try:
            output, profile = run.again(env={"MC_SHARES": "1+1,3+1,1+4"} | run.env | setting)
        except Failure as failure:
            raise Failure(f"{where}, {failure}") from failure
        check_output(where, run.serial, output)
        cap = int(setting.get("MC_DEVICE_MEM", profile["peak_device_bytes"]))
        expect(profile["peak_device_bytes"] <= cap, f"{where}, it held more")
        if is_workload(program):
            used = {loop["device"] for loop in profile["loops"] if "reason" not in loop}
            expect(used == set(setting["MC_DEVICE"].split("+")), f"{where}, it used only {used}")
