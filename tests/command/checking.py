"""MC_CHECK finds what it should. That it raises no false alarm is tested on every program."""

from harness.sandbox import Result, Sandbox, expect, expect_equal, expect_text

FAULTS = """\
#include <stdio.h>
#include <stdlib.h>

enum { N = 400 };
struct body { int id; struct { float at[3]; } where; };

static void put(struct body *body, float x)
{
    body->where.at[1] = x; // put
}

int main(int argc, char **argv)
{
    int n = N, m = 5, *next = malloc(n * sizeof *next), counts[8] = {0};
    double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), (*grid)[m] = calloc(n, 8 * m);
    struct body *bodies = calloc(n, sizeof *bodies);
    long **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++)
        next[i] = i, rows[i] = calloc(m, sizeof **rows);
    next[300] = atoi(argv[argc - 1]);
    switch (argv[1][0]) {
    case 's':
#pragma mc parallel for // structs
        for (int i = 0; i < n; i++)
            put(&bodies[next[i]], i + 1);
        break;
    case 'r':
#pragma mc parallel for // read
        for (int i = 0; i < n; i++)
            a[i] = a[next[i]] * 0 + 1; // read here
        break;
    case 'g':
#pragma mc parallel for collapse(2) // grid
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                grid[next[i]][j] += 1;
        break;
    case 't':
#pragma mc parallel for // table
        for (int i = 0; i < n; i++)
            rows[i][next[i] == i ? 0 : next[i]] = i; // row
        break;
    case 'o':
#pragma mc parallel for
        for (int i = 0; i < 1000 * n; i++)
            rows[i][0] = i;
        break;
    case 'i':
#pragma mc parallel for
        for (int j = 0; j < m; j++) {
            b[j] = j + 1;
#pragma mc parallel for
            for (int i = 0; i < n; i++)
                grid[next[i]][j] = b[j] + i;
            b[j] = grid[0][j];
        }
        break;
    case 'm':
#pragma mc parallel for map(to: a[0:n - 50]) // map
        for (int i = 0; i < n - 50; i++)
            b[i] = a[next[i]]; // gather
        break;
    case 'e':
#pragma mc parallel for // end
        for (int i = 0; i <= n; i++)
            b[i] = 1; // too far
        break;
    case 'c':
#pragma mc parallel for reduction(+: counts[0:4]) // section
        for (int i = 0; i < n; i++)
            counts[next[i] == i ? i % 4 : next[i]]++;
        break;
    case 'h':
#pragma mc parallel for // hashed
        for (int i = 0; i < n; i++)
            counts[next[i] % 8] += i + 1;
        break;
    case 'p':
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            b[next[i]] = 2;
            if (i == 3)
                printf("once\\n");
        }
    }
}
"""

# Its kernels are edited to be wrong. Beside them, rounding has all the room that it can have.
SUMS = """\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct cell { int steps; float chaos, sum; };

int main(int argc, char **argv)
{
    int n = 300, spoilt = atoi(argv[argc - 1]);
    float *x = malloc(n * n * sizeof *x), total = 0;
    struct cell *cells = calloc(n, sizeof *cells);
    for (int i = 0; i < n * n; i++)
        x[i] = sinf(i) + (i % 2 ? 3 : -3);
#pragma mc parallel for // rows
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += x[i * n + k] * x[k] * (k + spoilt == 11111 && i == 7 ? 1 : -1);
        cells[i].sum = sum;
        cells[i].steps = i + (i + spoilt == 22222);
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        float z = 0.1f + i * 0.002f;
        int steps = 0;
        for (; steps < 500 && z < 0.974f; steps++)
            z = 3.9f * z - 3.9f * z * z;
        cells[i].steps = steps;
        cells[i].chaos = i ? z : sqrtf(-z);
    }
#pragma mc parallel for reduction(+: total) // total
    for (int i = 0; i < n * n; i++)
        total += i + spoilt == 333333 ? 0 : fabsf(x[i]);
    printf("%d\\n", total > 0);
}
"""


def line_of(source: str, mark: str) -> int:
    return [line.endswith(f"// {mark}") for line in source.split("\n")].index(True) + 1


def checked(box: Sandbox, device: str, *command: str) -> Result:
    return box.attempt(*command, env={"MC_CHECK": "1", "MC_DEVICE": device})


def expect_alarm(result: Result, *texts: str) -> None:
    for text in texts:
        expect_text(result.stderr, text)
    expect_equal(result.returncode, 1, "the exit status")


def test_races_and_stray_accesses_are_named(box: Sandbox) -> None:
    box.write("faults.mc", FAULTS)
    box.mesicc("faults.mc")

    def at(mark: str) -> str:
        return f"faults.mc:{line_of(FAULTS, mark)}: "

    alarms = {
        "s 7": [
            at("structs") + "error: a race",
            "two iterations of this loop write bodies[7].where.at[1]",
            at("put") + "note: the iteration i = 7 writes it",
            at("put") + "note: the iteration i = 300 writes it",
        ],
        "s 123456789": ["writes bodies[123456789].where.at[1], outside its allocation", at("put")],
        "r 350": ["writes a[350], which another reads", "i = 300 reads", "i = 350 writes"],
        "r -1": ["reads a[-1], outside its allocation, which holds a[0] to a[399]"],
        "g 9": [at("grid"), "grid[9][0]", "i = 9, j = 0 writes", "i = 300, j = 0 writes"],
        "t 5": [at("table"), "writes rows[300][5], outside", at("row")],
        "o 300": ["reads rows[400], outside its allocation"],
        "i 9": ["write grid[9][0]", "j = 0, i = 9 writes", "j = 0, i = 300 writes"],
        "m 350": [at("map"), "reads a[350], outside its map clause", at("gather")],
        "e 300": [at("end"), "writes b[400], outside", at("too far"), "i = 400 writes"],
        "c 4": [at("section"), "counts[4], outside its reduction clause"],
        "h 300": [at("hashed"), "a race", "counts[0]"],
    }
    for device in box.settings.devices:
        for words, texts in alarms.items():
            expect_alarm(checked(box, device, "./a.out", *words.split()), *texts)
        for words in ("s 300", "i 300", "m 349", "p 7"):
            result = checked(box, device, "./a.out", *words.split())
            expect_equal(result.stderr, "MC_CHECK: 1 launch passed\n", "the report")
            expect_equal(result.stdout, "once\n" if words == "p 7" else "", "the output")


def test_a_wrong_kernel_is_caught_amid_rounding(box: Sandbox) -> None:
    box.write("sums.mc", SUMS)
    box.mesicc("-O1", "--emit=out", "sums.mc")
    for path in [*box.folder.glob("out/*.cl"), *box.folder.glob("out/*.cu")]:
        code = path.read_text()
        for number in ("11111", "22222", "333333"):
            expect(number in code, f"{path.name} has no {number}")
            code = code.replace(number, "-" + number)
        path.write_text(code)
    box.run("make", "-C", "out")

    def at(mark: str) -> str:
        return f"sums.mc:{line_of(SUMS, mark)}: error: after this loop, "

    expect_text(checked(box, box.device, "out/sums", "0").stderr, "3 launches passed")
    for spoilt, texts in {
        "-11112": [at("rows") + "cells[7].sum is ", "rounding explains"],
        "-22230": [at("rows") + "cells[8].steps is 9 on ", "but 8 in the serial run"],
        "-333340": [at("total") + "total is "],
    }.items():
        expect_alarm(checked(box, box.device, "out/sums", spoilt), *texts)
