/* Expressions, as the interpreter of a stretch sees them. Signed arithmetic is taken not to
 * overflow. Narrow unsigned arithmetic may wrap, so it has a formula only where it is fixed. */
#include "analysis/host/effects/stretch.h"

#include "analysis/host/escape.h"
#include "parser/constant.h"
#include "parser/walk.h"

static const struct value unknown_value;

static struct value number_value(struct affine number)
{
    return (struct value){.number = number};
}

static const char *integer_spelling(const struct stretch *stretch, const struct type *type)
{
    return type_spelling(stretch->arena, type_basic(type->kind), "");
}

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
        return type_size(type) < 0 ? (struct affine){0} : affine_of(amount_of(type_size(type)));
    if (type->kind != TYPE_ARRAY)
        return (struct affine){0};
    struct affine length = affine_of(amount_of(type->length));
    if (type->length < 0) {
        struct length_check check = {stretch, type->length_expr != NULL};
        walk_expr(&(struct visitor){.expr = check_length_part, .context = &check},
                  type->length_expr);
        length =
            check.still_holds ? evaluate(stretch, type->length_expr).number : (struct affine){0};
    }
    return affine_multiply(stretch->arena, length, size_of(stretch, type->base));
}

void evaluate_written_lengths(struct stretch *stretch, const struct type *type, int first_token)
{
    for (; type; type = type->base)
        if (type->length_expr && type->length_expr->tokens.first > first_token)
            evaluate(stretch, type->length_expr);
}

static struct value advance(struct stretch *stretch, struct value pointer, struct affine count,
                            const struct type *element)
{
    struct affine bytes = affine_multiply(stretch->arena, count, size_of(stretch, element));
    pointer.number = affine_add(stretch->arena, pointer.number, bytes);
    return pointer;
}

static bool is_never_negative(const struct expr *count)
{
    int64_t constant;
    if (const_int(count, &constant))
        return constant >= 0;
    const struct type *type = count->type;
    if (count->kind == EXPR_CAST && type_size(type) > type_size(count->cast.operand->type))
        type = count->cast.operand->type;
    return type_is_integer(type) && !type_is_signed(type) && type_size(type) < 8;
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

static bool evaluate_child(struct expr *expr, void *context)
{
    evaluate(context, expr);
    return false;
}

static bool execute_child(struct stmt *stmt, void *context)
{
    execute(context, stmt);
    return false;
}

void execute_children(struct stretch *stretch, const struct stmt *stmt)
{
    walk_stmt_children(&(struct visitor){evaluate_child, execute_child, stretch}, stmt);
}

static void evaluate_children(struct stretch *stretch, const struct expr *expr)
{
    walk_expr_children(&(struct visitor){evaluate_child, execute_child, stretch}, expr);
}

static struct value evaluate_place(struct stretch *stretch, const struct expr *lvalue)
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
        return advance(stretch, place, evaluate(stretch, lvalue->index.index).number, lvalue->type);
    }
    case EXPR_MEMBER:
        place = evaluate_place(stretch, lvalue->member.base);
        return advance(stretch, place, affine_of(amount_of(lvalue->member.member->offset)),
                       type_basic(TYPE_CHAR));
    case EXPR_UNARY:
        place = evaluate_place(stretch, lvalue->unary.operand);
        place.number = (struct affine){0};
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

static struct value load(struct stretch *stretch, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && type_is_scalar(lvalue->type))
        return variable_value(stretch, lvalue->symbol);
    if (points_into_library(stretch->program, lvalue))
        return value_off_device();
    if (lvalue->type->kind == TYPE_ARRAY || lvalue->type->kind == TYPE_FUNCTION)
        return evaluate_place(stretch, lvalue);
    struct value place = access(stretch, lvalue, USE_READ);
    return accessed_whole(lvalue) == lvalue ? loaded_value(stretch, &place, lvalue->type)
                                            : unknown_value;
}

/* A union's members may be read as one another. */
static unsigned store_holds(const struct expr *target)
{
    for (const struct expr *part = target; part->kind == EXPR_MEMBER; part = part->member.base)
        if (part->member.base->type->kind == TYPE_UNION)
            return HOLDS_ANYTHING;
    return type_holds(target->type);
}

static void store(struct stretch *stretch, const struct expr *target, struct value value)
{
    if (target->kind == EXPR_NAME && type_is_scalar(target->type)) {
        assign_variable(stretch, target->symbol, value);
        return;
    }
    struct value place = access(stretch, target, USE_WRITE);
    note_store(stretch, &place, store_holds(target));
}

/* `p++` and `p += n` leave a pointer in its object. */
static struct value evaluate_update(struct stretch *stretch, const struct expr *target,
                                    bool goes_forward)
{
    struct value value = unknown_value;
    if (target->kind == EXPR_NAME && target->type->kind == TYPE_POINTER)
        value = variable_value(stretch, target->symbol);
    value.number = (struct affine){0};
    value.may_go_back |= !goes_forward;
    store(stretch, target, value);
    return value;
}

static struct value evaluate_assignment(struct stretch *stretch, const struct expr *expr)
{
    struct value value = evaluate(stretch, expr->assign.value);
    if (expr->assign.op != OP_NONE)
        return evaluate_update(stretch, expr->assign.target,
                               expr->assign.op == OP_ADD && is_never_negative(expr->assign.value));
    store(stretch, expr->assign.target, value);
    return is_bit_field(expr->assign.target) ? unknown_value : value;
}

/* ---- Arithmetic */

/* The number as the integer type holds it, where that may not be all of it. */
static struct affine wrapped(const struct stretch *stretch, struct affine number,
                             const struct type *type)
{
    if (!affine_is_fixed(&number))
        return (struct affine){0};
    return affine_of(
        amount_of_text(arena_format(stretch->arena, "(long)(%s)%s", integer_spelling(stretch, type),
                                    amount_operand(stretch->arena, number.start))));
}

static bool keeps_every_value(const struct type *from, const struct type *to)
{
    if (type_size(to) == 8 || from->kind == to->kind)
        return true;
    return to->kind != TYPE_BOOL && type_size(to) > type_size(from) &&
           (type_is_signed(to) || !type_is_signed(from));
}

static bool is_followed_integer(const struct type *type)
{
    return type_is_integer(type) && type_size(type) <= 8;
}

static struct value evaluate_cast(struct stretch *stretch, const struct expr *expr)
{
    const struct expr *operand = expr->cast.operand;
    if (expr->cast.kind != CAST_CONVERT)
        return evaluate_place(stretch, operand);
    if (!expr->cast.is_implicit)
        evaluate_written_lengths(stretch, expr->type, expr->tokens.first);
    struct value value = evaluate(stretch, operand);
    if (is_followed_integer(expr->type) && is_followed_integer(operand->type))
        return number_value(keeps_every_value(operand->type, expr->type)
                                ? value.number
                                : wrapped(stretch, value.number, expr->type));
    return expr->type->kind == operand->type->kind ? value : unknown_value;
}

/* An operation that is not linear, on fixed numbers, if it cannot trap. */
static struct affine fixed_operation(const struct stretch *stretch, const struct expr *expr,
                                     struct affine left, struct affine right)
{
    enum op op = expr->binary.op;
    if (!affine_is_fixed(&left) || !affine_is_fixed(&right))
        return (struct affine){0};
    bool is_partial = op == OP_DIV || op == OP_MOD || op == OP_SHL || op == OP_SHR;
    if (is_partial && (right.start.text || right.start.constant <= 0))
        return (struct affine){0};
    struct arena *arena = stretch->arena;
    const char *a = amount_operand(arena, left.start), *b = amount_operand(arena, right.start);
    const struct type *type = expr->binary.left->type;
    if (type_is_signed(type) || op == OP_AND || op == OP_OR)
        return affine_of(amount_of_text(arena_format(
            arena, "(%s%s %s %s)", left.start.text ? "" : "(long)", a, op_spelling(op), b)));
    return affine_of(amount_of_text(arena_format(
        arena, "(long)((%s)%s %s %s)", integer_spelling(stretch, type), a, op_spelling(op), b)));
}

static struct affine negated(const struct stretch *stretch, struct affine number)
{
    return affine_multiply(stretch->arena, number, affine_of(amount_of(-1)));
}

static struct value arithmetic_result(const struct stretch *stretch, struct affine number,
                                      const struct type *type)
{
    bool may_wrap = !type_is_signed(type) && type_size(type) < 8;
    return number_value(may_wrap ? wrapped(stretch, number, type) : number);
}

/* An operand that need not be evaluated. */
static struct value evaluate_perhaps(struct stretch *stretch, const struct expr *expr)
{
    struct affine trips = stretch->trips;
    stretch->trips.is_known = false;
    struct value value = evaluate(stretch, expr);
    stretch->trips = trips;
    return value;
}

static struct value evaluate_binary(struct stretch *stretch, const struct expr *expr)
{
    struct value left = evaluate(stretch, expr->binary.left);
    enum op op = expr->binary.op;
    struct affine right =
        (op == OP_AND || op == OP_OR ? evaluate_perhaps : evaluate)(stretch, expr->binary.right)
            .number;
    if (op == OP_SUB)
        right = negated(stretch, right);
    if (expr->type->kind == TYPE_POINTER) {
        left.may_go_back |= op == OP_SUB || !is_never_negative(expr->binary.right);
        return advance(stretch, left, right, expr->type->base);
    }
    if (!is_followed_integer(expr->binary.left->type) ||
        !is_followed_integer(expr->binary.right->type))
        return unknown_value;
    if (op == OP_ADD || op == OP_SUB)
        return arithmetic_result(stretch, affine_add(stretch->arena, left.number, right),
                                 expr->type);
    if (op == OP_MUL)
        return arithmetic_result(stretch, affine_multiply(stretch->arena, left.number, right),
                                 expr->type);
    return number_value(fixed_operation(stretch, expr, left.number, right));
}

static struct value evaluate_unary(struct stretch *stretch, const struct expr *expr)
{
    if (expr_is_lvalue(expr))
        return load(stretch, expr);
    struct affine operand = evaluate(stretch, expr->unary.operand).number;
    if (!is_followed_integer(expr->unary.operand->type))
        return unknown_value;
    if (expr->unary.op == OP_NEGATE)
        return arithmetic_result(stretch, negated(stretch, operand), expr->type);
    if (expr->unary.op != OP_NOT || !affine_is_fixed(&operand))
        return unknown_value;
    return number_value(affine_of(amount_of_text(
        arena_format(stretch->arena, "(long)!%s", amount_operand(stretch->arena, operand.start)))));
}

static struct value evaluate_conditional(struct stretch *stretch, const struct expr *expr)
{
    struct value value = evaluate(stretch, expr->conditional.condition);
    if (expr->conditional.then)
        value = evaluate_perhaps(stretch, expr->conditional.then);
    struct value otherwise = evaluate_perhaps(stretch, expr->conditional.otherwise);
    value_join(&value, &otherwise);
    return value;
}

struct value evaluate(struct stretch *stretch, const struct expr *expr)
{
    if (!expr || stretch->effects.everything == USE_WRITE)
        return unknown_value;
    stretch->steps++;
    int64_t constant;
    if (const_int(expr, &constant))
        return expr->type->kind == TYPE_POINTER ? value_off_device()
                                                : number_value(affine_of(amount_of(constant)));
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return load(stretch, expr);
    case EXPR_ADDRESS:
        return evaluate_place(stretch, expr->operand);
    case EXPR_UNARY:
        return evaluate_unary(stretch, expr);
    case EXPR_BINARY:
        return evaluate_binary(stretch, expr);
    case EXPR_COMMA:
        evaluate(stretch, expr->binary.left);
        return evaluate(stretch, expr->binary.right);
    case EXPR_ASSIGN:
        return evaluate_assignment(stretch, expr);
    case EXPR_INCREMENT:
        return evaluate_update(stretch, expr->increment.target, expr->increment.op == OP_ADD);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(stretch, expr);
    case EXPR_CAST:
        return evaluate_cast(stretch, expr);
    case EXPR_CALL:
        return evaluate_call(stretch, expr);
    default:
        evaluate_children(stretch, expr);
        return unknown_value;
    }
}
