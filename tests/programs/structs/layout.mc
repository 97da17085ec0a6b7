// Padding, packing, bit-fields and unions lie in the same bytes on the host and the device.
// SANITIZE
#include <stdint.h>
#include <stdio.h>

struct __attribute__((packed)) header {
    char tag;
    int32_t length;
};

struct record {
    _Bool live;
    double mass;
    unsigned kind : 3;
    signed int charge : 5;
    struct header head;
    union {
        float real;
        uint32_t bits;
    };
    _Alignas(16) short cell[3];
};

enum { N = 301 };
static struct record records[N];

int main(void)
{
    struct record model = {1, 2.5, 5, -9, {'m', 70000}, {.real = 1.5f}, {4, 5, 6}};
    for (int i = 0; i < N; i++)
        records[i] = (struct record){i % 3, i, i % 8, i % 16 - 8, {'a', i * 999}, {.real = i}, {i, 1, 2}};
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        struct record r = records[i].live ? records[i] : model;
        r.kind += 6;
        r.mass += r.charge + (r.kind - 4 < 0);
        r.charge = r.charge / 2;
        r.head.length += r.head.tag + (int)sizeof r;
        r.bits ^= 0x80000000u;
        r.cell[i % 3] += r.kind;
        records[i] = r;
    }
    long fields = 0, lengths = 0, reals = 0;
    for (struct record *r = records; r < records + N; r++) {
        fields += r->kind * 1000 + r->charge * 10 + r->cell[0] + 2 * r->cell[1] + 3 * r->cell[2];
        lengths += r->head.length;
        reals += (long)(2 * r->real) + (long)(6 * r->mass);
    }
    printf("fields %ld\nlengths %ld\nreals %ld\n", fields, lengths, reals);
    return 0;
}
