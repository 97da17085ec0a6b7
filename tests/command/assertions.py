"""An assertion that fails in a loop stops the program, as it stops the serial one."""

import signal

from harness.sandbox import Sandbox, expect_equal, expect_text

GUARDED_STORE = """\
#include <assert.h>
#include <stdio.h>

enum { N = 300 };
static int slots[N], out[N];

int main(void)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        slots[i] = i == 123 ? 1 << 30 : i;
#pragma mc parallel for CLAUSE
    for (int i = 0; i < N; i++) {
        assert(slots[i] < N && "100% sure");
        WORK;
    }
    printf("went on with %d and %ld\\n", out[N - 1], sum);
}
"""


def expect_abort(box: Sandbox, clause: str, work: str) -> None:
    box.write("prog.mc", GUARDED_STORE.replace("CLAUSE", clause).replace("WORK", work))
    box.mesicc("prog.mc")
    result = box.attempt("./a.out", env={"MC_DEVICE": box.device})
    expect_equal((result.returncode, result.stdout), (-signal.SIGABRT, ""), "the result")
    message = "prog.mc:14: main: Assertion `slots[i] < N && \"100% sure\"' failed."
    expect_text(result.stderr, message)


def test_a_failed_assertion_guards_what_follows(box: Sandbox) -> None:
    expect_abort(box, "", "out[slots[i]] = i")


def test_a_failed_assertion_in_a_reduction(box: Sandbox) -> None:
    expect_abort(box, "reduction(+: sum)", "sum += out[slots[i]]")
