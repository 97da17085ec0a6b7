/* Lvalues in a stretch: their addresses and sizes, and the loads and stores of them. */
#include "analysis/host/effects/stretch.h"

#include "analysis/host/escape.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* ---- Sizes and places */

struct length_check {
    const struct stretch *stretch;
    bool still_holds;
};

static bool check_length_part(struct expr *expr, void *context)
{
    struct length_check *check = context;
    if (expr->kind == EXPR_NAME)
        check->still_holds &= is_set_once(check->stretch, expr->symbol);
    else
        check->still_holds &=
            expr->kind == EXPR_INTEGER || expr->kind == EXPR_CAST || expr->kind == EXPR_BINARY;
    return check->still_holds;
}

/* A variable length was evaluated long ago, so its formula must be one that cannot have changed. */
static struct affine size_of(struct stretch *stretch, const struct type *type)
{
    if (!type_has_variable_size(type))
        return type_size(type) < 0 ? unknown_number : affine_of(amount_of(type_size(type)));
    if (type->kind != TYPE_ARRAY)
        return unknown_number;
    struct affine length = affine_of(amount_of(type->length));
    if (type->length < 0) {
        struct length_check check = {stretch, type->length_expr != NULL};
        walk_expr(&(struct visitor){.expr = check_length_part, .context = &check},
                  type->length_expr);
        length = check.still_holds ? evaluate(stretch, type->length_expr).number : unknown_number;
    }
    return affine_multiply(stretch->arena, length, size_of(stretch, type->base));
}

void evaluate_written_lengths(struct stretch *stretch, const struct type *type, int first_token)
{
    for (; type; type = type->base)
        if (type->length_expr && type->length_expr->tokens.first > first_token)
            evaluate(stretch, type->length_expr);
}

struct value advance_pointer(struct stretch *stretch, struct value pointer, struct affine count,
                             const struct type *element)
{
    struct affine bytes = affine_multiply(stretch->arena, count, size_of(stretch, element));
    pointer.number = affine_add(stretch->arena, pointer.number, bytes);
    return pointer;
}

/* A pointer that was made from an integer has neither bases nor an offset. */
static struct value evaluate_pointer(struct stretch *stretch, const struct expr *expr)
{
    struct value value = evaluate(stretch, expr);
    return value.has_bases ? value : unknown_value;
}

static bool is_bit_field(const struct expr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->member.member->is_bit_field;
}

/* The lvalue that is accessed in order to access this one. */
static const struct expr *accessed_whole(const struct expr *lvalue)
{
    if (is_bit_field(lvalue))
        return lvalue->member.base;
    if (lvalue->kind == EXPR_UNARY)
        return accessed_whole(lvalue->unary.operand);
    if (lvalue->kind == EXPR_INDEX && lvalue->index.base->type->kind == TYPE_VECTOR)
        return lvalue->index.base;
    return lvalue;
}

struct value evaluate_place(struct stretch *stretch, const struct expr *lvalue)
{
    struct value place;
    switch (lvalue->kind) {
    case EXPR_NAME:
        return variable_place(stretch, lvalue->symbol);
    case EXPR_DEREF:
        return evaluate_pointer(stretch, lvalue->operand);
    case EXPR_INDEX: {
        bool is_vector = lvalue->index.base->type->kind == TYPE_VECTOR;
        place = is_vector ? evaluate_place(stretch, lvalue->index.base)
                          : evaluate_pointer(stretch, lvalue->index.base);
        place.may_go_back |= !is_never_negative(lvalue->index.index);
        return advance_pointer(stretch, place, evaluate(stretch, lvalue->index.index).number,
                               lvalue->type);
    }
    case EXPR_MEMBER:
        place = evaluate_place(stretch, lvalue->member.base);
        return advance_pointer(stretch, place, affine_of(amount_of(lvalue->member.member->offset)),
                               type_basic(TYPE_CHAR));
    case EXPR_UNARY:
        place = evaluate_place(stretch, lvalue->unary.operand);
        place.number = unknown_number;
        return place;
    case EXPR_STRING:
    case EXPR_COMPOUND_LITERAL:
        evaluate_children(stretch, lvalue);
        return value_off_device();
    default: /* A struct that is no lvalue. */
        evaluate(stretch, lvalue);
        return value_off_device();
    }
}

/* ---- Loads and stores */

/* Notes the use of an lvalue, and returns the place of its accessed whole. */
static struct value access(struct stretch *stretch, const struct expr *lvalue, enum use use)
{
    const struct expr *whole = accessed_whole(lvalue);
    if (whole != lvalue && lvalue->kind == EXPR_INDEX)
        evaluate(stretch, lvalue->index.index);
    struct value place = evaluate_place(stretch, whole);
    if (lvalue_needs_guard(stretch->program, whole))
        note_use(stretch, use, &place, size_of(stretch, whole->type), lvalue);
    return place;
}

/* A character may be a byte of a floating-point number, and stores of those are not noted. */
static bool may_be_byte_of_anything(const struct expr *lvalue)
{
    return type_is_integer(lvalue->type) && type_size(lvalue->type) == 1 &&
           lvalue->type->kind != TYPE_BOOL && lvalue->kind != EXPR_MEMBER &&
           !expr_root_variable(lvalue);
}

struct value evaluate_load(struct stretch *stretch, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && type_is_scalar(lvalue->type))
        return variable_value(stretch, lvalue->symbol);
    if (points_into_library(stretch->program, lvalue))
        return value_off_device();
    if (lvalue->type->kind == TYPE_ARRAY || lvalue->type->kind == TYPE_FUNCTION)
        return evaluate_place(stretch, lvalue);
    struct value place = access(stretch, lvalue, USE_READ);
    if (accessed_whole(lvalue) != lvalue || may_be_byte_of_anything(lvalue))
        return unknown_value;
    return loaded_value(stretch, &place, lvalue->type);
}

/* A union's members may be read as one another. */
static bool lies_in_union(const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_INDEX && lvalue->index.base->kind == EXPR_CAST &&
        lvalue->index.base->cast.kind == CAST_ARRAY_DECAY)
        return lies_in_union(lvalue->index.base->cast.operand);
    const struct expr *whole = expr_enclosing_object(lvalue);
    return whole && (whole->type->kind == TYPE_UNION || lies_in_union(whole));
}

static void store(struct stretch *stretch, const struct expr *target, struct value value)
{
    if (target->kind == EXPR_NAME && type_is_scalar(target->type)) {
        assign_variable(stretch, target->symbol, value);
        return;
    }
    struct value place = access(stretch, target, USE_WRITE);
    note_store(stretch, &place, lies_in_union(target) ? HOLDS_ANYTHING : type_holds(target->type));
}

/* `p++` and `p += n` leave a pointer in its object. */
struct value evaluate_update(struct stretch *stretch, const struct expr *target, bool goes_forward)
{
    struct value value = unknown_value;
    if (target->kind == EXPR_NAME && target->type->kind == TYPE_POINTER)
        value = variable_value(stretch, target->symbol);
    value.number = unknown_number;
    value.may_go_back |= !goes_forward;
    store(stretch, target, value);
    return value;
}

struct value evaluate_assignment(struct stretch *stretch, const struct expr *expr)
{
    struct value value = evaluate(stretch, expr->assign.value);
    if (expr->assign.op != OP_NONE)
        return evaluate_update(stretch, expr->assign.target,
                               expr->assign.op == OP_ADD && is_never_negative(expr->assign.value));
    store(stretch, expr->assign.target, value);
    return is_bit_field(expr->assign.target) ? unknown_value : value;
}
