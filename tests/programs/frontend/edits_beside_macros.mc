// Host code is guarded in the right place although macros hide, repeat and split its statements.
#include <assert.h>
#include <stdio.h>

#define TRACE(...)
#define APPLY SHOW
#define SHOW(x) printf("%s = %d at line %d\n", #x, x, __LINE__)
#define BUMP_TWICE(x) \
    x++;              \
    x++
#define EACH(i) _Pragma("mc parallel for") for (int i = 0; i < 8; i++)

static int données[8];

int main(void)
{
    EACH(i) données[i] = i; APPLY(données[1]); TRACE(données[2],
                                                     données[3]); données[2] += 10;
    EACH(i) données[i] *= 2;
    if (données[0] == 0) BUMP_TWICE(données[3]);
    EACH(i) données[i] += 1;
    printf("%d %d\n",
#if 0
           données[0], données[1]
#else
           données[2], données[3]
#endif
    );
    EACH(i) données[i] += 1;
    assert(données[7] ==
#ifdef NEVER
           0
#else
           16
#endif
    );
#line 500 "generated.y"
    EACH(i) données[i] += 1;
    SHOW(données[7]);
}
