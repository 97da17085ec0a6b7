// One thread is cancelled while it launches, and another holds a stream while the runtime fails.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 1 << 20 };
static int values[N];

static void count_up(int threads)
{
#pragma mc parallel for block(threads)
    for (int i = 0; i < N; i++)
        values[i]++;
}

static void *be_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    count_up(64);
    pthread_testcancel();
    return unused;
}

static void *read_for_ever(void *stream)
{
    fgetc(stream);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    void *result;
    if (pthread_create(&thread, NULL, be_cancelled, NULL) || pthread_join(thread, &result))
        return 2;
    count_up(64);
    printf("%s %d\n", result == PTHREAD_CANCELED ? "cancelled" : "ended", values[N - 1]);

    int ends[2];
    FILE *stream = pipe(ends) ? NULL : fdopen(ends[0], "r");
    if (!stream || pthread_create(&thread, NULL, read_for_ever, stream))
        return 2;
    while (ftrylockfile(stream) == 0) {
        funlockfile(stream);
        usleep(1000);
    }
    count_up(-1);
}
