// What gcc accepts around a parallel loop, mesicc accepts.
// FLAGS: -w
#include <stdarg.h>
#include <stdio.h>

static counts[4];
extern int renamed(int) __asm__("abs");

static scale(values, count, factor)
register count;
int values[];
{
#pragma mc parallel for
    for (int i = 0; i < count; i++)
        values[i] = (values[i] + i) * factor;
    return count;
}

static int sum(int count, ...)
{
    va_list values;
    va_start(values, count);
    int total = 0;
    while (count--)
        total += va_arg(values, int);
    va_end(values);
    return total;
}

#define FIRST_ABOVE(limit)                        \
    __extension__({                               \
        __label__ found;                          \
        __auto_type at = 0;                       \
        for (; at < 4; at++)                      \
            if (counts[at] > (limit))             \
                goto found;                       \
    found:                                        \
        at;                                       \
    })

main()
<%
    static void *const steps[] = {&&first, &&second};
    struct { int x, y; } point = {y: 2, x: 1};
    typeof(counts<:0:>) value = later(scale(counts, 4, 3));
    __asm__ volatile("" : "+r"(value) : : "memory");
    goto *steps[value & 1];
first:
    [[maybe_unused]] int after_a_label = 0b11;
second:
    switch (counts[2]) {
    case 1 ... 6:
        value += 100;
        __attribute__((fallthrough));
    default:
    }
    printf("%d %d %d %d\n", value, FIRST_ABOVE(0), FIRST_ABOVE(5), sum(2, point.y, renamed(-4)));
%>

later(x)
{
    return x + 1;
}
