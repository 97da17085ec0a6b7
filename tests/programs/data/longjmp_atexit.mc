// Data is current after a longjmp, and in an exit handler that was registered before the first launch.
// SANITIZE
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 900 };
static int data[N];
static jmp_buf retry;

static void advance(int add)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 2 * data[i] + add + i % 3;
}

static void attempt(int round)
{
    advance(round);
    if (round < 3)
        longjmp(retry, 1);
    printf("finished %d\n", data[5]);
}

static void at_end(void)
{
    printf("at_exit %d\n", data[N - 1]);
    advance(7);
    printf("after_exit_loop %d\n", data[10]);
}

int main(void)
{
    static int round;
    atexit(at_end);
    if (setjmp(retry)) {
        printf("caught %d\n", data[10]);
        data[10] += 100;
    }
    attempt(round++);
    advance(1);
    return 0;
}
