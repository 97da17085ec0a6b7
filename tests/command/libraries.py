"""Libraries serve C++ and Python on their own arrays, and mc.h keeps those on the device."""

import shutil
import sys
from pathlib import Path

from command.common import CALLS_FILL, FILL, expect_runs
from harness.sandbox import (ROOT, Sandbox, Skip, expect, expect_equal, expect_text, require,
                             target_option)

STEPS = """\
#include <stdlib.h>

void step(int n, int *x)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] += i;
}

long total(int n, const int *x)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

int *make(int n)
{
    return calloc(n, sizeof(int));
}

int pick(const int *x, int at)
{
    int index[1] = {at}, picked[1];
#pragma mc parallel for
    for (int i = 0; i < 1; i++)
        picked[i] = x[index[i]];
    return picked[0];
}
"""

KEEPS = """\
#include <cstdio>
#include <mc.h>
#include <vector>

extern "C" void step(int n, int *x);
extern "C" long total(int n, const int *x);
extern "C" int pick(const int *x, int at);

int main()
{
    std::vector<int> x(1000);
    mc_keep(x.data(), 4000);
    for (int round = 0; round < 50; round++)
        step(1000, x.data());
    mc_to_host(&x[7], 4);
    std::printf("%d %d ", x[7], pick(x.data(), 999));
    x[7] = -1;
    mc_to_device(&x[7], 4);
    step(1000, x.data());
    std::printf("%ld ", total(1000, x.data()));
    step(1000, x.data());
    mc_release(x.data());
    std::printf("%d\\n", x[7]);
}
"""
KEEPS_OUTPUT = "350 49950 25474149 13\n"


def runtime_folder(box: Sandbox) -> Path:
    return box.settings.mesicc.parent / "lib/mesicc"


def build_steps(box: Sandbox, *options: str) -> None:
    box.write("steps.mc", STEPS)
    box.mesicc("-O0", "-shared", "-fPIC", "steps.mc", "-o", "libsteps.so", *options)


def test_cxx_keeps_a_vector_on_the_device(box: Sandbox) -> None:
    build_steps(box)
    box.write("main.cpp", KEEPS)
    box.run(require("c++"), "-Wall", "-Wextra", "-Werror", "-I", runtime_folder(box), "-c",
            "main.cpp")
    box.run("c++", "main.o", "./libsteps.so")
    expect_runs(box, "a.out", KEEPS_OUTPUT)
    profile = box.profiled(box.device, "./a.out")[1]
    expect(profile["to_device_bytes"] < 5000 and profile["to_host_bytes"] < 9000, f"{profile}")

    box.run("cc", "-c", "-x", "c", "steps.mc")
    box.run("c++", "main.o", "steps.o", "-o", "serial")
    expect_equal(box.run("./serial").stdout, KEEPS_OUTPUT, "the serial output")


def test_the_numpy_sample_moves_a_number_for_each_step(box: Sandbox) -> None:
    pythons = [each for each in (sys.executable, "/usr/bin/python3")
               if Path(each).exists() and box.attempt(each, "-c", "import numpy").returncode == 0]
    if not pythons:
        raise Skip("NumPy is not installed")
    shutil.copytree(ROOT / "samples/numpy", box.folder, dirs_exist_ok=True)
    box.run("make", f"MESICC={box.settings.mesicc} {target_option([box.device])}")
    output, profile = box.profiled(box.device, pythons[0], "heat.py", "40", "100")
    expect_text(output, "NumPy agrees")
    expect_equal([loop["device"] for loop in profile["loops"]], [profile["device"]] * 2, "devices")
    expect(profile["to_device_bytes"] < 3 * 8 * 40 * 40, f"{profile}")


def test_the_cublas_sample_gives_the_serial_result(box: Sandbox) -> None:
    cuda = Path(require("nvcc")).resolve().parents[1]
    if not (cuda / "lib64/libcublas.so").exists():
        raise Skip("cuBLAS is not installed")
    shutil.copytree(ROOT / "samples/cublas", box.folder, dirs_exist_ok=True)
    box.run("make", f"MESICC={box.settings.mesicc} {target_option([box.device])}", f"CUDA={cuda}")
    box.run("cc", "-x", "c", "power.mc", "-I", runtime_folder(box), f"-I{cuda}/include",
            f"-L{cuda}/lib64", f"-Wl,-rpath,{cuda}/lib64", "-lcublas", "-lm", "-o", "serial")
    output, profile = box.profiled(box.device, "./power", "300")
    expect_equal(output, box.run("./serial", "300").stdout, "the output")
    vector_bytes = 8 * 300
    expect(profile["to_device_bytes"] + profile["to_host_bytes"] < 2 * vector_bytes, f"{profile}")


def test_a_caller_loads_two_frees_their_memory_and_closes_them(box: Sandbox) -> None:
    build_steps(box)
    shutil.copy(box.folder / "libsteps.so", box.folder / "libother.so")
    box.write("main.c", """\
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    for (int round = 0; round < 4; round++) {
        void *library = dlopen(round % 2 ? "./libsteps.so" : "./libother.so", RTLD_NOW);
        int *(*make)(int) = dlsym(library, "make");
        int (*pick)(const int *, int) = dlsym(library, "pick");
        void (*step)(int, int *) = dlsym(library, "step");
        int n = round < 2 ? 300 : 3000, *x = realloc(make(n), 2 * n * sizeof *x);
        for (int i = 0; i < 2 * n; i++)
            x[i] = 1;
        step(2 * n, x);
        printf("%d ", pick(x, 2 * n - 1));
        free(x);
        dlclose(library);
    }
}
""")
    box.run("cc", "main.c", "-ldl")
    for device in (box.device, "cpu"):
        result = box.run("./a.out", env={"MC_DEVICE": device})
        expect_equal(result.stdout, "600 600 6000 6000 ", f"the output on {device}")


def test_a_program_and_its_libraries_share_one_runtime(box: Sandbox) -> None:
    box.write("fill.mc", FILL)
    repeated = "for (int k = 0; k < 9; k++) fill(squares, 100), step(200, (int *)squares);"
    box.write("main.mc", "void step(int n, int *x);\n" + CALLS_FILL.replace(
        "fill(squares, 100);", repeated + " fill(squares, 100);"))
    box.mesicc("-c", "main.mc")
    box.mesicc("-fPIC", "-c", "fill.mc")
    build_steps(box, "-Wl,-Bsymbolic-functions")
    box.write("exports", "{ global: *fill; local: *; };")
    for flag in ("-Wl,-Bsymbolic", "-Wl,--exclude-libs,ALL", "-Wl,--version-script=exports"):
        box.mesicc("-shared", flag, "fill.o", "-o", "libfill.so")
        box.mesicc("main.o", "./libfill.so", "./libsteps.so")
        output, profile = box.profiled(box.device, "./a.out")
        expect_equal(output, "9801\n", f"the output with {flag}")
        if flag == "-Wl,-Bsymbolic":
            expect_equal([loop["launches"] for loop in profile["loops"]], [10, 9], "the launches")
            expect_equal(profile["to_device_bytes"], 0, "the count of bytes sent")

    symbols = box.run("nm", "-D", "--defined-only", "-j", "libsteps.so").stdout.split()
    ours = ("mc_", "_", "acc_")
    exported = sorted(name for name in symbols if not name.startswith(ours))
    expect_equal(exported, ["make", "pick", "step", "total"], "what else is exported")
