/* What rounding may do to a number: a running error bound.
 *
 * Beside each float, the interpreter keeps how far a correct device may be from it. Each operation
 * passes on the errors of its operands, and adds one unit in the last place: half a unit for the
 * serial program's rounding, and half for the device's. That covers a fused multiply-add, which
 * only leaves a rounding out. A sum may be reordered, so each addition counts the sizes of all its
 * terms so far, and not just the size of their total, in which they may have cancelled. */
#ifndef RT_CHECK_ROUNDING_H
#define RT_CHECK_ROUNDING_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "rt/support/base.h"

/* The most by which OpenCL lets a math function miss, in units in the last place. */
enum { MC_LIBRARY_ULPS = 16 };

struct mc_rounding {
    double error;     /* Infinite, or not a number, where nothing can be said. */
    double cancelled; /* In a sum: the sizes of its terms, less its own size. */
};

struct mc_origin;

/* What a register holds. A float is widened; an integer is extended as its type says. */
struct mc_datum {
    union {
        long integer;
        double real;
    };
    union {
        struct mc_rounding rounding;    /* Of a float. */
        const struct mc_origin *origin; /* Of a pointer. It may be null. */
    };
};

static inline bool mc_is_real(enum mc_replay_type type)
{
    return type == MC_F32 || type == MC_F64;
}

static inline long mc_size_of(enum mc_replay_type type)
{
    return 1L << (type & 3);
}

MC_INLINE long mc_wrap(enum mc_replay_type type, unsigned long bits)
{
    switch (type) {
    case MC_U8:
        return (unsigned char)bits;
    case MC_I8:
        return (signed char)bits;
    case MC_U16:
        return (unsigned short)bits;
    case MC_I16:
        return (short)bits;
    case MC_U32:
        return (unsigned)bits;
    case MC_I32:
        return (int)bits;
    default:
        return (long)bits;
    }
}

#define MC_LOADED(type, bytes) (*(const type *)memcpy(&(type){0}, bytes, sizeof(type)))

MC_INLINE struct mc_datum mc_decode(enum mc_replay_type type, const void *bytes)
{
    switch (type) {
    case MC_F32:
        return (struct mc_datum){.real = MC_LOADED(float, bytes)};
    case MC_U8:
    case MC_I8:
        return (struct mc_datum){.integer = mc_wrap(type, MC_LOADED(unsigned char, bytes))};
    case MC_U16:
    case MC_I16:
        return (struct mc_datum){.integer = mc_wrap(type, MC_LOADED(unsigned short, bytes))};
    case MC_U32:
    case MC_I32:
        return (struct mc_datum){.integer = mc_wrap(type, MC_LOADED(unsigned, bytes))};
    default:
        return (struct mc_datum){.integer = MC_LOADED(long, bytes)};
    }
}

/* One unit in the last place of a number of that size, or more. A device may flush the smallest. */
static inline double mc_unit(enum mc_replay_type type, double size)
{
    if (type == MC_F32)
        return size == 0 ? 0 : size <= FLT_MAX ? size * FLT_EPSILON + FLT_MIN : INFINITY;
    return size == 0 ? 0 : size * DBL_EPSILON + DBL_MIN;
}

static inline double mc_rounded(enum mc_replay_type type, double real)
{
    return type == MC_F32 ? (float)real : real;
}

/* The result of one operation, whose operands' errors move it by `inherited`. */
MC_INLINE struct mc_datum mc_result(enum mc_replay_type type, double real, double inherited)
{
    return (struct mc_datum){.real = mc_rounded(type, real),
                             .rounding = {inherited + mc_unit(type, fabs(real)), 0}};
}

MC_INLINE struct mc_datum mc_real_sum(enum mc_replay_type type, const struct mc_datum *a,
                                      const struct mc_datum *b, double sign)
{
    const double sum = a->real + sign * b->real;
    const double inherited = a->rounding.error + b->rounding.error;
    const double before = a->rounding.cancelled + b->rounding.cancelled;
    const double terms = fabs(a->real) + fabs(b->real) + before;
    const bool has_one_order = inherited == 0 && before == 0;
    return (struct mc_datum){
        .real = mc_rounded(type, sum),
        .rounding = {inherited + mc_unit(type, has_one_order ? fabs(sum) : terms),
                     terms - fabs(sum)}};
}

/* Moves a term to a total that is kept in double, and so adds no error of its own. */
static inline void mc_gather(struct mc_datum *total, struct mc_datum *term)
{
    *total = mc_real_sum(MC_F64, total, term, 1);
    *term = (struct mc_datum){0};
}

MC_INLINE struct mc_datum mc_real_product(enum mc_replay_type type, const struct mc_datum *a,
                                          const struct mc_datum *b)
{
    const double of_a = a->rounding.error, of_b = b->rounding.error;
    return mc_result(type, a->real * b->real, of_a * (fabs(b->real) + of_b) + of_b * fabs(a->real));
}

static inline struct mc_datum mc_real_quotient(enum mc_replay_type type, const struct mc_datum *a,
                                               const struct mc_datum *b)
{
    const double quotient = a->real / b->real, least = fabs(b->real) - b->rounding.error;
    const double moved = a->rounding.error + fabs(quotient) * b->rounding.error;
    return mc_result(type, quotient, least > 0 ? moved / least : INFINITY);
}

/* One of two numbers, of which a device may have taken the other if they are close. */
static inline struct mc_datum mc_either(double real, const struct mc_datum *a,
                                        const struct mc_datum *b)
{
    const double of_a = a->rounding.error, of_b = b->rounding.error;
    return (struct mc_datum){.real = real,
                             .rounding = {of_a > of_b || isnan(of_a) ? of_a : of_b, 0}};
}

/* Whether a device may order the two differently. */
static inline bool mc_are_too_close(const struct mc_datum *a, const struct mc_datum *b)
{
    const double error = a->rounding.error + b->rounding.error;
    return error != 0 && !(fabs(a->real - b->real) > error);
}

/* These two set *is_unsure if the result is an integer that rounding may change. */
struct mc_datum mc_convert_datum(enum mc_replay_type to, enum mc_replay_type from,
                                 const struct mc_datum *datum, bool *is_unsure);

struct mc_intrinsic;
const struct mc_intrinsic *mc_find_intrinsic(const char *name);
struct mc_datum mc_apply_intrinsic(const struct mc_intrinsic *function, enum mc_replay_type type,
                                   const struct mc_datum *arguments, bool is_fast_math,
                                   bool *is_unsure);

#endif
