// Guards in front of a host loop neither fault nor miss, whatever its pointers and subscripts do.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000 };
static int *a, *b, zero;

struct holder {
    struct holder *next;
    int *values;
};

static void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        a[i] = (a[i] * 3 + b[i] + i) % 1009;
        b[i] = (b[i] * 5 + a[i]) % 1013;
    }
}

static void exchange(void)
{
    int *old = a;
    a = b;
    b = old;
}

static long sum_of(const int *values, int count)
{
    return count == 1 ? *values
                      : sum_of(values, count / 2) + sum_of(values + count / 2, count - count / 2);
}

static int through_copy(struct holder holder, int at)
{
    return holder.values[at];
}

static int global_a(int at)
{
    return a[at];
}

// Its pointers are followed only under conditions that never hold.
__attribute__((noinline)) static long unfollowed(struct holder *null, struct holder *wild, int far)
{
    int *table[2] = {a, b};
    long sum = 0;
    advance();
    for (int i = 0; i < 10; i++)
        sum += null ? null->next->values[i] : a[i];
    for (int i = 0; i < 10; i++)
        sum += zero ? wild->values[i] + table[far][i] + a[i + N / zero] : b[i];
    return sum;
}

static long moving_pointers(void)
{
    long sum = 0;
    struct holder second = {NULL, b}, first = {&second, a}, *head = &first;
    advance();
    for (struct holder *holder = head; holder; holder = holder->next)
        holder->values[5]++;
    advance();
    for (int i = 0; i < 4; i++) {
        sum += a[2000 + i]++;
        exchange();
    }
    advance();
    for (int i = 0; i < 4; i++) {
        sum += head->values[1000 + i]++;
        memcpy(&head->values, &second.values, sizeof head->values);
    }
    advance();
    int *moving = a, **handle = &moving;
    for (int i = 0; i < 4; i++) {
        sum += moving[2500 + i]++;
        *handle = b;
    }
    advance();
    for (int i = 0; i < 4; i++)
        sum += through_copy(second, 2900 + i) + sum_of(a + 100, 1500);
    return sum;
}

static long odd_subscripts(unsigned minus_one, size_t unlimited)
{
    long sum = 0;
    int end = 2;
    advance();
    for (unsigned i = 1; i < 9; i++)
        sum += a[i + minus_one]++;
    advance();
    for (int i = 2000; i < 2004; i++)
        sum += a[(uint8_t)i]++;
    advance();
    for (int i = 0; i < end; i++) {
        sum += a[i]++;
        end = N;
    }
    advance();
    for (size_t i = 0; i < unlimited; i++) {
        if (i == N)
            break;
        sum += b[i]++;
    }
    advance();
    for (int i = 0; i < 5; i++) {
        i += 2500;
        sum += a[i]++;
    }
    advance();
    for (int i = N - 1; i >= 10; i -= 7)
        sum += b[i]++;
    advance();
    int *a = b;
    for (int i = 0; i < N; i++)
        sum += global_a(i) - a[0];
    return sum;
}

static long entered_sideways(int count)
{
    long sum = 0;
    int at = 0;
    advance();
    switch (count % 2) {
        do {
        case 0:
            sum += a[at++];
        case 1:
            sum += b[at++];
        } while (at < count);
    }
    return sum;
}

struct record {
    double time;
    int at;
};

union word {
    float reals[1];
    int integers[1];
};

// Each subscript is changed by a store of another type.
static long aliased_subscripts(struct record *record, union word *word, double *real)
{
    static const struct record records[] = {{0, 900}, {0, 2000}, {0, 2900}};
    long sum = 0;
    advance();
    for (int i = 0; i < 3; i++) {
        memcpy(&record->time, &records[i], sizeof *record);
        sum += a[record->at];
    }
    advance();
    for (int i = 0; i < 3; i++) {
        word->reals[0] = i * 1e-42f;
        sum += a[word->integers[0]];
    }
    advance();
    for (int i = 1; i < 4; i++) {
        *real = i * 1.37;
        sum += a[10 * ((unsigned char *)real)[3]];
    }
    return sum;
}

static int length = N;

static long whole_of_a(void)
{
    long sum = 0;
    for (int i = 0; i < length; i++)
        sum += a[i];
    return sum;
}

static long hidden_by_enumerator(void)
{
    enum { length = 4 };
    advance();
    return whole_of_a() + length;
}

static void exit_at_the_end(size_t at, long sum)
{
    if (at == N - 1)
        exit(printf("%ld\n", sum) < 0);
}

static void ended_by_callee(size_t unlimited)
{
    long sum = 0;
    advance();
    for (size_t i = 0; i < unlimited; i++)
        exit_at_the_end(i, sum += a[i]);
}

int main(void)
{
    a = calloc(N, sizeof *a);
    b = calloc(N, sizeof *b);
    printf("%ld\n", unfollowed(NULL, (struct holder *)0x123456789000, 1 << 30));
    printf("%ld\n", moving_pointers());
    printf("%ld\n", odd_subscripts(-1u, SIZE_MAX));
    printf("%ld\n", entered_sideways(N - 1));
    printf("%ld\n", sum_of(a, N) + 7 * sum_of(b, N));
    printf("%ld\n", aliased_subscripts(&(struct record){0}, &(union word){0}, &(double){0}));
    printf("%ld\n", hidden_by_enumerator());
    ended_by_callee(SIZE_MAX);
}
