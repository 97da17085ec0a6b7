#include "kernel/lower/effects.h"

#include "ir/rewrite.h"
#include "kernel/lower/emit.h"
#include "parser/walk.h"

static void mark_root(struct lowering *l, struct table *set, const struct expr *lvalue)
{
    const struct symbol *root = expr_root_variable(lvalue);
    if (root)
        table_put(l->arena, set, root, root);
}

static bool scan_expr(struct expr *expr, void *context)
{
    struct lowering *l = context;
    if (expr->kind == EXPR_ASSIGN)
        mark_root(l, &l->assigned, expr->assign.target);
    else if (expr->kind == EXPR_INCREMENT)
        mark_root(l, &l->assigned, expr->increment.target);
    else if (expr->kind == EXPR_ADDRESS)
        mark_root(l, &l->addressed, expr->operand);
    else if (expr->kind == EXPR_CAST && expr->cast.kind == CAST_ARRAY_DECAY)
        mark_root(l, &l->addressed, expr->cast.operand);
    return true;
}

static bool scan_stmt(struct stmt *stmt, void *context)
{
    struct lowering *l = context;
    for (int i = 0; stmt->kind == STMT_ASM && i < stmt->assembly.outputs.count; i++)
        mark_root(l, &l->assigned, stmt->assembly.outputs.items[i]);
    if (stmt->kind == STMT_GOTO) {
        int *count = table_get(&l->jump_counts, stmt->jump.target);
        if (!count) {
            count = NEW(l->arena, int);
            table_put(l->arena, &l->jump_counts, stmt->jump.target, count);
        }
        ++*count;
    }
    return true;
}

void scan_variables(struct lowering *l, const struct stmt *stmt)
{
    if (table_get(&l->scanned, stmt))
        return;
    table_put(l->arena, &l->scanned, stmt, stmt);
    walk_stmt(&(struct visitor){scan_expr, scan_stmt, l}, stmt);
}

bool is_ever_assigned(struct lowering *l, const struct symbol *symbol)
{
    if (!l->shared->is_scanned) {
        struct lowering whole = {.arena = l->arena};
        VEC_EACH (function, l->unit->functions)
            scan_variables(&whole, (*function)->body);
        l->shared->assigned = whole.assigned;
        l->shared->is_scanned = true;
    }
    return table_get(&l->shared->assigned, symbol) != NULL;
}

bool never_changes(const struct lowering *l, const struct symbol *symbol)
{
    return !table_get(&l->assigned, symbol) && !table_get(&l->addressed, symbol);
}

/* ---- The places that an expression reads */

struct read_search {
    ir_expr_test *test;
    void *context;
};

static bool any_read(value_ref expr, const struct read_search *search);

/* Finding a place reads its subscripts and its pointer, but not the objects that it is part of. */
static bool any_read_to_find(value_ref place, const struct read_search *search)
{
    if (place->kind == IR_VAR)
        return false;
    if (!ir_is_place(place))
        return any_read(place, search);
    value_ref base = place->operands[0];
    if (place->kind == IR_INDEX && any_read(place->operands[1], search))
        return true;
    return base->type->kind == IR_POINTER ? any_read(base, search) : any_read_to_find(base, search);
}

static bool any_read(value_ref expr, const struct read_search *search)
{
    if (ir_is_place(expr))
        return search->test(expr, search->context) || any_read_to_find(expr, search);
    if (expr->kind == IR_ADDRESS)
        return any_read_to_find(expr->operands[0], search);
    for (int i = 0; i < expr->operand_count; i++)
        if (any_read(expr->operands[i], search))
            return true;
    return false;
}

static bool is_reachable(value_ref place, void *context)
{
    const struct lowering *l = context;
    const struct ir_var *var = ir_place_var(place);
    return !var || table_get(&l->addressed, var);
}

static bool is_assignable(value_ref place, void *context)
{
    const struct lowering *l = context;
    return is_reachable(place, context) || table_get(&l->assigned, ir_place_var(place));
}

bool is_unaliased(const struct lowering *l, value_ref value)
{
    return !any_read(value, &(struct read_search){is_reachable, (void *)l});
}

bool is_unchanging(const struct lowering *l, value_ref value)
{
    return !any_read(value, &(struct read_search){is_assignable, (void *)l});
}

bool is_cheap(value_ref value)
{
    switch (value->kind) {
    case IR_INT:
    case IR_REAL:
    case IR_VAR:
        return true;
    case IR_INDEX:
        return is_cheap(value->operands[0]) && value->operands[1]->operand_count == 0;
    case IR_MEMBER:
    case IR_ADDRESS:
    case IR_CAST:
        return is_cheap(value->operands[0]);
    default:
        return false;
    }
}

value_ref hold(struct lowering *l, const char *name, value_ref value)
{
    return is_cheap(value) && is_unaliased(l, value) ? value : define(l, name, value);
}

value_ref freeze(struct lowering *l, const char *name, value_ref value)
{
    return is_cheap(value) && is_unchanging(l, value) ? value : define(l, name, value);
}

/* ---- Whether a store may hit a place */

/* What a place lies in: a variable or a buffer (an IR_VAR), or the target of a pointer in memory
 * (the place of that pointer). Null if that is not known. */
static value_ref origin(const struct lowering *l, value_ref place)
{
    value_ref pointer = ir_place_pointer(place);
    if (!pointer)
        return ir_place_var(place) ? ir_use(l->arena, ir_place_var(place)) : NULL;
    while (pointer && (pointer->kind == IR_CAST ||
                       (pointer->kind == IR_VAR && pointer->var->storage == IR_LOCAL)))
        pointer = pointer->kind == IR_CAST ? pointer->operands[0]
                                           : table_get(&l->definitions, pointer->var);
    if (pointer && pointer->kind == IR_ADDRESS)
        return origin(l, pointer->operands[0]);
    return pointer && ir_is_place(pointer) ? pointer : NULL;
}

/* C11 6.5p7. */
static bool types_may_alias(const struct ir_type *a, const struct ir_type *b)
{
    if (a->kind == IR_RECORD || b->kind == IR_RECORD || a->size == 1 || b->size == 1)
        return true;
    return a->kind == b->kind && a->size == b->size;
}

static bool is_in_union(value_ref place)
{
    for (; place->kind == IR_MEMBER || place->kind == IR_INDEX; place = place->operands[0])
        if (place->operands[0]->type->is_union)
            return true;
    return false;
}

static bool is_local_object(value_ref origin)
{
    return origin->kind == IR_VAR && origin->var->storage == IR_LOCAL;
}

bool may_share_object(const struct lowering *l, value_ref a, value_ref b)
{
    value_ref from = origin(l, a), to = origin(l, b);
    return !from || !to || from->kind != IR_VAR || to->kind != IR_VAR || from->var == to->var ||
           (from->var->storage == IR_BUFFER && to->var->storage == IR_BUFFER);
}

static bool may_overlap(struct lowering *l, value_ref a, value_ref b)
{
    if (!is_in_union(a) && !is_in_union(b)) {
        if (!types_may_alias(a->type, b->type))
            return false;
        if (a->kind == IR_MEMBER && b->kind == IR_MEMBER && a->field != b->field &&
            a->operands[0]->type == b->operands[0]->type)
            return false;
    }
    if (!is_reachable(a, l) || !is_reachable(b, l))
        return ir_place_var(a) == ir_place_var(b);
    value_ref from = origin(l, a), to = origin(l, b);
    if (!from || !to)
        return true;
    if (from->kind == IR_VAR && to->kind == IR_VAR)
        return from->var == to->var;
    /* A pointer in the iteration's own memory may be a copy of any other. */
    value_ref holders[] = {from->kind == IR_VAR ? NULL : origin(l, from),
                           to->kind == IR_VAR ? NULL : origin(l, to)};
    if ((from->kind != IR_VAR && (!holders[0] || is_local_object(holders[0]))) ||
        (to->kind != IR_VAR && (!holders[1] || is_local_object(holders[1]))))
        return true;
    return from->kind != IR_VAR && to->kind != IR_VAR && may_overlap(l, from, to);
}

struct disturbance {
    struct lowering *l;
    value_ref value, target;
};

static bool is_hit(value_ref place, void *context)
{
    struct disturbance *search = context;
    return may_overlap(search->l, place, search->target);
}

static bool disturbs(struct ir_stmt *stmt, void *context)
{
    struct disturbance *search = context;
    if (stmt->kind != IR_ASSIGN && (stmt->kind != IR_ATOMIC || !stmt->value))
        return false;
    search->target = stmt->target;
    return any_read(search->value, &(struct read_search){is_hit, search});
}

bool may_disturb(struct lowering *l, const ir_block *block, value_ref value)
{
    return ir_any_stmt(block, disturbs, &(struct disturbance){.l = l, .value = value});
}

/* ---- Effects */

static bool reaches_out(struct ir_stmt *stmt, void *block)
{
    if (stmt->kind == IR_ASSIGN)
        return !ir_declares(block, ir_place_var(stmt->target));
    return stmt->kind == IR_ATOMIC || stmt->kind == IR_EFFECT;
}

bool has_outward_effects(const ir_block *block)
{
    return ir_any_stmt(block, reaches_out, (void *)block);
}

bool fold_definitions(struct lowering *l, const ir_block *block, value_ref *value)
{
    for (int i = block->count - 1; i >= 0; i--) {
        const struct ir_stmt *stmt = block->items[i];
        if (stmt->kind != IR_DECLARE || !stmt->value)
            return false;
        *value = ir_substitute(l->arena, *value, stmt->var, stmt->value);
    }
    return true;
}
