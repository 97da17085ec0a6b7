#include "ir/build.h"

#include "ir/fold.h"
#include "ir/walk.h"

#include <assert.h>

struct ir_var *ir_new_var(struct arena *arena, enum ir_storage storage, const char *name,
                          const struct ir_type *type)
{
    struct ir_var *var = NEW(arena, struct ir_var);
    *var = (struct ir_var){.name = name, .type = type, .storage = storage};
    if (storage == IR_BUFFER)
        var->target_space = SPACE_GLOBAL;
    return var;
}

struct ir_var *ir_new_label(struct arena *arena, const char *name)
{
    return ir_new_var(arena, IR_LOCAL, name, &ir_void);
}

static struct ir_expr *leaf(struct arena *arena, enum ir_expr_kind kind, const struct ir_type *type)
{
    struct ir_expr *expr = NEW(arena, struct ir_expr);
    expr->kind = kind;
    expr->type = type;
    return expr;
}

static struct ir_expr *node(struct arena *arena, enum ir_expr_kind kind, const struct ir_type *type,
                            const struct ir_expr *first, const struct ir_expr *second)
{
    struct ir_expr *expr = leaf(arena, kind, type);
    expr->operands[0] = first;
    expr->operands[1] = second;
    expr->operand_count = second ? 2 : 1;
    return expr;
}

const struct ir_expr *ir_int(struct arena *arena, const struct ir_type *type, int64_t value)
{
    struct ir_expr *expr = leaf(arena, IR_INT, type);
    const int spare = type->size < 8 ? 64 - 8 * (int)type->size : 0;
    const uint64_t high = (uint64_t)value << spare;
    if (type->kind == IR_BOOL)
        expr->integer = value != 0;
    else
        expr->integer = type->is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
    return expr;
}

const struct ir_expr *ir_real(struct arena *arena, const struct ir_type *type, double value)
{
    struct ir_expr *expr = leaf(arena, IR_REAL, type);
    expr->real = type->size == 4 ? (float)value : value;
    return expr;
}

const struct ir_expr *ir_string(struct arena *arena, const char *text)
{
    struct ir_expr *expr = leaf(arena, IR_STRING, ir_pointer_to(arena, &ir_i8));
    expr->text = text;
    return expr;
}

const struct ir_expr *ir_use(struct arena *arena, struct ir_var *var)
{
    struct ir_expr *expr = leaf(arena, IR_VAR, var->type);
    expr->var = var;
    return expr;
}

const struct ir_expr *ir_index(struct arena *arena, const struct ir_expr *base,
                               const struct ir_expr *index)
{
    assert(base->type->element);
    if (base->kind == IR_ADDRESS) {
        const struct ir_expr *place = base->operands[0];
        if (ir_is_int(index, 0))
            return place;
        if (place->kind == IR_INDEX && ir_is_int(place->operands[1], 0))
            base = place->operands[0];
    }
    return node(arena, IR_INDEX, base->type->element, base, index);
}

const struct ir_expr *ir_member(struct arena *arena, const struct ir_expr *record,
                                const struct ir_field *field)
{
    struct ir_expr *expr = node(arena, IR_MEMBER, field->type, record, NULL);
    expr->field = field;
    return expr;
}

const struct ir_expr *ir_address(struct arena *arena, const struct ir_expr *place)
{
    if (place->kind == IR_INDEX && place->operands[0]->type->kind == IR_POINTER &&
        ir_is_int(place->operands[1], 0))
        return place->operands[0];
    return node(arena, IR_ADDRESS, ir_pointer_to(arena, place->type), place, NULL);
}

const struct ir_expr *ir_unary(struct arena *arena, enum ir_op op, const struct ir_expr *operand)
{
    const struct ir_expr *folded = fold_unary(arena, op, operand);
    if (folded)
        return folded;
    struct ir_expr *expr = node(arena, IR_UNARY, operand->type, operand, NULL);
    expr->op = op;
    return expr;
}

const struct ir_expr *ir_binary(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                const struct ir_expr *right)
{
    const struct ir_expr *folded = fold_binary(arena, op, left, right);
    if (folded)
        return folded;
    const struct ir_type *type = left->type;
    if (ir_is_comparison(op) || op == IR_AND || op == IR_OR)
        type = &ir_bool;
    else if (type->kind == IR_POINTER)
        type = &ir_i64;
    struct ir_expr *expr = node(arena, IR_BINARY, type, left, right);
    expr->op = op;
    return expr;
}

const struct ir_expr *ir_binary_int(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                    int64_t constant)
{
    return ir_binary(arena, op, left, ir_cast(arena, left->type, ir_int(arena, &ir_i64, constant)));
}

const struct ir_expr *ir_select(struct arena *arena, const struct ir_expr *condition,
                                const struct ir_expr *then, const struct ir_expr *otherwise)
{
    if (condition->kind == IR_INT)
        return condition->integer ? then : otherwise;
    struct ir_expr *expr = node(arena, IR_SELECT, then->type, condition, then);
    expr->operands[expr->operand_count++] = otherwise;
    return expr;
}

const struct ir_expr *ir_cast(struct arena *arena, const struct ir_type *type,
                              const struct ir_expr *operand)
{
    const struct ir_expr *folded = fold_cast(arena, type, operand);
    return folded ? folded : node(arena, IR_CAST, type, operand, NULL);
}

const struct ir_expr *ir_call(struct arena *arena, const struct ir_type *type, const char *name,
                              int count, const struct ir_expr *const *arguments)
{
    assert(count <= IR_MAX_OPERANDS);
    struct ir_expr *expr = leaf(arena, IR_CALL, type);
    expr->text = name;
    for (; expr->operand_count < count; expr->operand_count++)
        expr->operands[expr->operand_count] = arguments[expr->operand_count];
    return expr;
}

const struct ir_expr *ir_grid(struct arena *arena, enum ir_grid_query query, int axis)
{
    struct ir_expr *expr = leaf(arena, IR_GRID, &ir_i32);
    expr->grid.query = query;
    expr->grid.axis = axis;
    return expr;
}

const struct ir_expr *ir_link(struct arena *arena, struct ir_var *pool, const struct ir_expr *slot)
{
    struct ir_expr *expr = node(arena, IR_LINK, slot->type, slot, NULL);
    expr->var = pool;
    return expr;
}

const struct ir_expr *ir_magnitude(struct arena *arena, const struct ir_expr *value)
{
    return ir_binary(arena, IR_MAX, value, ir_unary(arena, IR_NEGATE, value));
}

const struct ir_expr *ir_located(struct arena *arena, const struct ir_expr *expr, struct loc loc)
{
    struct ir_expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->loc = loc;
    return copy;
}

const struct ir_expr *ir_rebuild(struct arena *arena, const struct ir_expr *model,
                                 const struct ir_expr *const *operands)
{
    switch (model->kind) {
    case IR_INDEX:
        return ir_located(arena, ir_index(arena, operands[0], operands[1]), model->loc);
    case IR_ADDRESS:
        return ir_address(arena, operands[0]);
    case IR_UNARY:
        return ir_unary(arena, model->op, operands[0]);
    case IR_BINARY:
        return ir_binary(arena, model->op, operands[0], operands[1]);
    case IR_SELECT:
        return ir_select(arena, operands[0], operands[1], operands[2]);
    case IR_CAST:
        return ir_cast(arena, model->type, operands[0]);
    default:
        break;
    }
    struct ir_expr *copy = arena_copy(arena, model, sizeof *model);
    for (int at = 0; at < model->operand_count; at++)
        copy->operands[at] = operands[at];
    return copy;
}

struct ir_stmt *ir_add(struct arena *arena, ir_block *block, struct ir_stmt stmt)
{
    VEC_PUSH(arena, *block, arena_copy(arena, &stmt, sizeof stmt));
    return VEC_LAST(*block);
}

struct ir_stmt *ir_assign(struct arena *arena, ir_block *block, const struct ir_expr *target,
                          const struct ir_expr *value)
{
    return ir_add(arena, block,
                  (struct ir_stmt){.kind = IR_ASSIGN, .target = target, .value = value});
}

struct ir_stmt *ir_if(struct arena *arena, ir_block *block, const struct ir_expr *condition)
{
    return ir_add(arena, block, (struct ir_stmt){.kind = IR_IF, .value = condition});
}

struct ir_stmt *ir_comment(struct arena *arena, ir_block *block, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = arena_vformat(arena, format, values);
    va_end(values);
    return ir_add(arena, block, (struct ir_stmt){.kind = IR_COMMENT, .text = text});
}

struct ir_stmt *ir_for(struct arena *arena, ir_block *block, const char *name,
                       const struct ir_expr *first, const struct ir_expr *limit,
                       const struct ir_expr *step)
{
    struct ir_var *index = ir_new_var(arena, IR_LOCAL, name, first->type);
    return ir_add(arena, block,
                  (struct ir_stmt){.kind = IR_FOR,
                                   .var = index,
                                   .value = first,
                                   .limit = limit,
                                   .step = step,
                                   .compare = IR_LT});
}

const struct ir_expr *ir_declare(struct arena *arena, ir_block *block, const char *name,
                                 const struct ir_type *type)
{
    struct ir_var *var = ir_new_var(arena, IR_LOCAL, name, type);
    ir_add(arena, block, (struct ir_stmt){.kind = IR_DECLARE, .var = var});
    return ir_use(arena, var);
}

const struct ir_expr *ir_define(struct arena *arena, ir_block *block, const char *name,
                                const struct ir_expr *value)
{
    const struct ir_expr *use = ir_declare(arena, block, name, value->type);
    VEC_LAST(*block)->value = value;
    return use;
}

void ir_append(struct arena *arena, ir_block *block, const ir_block *more)
{
    VEC_EACH (stmt, *more)
        VEC_PUSH(arena, *block, *stmt);
}
