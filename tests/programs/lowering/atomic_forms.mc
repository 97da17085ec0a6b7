// Comparisons, captures, complex sums, _Atomic objects and gcc's builtins are each one step.
#include <complex.h>
#include <stdatomic.h>
#include <stdio.h>

enum { N = 3000 };
static int seen[N], tickets[N];

static void count(int *counter, int by)
{
#pragma mc atomic
    *counter += by;
}

int main(void)
{
    int most = -1, owner = -1, winners = 0, next = 0, total = 0, last = -1;
    double least = 1e9;
    double complex field = 0;
    _Atomic int calls = 0;
    atomic_long fetched = 5;
    unsigned mask = 0;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        int key = i * 37 % 1009, own = 0, won, ticket;
#pragma mc atomic compare
        if (most < key) { most = key; }
#pragma mc atomic compare
        least = key + 0.5 < least ? key + 0.5 : least;
#pragma mc atomic compare capture
        { won = owner == -1; if (won) { owner = i; } }
        count(&winners, won);
        count(&own, 2);
        count(&total, own);
#pragma mc atomic capture
        { next += 1; ticket = next; }
        seen[ticket - 1]++;
#pragma mc atomic
        field += i % 3 + 2 * I;
#pragma mc atomic write
        last = 7;
        tickets[calls++]++;
        atomic_fetch_add(&fetched, i);
        __sync_fetch_and_or(&mask, 1u << i % 20);
    }
    int once = 0;
    for (int i = 0; i < N; i++)
        once += seen[i] == 1 && tickets[i] == 1;
    printf("most %d\nleast %.1f\nwinners %d\ntotal %d\nonce %d\n", most, least, winners, total, once);
    printf("field %.0f %.0f\nlast %d\n", creal(field), cimag(field), last);
    printf("calls %d\nfetched %ld\nmask %x\n", calls, fetched, mask);
}
