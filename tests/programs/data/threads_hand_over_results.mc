// One thread's results reach another through a lock, and through an atomic flag.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { N = 2000, ROUNDS = 5 };
static atomic_int turn;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int tally[N];

static void advance(int *data, int add)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = (data[i] + add + i) % 1009;
}

static void add_under_lock(int add)
{
    pthread_mutex_lock(&lock);
    advance(tally, add);
    pthread_mutex_unlock(&lock);
}

static void *produce(void *data)
{
    for (int round = 0; round < ROUNDS; round++) {
        while (turn != 2 * round)
            sched_yield();
        advance(data, round);
        turn++;
        add_under_lock(1);
    }
    return NULL;
}

int main(void)
{
    int data[N] = {0};
    pthread_t producer;
    if (pthread_create(&producer, NULL, produce, data))
        return 1;
    for (int round = 0; round < ROUNDS; round++) {
        while (atomic_load(&turn) != 2 * round + 1)
            sched_yield();
        printf("%d\n", data[N - 1]++);
        atomic_store(&turn, 2 * round + 2);
        pthread_mutex_lock(&lock);
        tally[0] += 10;
        pthread_mutex_unlock(&lock);
    }
    pthread_join(producer, NULL);
    printf("%d %d\n", tally[0], tally[N - 1]);
}
