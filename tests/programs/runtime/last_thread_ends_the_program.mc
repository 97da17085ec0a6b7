// After pthread_exit in main, the program ends with its last thread, although a driver's live on.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 700 };
static int data[N];
static pthread_t first;

static void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 5 * data[i] + i;
}

static void at_end(void)
{
    printf("%d\n", data[N - 1]);
}

static void *work(void *unused)
{
    pthread_join(first, NULL);
    advance();
    return unused;
}

int main(void)
{
    pthread_t thread;
    first = pthread_self();
    atexit(at_end);
    advance();
    if (pthread_create(&thread, NULL, work, NULL))
        return 1;
    pthread_exit(NULL);
}
