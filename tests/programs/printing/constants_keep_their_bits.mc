// Literals and tables reach the device bit for bit.
// OCLGRIND
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 10 };

struct entry {
    char tag;
    double weight;
    union {
        char low;
        float real;
    } either;
    unsigned kind : 3;
    short cells[3];
};

static const float singles[N] = {0.1f, -0.0f, FLT_MAX, FLT_MIN, 1e-45f, 1e6f, 16777216, INFINITY, NAN};
static const double doubles[N] = {0.1, -0.0, DBL_MAX, 5e-324, 1e22, 1 / 3.0, -INFINITY, NAN, 1200};
static const long longs[2][5] = {{LONG_MIN, LONG_MAX, -1, INT_MIN}, {1L << 31}};
static const struct entry entries[2] = {{'a', 2.5, {.real = 1.1f}, 5, {1, -2}}, {-3, -1, {7}, 2}};
static const char word[] = "\"?\?/\xff\n";

static float single_out[N][2];
static double double_out[N][2];
static long long_out[N][2];

static unsigned long bits_of(const void *number, size_t size)
{
    unsigned long bits = 0;
    memcpy(&bits, number, size);
    return bits;
}

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        const struct entry *entry = &entries[i % 2];
        single_out[i][0] = singles[i];
        single_out[i][1] = i == 0 ? 0.3f : i == 1 ? -INFINITY : i == 2 ? 7.038531e-26f : 1e10f;
        double_out[i][0] = doubles[i];
        double_out[i][1] = i == 0 ? 0.1f : i == 1 ? HUGE_VAL : i == 2 ? 0x1p-1030 : M_PI;
        long_out[i][0] = longs[i / 5][i % 5];
        long_out[i][1] = entry->tag + (long)(entry->weight * 2) + entry->either.low + entry->kind +
                         entry->cells[i % 3] + word[i % sizeof word];
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 2; k++) {
            const int is_nan = isnan(single_out[i][k]), is_wide_nan = isnan(double_out[i][k]);
            printf("%lu %lu %ld\n", is_nan ? 1 : bits_of(&single_out[i][k], sizeof(float)),
                   is_wide_nan ? 1 : bits_of(&double_out[i][k], sizeof(double)), long_out[i][k]);
        }
}
