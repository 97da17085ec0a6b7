/* Builds the flow of expressions: the order of their operands, and what is known of their values.
 */
#include "analysis/nest/flow/builder.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* `test ? then : otherwise`, where either value may be missing. */
static struct estimate trace_choice(struct builder *builder, const struct expr *test,
                                    const struct expr *then, const struct expr *otherwise)
{
    struct context outer = builder->context;
    struct event *yes = add_event(builder, EVENT_JOIN), *no = add_event(builder, EVENT_JOIN);
    builder->context.control = INVARIANT;
    trace_test(builder, test, yes, no);
    struct estimate value = {.variation = builder->context.control};
    for (const struct guard *guard = builder->context.guards; guard != outer.guards;
         guard = guard->outer)
        value =
            either(builder->arena, value, (struct estimate){.version = guard->condition->version});
    builder->context.control = most_varied(builder->context.control, outer.control);

    struct event *end = add_event(builder, EVENT_JOIN);
    const struct expr *values[2] = {then, otherwise};
    for (int i = 0; i < 2; i++) {
        builder->at = i == 0 ? yes : no;
        if (values[i])
            value = either(builder->arena, value, trace_expr(builder, values[i]));
        flow_to(builder, end);
    }
    builder->context = outer;
    return value;
}

/* (i + k) % 4 takes each of its four values as k runs through four, whatever i is. */
static struct value_range full_rotation(const struct builder *builder, const struct expr *dividend,
                                        struct value_range divisor)
{
    dividend = without_conversions(dividend);
    if (dividend->kind != EXPR_BINARY || dividend->binary.op != OP_ADD || divisor.count != 1)
        return (struct value_range){0};
    const struct expr *sides[2] = {dividend->binary.left, dividend->binary.right};
    for (int i = 0; i < 2; i++) {
        const struct symbol *index = named_variable(sides[i]);
        struct value_range turns =
            index ? estimate_of(builder, index).range : (struct value_range){0};
        if (turns.loops && turns.count == divisor.low && turns.high - turns.low + 1 == turns.count)
            return (struct value_range){true, 0, turns.count - 1, turns.count, turns.loops};
    }
    return (struct value_range){0};
}

static struct estimate trace_binary(struct builder *builder, const struct expr *expr)
{
    enum op op = expr->binary.op;
    if (op == OP_AND || op == OP_OR)
        return derived(trace_choice(builder, expr, NULL, NULL));
    struct estimate left = trace_expr(builder, expr->binary.left);
    struct estimate right = trace_expr(builder, expr->binary.right);
    struct estimate value = derived(either(builder->arena, left, right));
    int64_t sign = op == OP_SUB ? -1 : 1;
    if (expr->type->kind == TYPE_POINTER) {
        if (type_size(expr->type->base) < 0)
            right.range = (struct value_range){0};
        return displaced(builder->arena, left, right, sign * type_size(expr->type->base));
    }
    if (!type_is_integer(expr->binary.left->type))
        return value;
    if (op == OP_ADD || op == OP_SUB)
        value.range = range_sum(left.range, range_product(right.range, exactly(sign)));
    if (op == OP_MUL)
        value.range = range_product(left.range, right.range);
    if (op == OP_MOD)
        value.range = full_rotation(builder, expr->binary.left, right.range);
    if (op == OP_MOD && value.range.is_known && value.variation == VARYING)
        value.variation = UNSETTLED;
    return value;
}

static struct estimate trace_pointer_to(struct builder *builder, const struct expr *place)
{
    struct estimate address = trace_address(builder, place);
    if (expr_root_variable(place))
        trace_access(builder, EVENT_ADDRESS, place, address, -1);
    return address;
}

static struct estimate trace_cast(struct builder *builder, const struct expr *expr)
{
    const struct expr *operand = expr->cast.operand;
    if (expr->cast.kind != CAST_CONVERT)
        return trace_pointer_to(builder, operand);
    struct estimate value = trace_expr(builder, operand);
    bool from_pointer = operand->type->kind == TYPE_POINTER;
    bool keeps_value = from_pointer ? expr->type->kind == TYPE_POINTER
                                    : type_is_integer(expr->type) && type_size(expr->type) >= 4;
    return keeps_value ? value : derived(value);
}

struct estimate trace_initializer(struct builder *builder, const struct initializer *initializer,
                                  const struct type *type)
{
    struct estimate all = {0};
    if (!initializer)
        return all;
    VEC_EACH (item, initializer->items) {
        if (item->is_repeat)
            continue;
        struct estimate value = trace_expr(builder, item->value);
        if (type_is_scalar(type))
            return value;
        trace_access(builder, EVENT_ESCAPE, item->value, value, -1);
        all = derived(either(builder->arena, all, value));
    }
    return all;
}

static struct estimate trace_block_value(struct builder *builder, const struct stmt *block)
{
    const struct stmt *outer = builder->context.stmt;
    struct estimate value = {0};
    VEC_EACH (item, block->block) {
        builder->context.stmt = *item;
        if (item == &VEC_LAST(block->block) && (*item)->kind == STMT_EXPR)
            value = trace_expr(builder, (*item)->expr);
        else
            trace_stmt(builder, *item);
    }
    builder->context.stmt = outer;
    return value;
}

struct estimate trace_expr(struct builder *builder, const struct expr *expr)
{
    int64_t constant;
    if (type_is_integer(expr->type) && const_int(expr, &constant) && !expr_has_side_effects(expr))
        return (struct estimate){.range = exactly(constant)};
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return trace_load(builder, expr, trace_address(builder, expr));
    case EXPR_ADDRESS:
        return trace_pointer_to(builder, expr->operand);
    case EXPR_UNARY:
        return expr_is_lvalue(expr) ? trace_load(builder, expr, trace_address(builder, expr))
                                    : derived(trace_expr(builder, expr->unary.operand));
    case EXPR_BINARY:
        return trace_binary(builder, expr);
    case EXPR_COMMA:
        trace_expr(builder, expr->binary.left);
        return trace_expr(builder, expr->binary.right);
    case EXPR_ASSIGN:
        return trace_assignment(builder, expr->assign.target, expr->assign.value,
                                expr->assign.op != OP_NONE);
    case EXPR_INCREMENT:
        return trace_assignment(builder, expr->increment.target, NULL, true);
    case EXPR_CONDITIONAL:
        return trace_choice(builder, expr->conditional.condition, expr->conditional.then,
                            expr->conditional.otherwise);
    case EXPR_CAST:
        return trace_cast(builder, expr);
    case EXPR_CALL:
        return trace_call(builder, expr);
    case EXPR_COMPOUND_LITERAL:
        return derived(trace_initializer(builder, expr->literal.initializer, expr->type));
    case EXPR_STATEMENT:
        return trace_block_value(builder, expr->block);
    case EXPR_SIZEOF:
        if (expr->size_of.type->length_expr && !expr->size_of.operand)
            trace_expr(builder, expr->size_of.type->length_expr);
        return (struct estimate){.variation = UNSETTLED};
    case EXPR_VA_ARG:
        trace_expr(builder, expr->operand);
        return (struct estimate){.variation = VARYING, .version = ++builder->version};
    default:
        return (struct estimate){0};
    }
}
