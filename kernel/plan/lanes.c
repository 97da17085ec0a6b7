#include "kernel/plan/lanes.h"

#include "kernel/plan/cost.h"
#include "kernel/plan/staging/sites.h"

#include <stdlib.h>

/* A shorter loop would not pay for joining the lanes' results. */
enum { MIN_SPREAD_TRIPS = 16 };

/* ---- What a loop carries from pass to pass */

/* Without conversions that a reordering of the sum may move. */
static const struct ir_expr *without_casts(const struct ir_expr *expr, const struct ir_type *sum)
{
    while (expr->kind == IR_CAST && expr->type->kind == sum->kind &&
           expr->type->size >= sum->size && expr->operands[0]->type->kind == sum->kind &&
           expr->operands[0]->type->size >= sum->size)
        expr = expr->operands[0];
    return expr;
}

/* Whether the value is var joined by one operator with terms that do not mention it. */
static bool is_accumulation(const struct ir_expr *value, const struct ir_var *var, enum ir_op op)
{
    if (op != IR_MIN && op != IR_MAX)
        value = without_casts(value, var->type);
    if (value->kind != IR_BINARY)
        return ir_is_var(value, var);
    const bool in_left = ir_mentions(value->operands[0], var),
               in_right = ir_mentions(value->operands[1], var);
    if (in_left == in_right ||
        (value->op != op && !(op == IR_ADD && value->op == IR_SUB && in_left)))
        return false;
    return is_accumulation(value->operands[in_right], var, op);
}

/* Whether `condition ? taken : var` keeps the greater or the lesser. */
static bool picks_extreme(const struct ir_expr *condition, const struct ir_expr *taken,
                          const struct ir_var *var, enum ir_op op)
{
    if (condition->kind != IR_BINARY || !ir_is_ordering(condition->op) || ir_mentions(taken, var))
        return false;
    const int own = ir_is_var(condition->operands[1], var);
    const bool takes_greater = (condition->op == IR_GT || condition->op == IR_GE) == own;
    return ir_is_var(condition->operands[own], var) && ir_equal(condition->operands[!own], taken) &&
           op == (takes_greater ? IR_MAX : IR_MIN);
}

static bool only_accumulates(const ir_block *block, const struct ir_var *var, enum ir_op op)
{
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each,
                             *inner = stmt->body.count == 1 ? stmt->body.items[0] : NULL;
        const struct ir_expr *value = stmt->value;
        if (stmt->kind == IR_ASSIGN && ir_is_var(stmt->target, var) &&
            (is_accumulation(value, var, op) ||
             (value->kind == IR_SELECT && ir_is_var(value->operands[2], var) &&
              picks_extreme(value->operands[0], value->operands[1], var, op))))
            continue;
        if (stmt->kind == IR_IF && inner && !stmt->otherwise.count && inner->kind == IR_ASSIGN &&
            ir_is_var(inner->target, var) && picks_extreme(value, inner->value, var, op))
            continue;
        if (ir_stmt_mentions(stmt, var) || !only_accumulates(&stmt->body, var, op) ||
            !only_accumulates(&stmt->otherwise, var, op))
            return false;
    }
    return true;
}

static bool add_accumulator(const struct form *form, struct spread_loop *spread, struct ir_var *var)
{
    static const enum ir_op operators[] = {IR_ADD,     IR_MUL,    IR_MIN,    IR_MAX,
                                           IR_BIT_AND, IR_BIT_OR, IR_BIT_XOR};
    if (ir_mentions(spread->loop->value, var)) /* There it would be a lane's part. */
        return false;
    for (int at = 0; at < COUNT_OF(operators) && ir_is_number(var->type) && var->type->size >= 4;
         at++) {
        /* Only sums may be reordered where that changes the rounding. */
        const bool may_reorder =
            var->type->kind != IR_FLOAT ||
            (operators[at] != IR_MUL && (operators[at] != IR_ADD || !form->loop->keeps_rounding));
        if (may_reorder && only_accumulates(&spread->loop->body, var, operators[at])) {
            VEC_PUSH(form->arena, spread->accumulators, (struct accumulator){var, operators[at]});
            return true;
        }
    }
    return false;
}

/* False if the loop changes an earlier local that is neither an accumulator nor a temporary. */
static bool find_accumulators(const struct form *form, int position, struct spread_loop *spread)
{
    const ir_block *body = form->grid.body, *inner = &spread->loop->body;
    const ir_block before = ir_slice(body, 0, position),
                   after = ir_slice(body, position + 1, body->count);
    VEC_EACH (stmt, before) {
        struct ir_var *var = (*stmt)->var;
        if ((*stmt)->kind == IR_ATOMIC ||
            ((*stmt)->kind == IR_DECLARE && ir_may_change(inner, var) &&
             !(sets_before_use(inner, var) && sets_before_use(&after, var)) &&
             !add_accumulator(form, spread, var)))
            return false;
    }
    return true;
}

/* ---- What it does to memory */

/* The statement of the grid's body that is a loop around the access, or null. */
static const struct ir_stmt *outer_loop_of(const struct form *form, const struct access *access)
{
    const int depth = form->grid.levels.count;
    return access->loops.count > depth ? access->loops.items[depth] : NULL;
}

bool is_spread(const struct lanes *lanes, const struct ir_stmt *stmt)
{
    VEC_EACH (spread, lanes->loops)
        if (spread->loop == stmt)
            return true;
    return false;
}

/* Whether each element that a spread loop writes is touched by one lane alone, in all the body. */
static bool writes_stay_in_lane(const struct form *form, const struct lanes *lanes,
                                const struct access *write)
{
    struct arena *arena = form->arena;
    const struct ir_stmt *loop = outer_loop_of(form, write);
    struct poly stride, rest, other_stride, other_rest;
    int64_t bytes;
    if (!write->has_offset || write->may_wrap ||
        !poly_split(arena, write->offset, loop->var, &stride, &rest) ||
        !poly_is_constant(stride, &bytes) || llabs(bytes) < write->size ||
        !follows_grid(form, poly_expr(arena, rest, &ir_i64)) ||
        ir_mentions(write->row, loop->var) || write->loops.count != form->grid.levels.count + 1)
        return false;
    VEC_EACH (other, form->accesses->list) {
        const struct ir_stmt *other_loop = outer_loop_of(form, other);
        if (other->array == write->array &&
            (!is_spread(lanes, other_loop) || !same_range(form, loop, other_loop) ||
             !other->has_offset || other->size != write->size ||
             !ir_equal(other->row, write->row) ||
             !poly_split(arena, other->offset, other_loop->var, &other_stride, &other_rest) ||
             !poly_equal(stride, other_stride) || !poly_equal(rest, other_rest)))
            return false;
    }
    return true;
}

/* Lanes do not wait for each other, so none may read what another writes. */
static bool memory_allows(const struct form *form, const struct lanes *lanes)
{
    const ir_block *body = form->grid.body;
    VEC_EACH (access, form->accesses->list) {
        if (!array_is_written(form->accesses, access->array) ||
            array_is_reduced(form->loop, access->array))
            continue;
        if (is_spread(lanes, outer_loop_of(form, access))) {
            if (!writes_stay_in_lane(form, lanes, access))
                return false;
            continue;
        }
        for (int at = 0; at < body->count; at++) {
            const ir_block alone = ir_slice(body, at, at + 1);
            if (lanes->all_lanes_run[at] && block_holds(&alone, access))
                return false;
        }
    }
    return true;
}

/* ---- The statements that all lanes run */

static bool writes_through_pointer(struct ir_stmt *stmt, void *context)
{
    (void)context;
    return stmt->target && !ir_place_var(stmt->target);
}

/* Whether the loop's lanes start the variable from an identity, and so do not need its value. */
static bool starts_afresh(const struct lanes *lanes, const struct ir_stmt *loop,
                          const struct ir_var *var)
{
    VEC_EACH (spread, lanes->loops)
        VEC_EACH (accumulator, spread->accumulators)
            if (spread->loop == loop && accumulator->var == var)
                return !starts_from_value(accumulator);
    return false;
}

/* Whether a later statement that all lanes run needs what the one at `position` leaves in `var`. */
static bool is_needed_by_all_lanes(const struct form *form, const struct lanes *lanes, int position,
                                   const struct ir_var *var)
{
    const ir_block *body = form->grid.body;
    for (int later = position + 1; later < body->count; later++) {
        const ir_block alone = ir_slice(body, later, later + 1);
        if (lanes->all_lanes_run[later] && ir_block_mentions(&alone, var) &&
            !starts_afresh(lanes, body->items[later], var))
            return true;
    }
    return false;
}

static bool changes_running_result(struct ir_stmt *stmt, void *form)
{
    return stmt->target && is_running_result(form, ir_place_var(stmt->target));
}

/* A backward slice from the spread loops. False if a statement in it must run only once. */
static bool find_common_statements(const struct form *form, struct lanes *lanes)
{
    const ir_block *body = form->grid.body;
    bool *all_run = NEW_ARRAY(form->arena, bool, body->count);
    lanes->all_lanes_run = all_run;
    for (int at = body->count - 1; at >= 0; at--) {
        const ir_block alone = ir_slice(body, at, at + 1);
        all_run[at] = is_spread(lanes, body->items[at]);
        if (all_run[at])
            continue;
        for (int earlier = 0; earlier <= at; earlier++) {
            const struct ir_stmt *declaration = body->items[earlier];
            all_run[at] |= declaration->kind == IR_DECLARE &&
                           (earlier == at || ir_may_change(&alone, declaration->var)) &&
                           is_needed_by_all_lanes(form, lanes, at, declaration->var);
        }
        if (all_run[at] && (ir_any_stmt(&alone, writes_through_pointer, NULL) ||
                            ir_any_stmt(&alone, changes_running_result, (void *)form)))
            return false;
    }
    return true;
}

/* ---- The whole */

/* Whether neighbouring passes are closer in memory than neighbouring iterations. */
static bool runs_along_memory(const struct form *form, const struct lanes *lanes)
{
    const struct ir_stmt *x = form_x_loop(form);
    int gain = 0;
    VEC_EACH (access, form->accesses->list) {
        const struct ir_stmt *loop = outer_loop_of(form, access);
        struct poly stride;
        int64_t bytes;
        if (!is_spread(lanes, loop) || !stride_along(form, access, loop, &stride))
            continue;
        const struct ir_expr *first = see_through(form->accesses, loop->value);
        const bool starts_apart = stride.terms.count && !follows_grid(form, first);
        /* Through a quotient or a remainder of the index, neighbours mostly stay neighbours. */
        const bool is_folded = !access->row && poly_mentions(access->offset, x->var) &&
                               !stride_along(form, access, x, &(struct poly){0});
        gain += (is_scattered(form, access) && !is_folded) || starts_apart;
        gain -= !poly_is_constant(stride, &bytes) || llabs(bytes) > 4 * access->size;
    }
    return gain > 0;
}

struct lanes find_lanes(const struct form *form)
{
    const ir_block *body = form->grid.body;
    const struct lanes none = {0};
    struct lanes lanes = {0};
    if (!is_divisible(body) || form->latest.count || form->border ||
        ir_any_expr_in(body, ir_takes_local_address, NULL))
        return none;
    for (int at = 0; at < body->count; at++) {
        struct spread_loop spread = {.loop = body->items[at]};
        if (spread.loop->kind != IR_FOR)
            continue;
        const int64_t trips = constant_trips(form, spread.loop);
        if (trips >= 0 && trips < MIN_SPREAD_TRIPS)
            continue;
        if (ir_exits(&spread.loop->body) & ~(unsigned)IR_CONTINUES ||
            !find_accumulators(form, at, &spread))
            return none;
        VEC_PUSH(form->arena, lanes.loops, spread);
    }
    if (!lanes.loops.count || !find_common_statements(form, &lanes) || !memory_allows(form, &lanes))
        return none;
    lanes.are_neighbours = runs_along_memory(form, &lanes);
    VEC_EACH (access, form->accesses->list)
        lanes.share_elements |= lanes.loops.count > 1 && access->writes &&
                                !array_is_reduced(form->loop, access->array) &&
                                is_spread(&lanes, outer_loop_of(form, access));
    return lanes;
}
