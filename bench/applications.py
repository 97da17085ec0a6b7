"""Whole-program times of two samples, from the start of the process to its end."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import BENCH, CPU_FLAGS, Bench, BenchError, output_of
from report import Figures, Tables

SAMPLES = BENCH.parent / "samples"
TEXT_BYTES = {"100 MB": 10**8, "10 GB": 10**10}
IMAGE_SIDES = [512, 4096]
LONG_RUN_SECONDS = 4

Command = tuple[list[str | Path], dict[str, str]]


def write_text(path: Path, size: int) -> None:
    chooser = random.Random(1)
    words = ["".join(chooser.choices("etaoinshr", k=chooser.randint(1, 9))) for _ in range(999)]
    block = " ".join(chooser.choices(words + ["\n"] * 90, k=10**6)).encode()
    with path.open("wb") as file:
        for written in range(0, size, len(block)):
            file.write(block[: size - written])


def time_command(command: Command) -> tuple[float, str]:
    """The best of three runs, or of fewer long ones, and what it prints."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < LONG_RUN_SECONDS:
        start = time.perf_counter()
        output = output_of(*command[0], env=command[1])
        times.append(time.perf_counter() - start)
    return min(times), output


def compare(commands: dict[str, Command], agree: Callable[[str, str], bool]) -> Figures:
    """Those that use one core run side by side, and the others alone."""
    single = [name for name in commands if name in ("wc", "serial")]
    with ThreadPoolExecutor() as pool:
        results = dict(zip(single, pool.map(time_command, (commands[name] for name in single))))
    results |= {name: time_command(commands[name]) for name in commands if name not in single}
    wanted = results["serial"][1]
    for name, (_, output) in results.items():
        if not agree(output, wanted):
            raise BenchError(f"{name} prints {output!r}, and the serial build {wanted!r}")
    return {name: seconds for name, (seconds, _) in results.items()}


def commands_for(bench: Bench, sample: str, *args: Path) -> dict[str, Command]:
    commands: dict[str, Command] = {"serial": ([bench.folder / f"{sample}.serial", *args], {})}
    for device in dict.fromkeys(["cpu", *bench.devices]):
        commands[device] = ([bench.folder / sample, *args], {"MC_DEVICE": device})
    return commands


def build(bench: Bench, sample: str) -> None:
    source, serial = SAMPLES / f"{sample}.mc", bench.folder / f"{sample}.serial"
    output_of("cc", *CPU_FLAGS, "-w", "-x", "c", source, "-o", serial, "-lm")
    bench.mesicc(source, sample, *CPU_FLAGS, "-lm")


def count_words(bench: Bench, size: int) -> Figures:
    text = bench.folder / "text"
    write_text(text, size)
    wc: Command = (["wc", text], {"LC_ALL": "C"})
    figures = compare({"wc": wc} | commands_for(bench, "wordcount", text), str.__eq__)
    text.unlink()
    return figures


def filter_image(bench: Bench, side: int) -> Figures:
    def agree(one: str, other: str) -> bool:
        return abs(float(one.split()[5]) - float(other.split()[5])) < 0.01

    image = bench.folder / "in.pgm"
    image.write_bytes(b"P5 %d %d 255\n" % (side, side) + random.Random(1).randbytes(side * side))
    return compare(commands_for(bench, "fft", image, bench.folder / "out.pgm"), agree)


def measure(bench: Bench) -> Tables:
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda sample: build(bench, sample), ["wordcount", "fft"]))
    side = bench.options.size
    texts = {f"{side * side} bytes": side * side} if side else TEXT_BYTES
    sides = [side] if side else IMAGE_SIDES
    lines = [(f"wordcount, {name}", count_words(bench, size)) for name, size in texts.items()]
    lines += [(f"fft, {n} x {n}", filter_image(bench, n)) for n in sides]
    return {"whole program, seconds": lines}
