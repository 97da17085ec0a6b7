// A variable is taken for its initial value only if nothing anywhere can change it.
#include <stdio.h>

enum { N = 64 };
static int radius = 2, shifted = 1, weights[3] = {1, 2, 3}, tuned[2] = {4, 5};
static long out[N];

static void retune(void)
{
    shifted += 2;
    tuned[1]++;
}

typedef struct {
    float x, y, z;
} vector;

static vector turned(vector v) { return (vector){v.y, v.z, v.x}; }

int main(void)
{
    int width = 2 * radius + 1, later = 3, copy = later + 1, aliased = 1, *alias = &aliased;
    for (int round = 0; round < 3; round++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < width; k++)
                out[i] += k * shifted + later * copy + aliased + weights[k % 3] * tuned[k % 2];
            vector v = {i, 1, 2}, indexed = turned(v);
            v = turned(turned(v));
            out[i] += (long)(v.y + (&indexed.x)[i % 3]);
        }
        later++;
        *alias += 5;
        retune();
    }
    for (int i = 0; i < N; i += 7)
        printf("%ld\n", out[i]);
}
