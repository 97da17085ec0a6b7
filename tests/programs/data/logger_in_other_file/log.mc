#include <stdarg.h>
#include <stdio.h>

static void print_line(const char *format, va_list values)
{
    vfprintf(stdout, format, values);
    putchar('\n');
}

void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
}
