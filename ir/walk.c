#include "ir/walk.h"

#include <math.h>
#include <string.h>

bool ir_any_expr(const struct ir_expr *expr, ir_expr_test *test, void *context)
{
    if (!expr)
        return false;
    if (test(expr, context))
        return true;
    for (int at = 0; at < expr->operand_count; at++)
        if (ir_any_expr(expr->operands[at], test, context))
            return true;
    return false;
}

bool ir_any_own_expr(const struct ir_stmt *stmt, ir_expr_test *test, void *context)
{
    const struct ir_expr *const own[] = {stmt->value, stmt->target, stmt->limit, stmt->step};
    for (int at = 0; at < COUNT_OF(own); at++)
        if (ir_any_expr(own[at], test, context))
            return true;
    VEC_EACH (argument, stmt->arguments)
        if (ir_any_expr(*argument, test, context))
            return true;
    return false;
}

bool ir_any_stmt(const ir_block *block, ir_stmt_test *test, void *context)
{
    VEC_EACH (stmt, *block)
        if (test(*stmt, context) || ir_any_stmt(&(*stmt)->body, test, context) ||
            ir_any_stmt(&(*stmt)->otherwise, test, context))
            return true;
    return false;
}

bool ir_any_expr_in(const ir_block *block, ir_expr_test *test, void *context)
{
    VEC_EACH (stmt, *block)
        if (ir_any_own_expr(*stmt, test, context) ||
            ir_any_expr_in(&(*stmt)->body, test, context) ||
            ir_any_expr_in(&(*stmt)->otherwise, test, context))
            return true;
    return false;
}

static bool same_payload(const struct ir_expr *a, const struct ir_expr *b)
{
    switch (a->kind) {
    case IR_INT:
        return a->integer == b->integer;
    case IR_REAL:
        return a->real == b->real && !signbit(a->real) == !signbit(b->real);
    case IR_STRING:
    case IR_CALL:
        return !strcmp(a->text, b->text);
    case IR_VAR:
    case IR_LINK:
        return a->var == b->var;
    case IR_MEMBER:
        return a->field == b->field;
    case IR_UNARY:
    case IR_BINARY:
        return a->op == b->op;
    case IR_GRID:
        return a->grid.query == b->grid.query && a->grid.axis == b->grid.axis;
    default:
        return true;
    }
}

bool ir_equal(const struct ir_expr *a, const struct ir_expr *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->operand_count != b->operand_count ||
        !same_payload(a, b) || !ir_same_type(a->type, b->type))
        return false;
    for (int at = 0; at < a->operand_count; at++)
        if (!ir_equal(a->operands[at], b->operands[at]))
            return false;
    return true;
}

static bool uses_up_budget(const struct ir_expr *expr, void *budget)
{
    (void)expr;
    return --*(int *)budget < 0;
}

bool ir_has_more_nodes(const struct ir_expr *expr, int most)
{
    return ir_any_expr(expr, uses_up_budget, &most);
}

bool ir_is_place(const struct ir_expr *expr)
{
    return expr->kind == IR_VAR || expr->kind == IR_INDEX || expr->kind == IR_MEMBER;
}

bool ir_is_int(const struct ir_expr *expr, int64_t value)
{
    return expr->kind == IR_INT && expr->integer == value;
}

bool ir_is_var(const struct ir_expr *expr, const struct ir_var *var)
{
    return expr->kind == IR_VAR && expr->var == var;
}

static bool names_var(const struct ir_expr *expr, void *var)
{
    return (expr->kind == IR_VAR || expr->kind == IR_LINK) && expr->var == var;
}

bool ir_mentions(const struct ir_expr *expr, const struct ir_var *var)
{
    return ir_any_expr(expr, names_var, (void *)var);
}

bool ir_stmt_mentions(const struct ir_stmt *stmt, const struct ir_var *var)
{
    return ir_any_own_expr(stmt, names_var, (void *)var);
}

bool ir_block_mentions(const ir_block *block, const struct ir_var *var)
{
    return ir_any_expr_in(block, names_var, (void *)var);
}

static bool declares(struct ir_stmt *stmt, void *var)
{
    return stmt->var == var && var && stmt->kind != IR_GOTO;
}

bool ir_declares(const ir_block *block, const struct ir_var *var)
{
    return ir_any_stmt(block, declares, (void *)var);
}

static bool is_of_kind(struct ir_stmt *stmt, void *kind)
{
    return stmt->kind == *(enum ir_stmt_kind *)kind;
}

bool ir_has_stmt(const ir_block *block, enum ir_stmt_kind kind)
{
    return ir_any_stmt(block, is_of_kind, &kind);
}

/* What is left of a place without its members and array subscripts. */
static const struct ir_expr *whole_of(const struct ir_expr *place)
{
    while (place->kind == IR_MEMBER ||
           (place->kind == IR_INDEX && place->operands[0]->type->kind != IR_POINTER))
        place = place->operands[0];
    return place;
}

struct ir_var *ir_place_var(const struct ir_expr *place)
{
    place = whole_of(place);
    return place->kind == IR_VAR ? place->var : NULL;
}

const struct ir_expr *ir_place_pointer(const struct ir_expr *place)
{
    place = whole_of(place);
    return place->kind == IR_INDEX ? place->operands[0] : NULL;
}

struct ir_var *ir_addressed_var(const struct ir_expr *expr)
{
    return expr->kind == IR_ADDRESS ? ir_place_var(expr->operands[0]) : NULL;
}

static bool takes_address(const struct ir_expr *expr, void *var)
{
    return expr->kind == IR_ADDRESS && ir_place_var(expr->operands[0]) == var;
}

bool ir_takes_address(const ir_block *block, const struct ir_var *var)
{
    return ir_any_expr_in(block, takes_address, (void *)var);
}

bool ir_takes_local_address(const struct ir_expr *expr, void *context)
{
    (void)context;
    const struct ir_var *var = ir_addressed_var(expr);
    return var && var->storage == IR_LOCAL;
}

static bool changes(struct ir_stmt *stmt, void *var)
{
    return (stmt->target && ir_place_var(stmt->target) == var) ||
           ir_any_own_expr(stmt, takes_address, var);
}

bool ir_may_change(const ir_block *block, const struct ir_var *var)
{
    return ir_any_stmt(block, changes, (void *)var);
}

static unsigned exits_of(const ir_block *block)
{
    unsigned exits = 0;
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        unsigned own = exits_of(&stmt->body) | exits_of(&stmt->otherwise);
        if (stmt->kind == IR_FOR || stmt->kind == IR_WHILE)
            own &= IR_JUMPS;
        if (stmt->kind == IR_SWITCH)
            own &= ~(unsigned)IR_BREAKS;
        exits |= stmt->kind == IR_BREAK      ? IR_BREAKS
                 : stmt->kind == IR_CONTINUE ? IR_CONTINUES
                 : stmt->kind == IR_RETURN   ? IR_JUMPS
                                             : own;
    }
    return exits;
}

struct labels {
    struct arena *arena;
    struct table inside;
};

static bool note_label(struct ir_stmt *stmt, void *context)
{
    struct labels *labels = context;
    if (stmt->kind == IR_LABEL)
        table_put(labels->arena, &labels->inside, stmt->var, stmt);
    return false;
}

static bool jumps_outside(struct ir_stmt *stmt, void *context)
{
    const struct labels *labels = context;
    return stmt->kind == IR_GOTO && !table_get(&labels->inside, stmt->var);
}

unsigned ir_exits(const ir_block *block)
{
    struct labels labels = {.arena = arena_new()};
    ir_any_stmt(block, note_label, &labels);
    bool jumps = ir_any_stmt(block, jumps_outside, &labels);
    arena_free(labels.arena);
    return exits_of(block) | (jumps ? IR_JUMPS : 0);
}

ir_block ir_slice(const ir_block *block, int first, int end)
{
    /* With no capacity, a push copies the items first. */
    return (ir_block){.items = end > first ? block->items + first : NULL, .count = end - first};
}

bool ir_is_skip(const struct ir_stmt *stmt)
{
    return stmt->kind == IR_IF && !stmt->otherwise.count && stmt->body.count &&
           VEC_LAST(stmt->body)->kind == IR_CONTINUE;
}

bool ir_has_open_case(const ir_block *block)
{
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        if (stmt->kind == IR_CASE ||
            (stmt->kind != IR_SWITCH &&
             (ir_has_open_case(&stmt->body) || ir_has_open_case(&stmt->otherwise))))
            return true;
    }
    return false;
}
