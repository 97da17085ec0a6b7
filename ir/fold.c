#include "ir/fold.h"

#include "ir/build.h"
#include "ir/walk.h"

static bool is_less(const struct ir_type *type, int64_t a, int64_t b)
{
    return type->is_signed ? a < b : (uint64_t)a < (uint64_t)b;
}

static const struct ir_expr *fold_division(struct arena *arena, enum ir_op op,
                                           const struct ir_type *type, int64_t a, int64_t b)
{
    if (b == 0 || b == -1)
        return NULL;
    if (type->is_signed)
        return ir_int(arena, type, op == IR_DIV ? a / b : a % b);
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    return ir_int(arena, type, (int64_t)(op == IR_DIV ? x / y : x % y));
}

static const struct ir_expr *fold_constants(struct arena *arena, enum ir_op op,
                                            const struct ir_type *type, int64_t a, int64_t b)
{
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    const bool shift_fits = y < 8 * (uint64_t)type->size;
    switch (op) {
    case IR_ADD:
        return ir_int(arena, type, (int64_t)(x + y));
    case IR_SUB:
        return ir_int(arena, type, (int64_t)(x - y));
    case IR_MUL:
        return ir_int(arena, type, (int64_t)(x * y));
    case IR_DIV:
    case IR_MOD:
        return fold_division(arena, op, type, a, b);
    case IR_BIT_AND:
        return ir_int(arena, type, a & b);
    case IR_BIT_OR:
        return ir_int(arena, type, a | b);
    case IR_BIT_XOR:
        return ir_int(arena, type, a ^ b);
    case IR_SHL:
        return shift_fits ? ir_int(arena, type, (int64_t)(x << y)) : NULL;
    case IR_SHR:
        return shift_fits ? ir_int(arena, type, type->is_signed ? a >> y : (int64_t)(x >> y))
                          : NULL;
    case IR_MIN:
        return ir_int(arena, type, is_less(type, a, b) ? a : b);
    case IR_MAX:
        return ir_int(arena, type, is_less(type, a, b) ? b : a);
    case IR_LT:
        return ir_int(arena, &ir_bool, is_less(type, a, b));
    case IR_LE:
        return ir_int(arena, &ir_bool, !is_less(type, b, a));
    case IR_GT:
        return ir_int(arena, &ir_bool, is_less(type, b, a));
    case IR_GE:
        return ir_int(arena, &ir_bool, !is_less(type, a, b));
    case IR_EQ:
        return ir_int(arena, &ir_bool, a == b);
    case IR_NE:
        return ir_int(arena, &ir_bool, a != b);
    default:
        return NULL;
    }
}

static const struct ir_expr *fold_logic(enum ir_op op, const struct ir_expr *left,
                                        const struct ir_expr *right)
{
    const int64_t neutral = op == IR_AND;
    if (left->kind == IR_INT)
        return left->integer == neutral ? right : left;
    if (right->kind == IR_INT)
        return right->integer == neutral ? left : right;
    return ir_equal(left, right) ? left : NULL;
}

/* A constant that can be added to another such without overflow, even in 32 bits. */
static bool is_small(const struct ir_expr *expr)
{
    return expr->kind == IR_INT && expr->integer > -(1 << 30) && expr->integer < 1 << 30;
}

/* (x + 3) - 1 is x + 2, and x + -2 is x - 2. */
static const struct ir_expr *fold_offset(struct arena *arena, enum ir_op op,
                                         const struct ir_expr *left, const struct ir_expr *right)
{
    int64_t offset = op == IR_ADD ? right->integer : -right->integer;
    if (left->kind == IR_BINARY && (left->op == IR_ADD || left->op == IR_SUB) &&
        is_small(left->operands[1]) && left->operands[0]->type->kind == IR_INTEGER) {
        offset += left->op == IR_ADD ? left->operands[1]->integer : -left->operands[1]->integer;
        left = left->operands[0];
    } else if (right->integer >= 0) {
        return NULL;
    }
    return ir_binary_int(arena, offset < 0 ? IR_SUB : IR_ADD, left, offset < 0 ? -offset : offset);
}

/* (x * 4) / 4 is x, and (x * 4) % 4 is 0, since signed arithmetic does not overflow. */
static const struct ir_expr *fold_multiple(struct arena *arena, enum ir_op op,
                                           const struct ir_expr *left, const struct ir_expr *right)
{
    const bool is_multiple = left->type->is_signed && left->kind == IR_BINARY &&
                             left->op == IR_MUL && right->kind == IR_INT && right->integer > 0 &&
                             ir_is_int(left->operands[1], right->integer);
    if (!is_multiple && !ir_is_int(right, 1))
        return NULL;
    return op == IR_MOD ? ir_int(arena, left->type, 0) : is_multiple ? left->operands[0] : left;
}

static const struct ir_expr *fold_identity(struct arena *arena, enum ir_op op,
                                           const struct ir_expr *left, const struct ir_expr *right)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
        if (ir_is_int(right, 0))
            return left;
        if (op == IR_ADD && ir_is_int(left, 0))
            return right;
        return is_small(right) ? fold_offset(arena, op, left, right) : NULL;
    case IR_MUL:
        if (ir_is_int(right, 1) || ir_is_int(left, 0))
            return left;
        return ir_is_int(left, 1) || ir_is_int(right, 0) ? right : NULL;
    case IR_DIV:
    case IR_MOD:
        return fold_multiple(arena, op, left, right);
    case IR_SHL:
    case IR_SHR:
    case IR_BIT_OR:
    case IR_BIT_XOR:
        return ir_is_int(right, 0) ? left : NULL;
    case IR_MIN:
    case IR_MAX:
        return ir_equal(left, right) ? left : NULL;
    default:
        return NULL;
    }
}

const struct ir_expr *fold_binary(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                  const struct ir_expr *right)
{
    if (op == IR_AND || op == IR_OR)
        return fold_logic(op, left, right);
    if (left->type->kind != IR_INTEGER)
        return NULL;
    if (left->kind == IR_INT && right->kind == IR_INT)
        return fold_constants(arena, op, left->type, left->integer, right->integer);
    return fold_identity(arena, op, left, right);
}

static const struct ir_expr *fold_not(struct arena *arena, const struct ir_expr *operand)
{
    static const enum ir_op opposite[] = {[IR_LT] = IR_GE, [IR_LE] = IR_GT, [IR_GT] = IR_LE,
                                          [IR_GE] = IR_LT, [IR_EQ] = IR_NE, [IR_NE] = IR_EQ};
    if (operand->kind == IR_INT)
        return ir_int(arena, &ir_bool, !operand->integer);
    if (operand->kind == IR_UNARY && operand->op == IR_NOT)
        return operand->operands[0];
    if (operand->kind != IR_BINARY || !ir_is_comparison(operand->op))
        return NULL;
    if (operand->operands[0]->type->kind == IR_FLOAT && ir_is_ordering(operand->op))
        return NULL; /* A NaN fails both a < b and a >= b. */
    return ir_binary(arena, opposite[operand->op], operand->operands[0], operand->operands[1]);
}

const struct ir_expr *fold_unary(struct arena *arena, enum ir_op op, const struct ir_expr *operand)
{
    if (op == IR_NOT)
        return fold_not(arena, operand);
    if (operand->kind == IR_REAL)
        return ir_real(arena, operand->type, -operand->real);
    if (operand->kind != IR_INT)
        return NULL;
    const uint64_t bits = (uint64_t)operand->integer;
    return ir_int(arena, operand->type, (int64_t)(op == IR_NEGATE ? -bits : ~bits));
}

static const struct ir_expr *integer_as_real(struct arena *arena, const struct ir_type *type,
                                             const struct ir_expr *operand)
{
    /* Straight to float: by way of double it would round twice. */
    const int64_t value = operand->integer;
    if (operand->type->is_signed)
        return ir_real(arena, type, type->size == 4 ? (float)value : (double)value);
    return ir_real(arena, type, type->size == 4 ? (float)(uint64_t)value : (double)(uint64_t)value);
}

const struct ir_expr *fold_cast(struct arena *arena, const struct ir_type *type,
                                const struct ir_expr *operand)
{
    if (ir_same_type(type, operand->type))
        return operand;
    if (type->kind == IR_OPAQUE)
        return NULL;
    if (operand->kind == IR_INT && type->kind == IR_FLOAT)
        return integer_as_real(arena, type, operand);
    if (operand->kind == IR_INT && (type->kind != IR_POINTER || operand->integer == 0))
        return ir_int(arena, type, operand->integer);
    if (operand->kind == IR_REAL && type->kind == IR_FLOAT)
        return ir_real(arena, type, operand->real);
    if (operand->kind != IR_CAST)
        return NULL;
    /* A cast that lost nothing is not needed before a second that goes no wider. */
    const struct ir_type *middle = operand->type, *inner = operand->operands[0]->type;
    const bool pointers =
        type->kind == IR_POINTER && inner->kind == IR_POINTER && middle->kind == IR_POINTER;
    const bool from_integer = inner->kind == IR_INTEGER || inner->kind == IR_BOOL;
    const bool to_integer = (type->kind == IR_INTEGER && type->size <= middle->size) ||
                            (type->kind == IR_BOOL && inner->kind == IR_BOOL);
    if (pointers || (from_integer && middle->kind == IR_INTEGER && to_integer))
        return ir_cast(arena, type, operand->operands[0]);
    return NULL;
}
