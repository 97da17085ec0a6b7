/* Sinking: the inner loops that spread an iteration's writes become one more level of the grid.
 *
 *     for i { for j  c[i][j] *= b;             for i  for j {
 *             for k  for j  c[i][j] += ..; }       c[i][j] *= b;  for k  c[i][j] += ..; }
 *
 * That fuses and interchanges at once. It is sound when the sunk loops have one range, hold all
 * that changes anything, and keep each index value to its own window of every written array: what
 * one value does then keeps its order, and different values never meet. Where windows
 * do not show that, isl may. */
#include "analysis/dependence/proof.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/form/form.h"

/* A loop this short is better unrolled in one thread. */
enum { MIN_SUNK_TRIPS = 9 };

struct sinking {
    struct form *form;
    loop_list loops;
    struct ir_var *index;
    const struct ir_expr *assumes;
};

static bool is_sunk(const struct sinking *sinking, const struct ir_stmt *stmt)
{
    VEC_EACH (loop, sinking->loops)
        if (*loop == stmt)
            return true;
    return false;
}

static bool is_sunk_stmt(struct ir_stmt *stmt, void *sinking)
{
    return is_sunk(sinking, stmt);
}

/* The depth, in its `loops`, of the one sunk loop around an access; or -1. */
static int sunk_depth(const struct sinking *sinking, const struct access *access)
{
    for (int depth = 0; depth < access->loops.count; depth++)
        if (is_sunk(sinking, access->loops.items[depth]))
            return depth;
    return -1;
}

static bool choose_loops(struct sinking *sinking)
{
    const struct form *form = sinking->form;
    VEC_EACH (access, form->accesses->list) {
        for (int at = form->grid.levels.count; access->writes && at < access->loops.count; at++) {
            const struct ir_stmt *loop = access->loops.items[at];
            if (!loop->parallel && !poly_mentions(access->offset, loop->var) &&
                !ir_mentions(access->row, loop->var))
                continue;
            if (!is_sunk(sinking, loop))
                VEC_PUSH(form->arena, sinking->loops, loop);
            break;
        }
    }
    if (!sinking->loops.count)
        return false;
    const struct ir_stmt *model = sinking->loops.items[0];
    /* Loops that follow each other can share one index, but not a loop and one inside it. */
    VEC_EACH (loop, sinking->loops)
        if (!same_range(form, model, *loop) || ir_exits(&(*loop)->body) & ~(unsigned)IR_CONTINUES ||
            ir_any_stmt(&(*loop)->body, is_sunk_stmt, sinking))
            return false;
    struct grid_level level;
    const int64_t trips = constant_trips(form, model);
    sinking->index = model->var;
    return (trips < 0 || trips >= MIN_SUNK_TRIPS) &&
           follows_grid(form, trip_count(form->accesses, model)) &&
           find_level(form->accesses, model, &level);
}

/* Whether the block starts its uses of a struct by assigning each of its fields. */
static bool sets_fields_before_use(const ir_block *block, const struct ir_var *var)
{
    if (var->type->kind != IR_RECORD || var->type->is_union || var->type->fields.count >= 64 ||
        ir_has_stmt(block, IR_LABEL))
        return false;
    uint64_t unset = ((uint64_t)1 << var->type->fields.count) - 1;
    for (int at = 0; at < block->count && unset; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1),
                       rest = ir_slice(block, at + 1, block->count);
        if (!ir_block_mentions(&alone, var))
            continue;
        if (stmt->kind == IR_FOR)
            return !ir_mentions(stmt->value, var) && !ir_mentions(stmt->limit, var) &&
                   !ir_mentions(stmt->step, var) && !ir_block_mentions(&rest, var) &&
                   sets_fields_before_use(&stmt->body, var);
        if (stmt->kind != IR_ASSIGN || stmt->target->kind != IR_MEMBER ||
            !ir_is_var(stmt->target->operands[0], var) || ir_mentions(stmt->value, var))
            return false;
        unset &= ~((uint64_t)1 << (stmt->target->field - var->type->fields.items));
    }
    return !unset;
}

static bool is_private_to_loops(const struct sinking *sinking, const struct ir_var *var)
{
    VEC_EACH (loop, sinking->loops)
        if (!sets_before_use(&(*loop)->body, var) && !sets_fields_before_use(&(*loop)->body, var))
            return false;
    return true;
}

/* Whether all that stands outside the sunk loops may be repeated for each index value. */
static bool may_repeat(const struct sinking *sinking, const ir_block *block)
{
    const struct accesses *accesses = sinking->form->accesses;
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        if (is_sunk(sinking, stmt))
            continue;
        if (reads_changing_local(sinking->form, stmt))
            return false;
        if (stmt->kind == IR_DECLARE) {
            if (!is_stable(accesses, ir_use(accesses->arena, stmt->var)) &&
                !is_private_to_loops(sinking, stmt->var))
                return false;
        } else if ((stmt->kind != IR_FOR && stmt->kind != IR_IF && stmt->kind != IR_BLOCK) ||
                   !may_repeat(sinking, &stmt->body) || !may_repeat(sinking, &stmt->otherwise)) {
            return false;
        }
    }
    return true;
}

/* Whether it keeps one value through an iteration of the grid, as `start = first[i]` does. */
static bool is_fixed_in_iteration(const struct form *form, const struct ir_expr *atom)
{
    while (atom->kind == IR_CAST)
        atom = atom->operands[0];
    VEC_EACH (stmt, *form->grid.body)
        if (atom->kind == IR_VAR && (*stmt)->kind == IR_DECLARE && (*stmt)->var == atom->var)
            return is_stable(form->accesses, atom);
    return follows_grid(form, atom);
}

/* Splits an offset into what one iteration of the grid keeps fixed, and the rest. */
static struct poly part_within_iteration(const struct form *form, struct poly offset,
                                         struct poly *fixed)
{
    struct poly varying = {0};
    *fixed = (struct poly){0};
    VEC_EACH (term, offset.terms) {
        struct poly *part = fixed;
        VEC_EACH (atom, term->atoms)
            if (!is_fixed_in_iteration(form, *atom))
                part = &varying;
        *part = poly_add(form->arena, *part, poly_of_term(form->arena, *term));
    }
    return varying;
}

static const struct ir_expr *magnitude(struct arena *arena, const struct ir_expr *value)
{
    return ir_binary(arena, IR_MAX, value, ir_unary(arena, IR_NEGATE, value));
}

struct window {
    const struct access *first;
    struct poly stride, start;
    struct range bytes; /* From `start`, with `high` one past the end. */
};

/* Where the index picks the row, the window is one of slots in the row's table. The launch sees to
 * it that written rows differ, if it knows their boxes. Rows never overlap in part, so otherwise it
 * does not matter which row it is. */
static const struct access *moved_by(const struct accesses *accesses, const struct access *access,
                                     const struct ir_var *index)
{
    struct range bytes;
    while (access && ir_mentions(access->row, index))
        access = !access->may_wrap && poly_range(accesses, access->offset, &bytes)
                     ? row_pointer_read(accesses, access)
                     : NULL;
    return access;
}

static bool widen_window(struct sinking *sinking, const struct access *whole, struct window *window)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    const int depth = sunk_depth(sinking, whole);
    const struct ir_var *index = whole->loops.items[depth]->var;
    const struct access *access = moved_by(form->accesses, whole, index);
    const struct ir_expr *exact = access ? never_wraps(form, access) : NULL;
    struct poly stride, rest, start;
    if (!exact || !access->has_offset ||
        !poly_split(arena, access->offset, index, &stride, &rest) || !poly_is_invariant(stride))
        return false;
    const struct poly within = part_within_iteration(form, rest, &start);
    for (int outer = form->grid.levels.count; outer < depth; outer++)
        if (poly_mentions(within, whole->loops.items[outer]->var))
            return false;
    if (!window->first)
        *window = (struct window){access, stride, start, {0}};
    const struct poly shift = poly_sub(arena, start, window->start);
    struct range bytes;
    if (!poly_equal(stride, window->stride) || access->array != window->first->array ||
        !poly_is_constant(shift, NULL) ||
        !poly_range(form->accesses, poly_add(arena, within, shift), &bytes))
        return false;
    bytes.high = ir_binary_int(arena, IR_ADD, bytes.high, access->size);
    extend_range(arena, &window->bytes, bytes);
    sinking->assumes = ir_binary(arena, IR_AND, sinking->assumes, exact);
    return true;
}

static bool keeps_to_windows(struct sinking *sinking, const struct ir_array *array)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    struct window window = {0};
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array)
            continue;
        const int depth = sunk_depth(sinking, access);
        if (depth < 0)
            return false;
        /* A pragma vouches for one run of its loop, and not for several loops fused. */
        const bool is_promised = sinking->loops.count == 1 && sinking->loops.items[0]->parallel &&
                                 depth == form->grid.levels.count;
        if (!is_promised && !widen_window(sinking, access, &window))
            return false;
    }
    if (!window.bytes.low)
        return true;
    const struct ir_expr *stride = poly_expr(arena, window.stride, &ir_i64);
    const struct ir_expr *width = ir_binary(arena, IR_SUB, window.bytes.high, window.bytes.low);
    sinking->assumes = ir_binary(arena, IR_AND, sinking->assumes,
                                 ir_binary(arena, IR_GE, magnitude(arena, stride), width));
    return !ir_is_int(sinking->assumes, false);
}

/* The one or two offsets that the array's accesses have, in terms of the new index. */
static bool find_two_offsets(const struct sinking *sinking, const struct ir_array *array,
                             struct poly offsets[2], int64_t *size)
{
    struct arena *arena = sinking->form->arena;
    int count = 0;
    VEC_EACH (access, sinking->form->accesses->list) {
        const int depth = sunk_depth(sinking, access);
        if (access->array != array)
            continue;
        if (depth < 0 || !access->has_offset || access->row || access->may_wrap)
            return false;
        const struct poly offset =
            poly_substitute(arena, access->offset, access->loops.items[depth]->var,
                            poly_var(arena, sinking->index));
        int at = 0;
        while (at < count && !poly_equal(offsets[at], offset))
            at++;
        if (at == 2)
            return false;
        offsets[at] = offset;
        count += at == count;
        *size = access->size > *size ? access->size : *size;
    }
    return count == 2;
}

/* A row and a column, as in c[i][j] = c[j][i] = x. They cross where j is i, which is one iteration,
 * and nowhere else as long as the row is shorter than a step down the column. */
static bool is_row_and_column(struct sinking *sinking, const struct ir_array *array)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    struct poly offsets[2], strides[2], rest;
    int64_t size = 0, along;
    if (!find_two_offsets(sinking, array, offsets, &size))
        return false;
    for (int at = 0; at < 2; at++)
        if (!poly_split(arena, offsets[at], sinking->index, &strides[at], &rest) ||
            !poly_is_invariant(strides[at]) || !follows_grid(form, poly_expr(arena, rest, &ir_i64)))
            return false;
    const int row = !poly_equal(strides[0], poly_constant(arena, size));
    if (!poly_is_constant(strides[row], &along) || along != size)
        return false;
    VEC_EACH (level, form->grid.levels) {
        const struct poly outer = poly_var(arena, level->loop->var);
        struct range apart;
        if (poly_substitute(arena, poly_sub(arena, offsets[0], offsets[1]), sinking->index, outer)
                .terms.count ||
            !poly_range(form->accesses, poly_sub(arena, poly_var(arena, sinking->index), outer),
                        &apart))
            continue;
        const struct ir_expr *reach =
            ir_binary(arena, IR_MAX, magnitude(arena, apart.low), magnitude(arena, apart.high));
        const struct ir_expr *bytes =
            ir_binary_int(arena, IR_MUL, ir_binary_int(arena, IR_ADD, reach, 1), size);
        sinking->assumes =
            ir_binary(arena, IR_AND, sinking->assumes,
                      ir_binary(arena, IR_LE, bytes,
                                magnitude(arena, poly_expr(arena, strides[!row], &ir_i64))));
        return !ir_is_int(sinking->assumes, false);
    }
    return false;
}

static bool replace_by_body(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct sinking *sinking = rewrite->context;
    if (!is_sunk(sinking, stmt))
        return false;
    const ir_block body = without_continues(rewrite->arena, &stmt->body);
    ir_replace(rewrite, stmt->var, ir_use(rewrite->arena, sinking->index));
    ir_rewrite_block(rewrite, &body, out);
    return true;
}

/* The condition under which isl shows it, or null. `sunk` is the form that sinking would give. */
static const struct ir_expr *prove_apart(const struct sinking *sinking, const struct form *sunk,
                                         const struct ir_array *array)
{
    const struct form *form = sinking->form;
    const int depth = form->grid.levels.count;
    bool is_direct = sinking->loops.count == 1;
    VEC_EACH (access, form->accesses->list) {
        if (access->array == array && access->may_wrap)
            return NULL;
        is_direct &= access->array != array || sunk_depth(sinking, access) == depth;
    }
    if (array->parent || array_is_reduced(form->loop, array) || depth >= sunk->grid.levels.count)
        return NULL;
    /* Where the loop stands now, what was loaded before it is still fixed. */
    return is_direct ? when_independent(form->accesses, sinking->loops.items[0], array)
                     : when_independent(sunk->accesses, sunk->grid.levels.items[depth].loop, array);
}

/* Windows may assume more than a proof does, so either will do. */
static bool keeps_apart(struct sinking *sinking, const struct form *sunk,
                        const struct ir_array *array)
{
    struct arena *arena = sinking->form->arena;
    const struct ir_expr *earlier = sinking->assumes;
    sinking->assumes = ir_int(arena, &ir_bool, true);
    if (!is_row_and_column(sinking, array) && !keeps_to_windows(sinking, array))
        sinking->assumes = ir_int(arena, &ir_bool, false);
    const struct ir_expr *proved =
        ir_is_int(sinking->assumes, true) ? NULL : prove_apart(sinking, sunk, array);
    if (proved && !ir_equal(proved, sinking->assumes))
        sinking->assumes = ir_binary(arena, IR_OR, proved, sinking->assumes);
    sinking->assumes = ir_binary(arena, IR_AND, earlier, sinking->assumes);
    return !ir_is_int(sinking->assumes, false);
}

bool sink_inner_loop(struct form *form)
{
    struct arena *arena = form->arena;
    struct sinking sinking = {.form = form, .assumes = form->assumes};
    if (form->latest.count || !choose_loops(&sinking) || !may_repeat(&sinking, form->grid.body))
        return false;

    struct ir_stmt level = *sinking.loops.items[0];
    level.value = see_through(form->accesses, level.value);
    level.limit = see_through(form->accesses, level.limit);
    level.step = see_through(form->accesses, level.step);
    level.parallel = true;
    level.body = (ir_block){0};
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = replace_by_body, .keeps_vars = true, .context = &sinking};
    ir_rewrite_block(&rewrite, form->grid.body, &level.body);
    ir_block body = {0};
    ir_add(arena, &body, level);
    struct form sunk = *form;
    form_set_body(&sunk, body);
    VEC_EACH (array, form->loop->arrays)
        if (array_is_written(form->accesses, *array) && !keeps_apart(&sinking, &sunk, *array))
            return false;
    *form = sunk;
    form->assumes = sinking.assumes;
    form_note(form, "sink", "the inner loop over '%s' is parallel too, and joins the grid",
              level.var->name);
    return true;
}
