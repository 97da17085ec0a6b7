"""MC_DEVICE_MEM, as a user meets it, and the two samples that read files."""

import math
import re

from harness.sandbox import ROOT, Sandbox, expect, expect_equal, expect_text

SUM_GATHER_PRODUCT = """\
#include <stdio.h>

enum { N = 20000, SIDE = 256 };
static float x[N], y[N], a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];
static int order[N];

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++) {
        x[i] = 1.0f / (i + 1);
        order[i] = i * 7 % N;
        a[i % SIDE][i % 251] = b[i % 241][i % SIDE] = i % 5;
    }
    float sum = 0;
    if (*argv[1] == 's') {
#pragma mc parallel for reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += x[i];
    } else if (*argv[1] == 'g') {
#pragma mc parallel for PLACE
        for (int i = 0; i < N; i++)
            y[i] = x[order[i]];
    } else {
#pragma mc parallel for
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++)
                for (int k = 0; k < SIDE; k++)
                    c[i][j] += a[i][k] * b[k][j];
    }
    printf("%a %a %a\\n", sum, y[N - 1], c[200][250]);
}
"""


def test_loops_under_a_cap(box: Sandbox) -> None:
    source = box.write("loops.mc", SUM_GATHER_PRODUCT)
    box.mesicc(source, "-DPLACE=", "-o", "anywhere")
    small = {"MC_DEVICE": box.device, "MC_DEVICE_MEM": "16K"}

    sums = [box.profiled(box.device, "./anywhere", "sum", env=small | {"MC_PIPELINE": mode})
            for mode in "110"]
    expect_equal(len({output for output, _ in sums}), 1, "the number of different sums")
    expect(sums[0][1]["loops"][0]["pieces"] > 5, f"it was not streamed: {sums[0][1]}")

    whole, _ = box.profiled(box.device, "./anywhere", "product")
    output, profile = box.profiled(box.device, "./anywhere", "product",
                                   env={"MC_DEVICE_MEM": "192K"})
    expect_equal(output, whole, "the streamed product")
    expect_text(profile["loops"][0]["kernel"], "tiled")

    result = box.run("./anywhere", "gather", env=small)
    expect_text(result.stderr, "loops.mc:20: note: this loop runs on the CPU: its data")
    box.mesicc(source, "-DPLACE=device(gpu)", "-o", "on_gpu")
    refused = box.attempt("./on_gpu", "gather", env=small)
    expect_equal(refused.returncode, 1, "the status")
    expect_text(refused.stderr, "all of 'x'")
    (needed,) = re.findall(r"needs (\d+) bytes", refused.stderr)
    expect(80000 <= int(needed) < 81000, f"it asks for {needed} bytes")
    enough = box.run("./on_gpu", "gather", env=small | {"MC_DEVICE_MEM": needed})
    expect_equal(enough.stdout, result.stdout, "the output with what it asked for")

    for name, values in {"MC_DEVICE_MEM": ["0", "-4", "1.5G", "4T", "M", "8 M", "9" * 20],
                         "MC_PIPELINE": ["off"], "MC_CHECK": ["no"], "MC_TRACE": ["1"]}.items():
        for value in values:
            bad = box.attempt("./anywhere", "sum", env=small | {name: value})
            expect_equal((bad.returncode, bad.stdout), (1, ""), f"the outcome of {value}")
            expect_text(bad.stderr, f"{name} is '{value}'")


def test_wordcount_equals_wc(box: Sandbox) -> None:
    box.mesicc(ROOT / "samples/wordcount.mc", "-O2", "-o", "wordcount")
    line = "  na\u00efve\twords,\vand\fmore\r\n\nend".encode()
    for text in [b"", b"x", b"\n", (line * 200)[:4096], line * 400_001]:
        box.write("a text", text)
        wanted = box.run("wc", "a text", env={"LC_ALL": "C"}).stdout
        output, _ = box.profiled(box.device, "./wordcount", "a text", env={"MC_DEVICE_MEM": "4M"})
        expect_equal(output, wanted, "the output")
    for path in ["missing", "/proc/version"]:
        expect_equal(box.attempt("./wordcount", path).returncode, 1, f"the status for {path}")


def test_fft_keeps_only_short_waves(box: Sandbox) -> None:
    def ripple(x: int, y: int) -> float:
        return 30 * math.cos(2 * math.pi * (x / 4 + y / 8))

    box.mesicc(ROOT / "samples/fft.mc", "-O2", "-lm", "-o", "fft")
    places = [(x, y) for y in range(32) for x in range(256)]
    pixels = bytes(round(100 + 60 * math.sin(math.pi * x / 128) + ripple(x, y)) for x, y in places)
    box.write("in.pgm", b"P5\n# waves\n256 32\n255\n" + pixels)
    box.profiled(box.device, "./fft", "in.pgm", "out.pgm")
    header, _, result = box.files()["out.pgm"].partition(b"255\n")
    expect_equal(header, b"P5\n256 32\n", "the header")
    errors = [abs(grey - 128 - ripple(*at)) for grey, at in zip(result, places, strict=True)]
    expect(max(errors) < 2, f"a pixel is {max(errors)} grey levels off")

    box.write("short.pgm", b"P5 256 32 255\n" + pixels[:-1])
    expect_text(box.attempt("./fft", "short.pgm", "out.pgm").stderr, "ends before its last pixel")
