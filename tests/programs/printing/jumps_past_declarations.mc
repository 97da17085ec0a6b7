// C lets a jump enter a variable's scope, and leave code unreachable; C++ compilers object to both.
// OCLGRIND
#include <stdio.h>

enum { N = 60 };
static int out[N];

static int first_factor(int n)
{
    for (int k = 2;; k++) {
        if (k * k > n)
            return n;
        int rest = n % k;
        if (rest == 0)
            return k;
    }
    return -1;
}

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        int total = 0, unused = i * 2, only_set;
        only_set = unused + 1;
        switch (i % 5) {
            int hidden;
        case 0:
            hidden = 4;
            int doubled = hidden * i;
            total += doubled;
            // fall through
        case 1:
            doubled = 3;
            total += doubled;
            break;
            total = -1;
        case 2:
            if (i > 30)
        case 3:
                total += 100;
            break;
        default:;
        }
        if (i % 4 == 1)
            goto inside;
        int late = i + 1;
        total += late;
        if (i % 2) {
            int inner = 7;
            total += inner;
        inside:
            late = inner = 2;
            total += late * inner;
        }
    again:
        if (total % 3) {
            total++;
            goto again;
        }
        if (i > 10)
            if (i > 20)
                total += 1000;
            else
                total += 2000;
        if (i > 15) {
            if (i > 25)
                total += 10000;
        } else {
            total += 20000;
        }
    never:
        out[i] = total + first_factor(i + 2);
        continue;
        out[i] = 0;
    }
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}
