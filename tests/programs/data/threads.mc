// Host threads may launch one loop at once on a shared input and on adjoining parts of one output.
// SANITIZE
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, PART = 751 };
static int input[PART], output[THREADS * PART];
static long totals[THREADS];

static void *work(void *argument)
{
    int id = *(int *)argument, *mine = output + id * PART;
    for (int round = 0; round < 20; round++) {
        long total = 0;
#pragma mc parallel for reduction(+: total)
        for (int i = 0; i < PART; i++) {
            mine[i] = (mine[i] * 3 + input[i] + id) % 1009;
            total += mine[i];
        }
        mine[round % 2 ? 0 : PART - 1] += round;
        totals[id] += total;
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    int ids[THREADS];
    for (int i = 0; i < PART; i++)
        input[i] = i * i % 89;
    for (int t = 0; t < THREADS; t++) {
        ids[t] = t;
        if (pthread_create(&threads[t], NULL, work, &ids[t]))
            return 1;
    }
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        printf("total%d %ld\n", t, totals[t]);
    }
    long sum = 0;
    for (int i = 0; i < THREADS * PART; i++)
        sum += (long)output[i] * (i + 1);
    printf("sum %ld\n", sum);
    return 0;
}
