/* Arithmetic on sizes and offsets. */
#ifndef SUPPORT_INTEGER_H
#define SUPPORT_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

static inline int64_t min_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline bool is_power_of_two(int64_t value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* The greatest common divisor, which is never negative. */
static inline int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? max_of(a, -a) : common_divisor(b, a % b);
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
