// A forked child, which cannot use its parent's device, still reads the results of earlier loops.
// SANITIZE
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 3000 };
static int data[N];

static void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 2 * data[i] + i % 101;
}

int main(void)
{
    advance();
    advance();
    pid_t child = fork();
    if (child == 0) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += (long)data[i] * (i + 1);
        printf("child %ld\n", sum);
        fflush(stdout);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return 1;
    advance();
    printf("status %d\nparent %d\n", status, data[N - 1]);
    return 0;
}
