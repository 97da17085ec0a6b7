// The preprocessor leaves these macros to mesicc, with the definitions in force at each pragma.
#include <stdio.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define PARALLEL(...) PRAGMA(mc parallel for __VA_ARGS__)
#define SUM(name, ...) reduction(+ : name##_sum, ##__VA_ARGS__)
#define TWICE(x) (2 * (x))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define block 3
#define WIDTH 5
#define BELOW -1

int main(void)
{
    int row_sum = 0, count = 0, most = 0, cells[600];
    // PROFILE: block=[10,1,1]
#pragma mc parallel for SUM(row) block(TWICE(WIDTH)) /* A comment may run
    over the line, and so may a backslash. */ \
    reduction(max : most) if (count > -BELOW - 2)
    for (int i = 0; i < 600; i++) {
        row_sum += i;
        most = max(most, i % 77);
    }

#undef WIDTH
#define WIDTH 4
    // PROFILE: block=[7,1,1]
#pragma mc parallel for block(block + WIDTH)
    for (int i = 0; i < 600; i++)
        cells[i] = i;

    PARALLEL(SUM(row, count)) for (int i = 0; i < 600; i++) {
        row_sum += cells[i];
        count++;
    }
    printf("%d %d %d\n", row_sum, count, most);
}
