// Every _Static_assert here is checked by mesicc and by the host's compiler.
#include <stdatomic.h>
#include <stdio.h>
#include <tgmath.h>

#define HAS_TYPE(expr, type) _Static_assert(_Generic((expr), type : 1, default : 0), #expr)

static struct {
    unsigned narrow : 3, full : 32;
} bits;
static const int table[3];
static float f;
static float complex z;
static unsigned char byte;
static atomic_long counter;

HAS_TYPE(byte + byte, int);
HAS_TYPE(-bits.narrow, int);
HAS_TYPE(-bits.full, unsigned);
HAS_TYPE(1u + 1L, long);
HAS_TYPE(1ul + 1LL, unsigned long long);
HAS_TYPE(byte << 1L, int);
HAS_TYPE(byte += 1.5, unsigned char);
HAS_TYPE(2147483648, long);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE('a', int);
HAS_TYPE(u'a', unsigned short);
HAS_TYPE("a", char *);
HAS_TYPE(f * 2, float);
HAS_TYPE(z * 2.0, double complex);
HAS_TYPE(I, float complex);
HAS_TYPE(__imag__ z, float);
HAS_TYPE(table, const int *);
HAS_TYPE(1 [table], int);
HAS_TYPE(&table[2] - table, long);
HAS_TYPE(byte ? table : NULL, const int *);
HAS_TYPE(byte ? table : (void *)&f, const void *);
HAS_TYPE(byte ?: f, float);
HAS_TYPE(sqrt(f), float);
HAS_TYPE(sqrt(byte), double);
HAS_TYPE(pow(f, 2), double);
HAS_TYPE(pow(z, f), float complex);
HAS_TYPE(fabs(z), float);
HAS_TYPE(ldexp(f, 2), float);
HAS_TYPE(creal(f), float);
HAS_TYPE(CMPLXF(1, 2), float complex);
HAS_TYPE(INFINITY, float);
HAS_TYPE(atomic_fetch_add(&counter, 1), long);
HAS_TYPE(__builtin_choose_expr(sizeof f == 4, f, byte), float);

_Static_assert(sizeof u"é😀" == 8 && sizeof "é" "\x41\101\n" == 6, "encodings");
_Static_assert('ab' == 0x6162 && L'é' == 0xE9, "characters");
_Static_assert(-7 / 2 == -3 && -7 % 2 == -1 && (-1 < 1u) == 0 && (short)70000 == 4464, "integers");

int main(void)
{
    float roots[4];
#pragma mc parallel for
    for (int i = 0; i < 4; i++)
        roots[i] = sqrt(i * 4.0f) + sizeof(sqrt(i)) + sizeof(sqrt(1.0f));
    printf("%g %g\n", roots[0], roots[3]);
}
