// Initialisers fill the rest with zeros, and structs are copied, passed and returned by value.
#include <stdio.h>
#include <stdlib.h>

enum { N = 83, KINDS = 9 };
static long out[KINDS][N];

typedef struct {
    int x, y;
} point;

struct shape {
    char name[6];
    point corners[3];
    union {
        char small;
        long large;
    } tag;
    unsigned a : 3, : 0, b : 9;
    long huge : 45;
};

struct bag {
    int count;
    short items[];
};

static const struct shape models[2] = {{"tri", {{1, 2}, {3, 4}}, {5}, 6, 300, -77},
                                       {.tag.large = 1L << 40, .corners[2].y = 8}};

static point swapped(point p)
{
    int x = p.x;
    p.x = p.y;
    p.y = x;
    return p;
}

static struct shape moved(struct shape s, point by)
{
    for (int k = 0; k < 3; k++)
        s.corners[k] = (point){s.corners[k].x + by.x, s.corners[k].y + by.y};
    return s;
}

static long weigh(const struct shape *s)
{
    long sum = s->tag.small + s->a + 2 * s->b + s->huge;
    for (int k = 0; k < 3; k++)
        sum += (k + 1) * (s->corners[k].x - 2 * s->corners[k].y) + s->name[2 * k];
    return sum;
}

int main(void)
{
    struct bag *bag = malloc(sizeof *bag + N * sizeof(short));
    bag->count = N;
    for (int i = 0; i < N; i++)
        bag->items[i] = 3 * i;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        struct shape s = {"ab", {[1] = {i}}, .b = i * 11, .huge = -1000003L * i};
        out[0][i] = weigh(&s);
        point p = {i, 2};
        p = (point){p.y, p.x};
        p = swapped(i % 2 ? p : swapped(p));
        out[1][i] = p.x * 100 + p.y;
        out[2][i] = moved(models[i % 2], p).corners[i % 3].y + weigh(&models[i % 2]);
        int k = 0, steps[6] = {[1 ... 3] = ++k, [5] = i}, grid[2][3] = {{1}, {2, i}};
        out[3][i] = steps[i % 6] + 10 * k + 100 * grid[i % 2][i % 3];
        const int *pick = i % 2 ? (int[]){4, i} : (int[2]){i + 1};
        out[4][i] = pick[0] + 7 * pick[1];
        out[5][i] = "0123456789abcdef"[i % 16] + L"xyz"[i % 4];
        out[6][i] = (s.a = i) + (s.b += 500);
        out[7][i] = s.huge-- + bag->items[bag->count - 1 - i];
        out[7][i] += s.huge >> 3;
        div_t parts = div(i - 40, 7);
        out[8][i] = 10 * parts.quot + parts.rem;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += out[kind][i] * (i + 1);
        printf("kind%d %ld\n", kind, sum);
    }
    free(bag);
}
