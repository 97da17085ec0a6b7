// Macros named like a launch's fields, register variables and volatile ones do not disturb it.
#include <stdio.h>

#define size 100
#define count 5
#define flags (size / count)
#define name "total"
#define step 2

int main(void)
{
    static int a[size];
    register int launch = 3, sum = 0, last = 0;
    volatile int threads = 7;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < size; i += step) {
        last = a[i] = i * count + flags + launch * threads;
        sum += last;
    }
    printf("%s %d %d %d\n", name, sum, last, a[size - step] + count);
}
