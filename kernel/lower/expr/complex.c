/* Complex arithmetic, on pairs of real expressions.
 *
 * A real operand stays real, as C11 G.5 asks, so that it adds no products with zero. Products and
 * quotients of finite numbers are the host's, up to rounding. Where both parts of one come out as
 * NaN, the host's library goes on to look for an infinity, and a device does not. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"

struct complex_parts load_complex(struct lowering *l, struct lvalue object)
{
    if (object.type->qualifiers & QUALIFIER_ATOMIC)
        obstacle(l, "an _Atomic complex number");
    value_ref re = load(l, part_of(l, object, false));
    return (struct complex_parts){re, load(l, part_of(l, object, true))};
}

void store_complex(struct lowering *l, struct lvalue object, struct complex_parts z)
{
    if (object.type->qualifiers & QUALIFIER_ATOMIC)
        obstacle(l, "an _Atomic complex number");
    z = convert_complex(l, z, lower_type(l, object.type->base));
    struct lvalue re = part_of(l, object, false), im = part_of(l, object, true);
    ir_block first = {0};
    ir_block *outer = emit_into(l, &first);
    store(l, re, z.re);
    emit_into(l, outer);
    /* Under another name, the first store might still hit what the second reads. */
    bool is_own = z.im->kind == IR_BINARY && ir_equal(z.im->operands[0], im.place);
    if (may_disturb(l, &first, z.im) ||
        (!is_unaliased(l, re.place) && !is_unaliased(l, is_own ? z.im->operands[1] : z.im)))
        z.im = is_own ? binary(l, z.im->op, im.place, define(l, "im", z.im->operands[1]))
                      : define(l, "im", z.im);
    emit_all(l, &first);
    store(l, im, z.im);
}

struct complex_parts convert_complex(struct lowering *l, struct complex_parts z,
                                     const struct ir_type *part)
{
    return (struct complex_parts){cast(l, part, z.re),
                                  z.im ? cast(l, part, z.im) : constant(l, part, 0)};
}

struct complex_parts hold_complex(struct lowering *l, struct complex_parts z)
{
    value_ref re = hold(l, "re", z.re);
    return (struct complex_parts){re, z.im ? hold(l, "im", z.im) : NULL};
}

value_ref complex_place(struct lowering *l, const struct type *type, struct complex_parts z)
{
    value_ref place = emit_declaration(l, "z", lower_type(l, type));
    store_complex(l, plain_lvalue(type, place), z);
    return place;
}

value_ref complex_truth(struct lowering *l, struct complex_parts z)
{
    return z.im ? binary(l, IR_OR, truth(l, z.re), truth(l, z.im)) : truth(l, z.re);
}

static struct complex_parts add(struct lowering *l, enum ir_op op, struct complex_parts a,
                                struct complex_parts b)
{
    value_ref im = a.im;
    if (a.im && b.im)
        im = binary(l, op, a.im, b.im);
    else if (b.im)
        im = op == IR_SUB ? unary(l, IR_NEGATE, b.im) : b.im;
    return (struct complex_parts){binary(l, op, a.re, b.re), im};
}

static struct complex_parts scale(struct lowering *l, enum ir_op op, struct complex_parts z,
                                  value_ref by)
{
    by = hold(l, "factor", by);
    return (struct complex_parts){binary(l, op, z.re, by), z.im ? binary(l, op, z.im, by) : NULL};
}

static struct complex_parts multiply(struct lowering *l, struct complex_parts a,
                                     struct complex_parts b)
{
    a = hold_complex(l, a);
    b = hold_complex(l, b);
    return (struct complex_parts){
        binary(l, IR_SUB, binary(l, IR_MUL, a.re, b.re), binary(l, IR_MUL, a.im, b.im)),
        binary(l, IR_ADD, binary(l, IR_MUL, a.re, b.im), binary(l, IR_MUL, a.im, b.re))};
}

/* Smith's method: scaling by the divisor's larger part keeps its square from overflowing. With
 * (p, q) = b over that part, a / b = a * conj(p, q) / (b.re * p + b.im * q). */
static struct complex_parts divide(struct lowering *l, struct complex_parts a,
                                   struct complex_parts b)
{
    b = hold_complex(l, b);
    value_ref zero = constant(l, b.re->type, 0), one = constant(l, b.re->type, 1);
    value_ref is_wide = define(
        l, "is_wide", binary(l, IR_GE, math(l, "fabs", b.re, NULL), math(l, "fabs", b.im, NULL)));
    value_ref small = choose(l, is_wide, b.im, b.re), large = choose(l, is_wide, b.re, b.im);
    value_ref ratio =
        define(l, "ratio", choose(l, complex_truth(l, b), binary(l, IR_DIV, small, large), zero));
    struct complex_parts turn = {choose(l, is_wide, one, ratio),
                                 unary(l, IR_NEGATE, choose(l, is_wide, ratio, one))};
    return scale(l, IR_DIV, multiply(l, convert_complex(l, a, one->type), turn),
                 binary(l, IR_ADD, large, binary(l, IR_MUL, small, ratio)));
}

struct complex_parts operate_complex(struct lowering *l, enum op op, struct complex_parts a,
                                     struct complex_parts b)
{
    if (op == OP_ADD || op == OP_SUB)
        return add(l, op == OP_ADD ? IR_ADD : IR_SUB, a, b);
    if (!b.im)
        return scale(l, op == OP_MUL ? IR_MUL : IR_DIV, a, b.re);
    if (op == OP_DIV)
        return divide(l, a, b);
    return a.im ? multiply(l, a, b) : scale(l, IR_MUL, b, a.re);
}

static struct complex_parts lower_operation(struct lowering *l, const struct expr *expr)
{
    struct complex_parts a = lower_complex(l, expr->binary.left);
    ir_block later = {0};
    ir_block *outer = emit_into(l, &later);
    struct complex_parts b = lower_complex(l, expr->binary.right);
    emit_into(l, outer);
    if (has_outward_effects(&later))
        a = hold_complex(l, a);
    emit_all(l, &later);
    return operate_complex(l, expr->binary.op, a, b);
}

struct complex_parts lower_complex(struct lowering *l, const struct expr *expr)
{
    if (expr->type->kind != TYPE_COMPLEX)
        return (struct complex_parts){lower_value(l, expr), NULL};
    bool is_usable = lower_type(l, expr->type)->kind == IR_RECORD;
    const struct ir_type *part = lower_type(l, expr->type->base);
    if (!is_usable && part->kind != IR_OPAQUE)
        return (struct complex_parts){unknown(l, part, NULL, NULL), unknown(l, part, NULL, NULL)};
    struct complex_parts z;
    switch (expr->kind) {
    case EXPR_FLOATING:
        return convert_complex(
            l,
            (struct complex_parts){constant(l, &ir_f64, 0),
                                   ir_real(l->arena, &ir_f64, (double)expr->floating)},
            part);
    case EXPR_CAST:
        return convert_complex(l, lower_complex(l, expr->cast.operand), part);
    case EXPR_BINARY:
        return lower_operation(l, expr);
    case EXPR_UNARY:
        z = convert_complex(l, lower_complex(l, expr->unary.operand), part);
        return (struct complex_parts){expr->unary.op == OP_NEGATE ? unary(l, IR_NEGATE, z.re)
                                                                  : z.re,
                                      unary(l, IR_NEGATE, z.im)};
    default:
        return load_complex(l, lower_lvalue(l, expr));
    }
}
