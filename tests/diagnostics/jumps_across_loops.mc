// No jump may leave a parallel loop or land in one, an inner one included.
#include <setjmp.h>

static jmp_buf escape;

static void give_up(void)
{
    longjmp(escape, 1); // ERROR: 'longjmp' cannot leave a parallel loop
}

int jumps(int n, int *a)
{
    if (n == 3)
        goto inside; // ERROR: 'goto' cannot enter a parallel loop
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        if (a[i] == 1)
            return i; // ERROR: 'return' cannot leave a parallel loop
        if (a[i] == 2)
            goto done; // ERROR: 'goto' cannot leave a parallel loop
        if (a[i] == 3)
            give_up();
    inside:
        a[i] = 0;
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        a[i * n] = 1;
#pragma mc parallel for
        for (int j = 1; j < n; j++)
            if (a[i * n + j])
                break; // ERROR: 'break' cannot leave a parallel loop
    }
done:
    return -1;
}
