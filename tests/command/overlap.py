"""What a built program does about time: its trace, its kernel cache, its start and small loops."""

import json
import os
from pathlib import Path
from typing import Any

from command.common import SQUARES, SQUARES_OUTPUT, mock_cuda
from harness.sandbox import ROOT, Env, Sandbox, expect, expect_equal, expect_text

CHAINS = """\
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 1 << 19 };

static void advance(unsigned *values, int steps)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        for (int step = 0; step < steps; step++)
            values[i] = 5 * values[i] + i;
}

int main(void)
{
    unsigned *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), sum = 0;
    setlocale(LC_ALL, "");
    advance(a, 9);
    advance(b, 8);
    advance(a, 7);
#pragma mc parallel for device(cpu) reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i] ^ b[i];
    printf("%u %.1f\\n", sum, 0.5);
    return chdir("/");
}
"""


def decimal_comma(box: Sandbox) -> Env:
    """Makes a locale that would spoil JSON's numbers. localedef warns of its missing parts."""
    box.write("comma.txt", 'LC_NUMERIC\ndecimal_point ","\ngrouping -1\nEND LC_NUMERIC\n')
    box.attempt("localedef", "--force", "--inputfile=comma.txt", "./comma")
    return {"LOCPATH": str(box.folder), "LC_NUMERIC": "comma", "LC_ALL": "", "LANG": "C"}


def test_the_trace_has_a_row_for_each_stream(box: Sandbox) -> None:
    name = 'a "b".mc'
    box.write(name, CHAINS)
    box.mesicc(name)
    locale = decimal_comma(box)
    wanted = box.run("./a.out", env={"MC_DEVICE": "cpu"} | locale).stdout
    expect_text(wanted, "0,5")
    output, profile = box.profiled(box.device, "./a.out", env={"MC_TRACE": "trace.json"} | locale)
    expect_equal(output, wanted, "the output")
    events = json.loads((box.folder / "trace.json").read_text())["traceEvents"]
    rows = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    devices = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    bars = sorted((e for e in events if e["ph"] == "X"), key=lambda e: float(e["ts"]))

    def named(text: str) -> list[Any]:
        return [bar for bar in bars if bar["name"] == text]

    def places(text: str) -> list[tuple[str, str]]:
        return [(devices[bar["pid"]], rows[bar["tid"]]) for bar in named(text)]

    expect_equal(places(f"{name}:23"), [("cpu", "main thread")], "the rows of the CPU's loop")
    expect_equal(places("upload"), [(box.device, "upload stream")] * 2, "the uploads' rows")
    for bar_name, key in {"upload": "to_device_bytes", "download": "to_host_bytes"}.items():
        expect_equal(sum(bar["args"]["bytes"] for bar in named(bar_name)), profile[key], key)
    kernels = named(f"{name}:10")
    expect_equal(len(kernels), 3, "the count of kernels")
    chain = [named("upload")[0], kernels[0], kernels[2]]
    for before, after in zip(chain, chain[1:]):
        expect(before["ts"] + before["dur"] <= after["ts"] + 5, f"{after} starts within {before}")

    result = box.attempt("./a.out", env={"MC_DEVICE": "cpu", "MC_TRACE": "no/such.json"} | locale)
    expect_equal((result.returncode, result.stdout), (1, wanted), "the result with a bad path")
    expect_text(result.stderr, "MC_TRACE: cannot write")


def test_opencl_kernels_are_cached(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("--target=opencl", "--direct", "prog.mc")
    cache = box.folder / "deep/er/mesicc"
    env = {"XDG_CACHE_HOME": str(cache.parent), "POCL_CACHE_DIR": str(box.folder / "pocl")}

    def entries_after_run(setting: str = "1") -> dict[Path, int]:
        result = box.run("./a.out", env=env | {"MC_DEVICE": "opencl", "MC_CACHE": setting})
        expect_equal((result.stdout, result.stderr), (SQUARES_OUTPUT, ""), "the output")
        return {path: path.stat().st_ino for path in cache.glob("*")}

    expect_equal(entries_after_run("0"), {}, "the cache when it is turned off")
    first = entries_after_run()
    [entry] = first
    expect_equal([os.stat(p).st_mode & 0o77 for p in (cache, entry)], [0, 0], "others' rights")
    expect_equal(entries_after_run(), first, "the cache after a hit")
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-99], whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]):
        entry.write_bytes(damaged)
        entries_after_run()
        expect(entry.read_bytes() != damaged, "a damaged entry is kept")
    entry.unlink()
    cache.chmod(0o777)
    expect_equal(entries_after_run(), {}, "a cache that others can write")


STARTS = """\
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rt/mc_rt.h"

MC_HAS_CUDA_CODE

int main(int argc, char **argv)
{
    if (argc > 9) {
        NOTICE;
    }
    void *volatile data = malloc(atol(argv[1]));
    int threads = -2;
    for (DIR *tasks = opendir("/proc/self/task"); readdir(tasks);)
        threads++;
    /* By now the thread may have finished. */
    puts(threads > 1 || dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) ? "early" : "late");
    free(data);
    while (argc > 2 && !dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD))
        usleep(1000);
    if (argc > 2)
        pthread_exit(NULL);
}
"""


def test_cuda_starts_early_unless_the_program_could_notice(box: Sandbox) -> None:
    on_mock = mock_cuda(box)
    box.write("starts.c", STARTS)
    small, large = "100", "100000000"

    def start(device: str, *args: str) -> str:
        env = on_mock | {"MC_DEVICE": device}
        return box.run("./a.out", *args, env=env).stdout.strip()

    for notice in ("fork()", "daemon(0, 0)", 'setenv("A", "b", 1)'):
        box.mesicc("-w", f"-I{ROOT}", f"-DNOTICE={notice}", "starts.c")
        expect_equal(start("cuda", large), "late", f"the start beside {notice}")
    box.write("forks.c", "#include <unistd.h>\nint forks(void) { return fork(); }\n")
    box.mesicc("-shared", "-fPIC", "-Wl,-z,now", "forks.c", "-o", "libforks.so")
    box.mesicc(f"-I{ROOT}", "-DNOTICE=int forks(void); forks()", "starts.c", "-L.", "-lforks")
    expect_equal(start("cuda", large), "late", "the start beside a library that forks")
    box.mesicc(f"-I{ROOT}", "-DNOTICE=", "starts.c")
    for device, size, wanted in [
        ("cuda", small, "early"),
        ("", large, "early"),
        ("", small, "late"),
        ("cpu", large, "late"),
    ]:
        expect_equal(start(device, size), wanted, f"the start on '{device}' with {size} bytes")
    expect_equal(start("cpu+cuda:1", small, "wait"), "early", "the start that is waited for")


SIZED = """\
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    unsigned a[64] = {0};
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        for (int k = i; k < n; k++)
            a[i] = 3 * a[i] + k;
#pragma mc parallel for
    for (int i = 0; i < 64; i++) {
    again:
        if ((a[i] /= 2) > 9)
            goto again;
    }
    printf("%u\\n", a[0]);
}
"""


def test_a_small_loop_stays_on_the_host(box: Sandbox) -> None:
    """Built for no device that is here, so only the reason shows that none was looked for."""
    box.write("prog.mc", SIZED)
    box.mesicc("--target=opencl", "prog.mc")
    env = {"OCL_ICD_VENDORS": str(box.folder), "OCL_ICD_FILENAMES": "", "OMP_NUM_THREADS": "3"}
    for n, is_small, threads in (("9", True, 1), ("2000", True, 3), ("100000", False, 3)):
        counted, unbounded = box.profiled("", "./a.out", n, env=env)[1]["loops"]
        expect_equal("too small" in counted.get("reason", ""), is_small, f"smallness for {n}")
        expect_equal(counted["grid"][0], threads, f"the threads for {n}")
        expect_equal((unbounded.get("reason"), unbounded["grid"][0]), (None, 3), "a goto's loop")
