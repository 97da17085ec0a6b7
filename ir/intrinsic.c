#include "ir/intrinsic.h"

#include <string.h>

#define I32 (&ir_i32)
#define U32 (&ir_u32)
#define I64 (&ir_i64)
#define U64 (&ir_u64)
#define F32 (&ir_f32)
#define F64 (&ir_f64)

/* clang-format off */
/* A function of <math.h> in both precisions. OpenCL overloads one name. */
#define MATH1_AS(name, opencl)                                  \
    {#name, F64, 1, {F64}, #name, #opencl},                     \
    {#name "f", F32, 1, {F32}, #name "f", #opencl}
#define MATH1(name) MATH1_AS(name, name)
#define MATH2(name)                                             \
    {#name, F64, 2, {F64, F64}, #name, #name},                  \
    {#name "f", F32, 2, {F32, F32}, #name "f", #name}
/* A test that C has as a macro. It gives zero or not zero. */
#define TEST(name)                                              \
    {#name, I32, 1, {F64}, #name, #name},                       \
    {#name "f", I32, 1, {F32}, #name, #name}

static const struct intrinsic intrinsics[] = {
    MATH1(acos), MATH1(asin), MATH1(atan), MATH1(cos), MATH1(sin), MATH1(tan),
    MATH1(acosh), MATH1(asinh), MATH1(atanh), MATH1(cosh), MATH1(sinh), MATH1(tanh),
    MATH1(exp), MATH1(exp2), MATH1(exp10), MATH1(expm1),
    MATH1(log), MATH1(log2), MATH1(log10), MATH1(log1p), MATH1(logb),
    MATH1(sqrt), MATH1(cbrt), MATH1(fabs),
    MATH1(rsqrt), /* 1 / sqrt(x) */
    MATH1(erf), MATH1(erfc), MATH1(lgamma), MATH1(tgamma),
    MATH1(ceil), MATH1(floor), MATH1(trunc), MATH1(round), MATH1(rint), MATH1_AS(nearbyint, rint),
    MATH2(atan2), MATH2(pow), MATH2(hypot), MATH2(fmod), MATH2(remainder),
    MATH2(copysign), MATH2(nextafter), MATH2(fdim),
    {"fma", F64, 3, {F64, F64, F64}, "fma", "fma"},
    {"fmaf", F32, 3, {F32, F32, F32}, "fmaf", "fma"},
    /* x * y, rounded before anything is added. For OpenCL the prelude defines it. */
    {"product", F64, 2, {F64, F64}, "__dmul_rn", "mc_product_double"},
    {"productf", F32, 2, {F32, F32}, "__fmul_rn", "mc_product_float"},
    {"ldexp", F64, 2, {F64, I32}, "ldexp", "ldexp"},
    {"ldexpf", F32, 2, {F32, I32}, "ldexpf", "ldexp"},
    /* Only of a finite number other than zero: lowering deals with the others. */
    {"ilogb", I32, 1, {F64}, "ilogb", "ilogb"},
    {"ilogbf", I32, 1, {F32}, "ilogbf", "ilogb"},
    TEST(isnan), TEST(isinf), TEST(isfinite), TEST(signbit),

    {"abs", I32, 1, {I32}, "abs", "abs"},
    {"labs", I64, 1, {I64}, "llabs", "abs"},
    {"popcount", I32, 1, {U32}, "__popc", "popcount"},
    {"popcountl", I32, 1, {U64}, "__popcll", "popcount"},
    /* Leading zeros. Of zero, the width. */
    {"clz", I32, 1, {U32}, "__clz", "clz"},
    {"clzl", I32, 1, {U64}, "__clzll", "clz"},

    /* The same bits as another type. */
    {"float_bits", U32, 1, {F32}, "__float_as_uint", "as_uint"},
    {"bits_float", F32, 1, {U32}, "__uint_as_float", "as_float"},
    {"double_bits", I64, 1, {F64}, "__double_as_longlong", "as_long"},
    {"bits_double", F64, 1, {I64}, "__longlong_as_double", "as_double"},
};
/* clang-format on */

const struct intrinsic *find_intrinsic(const char *name)
{
    for (int i = 0; i < COUNT_OF(intrinsics); i++)
        if (strcmp(intrinsics[i].name, name) == 0)
            return &intrinsics[i];
    return NULL;
}
