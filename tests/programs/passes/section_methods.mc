// A section is reduced in shared memory if it fits, else by atomics; floating sums keep an order.
// FLAGS: --shared-mem=4096
// EXPLAIN: 'small', in a copy for each block, in shared memory
// EXPLAIN: 'large', by atomic updates of the array
// EXPLAIN: 'weights', in a copy for each thread
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 3001, *key = FILLED(int, n), *small = FILLED(int, 12), *large = FILLED(int, 5000);
    double *weights = FILLED(double, 8);
#pragma mc parallel for reduction(max : small[2 : 8]) reduction(+ : large[0 : 5000], weights[0 : 8])
    for (int i = 0; i < n; i++) {
        if (i % 1000 > small[2 + key[i]])
            small[2 + key[i]] = i % 1000;
        large[key[i] * 600 + i % 3]++;
        weights[key[i]] += i;
    }
    SHOW(small, 12);
    SHOW(large, 5000);
    SHOW(weights, 8);
}
