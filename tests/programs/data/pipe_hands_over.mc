// A byte written to a pipe lets another thread read a loop's results.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 4096 };
static int data[N], request[2], reply[2];

static void *consume(void *unused)
{
    char byte;
    if (read(request[0], &byte, 1) == 1 && write(reply[1], &data[N / 2], sizeof *data) < 0)
        perror("write");
    return unused;
}

int main(void)
{
    pthread_t consumer;
    if (pipe(request) || pipe(reply) || pthread_create(&consumer, NULL, consume, NULL))
        return 1;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = i;
    int seen;
    if (write(request[1], "x", 1) != 1 || read(reply[0], &seen, sizeof seen) != sizeof seen)
        return 1;
    printf("%d\n", seen);
    return pthread_join(consumer, NULL);
}
