// Functions of every shape hand data on: old-style, variadic, inline, weak, and run before main.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 16, N = SIDE * SIDE };
static int data[N];
extern int defined_later[];

static void advance(int *values)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        values[i] = (values[i] * 3 + i) % 101;
}

// clang-format off
int old_style(values, count) int *values; int count;
{
    int sum = 0;
    while (count--)
        sum += *values++;
    return sum;
}
// clang-format on

int (*returns_function(void))(int *, int)
{
    advance(data);
    return old_style;
}

inline int inline_and_external(int *values)
{
    advance(values);
    return values[3];
}
extern int inline_and_external(int *values);

int variadic(int at, ...)
{
    va_list list;
    va_start(list, at);
    int *values = va_arg(list, int *);
    va_end(list);
    advance(values);
    return values[at];
}

void square(int side, int values[static side][side])
{
    advance(&values[0][0]);
    values[side - 1][side - 1]++;
}

int(in_parentheses)(int *values)
{
    advance(values);
    return values[1];
}

__attribute__((weak)) int weak(int *values)
{
    advance(values);
    return values[9];
}

static int sum_of_later(void)
{
    int sum = 0;
    for (int i = 0; i < N; i++)
        sum += defined_later[i];
    return sum;
}

int defined_later[N];

__attribute__((constructor)) static void before_main(void)
{
    advance(defined_later);
}

static _Noreturn void finish(void)
{
    advance(data);
    printf("%d\n", old_style(data, N));
    exit(0);
}

int main(void)
{
    printf("%d\n", defined_later[5]);
    printf("%d\n", returns_function()(data, N));
    printf("%d\n", inline_and_external(data));
    printf("%d\n", variadic(7, data));
    square(SIDE, (void *)data);
    printf("%d\n", in_parentheses(data));
    printf("%d\n", weak(data));
    advance(defined_later);
    printf("%d\n", sum_of_later());
    finish();
}
