// Code that mesicc did not compile reads, writes and calls back, and always meets current data.
// EXPLAIN: everything comes home before 'sum_and_spoil', unless mesicc compiled it
#include <stdio.h>

int shared[1000];
int sum_and_spoil(void);
int advance_and_read(void);
int call_back(void (*step)(void));

void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < 1000; i++)
        shared[i] = shared[i] * 3 % 1009 + i;
}

static void advance_twice(void)
{
    advance();
    advance();
}

static void (*advance_and_choose(void))(void)
{
    advance();
    return advance_twice;
}

int main(void)
{
    advance();
    printf("%d\n", sum_and_spoil());
    advance_twice();
    printf("%d\n", advance_and_read());
    printf("%d\n", call_back(advance_twice));
    printf("%d\n", call_back(advance_and_choose()));
    advance_and_choose()();
    printf("%d\n", shared[3]);
    advance();
}
