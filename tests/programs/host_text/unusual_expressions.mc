// Guards fit into packed members, vectors, literals, initialisers, builtins and statement expressions.
#include <ctype.h>
#include <errno.h>
#include <stdio.h>

enum { N = 256 };
typedef int four __attribute__((vector_size(16), may_alias));

struct __attribute__((packed, may_alias)) packed {
    char first;
    int second;
};

static int data[N] __attribute__((aligned(16)));
static const int *kept;

static void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = ((data[i] & 127) * 3 + i) % 101;
}

static void keep(const int *values, int at)
{
    kept = values;
    data[at]++;
}

#define AFTER_LAUNCH(...) printf("%d\n", (advance(), (int)(__VA_ARGS__)))

int main(void)
{
    AFTER_LAUNCH(((struct packed *)data)[7].second++);
    AFTER_LAUNCH(((four *)data)[3][1] += 2);
    AFTER_LAUNCH(isalpha(data[70]) != 0);
    AFTER_LAUNCH(errno = data[9]);
    AFTER_LAUNCH(((int *[]){data, data + 1})[data[0] & 1][5]);
    AFTER_LAUNCH(sizeof(int[data[4] + 1]));
    AFTER_LAUNCH(_Generic(data[0], int : data[11], default : 0));
    AFTER_LAUNCH(data[12] ?: 5);
    AFTER_LAUNCH(__builtin_add_overflow(data[1], data[2], &data[3]));
    AFTER_LAUNCH(__sync_fetch_and_add(&data[4], 3));
    AFTER_LAUNCH(({
        int sum = data[1];
        advance();
        for (int i = 0; i < 9; i++)
            sum += data[i];
        sum;
    }));
    advance();
    int repeated[6] = {[0 ... 3] = data[5], data[6]};
    advance();
    keep((int[]){4, 5, 6}, data[2]);
    advance();
#pragma mc atomic
    data[5] += data[6];
    AFTER_LAUNCH(repeated[2] + repeated[4] + kept[1] + data[5]);
}
