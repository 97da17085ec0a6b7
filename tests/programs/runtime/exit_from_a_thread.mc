// A handler can launch a loop that has never run when another thread than the first calls exit.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 700 };
static int data[N];

static void at_end(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 5 * data[i] + 1;
    printf("%d\n", data[N - 1]);
}

static void *work(void *unused)
{
    (void)unused;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = i;
    exit(0);
}

int main(void)
{
    pthread_t thread;
    atexit(at_end);
    return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
