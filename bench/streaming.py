"""Loops whose data does not fit the device: against the link, one queue, and the run that fits."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import BENCH, Bench, BenchError, output_of
from report import Figures, Tables

# Each loop's arrays, and the part of them that the device may hold.
LOOPS = {"saxpy": (2, 8), "dot": (2, 8), "jacobi2d": (2, 8), "sgemm": (3, 4)}


@dataclass
class Timing:
    """Of one launch, copies included."""

    seconds: float
    first_seconds: float  # On arrays that are new to the runtime.
    checksum: float
    moved: list[float]  # Bytes to the device, and to the host.
    peak: int


def time_loop(bench: Bench, binary: Path, args: list[str], env: dict[str, str]) -> Timing:
    path = bench.folder / "-".join([*args, *env.values(), "profile"])
    lock = bench.folder / "lock"
    lock.touch()
    env = env | {"MC_PROFILE": str(path), "BENCH_LOCK": str(lock)}
    seconds, first, checksum = map(float, output_of(binary, *args, env=env).split())
    profile = json.loads(path.read_text())
    (loop,) = profile["loops"]
    if loop["device"] == "cpu":
        raise BenchError(f"{args[0]} ran on the host: {loop.get('reason')}")
    moved = [profile[key] / loop["launches"] for key in ("to_device_bytes", "to_host_bytes")]
    return Timing(seconds, first, checksum, moved, profile["peak_device_bytes"])


def measure_loop(bench: Bench, binary: Path, name: str, device: str, link: list[float]) -> Figures:
    side = bench.options.size or 16384
    arrays, part = LOOPS[name]
    cap = arrays * 4 * side * side // part
    capped = {"MC_DEVICE_MEM": str(cap)}
    settings: list[dict[str, str]] = [{}, capped | {"MC_PIPELINE": "0"}, capped]
    # They fill their input side by side, and then take turns on the device, by BENCH_LOCK.
    with ThreadPoolExecutor() as pool:
        args = [name, str(side)]
        envs = [setting | {"MC_DEVICE": device} for setting in settings]
        fits, serial, streamed = pool.map(lambda env: time_loop(bench, binary, args, env), envs)
    for run in (serial, streamed):
        if not math.isclose(run.checksum, fits.checksum, rel_tol=1e-7) or run.peak > cap:
            raise BenchError(f"{name} on {device}: {run}, with {cap} bytes; with all, {fits}")
    figures = {
        "fits": 1e3 * fits.seconds,
        "first pass": 1e3 * streamed.first_seconds,
        "one queue": 1e3 * serial.seconds,
        "streamed": 1e3 * streamed.seconds,
        "streamed / fits": streamed.seconds / fits.seconds,
        "one queue / streamed": serial.seconds / streamed.seconds,
        "peak / cap": streamed.peak / cap,
    }
    if link and name != "sgemm":
        busier = max(zip(streamed.moved, link))
        figures["link / pinned"] = busier[0] / streamed.seconds / busier[1]
    return figures


def measure(bench: Bench) -> Tables:
    if bench.on_cpu:
        return {}
    with ThreadPoolExecutor() as pool:
        has_link = "cuda" in bench.devices
        probe = pool.submit(bench.nvcc, BENCH / "streaming/link.cu") if has_link else None
        binary = bench.mesicc(BENCH / "streaming/loops.mc", "loops")
    link = [float(rate) for rate in output_of(probe.result()).split()] if probe else []
    ways = ["to the device", "to the host", "each, both at once"]
    rates = {way: rate / 1e9 for way, rate in zip(ways, link)}
    tables = {"the link, GB a second": [("pinned", rates)]} if link else {}
    for device in bench.devices:
        lines = [(name, measure_loop(bench, binary, name, device, link)) for name in LOOPS]
        tables[f"streaming on {device}, ms"] = lines
    return tables
