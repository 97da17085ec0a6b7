// A child runs its loops on the host, after its parent has used both the device and the CPU's threads.
// HOST: a driver does not survive fork
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 5000 };

static void advance(int *data)
{
#pragma mc parallel for device(cpu)
    for (int i = 0; i < N; i++)
        data[i] += i % 5;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 2 * data[i] + 1;
}

int main(void)
{
    int *data = calloc(N, sizeof *data), status;
    advance(data);
    if (fork() == 0) {
        advance(data);
        printf("child %d\n", data[N - 1]);
        free(data);
        exit(0);
    }
    wait(&status);
    advance(data);
    printf("parent %d %d\n", data[N - 2], status);
}
