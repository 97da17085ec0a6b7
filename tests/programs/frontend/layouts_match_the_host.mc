// A kernel holds mesicc's own sizes and offsets, and the serial build holds the host compiler's.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

typedef int loose_int __attribute__((aligned(2)));
typedef float four_floats __attribute__((vector_size(16)));
typedef unsigned half_word __attribute__((mode(HI)));

struct straddling {
    char a;
    int b : 30;
    short c : 9;
    long : 0;
    char d;
};
struct __attribute__((packed)) packed {
    char a;
    int b : 30;
    double c;
};
struct aligned {
    char a;
    _Alignas(32) char b;
    loose_int c;
} __attribute__((aligned(64)));
#pragma pack(push, 2)
struct pragma_packed {
    char a;
    long b;
    int c : 31, d : 31;
};
#pragma pack(pop)
#pragma pack(push, outermost, 1)
#pragma pack(push, 2)
#pragma pack(pop, outermost) // Undoes both, for the structs below.
struct flexible {
    char a;
    union {
        short b;
        struct {
            char c;
            long double d;
        };
    };
    int rest[];
};
enum __attribute__((packed)) small { SMALL = 200 };
enum large { NEGATIVE = -1, LARGE = 1L << 40 };

#define FACTS                                                                                     \
    sizeof(struct straddling), offsetof(struct straddling, d), sizeof(struct packed),             \
        offsetof(struct packed, c), sizeof(struct aligned), offsetof(struct aligned, c),          \
        sizeof(struct pragma_packed), _Alignof(struct pragma_packed), sizeof(struct flexible),    \
        offsetof(struct flexible, d), offsetof(struct flexible, rest[3]), sizeof(enum small),     \
        sizeof(enum large), _Alignof(four_floats), sizeof(half_word), sizeof(va_list),            \
        _Alignof(_Atomic(float _Complex)), sizeof(max_align_t),                                   \
        sizeof(char[(size_t)&((struct packed *)0)->c])

int main(void)
{
    enum { COUNT = sizeof((size_t[]){FACTS}) / sizeof(size_t) };
    size_t facts[COUNT];
#pragma mc parallel for
    for (int i = 0; i < COUNT; i++) {
        const size_t known[] = {FACTS};
        facts[i] = known[i];
    }
    for (int i = 0; i < COUNT; i++)
        printf("%zu\n", facts[i]);
}
