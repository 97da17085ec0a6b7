// Sizes stay values beside a struct's own arrays, and a map clause may name a member.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 120 };

static struct {
    int count;
    int from[N];
    long cells[N];
    long step;
} state = {.count = N - 3, .step = 5};

struct text {
    char *letters;
    int length;
};

int main(void)
{
    struct text text = {strdup("the quick brown fox"), 19}, *t = &text;
    for (int i = 0; i < N; i++)
        state.from[i] = i * 7 % N;
#pragma mc parallel for map(to : t->letters[0 : t->length])
    for (int i = 0; i < state.count; i++)
        state.cells[state.from[i]] = i * state.step + t->letters[state.from[i] / 7];
    for (int i = 0; i < N; i++)
        printf("%ld\n", state.cells[i]);
    free(text.letters);
}
