/* <math.h>: intrinsics as they are, and from them the functions that are none. */
#include "ir/intrinsic.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef value_ref expansion(struct lowering *l, const value_ref *x);

static value_ref minimum(struct lowering *l, const value_ref *x)
{
    return binary(l, IR_MIN, x[0], cast(l, x[0]->type, x[1]));
}

static value_ref maximum(struct lowering *l, const value_ref *x)
{
    return binary(l, IR_MAX, x[0], cast(l, x[0]->type, x[1]));
}

static bool is_whole(value_ref number)
{
    if (number->kind == IR_REAL)
        return fabs(number->real) < INT32_MAX && number->real == (int)number->real;
    return number->kind == IR_CAST && number->operands[0]->type->kind == IR_INTEGER;
}

/* Programs cut pow(10, k) to an integer, so it must not come out just below one. */
static value_ref whole_power(struct lowering *l, value_ref base, value_ref exponent)
{
    exponent = hold(l, "exponent", exponent);
    value_ref result = define(l, "power", math(l, "pow", base, exponent));
    return choose(l, binary(l, IR_LT, exponent, constant(l, exponent->type, 0)), result,
                  math(l, "rint", result, NULL));
}

/* A square is exact on the host, and a device's pow is neither exact nor fast. */
static value_ref power(struct lowering *l, const value_ref *x)
{
    value_ref exponent = cast(l, x[0]->type, x[1]);
    if (exponent->kind != IR_REAL || exponent->real != 2)
        return is_whole(x[0]) && is_whole(exponent) ? whole_power(l, x[0], exponent)
                                                    : math(l, "pow", x[0], exponent);
    value_ref base = is_cheap(x[0]) ? x[0] : define(l, "base", x[0]);
    return binary(l, IR_MUL, base, base);
}

static value_ref round_to_long(struct lowering *l, const value_ref *x)
{
    return cast(l, &ir_i64, math(l, "round", x[0], NULL));
}

static value_ref rint_to_long(struct lowering *l, const value_ref *x)
{
    return cast(l, &ir_i64, math(l, "rint", x[0], NULL));
}

static value_ref scale_by_two(struct lowering *l, const value_ref *x)
{
    value_ref exponent = x[1];
    if (exponent->type->size > 4)
        exponent = binary_int(l, IR_MAX, binary_int(l, IR_MIN, exponent, INT32_MAX), INT32_MIN);
    return math(l, "ldexp", x[0], exponent);
}

static value_ref is(struct lowering *l, const char *test, value_ref x)
{
    return truth(l, math(l, test, x, NULL));
}

static value_ref exponent_of(struct lowering *l, const value_ref *x)
{
    value_ref number = hold(l, "number", x[0]);
    value_ref usual = choose(l, truth(l, number), math(l, "ilogb", number, NULL),
                             constant(l, &ir_i32, FP_ILOGB0));
    return choose(l, is(l, "isfinite", number), usual,
                  choose(l, is(l, "isnan", number), constant(l, &ir_i32, FP_ILOGBNAN),
                         constant(l, &ir_i32, INT32_MAX)));
}

static void store_through(struct lowering *l, value_ref pointer, value_ref value)
{
    value_ref place = place_at(l, pointer, constant(l, &ir_i32, 0));
    emit_assign(l, ir_located(l->arena, place, l->loc), cast(l, place->type, value));
}

static value_ref split_exponent(struct lowering *l, const value_ref *x)
{
    value_ref number = hold(l, "number", x[0]);
    value_ref is_usual = binary(l, IR_AND, truth(l, number), is(l, "isfinite", number));
    value_ref exponent =
        define(l, "exponent",
               choose(l, is_usual, binary_int(l, IR_ADD, math(l, "ilogb", number, NULL), 1),
                      constant(l, &ir_i32, 0)));
    store_through(l, x[1], exponent);
    return math(l, "ldexp", number, unary(l, IR_NEGATE, exponent));
}

static value_ref split_fraction(struct lowering *l, const value_ref *x)
{
    value_ref number = hold(l, "number", x[0]), whole = math(l, "trunc", number, NULL);
    store_through(l, x[1], whole);
    value_ref rest = choose(l, is(l, "isinf", number), constant(l, number->type, 0),
                            binary(l, IR_SUB, number, whole));
    return math(l, "copysign", rest, number);
}

/* The quotient's low three bits come from what is left of x by 8y, which is exact. */
static value_ref remainder_and_quotient(struct lowering *l, const value_ref *x)
{
    value_ref top = hold(l, "top", x[0]), bottom = hold(l, "bottom", cast(l, top->type, x[1]));
    value_ref unit = define(l, "unit", math(l, "fabs", bottom, NULL));
    value_ref left = define(
        l, "left", math(l, "fmod", math(l, "fabs", top, NULL), binary_int(l, IR_MUL, unit, 8)));
    value_ref whole = binary(l, IR_SUB, left, math(l, "remainder", left, unit));
    value_ref count = math(l, "rint", binary(l, IR_DIV, whole, unit), NULL);
    store_through(l, x[2], math(l, "copysign", count, binary(l, IR_MUL, top, bottom)));
    return math(l, "remainder", top, bottom);
}

static value_ref sine_and_cosine(struct lowering *l, const value_ref *x)
{
    value_ref angle = hold(l, "angle", x[0]);
    store_through(l, x[1], math(l, "sin", angle, NULL));
    store_through(l, x[2], math(l, "cos", angle, NULL));
    return NULL;
}

/* Each of these also has a variant for float, whose name ends in f. */
static const struct {
    const char *name, *kinds;
    expansion *expand;
} expansions[] = {
    {"fmin", "rr", minimum},
    {"fmax", "rr", maximum},
    {"pow", "rr", power},
    {"lround", "r", round_to_long},
    {"llround", "r", round_to_long},
    {"lrint", "r", rint_to_long},
    {"llrint", "r", rint_to_long},
    {"scalbn", "ri", scale_by_two},
    {"scalbln", "ri", scale_by_two},
    {"ilogb", "r", exponent_of},
    {"frexp", "rp", split_exponent},
    {"modf", "rp", split_fraction},
    {"remquo", "rrp", remainder_and_quotient},
    {"sincos", "rpp", sine_and_cosine},
};

static bool lower_expansion(struct lowering *l, struct library_call *call)
{
    for (int i = 0; i < COUNT_OF(expansions); i++) {
        bool is_float = is_call_of(call, arena_format(l->arena, "%sf", expansions[i].name),
                                   expansions[i].kinds);
        if (!is_float && !is_call_of(call, expansions[i].name, expansions[i].kinds))
            continue;
        value_ref *x = lower_arguments(l, call->arguments, call->count);
        x[0] = cast(l, is_float ? &ir_f32 : &ir_f64, x[0]);
        call->result = expansions[i].expand(l, x);
        return true;
    }
    return false;
}

/* ---- What the classifying macros expand to, which takes either precision */

static value_ref is_normal(struct lowering *l, const value_ref *x)
{
    value_ref least = ir_real(l->arena, x[0]->type, x[0]->type->size == 4 ? FLT_MIN : DBL_MIN);
    return binary(l, IR_AND, is(l, "isfinite", x[0]),
                  binary(l, IR_GE, math(l, "fabs", x[0], NULL), least));
}

static value_ref signed_infinity(struct lowering *l, const value_ref *x)
{
    value_ref sign =
        choose(l, binary_int(l, IR_LT, x[0], 0), constant(l, &ir_i32, -1), constant(l, &ir_i32, 1));
    return choose(l, is(l, "isinf", x[0]), sign, constant(l, &ir_i32, 0));
}

/* The arguments: what to give for NaN, infinite, normal, subnormal and zero; then the number. */
static value_ref classify(struct lowering *l, const value_ref *x)
{
    value_ref small = choose(l, truth(l, x[5]), x[3], x[4]);
    value_ref finite = choose(l, is_normal(l, x + 5), x[2], small);
    return choose(l, is(l, "isnan", x[5]), x[0], choose(l, is(l, "isinf", x[5]), x[1], finite));
}

static value_ref are_unordered(struct lowering *l, const value_ref *x)
{
    return binary(l, IR_OR, is(l, "isnan", x[0]), is(l, "isnan", x[1]));
}

static value_ref differ(struct lowering *l, const value_ref *x)
{
    return binary(l, IR_OR, binary(l, IR_LT, x[0], x[1]), binary(l, IR_GT, x[0], x[1]));
}

/* Each has an expansion, or is an intrinsic test of the same name, or else a comparison. */
static const struct {
    const char *name, *kinds;
    expansion *expand;
    enum ir_op comparison;
} macros[] = {
    {"isnan", "r", NULL, 0},
    {"isinf", "r", NULL, 0},
    {"isfinite", "r", NULL, 0},
    {"signbit", "r", NULL, 0},
    {"isnormal", "r", is_normal, 0},
    {"isinf_sign", "r", signed_infinity, 0},
    {"fpclassify", "iiiiir", classify, 0},
    {"isunordered", "rr", are_unordered, 0},
    {"islessgreater", "rr", differ, 0},
    {"isless", "rr", NULL, IR_LT},
    {"islessequal", "rr", NULL, IR_LE},
    {"isgreater", "rr", NULL, IR_GT},
    {"isgreaterequal", "rr", NULL, IR_GE},
};

static bool lower_macro(struct lowering *l, struct library_call *call)
{
    for (int i = 0; i < COUNT_OF(macros); i++) {
        if (!is_call_of(call, macros[i].name, macros[i].kinds))
            continue;
        value_ref *x = lower_arguments(l, call->arguments, call->count);
        int first = call->count == 2 ? 0 : call->count - 1, last = call->count - 1;
        bool is_float = x[first]->type == &ir_f32 && x[last]->type == &ir_f32;
        for (int k = first; k <= last; k++) {
            x[k] = cast(l, is_float ? &ir_f32 : &ir_f64, x[k]);
            x[k] = macros[i].expand ? hold(l, "number", x[k]) : x[k];
        }
        call->result = macros[i].expand   ? macros[i].expand(l, x)
                       : call->count == 1 ? is(l, macros[i].name, x[0])
                                          : binary(l, macros[i].comparison, x[0], x[1]);
        return true;
    }
    return false;
}

/* INFINITY, HUGE_VAL and NAN. */
static bool lower_special_number(struct lowering *l, struct library_call *call)
{
    bool is_nan = (is_call_of(call, "nan", "p") || is_call_of(call, "nanf", "p")) &&
                  expr_without_implicit_casts(call->arguments[0])->kind == EXPR_STRING;
    if (!is_nan && !is_call_of(call, "inf", "") && !is_call_of(call, "inff", "") &&
        !is_call_of(call, "huge_val", "") && !is_call_of(call, "huge_valf", ""))
        return false;
    call->result = ir_real(l->arena, call->type->kind == TYPE_FLOAT ? &ir_f32 : &ir_f64,
                           is_nan ? NAN : INFINITY);
    return true;
}

bool lower_math_call(struct lowering *l, struct library_call *call)
{
    if (lower_expansion(l, call) || lower_macro(l, call) || lower_special_number(l, call))
        return true;
    const struct intrinsic *function = find_intrinsic(call->name);
    if (!function || function->result->kind != IR_FLOAT ||
        !takes(call, &"rrr"[3 - function->arity]))
        return false;
    value_ref x[3] = {0};
    memcpy(x, lower_arguments(l, call->arguments, call->count),
           sizeof(value_ref) * (size_t)call->count);
    call->result = intrinsic(l, function->name, x[0], x[1], x[2]);
    return true;
}
