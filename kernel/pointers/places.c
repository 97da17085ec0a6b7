#include "kernel/pointers/places.h"

#include "ir/build.h"
#include "ir/walk.h"

const struct ir_expr *place_set_by(struct arena *arena, const struct ir_stmt *stmt)
{
    if (!stmt->value)
        return NULL;
    return stmt->kind == IR_DECLARE ? ir_use(arena, stmt->var) : stmt->target;
}

/* ---- Locals that are set once */

struct setting_count {
    struct arena *arena;
    struct table unset, set_once;
};

static void note_change(struct setting_count *count, const struct ir_expr *place, bool is_whole)
{
    const struct ir_var *var = ir_place_var(place);
    if (!var)
        return;
    bool is_first = is_whole && table_get(&count->unset, var);
    table_put(count->arena, &count->set_once, var, is_first ? var : NULL);
    table_put(count->arena, &count->unset, var, NULL);
}

static bool count_address(const struct ir_expr *expr, void *context)
{
    if (expr->kind == IR_ADDRESS)
        note_change(context, expr->operands[0], false);
    return false;
}

static bool count_settings(struct ir_stmt *stmt, void *context)
{
    struct setting_count *count = context;
    if (stmt->kind == IR_DECLARE)
        table_put(count->arena, &count->unset, stmt->var, stmt->var);
    if (stmt->kind == IR_FOR)
        table_put(count->arena, &count->set_once, stmt->var, stmt->var);
    const struct ir_expr *place = place_set_by(count->arena, stmt);
    if (place)
        note_change(count, place, place->kind == IR_VAR && stmt->kind != IR_ATOMIC);
    return ir_any_own_expr(stmt, count_address, count);
}

struct table find_locals_set_once(struct arena *arena, const ir_block *block)
{
    struct setting_count count = {.arena = arena};
    ir_any_stmt(block, count_settings, &count);
    return count.set_once;
}

/* ---- Types and places */

const struct ir_type *with_element(struct arena *arena, const struct ir_type *type,
                                   const struct ir_type *element)
{
    if (type->kind != IR_ARRAY)
        return element;
    return ir_array_of(arena, with_element(arena, type->element, element), type->length);
}

bool is_pointer_local(const struct ir_var *var)
{
    return var->storage == IR_LOCAL && ir_innermost_element(var->type)->kind == IR_POINTER;
}

struct ir_var *pointer_local_of(const struct ir_expr *place)
{
    struct ir_var *var = ir_is_place(place) ? ir_place_var(place) : NULL;
    return var && is_pointer_local(var) ? var : NULL;
}

bool is_stored_pointer(const struct ir_expr *expr)
{
    return expr->type->kind == IR_POINTER && ir_is_place(expr) && expr->kind != IR_VAR &&
           !pointer_local_of(expr);
}

const struct ir_expr *same_element_of(struct arena *arena, const struct ir_expr *place,
                                      struct ir_var *var)
{
    if (place->kind == IR_VAR)
        return ir_use(arena, var);
    return ir_index(arena, same_element_of(arena, place->operands[0], var), place->operands[1]);
}

bool is_part_of_operand(const struct ir_expr *place)
{
    return place->kind == IR_MEMBER ||
           (place->kind == IR_INDEX && place->operands[0]->type->kind != IR_POINTER);
}

const struct ir_expr *last_member(const struct ir_expr *place)
{
    while (place->kind == IR_INDEX && is_part_of_operand(place))
        place = place->operands[0];
    return place->kind == IR_MEMBER ? place : NULL;
}
