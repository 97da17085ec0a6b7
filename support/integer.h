/* Arithmetic on sizes and offsets. */
#ifndef SUPPORT_INTEGER_H
#define SUPPORT_INTEGER_H

#include <stdint.h>

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* Modulo 2^64, where C's own product would be undefined. */
static inline int64_t wrapping_multiply(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline int64_t wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

#endif
