"""Drivers that fail, devices that lack things, and disks that are full.

A program gives the right answer, or a clear error and status 1. FAULT_POINTS says at how many
calls of each of the driver's functions a fault is tried; a large number tries them all.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from command.common import MOCK_CUDA, SQUARES, SQUARES_OUTPUT, mock_cuda
from harness.sandbox import ROOT, Env, Result, Sandbox, Skip
from harness.sandbox import excerpt, expect, expect_equal, expect_text

FAULTS = ROOT / "tests/faults"
POINTS = int(os.environ.get("FAULT_POINTS", "3"))
REPORTS = {"MC_PROFILE": "out/profile.json", "MC_TRACE": "out/trace.json"}
LIBRARY = ["cc", "-shared", "-fPIC", "-O1", "-D_GNU_SOURCE", f"-I{ROOT}"]

# An error that means no room, and one that means that the device is lost.
ERRORS = {"libcuda": (2, 700), "libOpenCL": (-4, -5)}


def build_faulty_driver(box: Sandbox, library: str, real: Path | None = None) -> Env:
    """Builds the faulty driver, and gives the variables that make programs load it."""
    path = real or box.run("cc", f"-print-file-name={library}.so.1").stdout.strip()
    if not Path(path).is_absolute():
        raise Skip(f"cc cannot find {path}")
    box.run(*LIBRARY, FAULTS / f"{library}.c", "-o", f"{library}.so.1")
    return {"LD_LIBRARY_PATH": str(box.folder), "REAL_DRIVER": str(path)}


def build_on_mock(box: Sandbox) -> Env:
    box.run(*LIBRARY, "-Wl,-Bsymbolic", MOCK_CUDA, "-o", "mock.so")
    box.mesicc("-O2", "-D_GNU_SOURCE", f"-I{ROOT}", FAULTS / "everything_on_mock.c")
    return build_faulty_driver(box, "libcuda", box.folder / "mock.so")


def need_opencl(box: Sandbox) -> None:
    if "opencl" not in box.settings.devices:
        raise Skip("opencl was not asked for")


def spread(count: int, points: int) -> list[int]:
    """The first, the last and some between."""
    return sorted({1 + (count - 1) * point // max(points - 1, 1) for point in range(points)})


def faults_for(calls: Counter[str], errors: tuple[int, int], points: int) -> Iterator[str]:
    """The kinds of fault take turns, except at an allocation, which programs may survive."""
    no_room, lost = errors
    kinds = [f"{no_room} none", f"{lost} all", f"{no_room} same"]
    for name, count in calls.items():
        for turn, nth in enumerate(spread(count, points)):
            allocates = name in ("cuMemAlloc_v2", "clCreateBuffer")
            for kind in kinds if allocates else [kinds[turn % len(kinds)]]:
                yield f"{name} {nth} {kind}"


def check_outcome(box: Sandbox, result: Result, wanted: str, what: str) -> bool:
    """Whether the program went on to its end."""
    reports = box.files("out")
    for name in reports:
        (box.folder / "out" / name).unlink()
    told = f"{what}, it exits {result.returncode} with {sorted(reports)} and:\n"
    told += excerpt(result.stdout + result.stderr)
    if result.returncode == 0:
        expect(result.stdout == wanted and sorted(reports) == ["profile.json", "trace.json"], told)
        expect(all(json.loads(text) for text in reports.values()), told)
        return True
    is_clear = re.search(r": error: .*(failed: \S|is not available: \S)", result.stderr)
    expect(result.returncode == 1 and is_clear and wanted.startswith(result.stdout), told)
    expect(not reports, told)
    return False


def fail_each_call(box: Sandbox, library: str, env: Env, points: int, must_call: str) -> None:
    wanted = box.run("./a.out", env={"MC_DEVICE": "cpu"}).stdout
    (box.folder / "out").mkdir(exist_ok=True)
    env = env | REPORTS | {"MC_DEVICE_MEM": "8M", "OMP_WAIT_POLICY": "passive"}
    result = box.run("./a.out", env=env | {"FAULT_LOG": "calls"})
    check_outcome(box, result, wanted, "with no fault")
    expect_equal(result.stderr, "", "what it says with no fault")
    calls = Counter((box.folder / "calls").read_text().split())
    for name in must_call.split():
        expect(name in calls, f"{name} is never called")
    outcomes = set()
    for fault in faults_for(calls, ERRORS[library], points):
        result = box.attempt("./a.out", env=env | {"FAULT": fault})
        outcomes.add(check_outcome(box, result, wanted, f"with {fault}"))
    expect_equal(outcomes, {False, True}, "whether runs survive")


def test_each_cuda_call_fails(box: Sandbox) -> None:
    if "cuda" in box.settings.devices:
        box.mesicc(FAULTS / "everything.mc")
        env, points = build_faulty_driver(box, "libcuda"), 1
    else:
        env, points = build_on_mock(box), POINTS
    must_call = "cuMemHostRegister_v2 cuMemcpy2DAsync_v2 cuStreamWaitEvent cuMemFree_v2"
    fail_each_call(box, "libcuda", env | {"MC_DEVICE": "cuda"}, points, must_call)
    shared = {"MC_DEVICE": "cuda+cpu", "MC_SHARES": "1+1,30+1,1+3"}
    fail_each_call(box, "libcuda", env | shared, points, "cuLaunchKernel")


def test_each_opencl_call_fails(box: Sandbox) -> None:
    need_opencl(box)
    box.mesicc("--target=opencl", "--direct", FAULTS / "everything.mc")
    env = build_faulty_driver(box, "libOpenCL")
    env |= {"MC_CACHE": "1", "XDG_CACHE_HOME": str(box.folder)}
    env |= {"MC_DEVICE": "opencl+cpu", "MC_SHARES": "1+0,1+0,1+1,3+1,1+0,30+1"}
    must_call = "clBuildProgram clEnqueueMapBuffer clEnqueueBarrierWithWaitList"
    fail_each_call(box, "libOpenCL", env, POINTS - 1, must_call)


def test_a_driver_that_cannot_run_the_program(box: Sandbox) -> None:
    env = build_on_mock(box)
    wanted = box.run("./a.out", env={"MC_DEVICE": "cpu"}).stdout
    for fault, note in {
        "cuInit 1 100 all": None,
        "cuInit 1 803 all": "note: not using cuda: cuInit failed",
        "cuModuleLoadData 1 209 none": "(CUDA error 209); build it with this GPU's --arch",
        "cuModuleGetFunction 2 222 none": "note: this loop runs on the CPU: the device can run",
    }.items():
        result = box.run("./a.out", env=env | {"FAULT": fault})
        expect_equal(result.stdout, wanted, f"the output with {fault}")
        expect_equal(result.stderr.count("\n"), 1 if note else 0, f"the notes with {fault}")
        expect_text(result.stderr, note or "")
    box.run(*LIBRARY, "-x", "c", os.devnull, "-o", "libcuda.so.1")
    expect_text(box.run("./a.out", env=env).stderr, "libcuda.so.1 is too old: it has no cuInit")


def test_loops_that_a_device_cannot_run_go_to_the_host(box: Sandbox) -> None:
    need_opencl(box)
    box.mesicc("--target=opencl", "--direct", "-DPLACEMENT=", FAULTS / "abilities.mc")
    env = build_faulty_driver(box, "libOpenCL")
    wanted = box.run("./a.out", env={"MC_DEVICE": "cpu"}).stdout
    for lack, reason, on_host in [
        ("room", "", list[int]()),
        ("cl_khr_fp64", "it has no doubles", [1, 2, 4]),
        ("cl_khr_int64_base_atomics", "it has no 64-bit atomics", [3, 4]),
    ]:
        output, profile = box.profiled("opencl", "./a.out", env=env | {"LACKS": lack})
        expect_equal(output, wanted, f"the output without {lack}")
        loops = profile["loops"]
        found = [at for at, loop in enumerate(loops) if loop["device"] == "cpu"]
        expect_equal(found, on_host, f"the loops on the host without {lack}")
        for at in on_host:
            expect_text(loops[at]["reason"], reason)
    mix = {"MC_DEVICE": "opencl+cpu", "MC_SHARES": "1+1", "LACKS": "cl_khr_fp64"}
    expect_equal(box.run("./a.out", env=env | mix).stdout, wanted, "the output of shared loops")

    box.mesicc("--target=opencl", "--direct", "-DPLACEMENT=device(gpu)", FAULTS / "abilities.mc")
    for lack, error in {
        "cl_khr_fp64": "error: this loop cannot run on the GPU: the device can run none",
        "1.2": "lacks OpenCL 1.2",
        "compiler": "lacks a compiler",
    }.items():
        result = box.attempt("./a.out", env=env | {"MC_DEVICE": "opencl", "LACKS": lack})
        expect_equal((result.returncode, result.stdout), (1, ""), f"the result without {lack}")
        expect_text(result.stderr, error)


FULL_DISK = """\
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

/* The kernel cache writes by this, and finds room for 100 bytes. */
ssize_t writev(int file, const struct iovec *pieces, int count)
{
    ssize_t room = 100 - lseek(file, 0, SEEK_CUR), wanted = pieces[count - 1].iov_len;
    return write(file, pieces->iov_base, wanted < room ? wanted : room);
}

int __real_main(void);

int __wrap_main(void)
{
    return __real_main() || setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
}
"""


def test_a_full_disk_leaves_no_part_of_a_file(box: Sandbox) -> None:
    need_opencl(box)
    box.write("prog.mc", SQUARES)
    box.write("full.c", FULL_DISK)
    box.mesicc("--target=opencl", "--direct", "prog.mc", "full.c", "-Wl,--wrap=main")
    env = {"MC_DEVICE": "opencl", "MC_CACHE": "1", "XDG_CACHE_HOME": str(box.folder / "out")}
    env["POCL_CACHE_DIR"] = str(box.folder / "pocl")
    box.write("out/old.json", "[]")
    box.write("out/target.json", "[]")
    (box.folder / "out/link.json").symlink_to("target.json")
    for variable, path in [
        ("MC_PROFILE", "out/new.json"),
        ("MC_TRACE", "out/old.json"),
        ("MC_TRACE", "out/link.json"),
        ("MC_PROFILE", "/dev/full"),
    ]:
        result = box.attempt("./a.out", env=env | {variable: path})
        expect_equal((result.returncode, result.stdout), (1, SQUARES_OUTPUT), f"{path}'s result")
        expect_text(result.stderr, f"{variable}: cannot write")
    expect((box.folder / "out/mesicc").is_dir(), "the cache was not tried")
    left = {"old.json": b"[]", "link.json": b"", "target.json": b""}
    expect_equal(box.files("out"), left, "the files")


def test_other_threads_cannot_hang_a_launch(box: Sandbox) -> None:
    box.mesicc("--direct", FAULTS / "awkward_threads.mc")
    result = box.attempt("timeout", "60", "./a.out", env={"MC_DEVICE": box.device})
    expect_equal((result.returncode, result.stdout), (1, "cancelled 2\n"), "the result")
    expect_text(result.stderr, "error: the block clause gives -1 threads")


def test_the_runtime_is_clean_under_thread_sanitizer(box: Sandbox) -> None:
    """OpenMP's library is not instrumented, so each CPU loop gets one thread."""
    wrapped = re.findall(r"^MC_WRAPPED\((\w+)", (ROOT / "rt/wrapped.def").read_text(), re.M)
    on_mock = mock_cuda(box)
    flags = ["-g1", "-fsanitize=thread", "-fopenmp", "-D_GNU_SOURCE", f"-I{ROOT}"]
    flags += [f"-Wl,--wrap={name}" for name in wrapped]
    box.run("cc", *flags, *sorted(ROOT.glob("rt/**/*.c")), FAULTS / "many_threads.c", "-lm")
    (box.folder / "out").mkdir()
    env = {"MC_DEVICE": "cuda+cpu+cuda:1", "MC_SHARES": "1+1+1,30+1+0", "MC_DEVICE_MEM": "8M"}
    env |= REPORTS | on_mock | {"OMP_NUM_THREADS": "1"}
    result = box.attempt("./a.out", env=env)
    if "unexpected memory mapping" in result.stderr:
        raise Skip("this ThreadSanitizer does not know this kernel's address space")
    expect(result.returncode == 0 and not result.stderr, excerpt(result.stderr))
    loops = json.loads((box.folder / REPORTS["MC_PROFILE"]).read_text())["loops"]
    expect_equal({loop["device"] for loop in loops}, {"cuda", "cuda:1", "cpu"}, "the devices")
    expect(any("pieces" in loop for loop in loops), "nothing is streamed")
