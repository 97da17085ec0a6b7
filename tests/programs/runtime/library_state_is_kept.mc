// Starting a device and launching change neither errno, nor the sequence of rand, nor a signal
// handler.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int data[1000];
static volatile sig_atomic_t caught;

static void count(int number)
{
    caught += number == SIGUSR1;
}

int main(void)
{
    srand(5);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count}, NULL);
    for (int round = 1; round <= 3; round++) {
        int add = rand() % 1000;
        errno = round;
#pragma mc parallel for
        for (int i = 0; i < 300 * round; i++)
            data[i] += add;
        int first = data[0], error = errno;
        raise(SIGUSR1);
        printf("%d %d %d\n", first, error, caught);
    }
}
