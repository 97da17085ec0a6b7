// Locals of every kind reach loops: static, variable-length, passed by value, jumped past, cleaned up.
#include <stdio.h>

enum { N = 200 };

struct row {
    int at[N];
};

static void advance(int *data, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] = data[i] * 2 + i;
}

static void print_last(struct row *row)
{
    printf("cleanup %d\n", row->at[N - 1]);
}

static int by_value(struct row row)
{
    advance(row.at, N);
    return row.at[9];
}

static int remembered(void)
{
    static int kept[N];
    advance(kept, N);
    return kept[3]++;
}

static int jumps(int n)
{
    int result = 0;
    if (n == 0)
        goto done;
    int skipped[N] = {n};
    advance(skipped, N);
    result = skipped[0] + skipped[5];
done:
    switch (n) {
        int hidden[N];
    case 2:
        for (int i = 0; i < N; i++)
            hidden[i] = i;
        advance(hidden, N);
        result += hidden[7];
    }
    return result;
}

int main(void)
{
    for (int round = 0; round < 3; round++) {
        struct row row __attribute__((cleanup(print_last))) = {{round}};
        int varying[50 + round];
        for (int i = 0; i < 50 + round; i++)
            varying[i] = round;
        advance(varying, 50 + round);
        advance(row.at, N);
        printf("%d %d %d %d\n", varying[49 + round], by_value(row), remembered(), jumps(round));
        advance(row.at, N);
    }
}
