"""What MC_PROFILE says of bytes, bandwidth and the causes of copies."""

import re

from harness.sandbox import Sandbox, expect, expect_equal, expect_text

WASTEFUL = """\
#include <stdio.h>
#include <stdlib.h>

void look(const double *x);

int main(void)
{
    int n = 4096;
    double *u = calloc(n, sizeof *u), *v = calloc(n, sizeof *v), sum = 0;
    for (int step = 0; step < 6; step++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            v[i] = u[i] + 1;
        for (int i = 0; i < n; i++)
            sum += v[i];
        for (int i = 0; i < n / 2; i++)
            u[i] = step;
    }
    for (int step = 0; step < 3; step++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            u[i] += 1;
        look(u);
    }
    printf("%g\\n", sum);
}
"""
ARRAY_BYTES = 4096 * 8


def test_repeated_copies_name_their_host_lines(box: Sandbox) -> None:
    box.write("waste.mc", WASTEFUL)
    box.write("look.c", "void look(const double *x) { (void)x; }\n")
    box.mesicc("waste.mc", "look.c")
    profile = box.profiled(box.device, "./a.out")[1]
    keys = ("file", "line", "array", "to", "times", "bytes")
    expect_equal(
        sorted(tuple(copy[key] for key in keys) for copy in profile["repeated_copies"]),
        [
            ("waste.mc", 14, "v", "host", 6, 6 * ARRAY_BYTES),
            ("waste.mc", 16, "u", "device", 6, 3 * ARRAY_BYTES),
            ("waste.mc", 23, "u", "device", 2, 2 * ARRAY_BYTES),
            ("waste.mc", 23, "u", "host", 3, 3 * ARRAY_BYTES),
        ],
        "the list of repeated copies",
    )
    expect_equal(profile["loops"][0]["touched_bytes"], 6 * 2 * ARRAY_BYTES, "the bytes touched")
    for key in ("to_device_bytes", "to_host_bytes"):
        expect_equal(sum(loop[key] for loop in profile["loops"]), profile[key], f"the sum of {key}")

    table = box.run("./a.out", env={"MC_DEVICE": box.device, "MC_PROFILE": "1"}).stderr
    row = r"waste.mc:11 +\S+ +6 +[\d.]+ +114.7 kB +196.6 kB +393.2 kB +[\d.]+ +\d+% of \d+"
    expect(re.search(row, table), f"the table is:\n{table}")
    expect(re.search(r"waste.mc:14 +v +host +6 +196.6 kB", table), f"the table is:\n{table}")
    expect_text(table, "the peak is")
