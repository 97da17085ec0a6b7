// A distance that is known only at the launch decides whether one array's iterations may run at once.
// HOST: a short distance makes each iteration read an earlier one's result
// PROFILE: device=cpu launches=1
#include <stdio.h>

enum { N = 4000 };
static unsigned data[2 * N];

static void shift(int distance)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i + distance] = 3 * data[i] + i;
    printf("%u %u\n", data[N - 1], data[2 * N - 1]);
}

int main(void)
{
    volatile int distances[] = {0, 2, N};
    for (int i = 0; i < 3; i++)
        shift(distances[i]);
}
