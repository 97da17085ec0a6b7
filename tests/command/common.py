"""A small program and a mock GPU, for tests that are about the command."""

from harness.compare import check_on_device
from harness.sandbox import ROOT, Env, Sandbox, expect_equal

MOCK_CUDA = ROOT / "tests/unit/mock/libcuda.c"

SQUARES = """\
#include <stdio.h>

#ifndef N
#define N 100
#endif

static long squares[N];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        squares[i] = (long)i * i;
    printf("%ld\\n", squares[N - 1]);
    return 0;
}
"""
SQUARES_OUTPUT = "9801\n"

FILL = """\
void fill(long *squares, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        squares[i] = (long)i * i;
}
"""
CALLS_FILL = """\
#include <stdio.h>
#include <stdlib.h>

void fill(long *squares, int n);

int main(void)
{
    long *squares = malloc(100 * sizeof *squares);
    fill(squares, 100);
    printf("%ld\\n", squares[99]);
    free(squares);
}
"""


def expect_runs(box: Sandbox, program: str, wanted: str = SQUARES_OUTPUT) -> None:
    """It prints this, and its loops run on the device."""
    output, profile = box.profiled(box.device, box.folder / program)
    expect_equal(output, wanted, "the output")
    check_on_device(box.device, profile)


def mock_cuda(box: Sandbox) -> Env:
    """Builds the mock of CUDA's driver, and gives the variables that make programs load it."""
    box.run("cc", "-shared", "-fPIC", f"-I{ROOT}", MOCK_CUDA, "-o", "libcuda.so.1")
    return {"LD_LIBRARY_PATH": str(box.folder)}
