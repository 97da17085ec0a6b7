/* The functions of <complex.h>, from real ones. The inverse functions follow Kahan's "Branch cuts
 * for complex elementary functions", which keeps the sign of zero on each cut. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"

#include <string.h>

typedef struct complex_parts complex_function(struct lowering *l, struct complex_parts z);

static value_ref times(struct lowering *l, value_ref a, value_ref b)
{
    return binary(l, IR_MUL, a, b);
}

static value_ref of(struct lowering *l, const char *name, value_ref x)
{
    return math(l, name, x, NULL);
}

/* A product that is zero if `factor` is, even where `large` has overflowed. */
static value_ref times_keeping_zero(struct lowering *l, value_ref large, value_ref factor)
{
    factor = hold(l, "factor", factor);
    return choose(l, truth(l, factor), times(l, large, factor), factor);
}

static struct complex_parts conjugate(struct lowering *l, struct complex_parts z)
{
    return (struct complex_parts){z.re, unary(l, IR_NEGATE, z.im)};
}

static struct complex_parts projection(struct lowering *l, struct complex_parts z)
{
    value_ref is_infinite =
        define(l, "is_infinite",
               binary(l, IR_OR, truth(l, of(l, "isinf", z.re)), truth(l, of(l, "isinf", z.im))));
    return (struct complex_parts){
        choose(l, is_infinite, ir_real(l->arena, z.re->type, __builtin_inf()), z.re),
        choose(l, is_infinite, math(l, "copysign", constant(l, z.re->type, 0), z.im), z.im)};
}

static struct complex_parts exponential(struct lowering *l, struct complex_parts z)
{
    value_ref radius = define(l, "radius", of(l, "exp", z.re));
    return (struct complex_parts){times(l, radius, of(l, "cos", z.im)),
                                  times_keeping_zero(l, radius, of(l, "sin", z.im))};
}

static struct complex_parts logarithm(struct lowering *l, struct complex_parts z)
{
    /* Near the unit circle the logarithm is small, and rounding the radius would swamp it. */
    value_ref radius = define(l, "radius", math(l, "hypot", z.re, z.im));
    value_ref x = of(l, "fabs", z.re), y = of(l, "fabs", z.im);
    value_ref large = define(l, "large", binary(l, IR_MAX, x, y));
    value_ref small = define(l, "small", binary(l, IR_MIN, x, y));
    value_ref excess = binary(
        l, IR_ADD, times(l, binary_int(l, IR_SUB, large, 1), binary_int(l, IR_ADD, large, 1)),
        times(l, small, small));
    value_ref is_near = binary(l, IR_LT, of(l, "fabs", binary_int(l, IR_SUB, radius, 1)),
                               ir_real(l->arena, radius->type, 0.25));
    return (struct complex_parts){
        choose(l, is_near, binary_int(l, IR_DIV, of(l, "log1p", excess), 2), of(l, "log", radius)),
        math(l, "atan2", z.im, z.re)};
}

static struct complex_parts square_root(struct lowering *l, struct complex_parts z)
{
    z = hold_complex(l, z);
    value_ref mean = binary(l, IR_ADD, binary_int(l, IR_DIV, of(l, "fabs", z.re), 2),
                            binary_int(l, IR_DIV, math(l, "hypot", z.re, z.im), 2));
    value_ref large = define(l, "large", of(l, "sqrt", mean));
    value_ref rest = binary(l, IR_DIV, of(l, "fabs", z.im), binary_int(l, IR_MUL, large, 2));
    value_ref small = define(l, "small", choose(l, truth(l, large), rest, large));
    value_ref is_left = binary_int(l, IR_LT, z.re, 0);
    return hold_complex(
        l, (struct complex_parts){choose(l, is_left, small, large),
                                  math(l, "copysign", choose(l, is_left, large, small), z.im)});
}

static struct complex_parts hyperbolic_sine(struct lowering *l, struct complex_parts z)
{
    return (struct complex_parts){times(l, of(l, "sinh", z.re), of(l, "cos", z.im)),
                                  times_keeping_zero(l, of(l, "cosh", z.re), of(l, "sin", z.im))};
}

static struct complex_parts hyperbolic_cosine(struct lowering *l, struct complex_parts z)
{
    return (struct complex_parts){times(l, of(l, "cosh", z.re), of(l, "cos", z.im)),
                                  times(l, of(l, "sinh", z.re), of(l, "sin", z.im))};
}

/* With h = tanh x and t = tan y: (h (1 + t^2) + i t / cosh^2 x) / (1 + h^2 t^2). */
static struct complex_parts hyperbolic_tangent(struct lowering *l, struct complex_parts z)
{
    value_ref h = define(l, "h", of(l, "tanh", z.re)), t = define(l, "t", of(l, "tan", z.im));
    value_ref c = define(l, "c", of(l, "cosh", z.re));
    struct complex_parts top = {times(l, h, binary_int(l, IR_ADD, times(l, t, t), 1)),
                                binary(l, IR_DIV, t, times(l, c, c))};
    value_ref bottom = binary_int(l, IR_ADD, times(l, times(l, h, h), times(l, t, t)), 1);
    return operate_complex(l, OP_DIV, top, (struct complex_parts){bottom, NULL});
}

/* sqrt(1 + z) or sqrt(1 - z). */
static struct complex_parts root_from_one(struct lowering *l, enum op op, struct complex_parts z)
{
    struct complex_parts one = {constant(l, z.re->type, 1), NULL};
    return square_root(l, operate_complex(l, op, one, z));
}

static struct complex_parts arc_sine(struct lowering *l, struct complex_parts z)
{
    struct complex_parts a = root_from_one(l, OP_SUB, z), b = root_from_one(l, OP_ADD, z);
    value_ref across = operate_complex(l, OP_MUL, a, b).re;
    return (struct complex_parts){
        math(l, "atan2", z.re, across),
        of(l, "asinh", operate_complex(l, OP_MUL, conjugate(l, a), b).im)};
}

static struct complex_parts arc_cosine(struct lowering *l, struct complex_parts z)
{
    struct complex_parts a = root_from_one(l, OP_SUB, z), b = root_from_one(l, OP_ADD, z);
    return (struct complex_parts){
        binary_int(l, IR_MUL, math(l, "atan2", a.re, b.re), 2),
        of(l, "asinh", operate_complex(l, OP_MUL, conjugate(l, b), a).im)};
}

static struct complex_parts area_cosine(struct lowering *l, struct complex_parts z)
{
    struct complex_parts angle = arc_cosine(l, z);
    return (struct complex_parts){of(l, "fabs", angle.im), math(l, "copysign", angle.re, z.im)};
}

static struct complex_parts area_tangent(struct lowering *l, struct complex_parts z)
{
    value_ref x = define(l, "x", of(l, "fabs", z.re)), y_squared = times(l, z.im, z.im);
    value_ref gap = define(l, "gap", binary(l, IR_SUB, constant(l, x->type, 1), x));
    value_ref ratio = binary(l, IR_DIV, binary_int(l, IR_MUL, x, 4),
                             binary(l, IR_ADD, times(l, gap, gap), y_squared));
    value_ref across = binary(l, IR_SUB, times(l, gap, binary_int(l, IR_ADD, x, 1)), y_squared);
    return (struct complex_parts){
        math(l, "copysign", binary_int(l, IR_DIV, of(l, "log1p", ratio), 4), z.re),
        binary_int(l, IR_DIV, math(l, "atan2", binary_int(l, IR_MUL, z.im, 2), across), 2)};
}

/* A circular function and its hyperbolic counterpart differ by quarter turns. */
static const struct {
    const char *name;
    complex_function *function;
    bool turns_in, turns_back; /* f(iz), and then the result over i. */
} functions[] = {
    {"conj", conjugate, false, false},        {"cproj", projection, false, false},
    {"cexp", exponential, false, false},      {"clog", logarithm, false, false},
    {"csqrt", square_root, false, false},     {"csinh", hyperbolic_sine, false, false},
    {"csin", hyperbolic_sine, true, true},    {"ccosh", hyperbolic_cosine, false, false},
    {"ccos", hyperbolic_cosine, true, false}, {"ctanh", hyperbolic_tangent, false, false},
    {"ctan", hyperbolic_tangent, true, true}, {"casin", arc_sine, false, false},
    {"casinh", arc_sine, true, true},         {"cacos", arc_cosine, false, false},
    {"cacosh", area_cosine, false, false},    {"catanh", area_tangent, false, false},
    {"catan", area_tangent, true, true},
};

static struct complex_parts power(struct lowering *l, struct complex_parts z,
                                  struct complex_parts exponent)
{
    struct complex_parts product = operate_complex(l, OP_MUL, exponent, logarithm(l, z));
    struct complex_parts result = exponential(l, hold_complex(l, product));
    value_ref of_zero = cast(l, z.re->type, unary(l, IR_NOT, complex_truth(l, exponent)));
    value_ref is_usual = define(
        l, "is_usual", binary(l, IR_OR, complex_truth(l, z), binary_int(l, IR_LT, exponent.re, 0)));
    return (struct complex_parts){choose(l, is_usual, result.re, of_zero),
                                  choose(l, is_usual, result.im, constant(l, z.re->type, 0))};
}

/* Whether the call is of `name` in double or float. */
static bool is_either(const struct library_call *call, const char *name, const char *kinds)
{
    size_t length = strlen(name);
    return strncmp(call->name, name, length) == 0 &&
           (!call->name[length] || strcmp(call->name + length, "f") == 0) && takes(call, kinds) &&
           (call->type->kind == TYPE_COMPLEX || type_is_floating(call->type));
}

static struct complex_parts argument(struct lowering *l, const struct library_call *call, int which)
{
    const struct type *part = call->type->kind == TYPE_COMPLEX ? call->type->base : call->type;
    return convert_complex(l, lower_complex(l, call->arguments[which]), lower_type(l, part));
}

static bool give(struct lowering *l, struct library_call *call, struct complex_parts z)
{
    call->result = call->type->kind == TYPE_COMPLEX ? complex_place(l, call->type, z) : z.re;
    return true;
}

static bool lower_real_result(struct lowering *l, struct library_call *call)
{
    bool is_real = is_either(call, "creal", "z"), is_size = is_either(call, "cabs", "z");
    bool is_angle = is_either(call, "carg", "z");
    if (!is_real && !is_size && !is_angle && !is_either(call, "cimag", "z"))
        return false;
    struct complex_parts z = argument(l, call, 0);
    call->result = is_size    ? math(l, "hypot", z.re, z.im)
                   : is_angle ? math(l, "atan2", z.im, z.re)
                   : is_real  ? z.re
                              : z.im;
    return true;
}

bool lower_complex_call(struct lowering *l, struct library_call *call)
{
    if (is_call_of(call, "complex", "rr")) {
        value_ref *parts = lower_arguments(l, call->arguments, 2);
        return give(l, call, (struct complex_parts){parts[0], parts[1]});
    }
    if (is_either(call, "cpow", "zz")) {
        struct complex_parts z = hold_complex(l, argument(l, call, 0));
        return give(l, call, power(l, z, hold_complex(l, argument(l, call, 1))));
    }
    for (int i = 0; i < COUNT_OF(functions); i++) {
        if (!is_either(call, functions[i].name, "z"))
            continue;
        struct complex_parts z = hold_complex(l, argument(l, call, 0));
        if (functions[i].turns_in)
            z = (struct complex_parts){unary(l, IR_NEGATE, z.im), z.re};
        z = functions[i].function(l, z);
        if (functions[i].turns_back)
            z = (struct complex_parts){z.im, unary(l, IR_NEGATE, z.re)};
        return give(l, call, z);
    }
    return lower_real_result(l, call);
}
