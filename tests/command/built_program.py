"""What a built program does with its environment, and what its profile shows."""

import math

from command.common import SQUARES
from harness.sandbox import ROOT, Sandbox, expect, expect_equal, expect_text

COUNTED = """\
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]), *marks = calloc(n + 1, sizeof *marks), count = 0;
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        marks[i] += 1;
    for (int i = 0; i <= n; i++)
        count += marks[i];
    printf("%d\\n", count);
}
"""


def test_block_size_follows_the_count(box: Sandbox) -> None:
    box.write("prog.mc", COUNTED)
    box.mesicc("prog.mc")
    expect_equal(box.profiled(box.device, "./a.out", "0")[0], "0\n", "the output for 0")
    for n, threads in {1: 1, 7: 1, 8: 1, 100: 12, 8191: 1023, 8192: 1024, 10**6: 1024}.items():
        output, profile = box.profiled(box.device, "./a.out", str(n))
        expect_equal(output, f"{n}\n", "the output")
        expect_equal(math.prod(profile["loops"][0]["block"]), threads, f"the block for {n}")


def test_a_bad_device_is_an_error(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("--target=opencl", "prog.mc")
    for device in ("abacus", "cuda", "opencl:99", "opencl:x", "opencl:-1"):
        result = box.attempt("./a.out", env={"MC_DEVICE": device})
        expect_equal((result.returncode, result.stdout), (1, ""), f"the result on {device}")
        expect_text(result.stderr, "MC_DEVICE")


def test_profile_as_a_table(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("prog.mc")
    result = box.run("./a.out", env={"MC_DEVICE": box.device, "MC_PROFILE": "1"})
    expect_equal(result.stdout, "9801\n", "the output")
    expect_text(result.stderr, "prog.mc:11")


def test_more_repeats_move_no_more_bytes(box: Sandbox) -> None:
    reduction_bytes = {"dot": 8, "histogram": 1024}
    for source in sorted(ROOT.glob("bench/workloads/*.mc")):
        box.mesicc("-O2", source)
        few, many = (box.profiled(box.device, "./a.out", "67", n)[1] for n in ("2", "20"))
        expect_equal(many["loops"][0]["launches"], 20, f"{source.stem}'s count of launches")
        for key in ("to_device_bytes", "to_host_bytes"):
            allowed = few[key] + 18 * reduction_bytes.get(source.stem, 0)
            expect(many[key] <= allowed, f"{source.stem}: {key} is {few[key]}, then {many[key]}")


def test_benchmark_check_sees_one_wrong_element(box: Sandbox) -> None:
    box.run("cc", ROOT / "bench/compare.c", "-o", "compare", "-lm")
    box.mesicc(ROOT / "bench/workloads/saxpy.mc")
    for device in ("cpu", box.device):
        box.profiled(device, "./a.out", "5000", "2", env={"BENCH_RESULT": device})
    box.run("./compare", "cpu", box.device)
    box.write("spoiled", box.files()["cpu"][:-4] + bytes(4))
    expect_text(box.attempt("./compare", "cpu", "spoiled").stderr, "element 4999 is 0")


def test_cpu_target_has_no_kernels(box: Sandbox) -> None:
    box.write("prog.MC", COUNTED)
    box.mesicc("--target=cpu", "--emit=out", "prog.MC")
    host_file = box.files("out")["prog.host.c"].decode()
    expect("mc_choice" not in host_file, "the host file describes kernels")
    box.mesicc("--target=cpu", "prog.MC")
    expect_equal(box.profiled("cpu", "./a.out", "9")[0], "9\n", "the output")
    if box.device != "cpu":
        result = box.attempt("./a.out", "9", env={"MC_DEVICE": box.device})
        expect_text(result.stderr, "built without it")


def test_a_large_file_without_loops_goes_unguarded(box: Sandbox) -> None:
    helpers = "".join(f"int get{k}(int *a) {{ return a[{k} % 7] + a[99]; }}\n" for k in range(400))
    box.write("large.mc", helpers)
    box.write("prog.mc", "int get9(int *a);\n" + COUNTED.replace(", count);", ", get9(marks));"))
    expect_text(box.mesicc("--explain", "-c", "large.mc").stdout, "large and has no annotation")
    box.mesicc("prog.mc", "large.o")
    expect_equal(box.profiled(box.device, "./a.out", "100")[0], "2\n", "the output")
