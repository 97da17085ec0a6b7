// A pointer may be swapped, or chosen among heap, local and constant data, and be written through.
#include <stdio.h>
#include <stdlib.h>

enum { N = 70, WIDTH = 5 };
static const int seeds[WIDTH] = {3, 1, 4, 1, 5};

static void swap(int **a, int **b)
{
    int *held = *a;
    *a = *b;
    *b = held;
}

int main(void)
{
    int *grid[2] = {calloc(N * WIDTH, sizeof(int)), calloc(N * WIDTH, sizeof(int))};
    int *even = grid[0], *odd = grid[1];
    for (int step = 0; step < 3; step++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++) {
            int scratch[WIDTH], *from = grid[step % 2] + i * WIDTH, *to = scratch;
            for (int round = 0; round < i % 4; round++) {
                const int *added = round % 2 ? seeds : from;
                for (int k = 0; k < WIDTH; k++)
                    to[k] = (from[(k + 1) % WIDTH] + added[k] + i) % 1000;
                swap(&from, &to);
            }
            const int *walker = from;
            walker = *walker % 2 ? seeds + 1 : walker + 1;
            for (int k = 0; k < WIDTH; k++)
                (step % 2 ? even : odd)[i * WIDTH + k] = from[k] + walker[k % 2];
        }
    }
    for (int k = 0; k < N * WIDTH; k++)
        printf("%d %d\n", even[k], odd[k]);
}
