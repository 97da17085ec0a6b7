#include "kernel/passes/frame.h"

#include "kernel/passes/copy.h"
#include "kernel/plan/staging/tensor.h"

static const struct ir_expr *block_size(const struct builder *builder, int axis)
{
    const int fixed = builder->kernel->block[axis];
    if (fixed || builder->form->axis_level[axis] < 0)
        return number(builder, fixed ? fixed : 1);
    return ir_grid(builder->arena, IR_BLOCK_SIZE, axis);
}

static const struct ir_expr *thread_id(const struct builder *builder, int axis)
{
    return ir_is_int(block_size(builder, axis), 1) ? number(builder, 0)
                                                   : ir_grid(builder->arena, IR_THREAD_ID, axis);
}

void find_thread(struct builder *builder, ir_block *out)
{
    const struct ir_expr *thread = number(builder, 0), *threads = number(builder, 1);
    for (int axis = Z; axis >= X; axis--) {
        thread = apply(builder, apply(builder, thread, IR_MUL, block_size(builder, axis)), IR_ADD,
                       thread_id(builder, axis));
        threads = apply(builder, threads, IR_MUL, block_size(builder, axis));
    }
    builder->thread = ir_define(builder->arena, out, "thread", thread);
    builder->threads = named(builder, out, "threads", threads);
}

const struct ir_expr *block_number(const struct builder *builder, const struct ir_expr **count)
{
    const struct ir_expr *block = number(builder, 0);
    *count = number(builder, 1);
    for (int axis = Z; axis >= X; axis--) {
        if (builder->form->axis_level[axis] < 0)
            continue;
        const struct ir_expr *size = ir_grid(builder->arena, IR_GRID_SIZE, axis);
        block = apply(builder, apply(builder, block, IR_MUL, size), IR_ADD,
                      ir_grid(builder->arena, IR_BLOCK_ID, axis));
        *count = apply(builder, *count, IR_MUL, size);
    }
    return block;
}

const struct ir_expr *index_after(struct arena *arena, const struct ir_expr *first,
                                  const struct ir_expr *steps, const struct ir_expr *step)
{
    const struct ir_type *type = first->type;
    if (ir_is_int(step, -1))
        return ir_binary(arena, IR_SUB, first, ir_cast(arena, type, steps));
    /* The distance may pass the index's range where the index does not. */
    const struct ir_type *wide = ir_is_int(step, 1) || !type->is_signed ? type : &ir_i64;
    const struct ir_expr *distance =
        ir_binary(arena, IR_MUL, ir_cast(arena, wide, steps), ir_cast(arena, wide, step));
    return ir_cast(arena, type, ir_binary(arena, IR_ADD, ir_cast(arena, wide, first), distance));
}

const struct ir_expr *level_index(const struct builder *builder, int level,
                                  const struct ir_expr *at)
{
    return index_after(builder->arena,
                       ir_use(builder->arena, builder->kernel->levels.items[level].first), at,
                       builder->form->grid.levels.items[level].step);
}

/* `(thread / divisor % count) * scale` */
static const struct ir_expr *digit(const struct builder *builder, int divisor, int count, int scale)
{
    const struct ir_expr *value = apply_int(builder, builder->thread, IR_DIV, divisor);
    if (divisor * count < plan_threads(&builder->plan))
        value = apply_int(builder, value, IR_MOD, count);
    return apply_int(builder, value, IR_MUL, scale);
}

static void place_for_matrix_unit(struct builder *builder, ir_block *out)
{
    const struct axis_plan *x = &builder->plan.axes[X], *y = &builder->plan.axes[Y];
    struct axis_frame *axes = builder->axes;
    ir_comment(builder->arena, out,
               "The warps form 2 rows of 4. In each, results lie as the matrix unit wants them.");
    /* Warps four apart share a scheduler. Skewed, those that a thin edge leaves busy do not. */
    const struct ir_expr *skewed = apply(builder, digit(builder, WARP_THREADS, 8, 1), IR_ADD,
                                         digit(builder, 4 * WARP_THREADS, 2, 1));
    axes[X].own = apply(
        builder,
        apply_int(builder, apply_int(builder, skewed, IR_MOD, 4), IR_MUL, 4 * (int64_t)x->copies),
        IR_ADD, digit(builder, 1, 4, 2));
    axes[Y].own = apply(builder, digit(builder, 4 * WARP_THREADS, 2, 8 * y->copies), IR_ADD,
                        digit(builder, 4, 8, 1));
    axes[X].gap = axes[Y].gap = number(builder, TENSOR_GAP);
}

/* For a block of 16 by 16 threads. */
static void place_in_compact_warps(struct builder *builder, ir_block *out)
{
    const struct axis_plan *x = &builder->plan.axes[X], *y = &builder->plan.axes[Y];
    struct axis_frame *axes = builder->axes;
    ir_comment(
        builder->arena, out,
        "A warp is 8 threads by 4, which reads the fewest different words of shared memory.");
    axes[X].own = apply(builder, digit(builder, WARP_THREADS, 2, 8 * x->run), IR_ADD,
                        digit(builder, 1, 8, x->run));
    axes[Y].own = apply(builder, digit(builder, 2 * WARP_THREADS, 4, 4 * y->run), IR_ADD,
                        digit(builder, 8, 4, y->run));
}

/* Sets each axis's `own` and `gap`. */
static void place_thread(struct builder *builder, ir_block *out)
{
    const struct plan *plan = &builder->plan;
    const struct axis_plan *x = &plan->axes[X], *y = &plan->axes[Y];
    struct axis_frame *axes = builder->axes;
    for (int axis = 0; axis < AXES; axis++) {
        axes[axis].own = apply_int(builder, thread_id(builder, axis), IR_MUL, plan->axes[axis].run);
        axes[axis].gap =
            apply_int(builder, block_size(builder, axis), IR_MUL, plan->axes[axis].run);
    }
    if (plan->lanes.count > 1) {
        const int lanes = plan->lanes.count;
        const bool together = plan->lanes.are_neighbours;
        builder->lane =
            named(builder, out, "lane", digit(builder, together ? 1 : x->threads, lanes, 1));
        axes[X].own = digit(builder, together ? lanes : 1, x->threads, 1);
    } else if (builder->kernel->needs_mma) {
        place_for_matrix_unit(builder, out);
    } else if (plan->stages.count && x->threads == 16 && y->threads == 16 &&
               plan->axes[Z].threads == 1 && x->run > 1 && y->run > 1) {
        place_in_compact_warps(builder, out);
    }
}

static const struct ir_expr *level_count(const struct builder *builder, int level)
{
    return ir_use(builder->arena, builder->kernel->levels.items[level].count);
}

static const char *level_name(const struct builder *builder, int level, const char *suffix)
{
    return arena_format(builder->arena, "%s%s",
                        builder->form->grid.levels.items[level].loop->var->name, suffix);
}

static bool has_axis(const struct form *form, int level)
{
    return level == form->axis_level[X] || level == form->axis_level[Y] ||
           level == form->axis_level[Z];
}

/* Sets the axis's `origin`; a kernel that strides gets a loop for it. Returns the block inside. */
static ir_block *enter_axis(struct builder *builder, ir_block *out, int axis,
                            const struct ir_expr *count)
{
    struct arena *arena = builder->arena;
    const struct axis_plan *along = &builder->plan.axes[axis];
    const struct ir_expr *tile =
        along->threads ? number(builder, (int64_t)along->threads * along->copies)
                       : apply_int(builder, block_size(builder, axis), IR_MUL, along->copies);
    const struct ir_expr *origin = apply(builder, ir_grid(arena, IR_BLOCK_ID, axis), IR_MUL, tile);
    const char *name = level_name(builder, builder->form->axis_level[axis], "_block");
    if (!builder->kernel->strides) {
        builder->axes[axis].origin =
            builder->plan.stages.count ? named(builder, out, name, origin) : origin;
        return out;
    }
    struct ir_stmt *loop = ir_for(arena, out, name, origin, count,
                                  apply(builder, ir_grid(arena, IR_GRID_SIZE, axis), IR_MUL, tile));
    builder->axes[axis].origin = ir_use(arena, loop->var);
    return &loop->body;
}

/* z runs through its own level, and then through those that have no axis. */
static ir_block *enter_folded_axis(struct builder *builder, ir_block *out,
                                   const struct ir_expr **counters)
{
    const struct form *form = builder->form;
    struct axis_frame *z = &builder->axes[Z];
    const struct ir_expr *total = z->count;
    for (int level = 0; level < form->grid.levels.count; level++)
        if (!has_axis(form, level))
            total = apply(builder, total, IR_MUL, level_count(builder, level));
    out = enter_axis(builder, out, Z, total);
    const struct ir_expr *folded = z->origin;
    if (!builder->plan.stages.count) {
        folded = apply(builder, folded, IR_ADD, z->own);
        z->own = number(builder, 0);
    }
    folded = named(builder, out, "folded", folded);
    if (!builder->plan.stages.count)
        builder->exists = apply(builder, folded, IR_LT, total);
    z->origin = apply(builder, folded, IR_MOD, z->count);
    folded = apply(builder, folded, IR_DIV, z->count);
    for (int level = form->grid.levels.count - 1; level >= 0; level--) {
        if (!has_axis(form, level)) {
            counters[level] = apply(builder, folded, IR_MOD, level_count(builder, level));
            folded = apply(builder, folded, IR_DIV, level_count(builder, level));
        }
    }
    return out;
}

static void define_index(struct builder *builder, ir_block *out, int level,
                         const struct ir_expr *counter)
{
    const struct accesses *accesses = builder->form->accesses;
    const struct grid_level *loop = &builder->form->grid.levels.items[level];
    const struct ir_expr *index = level_index(builder, level, counter);
    if (loop->is_ragged) {
        const struct ir_expr *trips = in_thread(builder, trip_count(accesses, loop->loop));
        builder->exists = apply(builder, builder->exists, IR_AND,
                                apply(builder, as_long(builder, index), IR_LT, trips));
        index = index_after(builder->arena, in_thread(builder, loop->loop->value), index,
                            in_thread(builder, signed_step(accesses, loop->loop)));
    }
    bind_in_thread(builder, loop->loop->var, named(builder, out, loop->loop->var->name, index));
}

/* Whether the block's tile reaches into the triangle that the grid was squared from. */
static const struct ir_expr *block_has_work(struct builder *builder)
{
    struct arena *arena = builder->arena;
    const struct ir_expr *has_work = ir_int(arena, &ir_bool, true);
    VEC_EACH (edge, builder->form->edges) {
        struct poly best = *edge, slope, rest;
        for (int axis = 0; axis < AXES; axis++) {
            struct ir_var *index = form_axis_index(builder->form, axis);
            if (!index || !poly_split(arena, best, index, &slope, &rest))
                continue;
            const int last = poly_constant_term(slope) > 0 ? builder->kernel->span[axis] - 1 : 0;
            const struct ir_expr *corner =
                apply_int(builder, builder->axes[axis].origin, IR_ADD, last);
            best = poly_substitute(
                arena, best, index,
                poly_atom(arena, level_index(builder, builder->form->axis_level[axis], corner)));
        }
        has_work = apply(
            builder, has_work, IR_AND,
            apply_int(builder, in_thread(builder, poly_expr(arena, best, &ir_i64)), IR_GE, 0));
    }
    return has_work;
}

ir_block *build_frame(struct builder *builder, ir_block *out)
{
    const struct form *form = builder->form;
    const int levels = form->grid.levels.count;
    const struct ir_expr **counters = NEW_ARRAY(builder->arena, const struct ir_expr *, levels);
    builder->exists = ir_int(builder->arena, &ir_bool, true);
    place_thread(builder, out);
    for (int axis = Z; axis >= X; axis--) {
        struct axis_frame *frame = &builder->axes[axis];
        const int level = form->axis_level[axis];
        if (level < 0)
            continue;
        frame->count = level_count(builder, level);
        if (builder->plan.stages.count)
            frame->own = named(builder, out, level_name(builder, level, "_own"), frame->own);
        out = axis == Z && levels > AXES ? enter_folded_axis(builder, out, counters)
                                         : enter_axis(builder, out, axis, frame->count);
        frame->at = named(builder, out, level_name(builder, level, "_at"),
                          apply(builder, frame->origin, IR_ADD, frame->own));
        if (builder->plan.axes[axis].copies == 1)
            counters[level] = frame->at;
    }
    for (int level = 0; level < levels; level++)
        if (counters[level])
            define_index(builder, out, level, counters[level]);
    return builder->plan.stages.count ? only_if(builder, out, block_has_work(builder)) : out;
}
