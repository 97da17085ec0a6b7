// An assertion that fails in a kernel aborts the program, and guards the code that follows it.
// OCLGRIND
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static int slots[N], out[N];

static void on_abort(int number)
{
    (void)number;
    puts("aborted");
    exit(0);
}

int main(void)
{
    signal(SIGABRT, on_abort);
    for (int i = 0; i < N; i++)
        slots[i] = i == 123 ? 1 << 30 : i;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        assert(slots[i] < N);
        out[slots[i]] = i;
    }
    printf("went on to %d\n", out[N - 1]);
}
