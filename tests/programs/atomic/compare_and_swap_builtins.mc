// The loads, exchanges and compare-and-swaps of <stdatomic.h> and gcc run on a device.
// OCLGRIND
#include <stdatomic.h>
#include <stdio.h>

static _Atomic double total;
static atomic_int last, flag;
static short owner[16];
static long claimed[16];

int main(void)
{
    int winners = 0, handed = 0;
#pragma mc parallel for reduction(+ : winners, handed)
    for (int i = 0; i < 200; i++) {
        double seen = atomic_load(&total);
        while (!atomic_compare_exchange_weak(&total, &seen, seen + i)) {}
        winners += __sync_bool_compare_and_swap(&owner[i % 16], 0, -1);
        winners += __sync_val_compare_and_swap(&claimed[i % 5], 0, i + 1) == 0;
        handed += atomic_exchange_explicit(&last, i, memory_order_relaxed);
        atomic_store_explicit(&flag, 7, memory_order_relaxed);
    }
    printf("%f %d %d %d\n", (double)total, winners, handed + last, (int)flag);
}
