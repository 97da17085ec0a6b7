// Edits in macros, between conditionals and under pragmas keep the program's lines and meaning.
// FLAGS: -Dsize=300 -Dstart=1 -Dblock=2
#include <assert.h>
#include <stdio.h>

static int data[size];

#define PARALLEL _Pragma("mc parallel for")
#define EACH(i) for (int i = start; i < size; i++)
#define SHOW(value) printf("%s:%d %s %d\n", __func__, __LINE__, #value, value)
#define ADD_ALL(amount) \
    PARALLEL EACH(i) data[i] += (amount)
#define NEGATIVE -data[block]

int main(void)
{
    ADD_ALL(3);
    SHOW(data[2]);
#if size > 100
#pragma mc parallel for /* A comment, and a continued line. */ \
    device(any)
#else
#error "not compiled"
#endif
    for (int i = 0; // The first.
         i < size; i++)
#ifdef UNDEFINED
        data[i] = 0;
#else
        data[i] += __LINE__;
#endif
    assert(data[1] > 0);
    SHOW(-NEGATIVE);
    PARALLEL
    EACH(i) {
        data[i] *= i;
    }
    long sum = 0;
    if (data[3])
#pragma GCC unroll 4
        for (int i = 0; i < size; i++)
            sum += data[i];
    else
        sum = -1;
#line 500 "renamed.mc"
    ADD_ALL(__LINE__);
    EACH(i) sum += data[i];
    printf("%s:%d %ld\n", __FILE__, __LINE__, sum);
}
