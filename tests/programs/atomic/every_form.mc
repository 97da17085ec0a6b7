// Each of OpenMP's atomic forms has its serial effect, in the body and in a helper.
// OCLGRIND
#include <stdio.h>

enum { N = 1000 };
static int seen[3][N + 1], winners[N], slots[N];

static void raise_to(double *best, double x)
{
#pragma mc atomic compare
    if (*best < x) {
        *best = x;
    }
}

int main(void)
{
    int before = 0, after = 0, block = 0, least = 5000, owner = -1, flag = 0, swapped = 7;
    int flipped = 3, fixed = 42;
    unsigned shifted = 1;
    long sum = 0;
    double best = -1;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        int v, won;
#pragma mc atomic capture
        v = before++;
        seen[0][v] = 1;
#pragma mc atomic capture
        v = after = 1 + after;
        seen[1][v] = 1;
#pragma mc atomic capture
        {
            block += 1;
            v = block;
        }
        seen[2][v] = 1;
#pragma mc atomic capture
        {
            v = swapped;
            swapped = 7;
        }
        sum += v;
#pragma mc atomic read
        v = fixed;
        sum += v;
#pragma mc atomic write
        flag = 9;
#pragma mc atomic
        flipped = 10 - flipped;
#pragma mc atomic compare
        least = i + 17 < least ? i + 17 : least;
#pragma mc atomic compare capture
        {
            won = owner == -1;
            if (won) {
                owner = 1;
            }
        }
        winners[i] = won;
        v = -1;
#pragma mc atomic compare capture
        if (slots[i / 2] == 0) {
            slots[i / 2] = 5;
        } else {
            v = slots[i / 2];
        }
        sum += v;
        raise_to(&best, i % 77 * 0.5);
        if (i % 100 == 0) {
#pragma mc atomic
            shifted <<= 1;
        }
    }
    int distinct = 0, wins = 0;
    for (int i = 0; i <= N; i++)
        distinct += seen[0][i] + seen[1][i] + seen[2][i];
    for (int i = 0; i < N; i++)
        wins += winners[i];
    printf("%d %d %d %d %d %ld\n", before, after, block, distinct, wins, sum);
    printf("%d %d %d %d %u %.1f\n", least, owner, flag, flipped, shifted, best);
    return 0;
}
