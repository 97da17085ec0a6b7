#include "kernel/form/queries.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "support/integer.h"

/* ---- Variables */

static bool leaves_grid(const struct ir_expr *expr, void *form)
{
    if (expr->kind == IR_VAR)
        return expr->var->storage != IR_VALUE && form_level_of(form, expr->var) < 0;
    return ir_is_place(expr);
}

bool follows_grid(const struct form *form, const struct ir_expr *expr)
{
    return !ir_any_expr(see_through(form->accesses, expr), leaves_grid, (void *)form);
}

bool is_running_result(const struct form *form, const struct ir_var *var)
{
    VEC_EACH (reduction, form->loop->reductions)
        if (reduction->partial && reduction->partial == var)
            return true;
    VEC_EACH (latest, form->latest)
        if (latest->stamp == var || latest->value == var)
            return true;
    return false;
}

static bool is_changing_local(const struct ir_expr *expr, void *accesses)
{
    return expr->kind == IR_VAR && !is_stable(accesses, expr);
}

bool reads_changing_local(const struct form *form, const struct ir_stmt *stmt)
{
    return ir_any_own_expr(stmt, is_changing_local, (void *)form->accesses);
}

bool sets_before_use(const ir_block *block, const struct ir_var *var)
{
    for (int at = 0; at < block->count; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1),
                       rest = ir_slice(block, at + 1, block->count);
        if (!ir_block_mentions(&alone, var))
            continue;
        if (ir_has_stmt(block, IR_LABEL))
            return false;
        if (stmt->kind == IR_ASSIGN)
            return ir_is_var(stmt->target, var) && !ir_mentions(stmt->value, var);
        /* Or each pass through one inner block sets it, and nothing else looks at it. */
        return stmt->kind != IR_SWITCH && !ir_stmt_mentions(stmt, var) &&
               !ir_block_mentions(&stmt->otherwise, var) && ir_block_mentions(&stmt->body, var) &&
               sets_before_use(&stmt->body, var) && sets_before_use(&rest, var);
    }
    return true;
}

bool sets_fields_before_use(const ir_block *block, const struct ir_var *var)
{
    enum { MASK_BITS = 64 };
    if (var->type->kind != IR_RECORD || var->type->is_union ||
        var->type->fields.count >= MASK_BITS || ir_has_stmt(block, IR_LABEL))
        return false;
    uint64_t unset = ((uint64_t)1 << var->type->fields.count) - 1;
    for (int at = 0; at < block->count && unset; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1),
                       rest = ir_slice(block, at + 1, block->count);
        if (!ir_block_mentions(&alone, var))
            continue;
        if (stmt->kind == IR_FOR)
            return !ir_stmt_mentions(stmt, var) && !ir_block_mentions(&rest, var) &&
                   sets_fields_before_use(&stmt->body, var);
        if (stmt->kind != IR_ASSIGN || stmt->target->kind != IR_MEMBER ||
            !ir_is_var(stmt->target->operands[0], var) || ir_mentions(stmt->value, var))
            return false;
        unset &= ~((uint64_t)1 << (stmt->target->field - var->type->fields.items));
    }
    return !unset;
}

/* ---- Inner loops */

int64_t constant_trips(const struct form *form, const struct ir_stmt *loop)
{
    const struct ir_expr *count = trip_count(form->accesses, loop);
    return count->kind == IR_INT ? count->integer : -1;
}

bool same_range(const struct form *form, const struct ir_stmt *a, const struct ir_stmt *b)
{
    const struct accesses *accesses = form->accesses;
    return a->compare == b->compare && (a == b || !reads_changing_local(form, a)) &&
           ir_equal(see_through(accesses, a->value), see_through(accesses, b->value)) &&
           ir_equal(see_through(accesses, a->limit), see_through(accesses, b->limit)) &&
           ir_equal(see_through(accesses, a->step), see_through(accesses, b->step));
}

/* A loop is short if it makes so few iterations, and a nest of them if it makes so few in all. */
enum { MAX_SHORT_TRIPS = 32, MAX_SHORT_STEPS = 1100 };

/* The most iterations that a nest in the block makes; past the limit if one is not short. */
static int64_t short_steps(const struct form *form, const ir_block *block)
{
    int64_t most = 1;
    VEC_EACH (stmt, *block) {
        const int64_t trips = (*stmt)->kind == IR_FOR ? constant_trips(form, *stmt) : 1;
        if (trips < 0 || trips > MAX_SHORT_TRIPS || (*stmt)->kind == IR_WHILE)
            return MAX_SHORT_STEPS + 1;
        most = max_of(most, trips * short_steps(form, &(*stmt)->body));
        most = max_of(most, short_steps(form, &(*stmt)->otherwise));
    }
    return min_of(most, MAX_SHORT_STEPS + 1);
}

bool has_short_loops(const struct form *form, const ir_block *block)
{
    return short_steps(form, block) <= MAX_SHORT_STEPS;
}

bool may_be_cut(const struct accesses *accesses, const struct ir_stmt *loop)
{
    VEC_EACH (access, accesses->list)
        if (access->writes && poly_mentions(access->offset, loop->var))
            return true;
    return loop->parallel;
}

/* ---- Accesses */

bool stride_along(const struct form *form, const struct access *access, const struct ir_stmt *loop,
                  struct poly *stride)
{
    struct poly rest;
    if (!access->has_offset || ir_mentions(access->row, loop->var) ||
        !poly_split(form->arena, access->offset, loop->var, stride, &rest))
        return false;
    *stride = poly_mul(form->arena, *stride,
                       poly_of(form->accesses, signed_step(form->accesses, loop), NULL));
    return poly_is_invariant(*stride);
}

bool constant_stride_along(const struct form *form, const struct access *access,
                           const struct ir_stmt *loop, int64_t *bytes)
{
    struct poly stride;
    return stride_along(form, access, loop, &stride) && poly_is_constant(stride, bytes);
}

const struct ir_expr *never_wraps(const struct form *form, const struct access *access)
{
    struct arena *arena = form->arena;
    struct range bytes;
    if (!access->may_wrap)
        return ir_int(arena, &ir_bool, true);
    if (!poly_range(form->accesses, access->offset, &bytes))
        return NULL;
    return ir_binary(arena, IR_AND, ir_binary_int(arena, IR_GE, bytes.low, 0),
                     ir_binary_int(arena, IR_LE, bytes.high, INT32_MAX * access->size));
}

bool writes_own_element(const struct form *form, const struct access *write)
{
    bool moves = true;
    VEC_EACH (level, form->grid.levels) {
        struct poly stride;
        moves &= ir_mentions(write->row, level->loop->var) ||
                 (stride_along(form, write, level->loop, &stride) && stride.terms.count);
    }
    return moves || write->guards_are_all;
}
