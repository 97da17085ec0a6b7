// Misaligned members of every kind are read and written in place, and spare their neighbours.
// OCLGRIND
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct pair {
    int first;
    float second;
};

struct __attribute__((packed)) packet {
    char tag;
    double weight;
    int16_t samples[3];
    struct pair pair;
    unsigned low : 5;
    uint64_t wide : 62;
    long double unused;
};

struct flags {
    char own;
    int level : 7;
};

enum { N = 45 };
static struct packet packets[N];
static struct flags flags[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        packets[i] = (struct packet){i, i / 4.0, {i, -i, 3}, {i, 0.5f}, i, 0x123456789abcdefULL * i};
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        struct packet *p = &packets[i];
        p->weight *= p->samples[i % 3]--;
        struct pair pair = p->pair;
        pair.first += p->low++;
        p->pair = pair;
        p->pair.second += 2;
        p->wide ^= p->wide >> 7;
        double copy;
        memcpy(&copy, &p->weight, sizeof copy);
        p->tag = (char)(copy / 8);
    }
#pragma mc parallel for
    for (int k = 0; k < 2 * N; k++) {
        if (k % 2)
            flags[k / 2].own = k;
        else
            flags[k / 2].level = k;
    }
    for (int i = 0; i < N; i += 4) {
        struct packet *p = &packets[i];
        printf("%d %.2f %d %d %.1f %d %llx %d %d\n", p->tag, p->weight, p->samples[i % 3],
               p->pair.first, p->pair.second, p->low, (unsigned long long)p->wide, flags[i].own,
               flags[i].level);
    }
}
