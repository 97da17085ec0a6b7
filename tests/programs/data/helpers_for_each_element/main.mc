// Host loops that call other files are guarded in front only where no callee can upset that.
#include <stdio.h>

int twice(int x), element(const int *a, int i), plain_element(const int *a, int i);
void bump(int *place), turn_to(int *a), lengthen(int n), fill(int n, int *a, int value);

enum { N = 3000 };
static int a[N], b[N], *own = a;
int *current = a, limit = 1;
static long sum;

static void report_and_refill(void)
{
    static int round;
    printf("%ld\n", sum);
    sum = 0;
    fill(N, a, ++round);
    fill(N, b, 7 * round);
}

static int turn_own(int i)
{
    own = b;
    return i;
}

int main(void)
{
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += twice(a[i]) + element(b, i);
    report_and_refill();
    for (int i = 0; i < N; i++)
        bump(&a[i]);
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i];
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += a[i] % 100 == 0 ? plain_element(b, i) : element(b, i);
    report_and_refill();
    for (int i = 0; i < N; i++) {
        sum += current[i];
        turn_to(b);
    }
    report_and_refill();
    for (int i = 0; i < limit; i++) {
        sum += a[i];
        lengthen(N);
    }
    report_and_refill();
    int (*turn)(int) = turn_own;
    for (int i = 0; i < N; i++) {
        sum += own[i];
        turn(i);
    }
    report_and_refill();
    for (int i = 0; i < 5; i++) {
        sum += a[i];
        fill(N, a, 100 * i);
    }
    report_and_refill();
}
