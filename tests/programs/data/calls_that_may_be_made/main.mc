// Host loops reach other files under tests, through helpers and through structs, and see no stale
// element. Those that start with a guard on a call go on without it at the right trip.
#include <stdio.h>

struct grid {
    int *cells, *spare;
};

int cell(const struct grid *grid, int i), looked_up(int i), plain_element(const int *a, int i);
void set_cell(struct grid *grid, int i, int value), flip(struct grid *grid);
void use_table(const int *values), fill(int n, int *a, int value);
static int defined_later(const struct grid *grid, int i), plain_and_later(int i);

enum { N = 3000 };
static int a[N], b[N], c[N];
static long sum;

static void report_and_refill(void)
{
    static int round;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i] + 2L * b[i];
    printf("%ld\n", sum);
    sum = 0;
    fill(N, a, ++round);
    fill(N, b, 7 * round);
    fill(N, c, 11 * round);
}

static int now_and_then(int i)
{
    if (i % 7 != 3)
        return c[i] + (int)sizeof __func__;
    return plain_element(b, i);
}

static int countdown(int i, int depth)
{
    return depth > 0 ? countdown(i, depth - 1) + 1 : now_and_then(i);
}

static int counted(int i)
{
    static int calls;
    return plain_element(b, i) + calls++;
}

static int refilled(int i)
{
    if (i % 1000 == 0)
        fill(N, c, i);
    return c[i];
}

static void under_tests(void)
{
    int i;
    for (i = 0; i < N; i += 2) {
        if (i % 3 == 0)
            continue;
        if (i > 2000)
            break;
        if (i > 10)
            sum += plain_element(b, i) * (long)a[i];
    }
    sum += i;
    report_and_refill();
    while (i-- > 0)
        sum += i < 500 ? plain_element(b, i) : a[i];
    report_and_refill();
    do
        sum += ++i > 5 ? plain_element(b, i) : a[i];
    while (i < 6);
    do
        sum += i++;
    while (i < 9 || plain_element(b, i) < 100);
    report_and_refill();
    for (int k = plain_element(b, 0) % 5, end = N - k; k < end; k += 1 + plain_element(a, k) % 2)
        if (c[k] < 0)
            return;
        else
            sum += c[k];
    report_and_refill();
}

static void through_helpers(void)
{
    const struct grid grid = {a, b};
    for (int i = 0; i < N; i++)
        sum += countdown(i, 2);
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += defined_later(&grid, i);
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += plain_and_later(i);
    report_and_refill();
    sum += counted(1);
    for (int i = 0; i < N; i++)
        sum += counted(i);
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += refilled(i);
    report_and_refill();
}

static void through_structs(void)
{
    struct grid grid = {a, b}, grids[] = {{a, b}, {c, b}};
    for (int i = 0; i < N; i++)
        set_cell(&grid, i, cell(&grids[1], i));
    report_and_refill();
    for (int i = 0; i < N; i++) {
        sum += cell(&grid, i);
        flip(&grid);
    }
    report_and_refill();
    for (int i = 0; i < N; i++) {
        sum += cell(&grid, i);
        grid.cells = c;
    }
    report_and_refill();
    for (int i = 0; i < N; i++)
        sum += cell(&grids[i % 2], i);
    report_and_refill();
    use_table(a);
    for (int i = 0; i < N; i++)
        sum += looked_up(i);
    report_and_refill();
    for (int i = 0; i < N; i++) {
        sum += looked_up(i);
        use_table(b);
    }
    report_and_refill();
}

int main(void)
{
    report_and_refill();
    through_structs();
    under_tests();
    through_helpers();
}

static int defined_later(const struct grid *grid, int i)
{
    return cell(grid, i) + c[i];
}

static int plain_and_later(int i)
{
    return i > 100 ? plain_element(b, i) : c[i];
}
