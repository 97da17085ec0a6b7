#include <stdio.h>

extern int shared[1000];
void advance(void);

int sum_and_spoil(void)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += shared[i];
    shared[3] = -5;
    return sum;
}

int advance_and_read(void)
{
    advance();
    shared[4] += 9;
    advance();
    return shared[4];
}

int call_back(void (*step)(void))
{
    step();
    return shared[999];
}

__attribute__((destructor)) static void last_word(void)
{
    printf("at the end %d\n", shared[500]);
}
