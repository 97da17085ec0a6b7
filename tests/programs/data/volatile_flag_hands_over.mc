// A thread waits for a volatile flag in the same loop that then reads another's results.
#include <pthread.h>
#include <stdio.h>

enum { N = 4096 };
static int data[N];
static volatile int is_waiting, is_ready;

static void *consume(void *sum)
{
    for (int i = 0; i < N; i++) {
        is_waiting = i + 1;
        while (!is_ready)
            continue;
        *(long *)sum += data[i];
    }
    return NULL;
}

int main(void)
{
    long sum = 0;
    pthread_t consumer;
    pthread_create(&consumer, NULL, consume, &sum);
    while (!is_waiting)
        continue;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = i;
    is_ready = 1;
    while (is_waiting < N)
        continue;
    pthread_join(consumer, NULL);
    printf("%ld\n", sum);
}
