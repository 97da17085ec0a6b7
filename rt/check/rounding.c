/* Conversions, and the functions of ir/intrinsic.c. A function of floats is worked out in double
 * and rounded, and its argument's error is carried over by trying both ends of its range. */
#include "rt/check/rounding.h"

#include <assert.h>

static double real_of_integer(enum mc_replay_type to, enum mc_replay_type from, long integer)
{
    if (from == MC_U64)
        return to == MC_F32 ? (float)(unsigned long)integer : (double)(unsigned long)integer;
    return to == MC_F32 ? (float)integer : (double)integer;
}

/* C gives no meaning to a conversion out of range, and devices differ. */
static bool fits(enum mc_replay_type type, double whole)
{
    const double values = ldexp(1, 8 * (int)mc_size_of(type));
    const double low = type >= MC_I8 ? -values / 2 : 0;
    return whole >= low && whole < low + values;
}

struct mc_datum mc_convert_datum(enum mc_replay_type to, enum mc_replay_type from,
                                 const struct mc_datum *datum, bool *is_unsure)
{
    if (!mc_is_real(from) && mc_is_real(to))
        return (struct mc_datum){.real = real_of_integer(to, from, datum->integer)};
    if (!mc_is_real(from))
        return (struct mc_datum){.integer = mc_wrap(to, datum->integer)};
    const double real = datum->real, error = datum->rounding.error;
    if (mc_is_real(to)) {
        struct mc_datum result = *datum;
        result.real = mc_rounded(to, real);
        if (to == MC_F32 && error != 0)
            result.rounding.error += mc_unit(to, fabs(real) + datum->rounding.cancelled);
        return result;
    }
    const bool is_defined = fits(to, trunc(real));
    *is_unsure |= !is_defined || trunc(real - error) != trunc(real + error);
    if (!is_defined)
        return (struct mc_datum){0};
    return (struct mc_datum){.integer = real < 0 ? (long)real : (long)(unsigned long)real};
}

/* ---- Functions */

enum form {
    ROUNDS,     /* Of floats, within MC_LIBRARY_ULPS. */
    WAVES,      /* The same, but it turns so often that two ends say little of what lies between. */
    HAS_ZEROS,  /* The same, but near its zeros the error is not relative. */
    IS_EXACT,   /* Of floats, and the same on every device. */
    CLASSIFIES, /* From a float to an integer. */
    FUSES,
    SCALES,
    STEPS,
    OF_BITS, /* From an integer to an integer. */
    TO_BITS,
    FROM_BITS
};

struct mc_intrinsic {
    const char *name;
    enum form form;
    double (*of_one)(double);
    double (*of_two)(double, double);
    long (*of_bits)(long);
};

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static double log_gamma(double x)
{
    return lgamma_r(x, &(int){0});
}

#define CLASSIFIER(name)              \
    static double by_##name(double x) \
    {                                 \
        return name(x) != 0;          \
    }
CLASSIFIER(isnan)
CLASSIFIER(isinf)
CLASSIFIER(isfinite)
CLASSIFIER(signbit)

static long magnitude(long x)
{
    return x < 0 ? (long)-(unsigned long)x : x;
}

static long ones(long x)
{
    return __builtin_popcountl(x);
}

static long leading_zeros(long x)
{
    return x ? __builtin_clzl(x) : 64;
}

static long narrow_leading_zeros(long x)
{
    return leading_zeros(x) - 32;
}

/* clang-format off */
#define ONE(form, name) {#name, form, .of_one = name}
#define TWO(form, name) {#name, form, .of_two = name}
#define TEST(name) {#name, CLASSIFIES, .of_one = by_##name}

static const struct mc_intrinsic intrinsics[] = {
    ONE(ROUNDS, acos), ONE(ROUNDS, asin), ONE(ROUNDS, atan),
    ONE(WAVES, cos), ONE(WAVES, sin), ONE(WAVES, tan),
    ONE(ROUNDS, acosh), ONE(ROUNDS, asinh), ONE(ROUNDS, atanh),
    ONE(ROUNDS, cosh), ONE(ROUNDS, sinh), ONE(ROUNDS, tanh),
    ONE(ROUNDS, exp), ONE(ROUNDS, exp2), ONE(ROUNDS, exp10), ONE(ROUNDS, expm1),
    ONE(ROUNDS, log), ONE(ROUNDS, log2), ONE(ROUNDS, log10), ONE(ROUNDS, log1p),
    ONE(ROUNDS, sqrt), ONE(ROUNDS, cbrt), {"rsqrt", ROUNDS, .of_one = reciprocal_root},
    ONE(ROUNDS, erf), ONE(ROUNDS, erfc), ONE(WAVES, tgamma),
    {"lgamma", HAS_ZEROS, .of_one = log_gamma},
    ONE(IS_EXACT, logb), ONE(IS_EXACT, fabs), ONE(IS_EXACT, ceil), ONE(IS_EXACT, floor),
    ONE(IS_EXACT, trunc), ONE(IS_EXACT, round), ONE(IS_EXACT, rint), ONE(IS_EXACT, nearbyint),
    TWO(ROUNDS, atan2), TWO(ROUNDS, pow), TWO(ROUNDS, hypot), TWO(ROUNDS, fdim),
    TWO(IS_EXACT, fmod), TWO(IS_EXACT, remainder), TWO(IS_EXACT, copysign),
    {"fma", .form = FUSES}, {"ldexp", .form = SCALES}, {"nextafter", .form = STEPS},
    {"ilogb", CLASSIFIES, .of_one = logb}, TEST(isnan), TEST(isinf), TEST(isfinite), TEST(signbit),
    {"abs", OF_BITS, .of_bits = magnitude}, {"labs", OF_BITS, .of_bits = magnitude},
    {"popcount", OF_BITS, .of_bits = ones}, {"popcountl", OF_BITS, .of_bits = ones},
    {"clz", OF_BITS, .of_bits = narrow_leading_zeros}, {"clzl", OF_BITS, .of_bits = leading_zeros},
    {"float_bits", .form = TO_BITS}, {"double_bits", .form = TO_BITS},
    {"bits_float", .form = FROM_BITS}, {"bits_double", .form = FROM_BITS},
};
/* clang-format on */

const struct mc_intrinsic *mc_find_intrinsic(const char *name)
{
    for (int i = 0; i < MC_COUNT(intrinsics); i++) {
        const size_t length = strlen(intrinsics[i].name);
        if (strncmp(name, intrinsics[i].name, length) == 0 &&
            (!name[length] || strcmp(name + length, "f") == 0))
            return &intrinsics[i];
    }
    mc_fail("MC_CHECK does not know the function '%s'", name);
}

static double evaluate(const struct mc_intrinsic *function, double x, double y)
{
    assert(function->of_one || function->of_two);
    return function->of_one ? function->of_one(x) : function->of_two(x, y);
}

/* How far `value` moves, as the arguments go to the ends of their ranges. */
static double spread(const struct mc_intrinsic *function, const struct mc_datum *arguments,
                     double value)
{
    const struct mc_datum x = arguments[0],
                          y = function->of_two ? arguments[1] : (struct mc_datum){0};
    if (x.rounding.error == 0 && y.rounding.error == 0)
        return 0;
    if (!(x.rounding.error + y.rounding.error < (function->form == WAVES ? 0.5 : INFINITY)))
        return INFINITY;
    double most = 0;
    for (int corner = 0; corner < (y.rounding.error == 0 ? 2 : 4); corner++) {
        const double other = evaluate(function, x.real + (corner & 1 ? 1 : -1) * x.rounding.error,
                                      y.real + (corner & 2 ? 1 : -1) * y.rounding.error);
        if (other != value)
            most = isnan(other - value) ? INFINITY : fmax(most, fabs(other - value));
    }
    /* A remainder repeats, so the two ends may have passed the same number of cliffs. */
    const bool repeats = function->of_two == fmod || function->of_two == remainder;
    return repeats ? fmax(most, x.rounding.error) : most;
}

static struct mc_datum apply_real(const struct mc_intrinsic *function, enum mc_replay_type type,
                                  const struct mc_datum *arguments, bool is_fast_math)
{
    const double x = arguments[0].real;
    const double value = evaluate(function, x, function->of_two ? arguments[1].real : 0);
    const double inherited = spread(function, arguments, value);
    double size = function->form == HAS_ZEROS ? fmax(fabs(value), 1) : fabs(value);
    /* The hardware's approximations have an absolute error, which grows with the argument. */
    if (is_fast_math && type == MC_F32)
        size = fmax(size, 1) * (1 + fabs(x));
    const bool is_exact = function->form == IS_EXACT;
    return (struct mc_datum){
        .real = mc_rounded(type, value),
        .rounding = {inherited + (is_exact ? 0 : MC_LIBRARY_ULPS * mc_unit(type, size)), 0}};
}

static struct mc_datum apply_fma(enum mc_replay_type type, const struct mc_datum *arguments)
{
    const struct mc_datum product = mc_real_product(type, &arguments[0], &arguments[1]);
    struct mc_datum sum = mc_real_sum(type, &product, &arguments[2], 1);
    sum.real = mc_rounded(type, fma(arguments[0].real, arguments[1].real, arguments[2].real));
    return sum;
}

static struct mc_datum apply_nextafter(enum mc_replay_type type, const struct mc_datum *arguments)
{
    const double x = arguments[0].real, y = arguments[1].real;
    return mc_result(type, type == MC_F32 ? nextafterf((float)x, (float)y) : nextafter(x, y),
                     arguments[0].rounding.error);
}

struct mc_datum mc_apply_intrinsic(const struct mc_intrinsic *function, enum mc_replay_type type,
                                   const struct mc_datum *arguments, bool is_fast_math,
                                   bool *is_unsure)
{
    const struct mc_datum *first = arguments;
    switch (function->form) {
    case CLASSIFIES: {
        const double class = function->of_one(first->real);
        *is_unsure |= spread(function, arguments, class) != 0;
        return (struct mc_datum){.integer = isfinite(class) ? (long)class : 0};
    }
    case FUSES:
        return apply_fma(type, arguments);
    case SCALES:
        return mc_result(type, ldexp(first->real, (int)arguments[1].integer),
                         ldexp(first->rounding.error, (int)arguments[1].integer));
    case STEPS:
        return apply_nextafter(type, arguments);
    case OF_BITS:
        return (struct mc_datum){.integer = mc_wrap(type, function->of_bits(first->integer))};
    case TO_BITS:
        *is_unsure |= first->rounding.error != 0 || isnan(first->real);
        return type == MC_U32 ? mc_decode(type, &(float){(float)first->real}) : *first;
    case FROM_BITS:
        return type == MC_F32 ? mc_decode(type, &(unsigned){(unsigned)first->integer})
                              : (struct mc_datum){.integer = first->integer};
    default:
        return apply_real(function, type, arguments, is_fast_math);
    }
}
