// A handler that interrupts launches sees the results of whole loops, and can end the program.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 100000 };
static int data[N];

static void save_and_exit(int number)
{
    printf("%d %d\n", number == SIGALRM, data[N - 1] > 0);
    exit(0);
}

int main(void)
{
    signal(SIGALRM, save_and_exit);
    printf("%d\n", signal(SIGALRM, save_and_exit) == save_and_exit);
    for (long round = 0;; round++) {
        int least = 1;
#pragma mc parallel for reduction(min : least)
        for (int i = 0; i < N; i++) {
            data[i] = data[i] % 1000 + 1;
            least = data[i] < least ? data[i] : least;
        }
        if (round == 0)
            ualarm(100000 * least, 0);
    }
}
