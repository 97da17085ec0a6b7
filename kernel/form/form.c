#include "kernel/form/form.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"

const char *plain_form(const struct accesses *accesses, struct form *form)
{
    *form = (struct form){.arena = accesses->arena,
                          .loop = accesses->loop,
                          .accesses = accesses,
                          .grid = find_grid(accesses),
                          .assumes = ir_int(accesses->arena, &ir_bool, true)};
    form_set_body(form, without_continues(form->arena, form->grid.body));
    if (!store_results(form))
        return "a private array or struct that is read after a nest whose last iteration is not "
               "known";
    if (form->loop->keeps_rounding)
        round_products(form);
    const char *obstacle = measure_workspaces(form);
    map_levels(form);
    return obstacle;
}

static struct form *polished(struct form form)
{
    square_grid(&form);
    if (form.has_own_grid)
        form.footprint = find_footprint(form.accesses, &form.grid);
    settle_interior(&form);
    promote_accumulators(&form);
    if (!form.loop->keeps_rounding)
        use_reciprocal_roots(&form);
    map_levels(&form);
    align_first_index(&form);
    return arena_copy(form.arena, &form, sizeof form);
}

static bool sink_all(struct form *form)
{
    bool has_sunk = false;
    /* A block clause counts the axes of the grid that the user wrote. */
    while (!form->loop->has_block_clause && sink_inner_loop(form))
        has_sunk = form->has_own_grid = true;
    return has_sunk;
}

/* The form with the largest grid that can be had. False if only the plain kernel can run. */
static bool widest_form(const struct form *plain, struct form *form)
{
    *form = *plain;
    form->notes.capacity = 0;
    if (plain->fits_privately)
        form_assume(form, plain->fits_privately);
    form->fits_privately = NULL;
    if (ir_is_int(form->assumes, false))
        return false;
    sink_all(form);
    /* Recomputing costs work, and pays only by a larger grid. */
    struct form without_rows = *form;
    without_rows.notes.capacity = 0;
    if (recompute_rows(&without_rows) && sink_all(&without_rows))
        *form = without_rows;
    return true;
}

const struct form *in_place_form(const struct form *plain)
{
    bool has_overwriter = false;
    VEC_EACH (array, plain->loop->arrays)
        has_overwriter |= (*array)->overwriter != NULL;
    struct form form;
    if (!has_overwriter || !widest_form(plain, &form) ||
        form.grid.levels.count <= plain->grid.levels.count)
        return NULL;
    form.footprint = find_footprint(form.accesses, &form.grid);
    map_levels(&form);
    return arena_copy(form.arena, &form, sizeof form);
}

form_list tuned_forms(const struct form *plain)
{
    form_list forms = {0};
    struct form form;
    if (!widest_form(plain, &form))
        return forms;
    /* These suit only some sizes, so the form without them stays too. */
    form.notes.capacity = 0;
    struct form absorbed = form, special = form;
    if (absorb_stores(&absorbed) && sink_all(&absorbed))
        VEC_PUSH(form.arena, forms, polished(absorbed));
    if (unflatten_grid(&special) || gather_sections(&special) || jam_serial_loop(&special))
        VEC_PUSH(form.arena, forms, polished(special));
    const struct form *usual = polished(form);
    struct form even = *usual;
    even.notes.capacity = 0;
    if (even_inner_loops(&even))
        VEC_PUSH(form.arena, forms, arena_copy(form.arena, &even, sizeof even));
    VEC_PUSH(form.arena, forms, usual);
    return forms;
}

void form_set_levels(struct form *form, const loop_list *levels, ir_block body)
{
    for (int level = levels->count - 1; level >= 0; level--) {
        struct ir_stmt loop = *levels->items[level];
        loop.body = body;
        body = (ir_block){0};
        ir_add(form->arena, &body, loop);
    }
    struct ir_loop *loop = arena_copy(form->arena, form->loop, sizeof *loop);
    loop->nest = body;
    form->loop = loop;
    form->accesses = find_accesses(form->arena, loop);
    form->grid = find_grid(form->accesses);
    form->has_own_grid |= form->grid.levels.count != levels->count;
}

void form_set_body(struct form *form, ir_block body)
{
    loop_list levels = {0};
    VEC_EACH (level, form->grid.levels)
        VEC_PUSH(form->arena, levels, level->loop);
    form_set_levels(form, &levels, body);
}

void form_assume(struct form *form, const struct ir_expr *condition)
{
    form->assumes = ir_binary(form->arena, IR_AND, form->assumes, condition);
}

void form_note(struct form *form, const char *pass, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *note = arena_vformat(form->arena, format, values);
    va_end(values);
    VEC_PUSH(form->arena, form->notes, note);
    form->passes = arena_format(form->arena, "%s %s", form->passes ? form->passes : "", pass);
}

int form_level_of(const struct form *form, const struct ir_var *index)
{
    for (int level = 0; level < form->grid.levels.count; level++)
        if (form->grid.levels.items[level].loop->var == index)
            return level;
    return -1;
}

struct ir_var *form_axis_index(const struct form *form, int axis)
{
    const int level = form->axis_level[axis];
    return level < 0 ? NULL : form->grid.levels.items[level].loop->var;
}

bool may_be_cut(const struct accesses *accesses, const struct ir_stmt *loop)
{
    VEC_EACH (access, accesses->list)
        if (access->writes && poly_mentions(access->offset, loop->var))
            return true;
    return loop->parallel;
}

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
        return stmt->kind != IR_SWITCH && !ir_mentions(stmt->value, var) &&
               !ir_mentions(stmt->limit, var) && !ir_mentions(stmt->step, var) &&
               !ir_block_mentions(&stmt->otherwise, var) && ir_block_mentions(&stmt->body, var) &&
               sets_before_use(&stmt->body, var) && sets_before_use(&rest, var);
    }
    return true;
}

int64_t constant_trips(const struct form *form, const struct ir_stmt *loop)
{
    const struct ir_expr *count = trip_count(form->accesses, loop);
    return count->kind == IR_INT ? count->integer : -1;
}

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

static bool is_changing_local(const struct ir_expr *expr, void *accesses)
{
    return expr->kind == IR_VAR && !is_stable(accesses, expr);
}

bool reads_changing_local(const struct form *form, const struct ir_stmt *stmt)
{
    return ir_any_own_expr(stmt, is_changing_local, (void *)form->accesses);
}

bool same_range(const struct form *form, const struct ir_stmt *a, const struct ir_stmt *b)
{
    const struct accesses *accesses = form->accesses;
    return a->compare == b->compare && (a == b || !reads_changing_local(form, a)) &&
           ir_equal(see_through(accesses, a->value), see_through(accesses, b->value)) &&
           ir_equal(see_through(accesses, a->limit), see_through(accesses, b->limit)) &&
           ir_equal(see_through(accesses, a->step), see_through(accesses, b->step));
}

enum { MAX_SHORT_TRIPS = 32, MAX_SHORT_STEPS = 1100 };

/* The most iterations that a nest in the block makes, or more than any limit if one is not short.
 */
static int64_t short_steps(const struct form *form, const ir_block *block)
{
    int64_t most = 1;
    VEC_EACH (stmt, *block) {
        const int64_t trips = (*stmt)->kind == IR_FOR ? constant_trips(form, *stmt) : 1;
        if (trips < 0 || trips > MAX_SHORT_TRIPS || (*stmt)->kind == IR_WHILE)
            return MAX_SHORT_STEPS + 1;
        const int64_t inner = trips * short_steps(form, &(*stmt)->body);
        const int64_t other = short_steps(form, &(*stmt)->otherwise);
        most = inner > most ? inner : most;
        most = other > most ? other : most;
    }
    return most > MAX_SHORT_STEPS ? MAX_SHORT_STEPS + 1 : most;
}

bool has_short_loops(const struct form *form, const ir_block *block)
{
    return short_steps(form, block) <= MAX_SHORT_STEPS;
}
