/* The guard for a va_list that is about to be printed. The C library says what the format takes. */
#include <printf.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "rt/mc_guard.h"

/* Returns false for a type that it cannot step over. */
static bool guard_next(int type, va_list *values)
{
    const void *string = NULL;
    /* NOLINTBEGIN(bugprone-branch-clone): it does not tell the types apart. */
    if (type == PA_STRING || type == PA_WSTRING)
        string = va_arg(*values, const void *);
    else if (type == PA_POINTER)
        (void)va_arg(*values, const void *);
    else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
        (void)va_arg(*values, long double);
    else if (type == PA_DOUBLE)
        (void)va_arg(*values, double);
    else if (type == (PA_INT | PA_FLAG_LONG) || type == (PA_INT | PA_FLAG_LONG_LONG))
        (void)va_arg(*values, long);
    else if (type == PA_INT || type == (PA_INT | PA_FLAG_SHORT) || type == PA_CHAR)
        (void)va_arg(*values, int);
    else
        return false;
    /* NOLINTEND(bugprone-branch-clone) */
    if (string)
        mc_read_object(MC_INSIDE(string));
    return true;
}

void mc_read_printed(const char *format, va_list values)
{
    enum { MOST_VALUES = 64 };
    if (!mc_needs_guard(MC_HOST_WRITES))
        return;
    mc_read_object(MC_INSIDE(format));
    int types[MOST_VALUES] = {0};
    size_t count = parse_printf_format(format, MOST_VALUES, types);
    bool is_followed = count <= MOST_VALUES;
    va_list copy;
    va_copy(copy, values);
    for (size_t i = 0; is_followed && i < count; i++)
        is_followed = guard_next(types[i], &copy);
    va_end(copy);
    if (!is_followed)
        mc_write_all();
}
