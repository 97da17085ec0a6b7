"""The ways in which one program is tested. Each takes the options of one of its builds."""

import difflib
import shutil
from functools import partial
from pathlib import Path

from harness.compare import check_messages, check_on_device, check_output, check_profile
from harness.program import Program
from harness.sandbox import (
    ROOT,
    Env,
    Profile,
    Sandbox,
    Skip,
    Word,
    excerpt,
    expect,
    expect_text,
    require,
    target_option,
)
from harness.variants import Run, must_stream, on_several_devices, with_little_memory

COMMON_FLAGS = ["-O2", "-pthread", "-lm"]
SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# Test programs, and the OpenCL libraries, leave memory to the end of the process.
IGNORE_LEAKS = {"ASAN_OPTIONS": "detect_leaks=0"}
# Their kernels are like those of other programs, so nvcc meets them only in `make test-gpu`.
USUAL_KERNELS = [
    "bench/kernels", "tests/programs/data", "tests/programs/host_text", "tests/programs/runtime"
]


def run_serial(box: Sandbox, args: list[str], env: Env) -> str:
    return box.run("./serial", *args, env=env | {"OMP_NUM_THREADS": "1"}).stdout


def serial_runs(program: Program, flags: list[str], box: Sandbox) -> list[tuple[list[str], str]]:
    """Each list of arguments, with what the serial build prints for it."""
    for_cc = [flag for flag in flags if not flag.startswith("--")]
    if "--from=openmp" in flags:
        for_cc.append("-fopenmp")
    box.run("cc", "-w", "-x", "c", *program.sources, "-o", "serial", *COMMON_FLAGS, *for_cc)
    return [
        (args, run_serial(box, args, program.env()))
        for args in program.word_lists("ARGS")
    ]


def build(program: Program, mesicc: Path, options: list[str], box: Sandbox) -> str:
    result = box.run(mesicc, *program.sources, "-o", "built", "--explain", *COMMON_FLAGS, *options)
    check_messages(program, result.stderr)
    return result.stdout


def devices_for(program: Program, box: Sandbox) -> list[str]:
    devices = [device for device in box.settings.devices if program.runs_on(device)]
    if not devices:
        raise Skip("written for other devices")
    return devices


def sanitized_mesicc(box: Sandbox) -> Path:
    if not box.settings.sanitized:
        raise Skip("no --sanitized build was given")
    return box.settings.sanitized


def run_everywhere(program: Program, flags: list[str], box: Sandbox, env: Env) -> None:
    """Each list of arguments on each device, and then the variants of the largest run."""
    failures = program.said("FAILS")
    largest: dict[str, Run] = {}
    for args, serial in serial_runs(program, flags, box):
        for device in devices_for(program, box):
            if failures and device != "cpu":
                result = box.attempt("./built", *args, env=env | {"MC_DEVICE": device})
                expect(result.returncode != 0, f"it does not fail on {device}")
                for remark in failures:
                    expect_text(result.stderr, remark.text)
                continue
            output, profile = box.profiled(device, "./built", *args, env=env)
            check_output(" ".join(["on", device, *args]), serial, output)
            if device != "cpu" and not program.said("HOST"):
                check_on_device(device, profile)
            if device != "cpu" or program.word_lists("DEVICES") == [["cpu"]]:
                for remark in program.said("PROFILE"):
                    check_profile(device, remark, profile)
            run = Run(partial(box.profiled, device, "./built", *args), env, serial, profile)
            largest[device] = max(run, largest.get(device, run), key=lambda each: each.peak)
    for device, run in largest.items():
        with_little_memory(program, run, box, must_stream(program))
        if box.settings.shares:
            on_several_devices(program, device, run, box)


def run_checked(program: Program, box: Sandbox, env: Env) -> None:
    """MC_CHECK raises no alarm, and changes no output. One device is enough."""
    device = devices_for(program, box)[-1]
    if program.said("UNCHECKED") or (program.said("FAILS") and device != "cpu"):
        return
    args = program.word_lists("ARGS")[0]
    plain = run_serial(box, args, env)
    checked = box.run("./built", *args, env=env | {"MC_DEVICE": device, "MC_CHECK": "1"})
    check_output(f"under MC_CHECK on {device}", plain, checked.stdout)


def against_serial(program: Program, flags: list[str], box: Sandbox) -> None:
    # With a device among the targets, warnings and explanations are the same in every run.
    target = target_option([*devices_for(program, box), "opencl"])
    explanation = build(program, box.settings.mesicc, [target, *flags], box)
    for remark in program.said("EXPLAIN"):
        expect_text(explanation, remark.text)
    env = program.env()
    run_everywhere(program, flags, box, env)
    run_checked(program, box, env)


def oclgrind_env() -> Env:
    """The variables that make Oclgrind the only OpenCL device, and have it look for races."""
    library = Path(require("oclgrind")).parents[1] / "lib/oclgrind/liboclgrind-rt-icd.so"
    return {"OCL_ICD_VENDORS": str(library), "OCLGRIND_DATA_RACES": "1"}


def oclgrind_run(box: Sandbox, *command: Word, env: Env | None = None) -> tuple[str, Profile]:
    """Like Sandbox.profiled, on a simulated device that must find no race or bad access."""
    log = box.folder / "oclgrind.log"
    own = oclgrind_env() | {"OCLGRIND_LOG": str(log)}
    result = box.profiled("opencl", *command, env=(env or {}) | own)
    report = log.read_text(errors="replace") if log.exists() else ""
    expect(not report.strip(), f"Oclgrind reports:\n{excerpt(report)}")
    return result


def on_oclgrind(program: Program, flags: list[str], box: Sandbox) -> None:
    build(program, box.settings.mesicc, ["--target=opencl", *flags], box)
    args, serial = serial_runs(program, flags, box)[0]
    output, profile = oclgrind_run(box, "./built", *args, env=program.env())
    check_output("on Oclgrind", serial, output)
    if not program.said("HOST"):
        check_on_device("Oclgrind", profile)
    if must_stream(program):
        run = Run(partial(oclgrind_run, box, "./built", *args), program.env(), serial, profile)
        with_little_memory(program, run, box, must_be_cut=False)


def under_sanitizers(program: Program, flags: list[str], box: Sandbox) -> None:
    target = target_option([*devices_for(program, box), "opencl"])
    build(program, sanitized_mesicc(box), [target, *SANITIZERS, *flags], box)
    run_everywhere(program, flags, box, program.env() | IGNORE_LEAKS)
    run_checked(program, box, program.env() | IGNORE_LEAKS)


def through_nvcc(program: Program, flags: list[str], box: Sandbox) -> None:
    """The emitted CUDA compiles without a warning. The sanitized compiler emits it, if given."""
    mesicc = box.settings.sanitized or box.settings.mesicc
    box.run(mesicc, "--target=cuda,opencl", "--emit=out", "--explain", *program.sources, *flags)
    if program.is_under(*USUAL_KERNELS):
        return
    nvcc = require("nvcc")
    effort = ["-Xcicc", "-O1"] if program.is_under("tests") else []  # Up to six times as fast.
    for source in sorted((box.folder / "out").glob("*.cu")):
        said = box.run(nvcc, "-cubin", "-arch=sm_90", *effort, source, "-o", "out/cubin").stderr
        expect(not said, f"nvcc says:\n{excerpt(said)}")


def is_diagnosed(program: Program, flags: list[str], box: Sandbox) -> None:
    expect(program.said("ERROR", "WARNING"), "it expects no message")
    mesicc = box.settings.sanitized or box.settings.mesicc
    result = box.attempt(mesicc, "--target=opencl", "-c", *program.sources, *flags)
    refused = bool(program.said("ERROR"))
    crashed = "Sanitizer" in result.stderr or "runtime error" in result.stderr
    status = f"mesicc exits {result.returncode}:\n{excerpt(result.stderr)}"
    expect(result.returncode == refused and not crashed, status)
    expect(bool(box.files()) != refused, f"the output files are {sorted(box.files())}")
    check_messages(program, result.stderr)


def matches_golden(program: Program, flags: list[str], box: Sandbox) -> None:
    shutil.copy(program.path, box.folder)
    box.mesicc("--target=cuda,opencl", "--emit=out", program.path.name, *flags)
    for suffix in (".cu", ".cl", ".host.c"):
        golden = program.path.with_suffix(suffix)
        actual = (box.folder / "out" / golden.name).read_text()
        if box.settings.renew:
            golden.write_text(actual)
        change = difflib.unified_diff(golden.read_text().split("\n"), actual.split("\n"), n=1)
        text = "\n".join(change)
        expect(not text, f"{golden.name} differs (`make golden` renews it):\n{excerpt(text)}")


def unit_passes(source: Path, box: Sandbox) -> None:
    """Each mock beside it, such as mock/libcuda.c, stands in for the library of that name."""
    for mock in sorted((source.parent / "mock").glob("*.c")):
        box.run("cc", "-shared", "-fPIC", f"-I{ROOT}", mock, "-o", f"{mock.stem}.so.1")
    compiler: list[Word] = [box.settings.mesicc]
    if box.settings.sanitized:
        compiler = [box.settings.sanitized, *SANITIZERS]
    box.run(*compiler, "-D_GNU_SOURCE", f"-I{ROOT}", source, "-o", "unit")
    box.run("./unit", env=IGNORE_LEAKS | {"LD_LIBRARY_PATH": str(box.folder)})
