// The host reads every input at each step, and the output only under a condition in a callee.
// PROFILE: to_device_bytes<=810000 to_host_bytes<=810000
#include <stdarg.h>
#include <stdio.h>

enum { N = 100000 };
static int input[N], output[N];

static void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
}

static long total(const int *values)
{
    long sum = 0;
    for (const int *at = values; at < values + N; at++)
        sum += *at;
    return sum;
}

static void report(int step)
{
    if (step % 10 != 9)
        return;
    say("%s %ld\n", "output", total(output));
}

void advance(int step)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        output[i] += input[i] * step;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        input[i] = i % 13;
    for (int step = 0; step < 20; step++) {
        advance(step);
        say("input %ld\n", total(input));
        report(step);
    }
}
