// A loop over one column never undoes what another thread writes to the columns between.
// SANITIZE
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 3, ROWS = 200, ROUNDS = 40 };
static unsigned matrix[ROWS][THREADS];

static void *work(void *argument)
{
    int column = *(int *)argument;
    for (int round = 0; round < ROUNDS; round++) {
#pragma mc parallel for
        for (int i = 0; i < ROWS; i++)
            matrix[i][column] = 3 * matrix[i][column] + i;
        for (int repeat = 0; repeat < 200; repeat++)
            for (int i = 0; i < ROWS; i++)
                matrix[i][column] = 5 * matrix[i][column] + round;
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    int columns[THREADS] = {0, 1, 2};
    for (int t = 0; t < THREADS; t++)
        if (pthread_create(&threads[t], NULL, work, &columns[t]))
            return 1;
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    unsigned sum = 0;
    for (int i = 0; i < ROWS; i++)
        sum = 7 * sum + matrix[i][0] + 2 * matrix[i][1] + 3 * matrix[i][2];
    printf("%u\n", sum);
}
