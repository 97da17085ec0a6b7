#include "kernel/passes/staging/stage.h"

#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "kernel/passes/coarsen.h"
#include "kernel/passes/frame.h"
#include "kernel/passes/staging/fetch.h"
#include "kernel/passes/staging/tensor.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/staging/tensor.h"

const struct ir_expr *staged_place(struct copy *copy, const struct ir_expr *place)
{
    struct builder *builder = copy->builder;
    const struct accesses *accesses = builder->form->accesses;
    const struct tile *tile;
    const struct tile_member *member =
        builder->stage ? staged_member(builder->stage, place, &tile) : NULL;
    if (!member)
        return NULL;
    struct poly at = {0};
    for (int each = 0; each < tile->dimension_count; each++) {
        const struct tile_dimension *dimension = &tile->dimensions[each];
        at = poly_add_constant(builder->arena, at,
                               (member->shift[each] - dimension->low) * dimension->pitch);
    }
    VEC_EACH (term, tile->terms) {
        const struct ir_expr *counter = builder->step;
        if (term->source < AXES) {
            counter =
                apply(builder, builder->axes[term->source].own, IR_ADD, copy->offset[term->source]);
        } else if (term->source == UNROLLED) {
            const struct ir_expr *index = ir_use(builder->arena, term->loop->var);
            const struct ir_expr *moved =
                ir_cast(builder->arena, &ir_i32, apply(builder, index, IR_SUB, term->loop->value));
            counter =
                in_copy(copy, apply(builder, moved, IR_DIV, signed_step(accesses, term->loop)));
        }
        if (!ir_is_int(counter, 0))
            at = poly_add(builder->arena,
                          poly_scale(builder->arena, poly_atom(builder->arena, counter),
                                     term->multiple * tile->dimensions[term->dimension].pitch),
                          at);
    }
    return ir_index(builder->arena, builder->tiles[tile - builder->stage->tiles.items],
                    poly_expr(builder->arena, at, &ir_i32));
}

struct staging {
    struct builder *builder;
    const struct stage *stage;
    const struct ir_expr **arrays; /* The shared array of each tile. */

    /* For a chunked loop: */
    const struct ir_expr *trips, *start; /* Its iterations, and the current chunk's first. */
    ir_block body;
    struct mask mask;
};

static bool is_buffered(const struct stage *stage, const struct tile *tile)
{
    return stage->buffers > 1 && tile_term_of(tile, CHUNKED);
}

static void declare_tiles(struct staging *staging)
{
    struct builder *builder = staging->builder;
    const struct stage *stage = staging->stage;
    staging->arrays = NEW_ARRAY(builder->arena, const struct ir_expr *, stage->tiles.count);
    for (int at = 0; at < stage->tiles.count; at++) {
        const struct tile *tile = &stage->tiles.items[at];
        const char *name = arena_format(builder->arena, "%s_tile", tile->array->var->name);
        staging->arrays[at] =
            tile->is_table ? pass_table(builder, tile)
            : is_buffered(stage, tile)
                ? new_shared(builder, name, ir_array_of(builder->arena, tile->type, tile->volume),
                             stage->buffers)
                : new_shared(builder, name, tile->type, tile->volume);
    }
}

/* Where each tile keeps a chunk. */
static const struct ir_expr **buffers_of(const struct staging *staging, ir_block *out,
                                         const char *name, const struct ir_expr *chunk)
{
    struct builder *builder = staging->builder;
    const struct stage *stage = staging->stage;
    const struct ir_expr **buffers =
        NEW_ARRAY(builder->arena, const struct ir_expr *, stage->tiles.count);
    const struct ir_expr *turn =
        named(builder, out, name,
              apply_int(builder, ir_cast(builder->arena, &ir_u32, chunk), IR_MOD, stage->buffers));
    for (int at = 0; at < stage->tiles.count; at++)
        buffers[at] = is_buffered(stage, &stage->tiles.items[at])
                          ? ir_index(builder->arena, staging->arrays[at], turn)
                          : staging->arrays[at];
    return buffers;
}

static void fetch_chunk(const struct staging *staging, ir_block *out, const struct ir_expr *chunk)
{
    struct builder *builder = staging->builder;
    const struct stage *stage = staging->stage;
    const struct ir_expr *start =
        named(builder, out, "ahead", apply_int(builder, chunk, IR_MUL, stage->chunk));
    ir_block *fetch = only_if(builder, out, apply(builder, start, IR_LT, staging->trips));
    const struct ir_expr **buffers = buffers_of(staging, fetch, "filling", chunk);
    for (int at = 0; at < stage->tiles.count; at++) {
        const struct tile *tile = &stage->tiles.items[at];
        ir_block *when = tile_term_of(tile, CHUNKED)
                             ? fetch
                             : only_if(builder, fetch, apply_int(builder, start, IR_EQ, 0));
        fetch_tile(builder, when, tile, buffers[at], start, staging->trips);
    }
    add_effect(builder, out, IR_COMMIT_COPIES, 0, NULL);
}

static void await_chunk(struct builder *builder, ir_block *out, int in_flight)
{
    const struct ir_expr *allowed = number(builder, in_flight);
    add_effect(builder, out, IR_AWAIT_COPIES, 1, &allowed);
    add_barrier(builder, out);
}

static bool stop_instead(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    if (stmt->kind == IR_BREAK) {
        ir_assign(rewrite->arena, out, rewrite->context, ir_int(rewrite->arena, &ir_bool, false));
        ir_add(rewrite->arena, out, (struct ir_stmt){.kind = IR_CONTINUE});
    } else if (stmt->kind == IR_FOR || stmt->kind == IR_WHILE || stmt->kind == IR_SWITCH) {
        ir_add(rewrite->arena, out, *stmt);
    } else {
        return false;
    }
    return true;
}

/* A copy that breaks out must go on helping to load, so it is masked out instead. */
static ir_block without_breaks(struct builder *builder, ir_block *out, const ir_block *body,
                               struct mask *mask)
{
    struct arena *arena = builder->arena;
    if (!(ir_exits(body) & IR_BREAKS))
        return *body;
    ir_block start = {0}, rewritten = {0};
    const struct ir_expr *looping =
        ir_define(arena, &start, "looping", ir_int(arena, &ir_bool, true));
    build_run(builder, out, &start, NULL, *mask);
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = stop_instead, .keeps_vars = true, .context = (void *)looping};
    ir_rewrite_block(&rewrite, body, &rewritten);
    *mask = (struct mask){apply(builder, mask->condition, IR_AND, looping), body};
    return rewritten;
}

/* The body, for the steps of the chunk that `each` counts from `first`. */
static void build_steps(const struct staging *staging, struct ir_stmt *each,
                        const struct ir_expr *first)
{
    struct builder *builder = staging->builder;
    const struct ir_stmt *loop = staging->stage->loop;
    builder->step = apply(builder, first, IR_ADD, ir_use(builder->arena, each->var));
    const struct ir_expr *index =
        index_after(builder->arena, in_thread(builder, loop->value),
                    apply(builder, staging->start, IR_ADD, builder->step),
                    in_thread(builder, signed_step(builder->form->accesses, loop)));
    bind_in_thread(builder, loop->var,
                   ir_define(builder->arena, &each->body, loop->var->name, index));
    build_block(builder, &each->body, &staging->body, staging->mask);
    bind_in_thread(builder, loop->var, NULL);
}

/* At the grid's edge many threads only help to load. The matrix unit needs whole warps. */
static const struct ir_expr *has_iterations(const struct builder *builder)
{
    const struct ir_expr *has_any = ir_int(builder->arena, &ir_bool, true);
    for (int axis = Y; axis >= X; axis--) {
        const struct axis_frame *frame = &builder->axes[axis];
        const struct ir_expr *first = frame->at;
        if (builder->kernel->needs_mma)
            first =
                apply(builder, first, IR_SUB, apply_int(builder, frame->own, IR_MOD, TENSOR_GAP));
        if (frame->count)
            has_any = apply(builder, has_any, IR_AND, apply(builder, first, IR_LT, frame->count));
    }
    return has_any;
}

/* Steps go in groups that are unrolled, and then one at a time. */
static void use_chunk(struct staging *staging, ir_block *out, const struct ir_expr *chunk)
{
    struct builder *builder = staging->builder;
    struct arena *arena = builder->arena;
    const struct stage *stage = staging->stage;
    const char *name = arena_format(arena, "%s_step", stage->loop->var->name);
    const int group = stage->product ? stage->chunk : stage_unrolling(&builder->plan, stage);
    const struct ir_expr *zero = number(builder, 0), *one = number(builder, 1),
                         *steps = number(builder, stage->chunk);
    staging->start = named(builder, out, "start", apply(builder, chunk, IR_MUL, steps));
    /* Aligned sizes seldom leave a thin edge, and the test is not free. */
    if (!builder->plan.widens)
        out = only_if(builder, out, has_iterations(builder));
    builder->stage = stage;
    builder->tiles = buffers_of(staging, out, "current", chunk);
    if (staging->trips->kind != IR_INT || staging->trips->integer % stage->chunk)
        steps = named(
            builder, out, "steps",
            apply(builder, apply(builder, staging->trips, IR_SUB, staging->start), IR_MIN, steps));
    const struct ir_expr *grouped =
        named(builder, out, "grouped",
              apply(builder, steps, IR_SUB, apply_int(builder, steps, IR_MOD, group)));

    const struct ir_expr *first = zero;
    ir_block *groups;
    if (group == stage->chunk) {
        groups = only_if(builder, out, apply_int(builder, steps, IR_EQ, group));
    } else {
        struct ir_stmt *each = ir_for(arena, out, "group", zero, grouped, number(builder, group));
        each->unroll = 1;
        first = ir_use(arena, each->var);
        groups = &each->body;
    }
    if (stage->product) {
        build_products(builder, groups);
    } else {
        struct ir_stmt *each = ir_for(arena, groups, name, zero, number(builder, group), one);
        each->unroll = IR_UNROLL_FULLY;
        build_steps(staging, each, first);
    }
    if (!ir_equal(grouped, steps) && group > 1) {
        struct ir_stmt *each = ir_for(arena, out, name, grouped, steps, one);
        each->unroll = 1;
        build_steps(staging, each, zero);
    }
    builder->stage = NULL;
}

static void build_chunked(struct staging *staging, ir_block *out)
{
    struct builder *builder = staging->builder;
    struct arena *arena = builder->arena;
    const struct stage *stage = staging->stage;
    const char *name = stage->loop->var->name;
    const int ahead = stage->buffers - 1;
    staging->body = without_breaks(builder, out, &stage->loop->body, &staging->mask);

    ir_comment(arena, out, "The loop over %s goes through shared memory in chunks of %d%s.", name,
               stage->chunk, ahead ? ", loaded ahead of their use" : "");
    const struct ir_expr *trips = ir_cast(
        arena, &ir_i32, in_thread(builder, trip_count(builder->form->accesses, stage->loop)));
    staging->trips = named(builder, out, arena_format(arena, "%s_count", name), trips);
    const struct ir_expr *chunks =
        apply_int(builder, apply_int(builder, staging->trips, IR_ADD, stage->chunk - 1), IR_DIV,
                  stage->chunk);
    struct ir_stmt *each =
        ir_for(arena, out, "chunk", number(builder, -ahead), chunks, number(builder, 1));
    const struct ir_expr *chunk = ir_use(arena, each->var);
    each->unroll = 1;
    if (ahead)
        await_chunk(builder, &each->body, ahead - 1);
    else
        add_barrier(builder, &each->body);
    fetch_chunk(staging, &each->body, apply_int(builder, chunk, IR_ADD, ahead));
    if (!ahead)
        await_chunk(builder, &each->body, 0);
    use_chunk(staging,
              ahead ? only_if(builder, &each->body, apply_int(builder, chunk, IR_GE, 0))
                    : &each->body,
              chunk);
}

void build_stage(struct builder *builder, ir_block *out, const struct stage *stage,
                 struct mask mask)
{
    struct staging staging = {.builder = builder, .stage = stage, .mask = mask};
    declare_tiles(&staging);
    if (stage->loop) {
        build_chunked(&staging, out);
        return;
    }
    if (builder->kernel->strides) /* Other threads may still be reading the previous tiles. */
        add_barrier(builder, out);
    for (int at = 0; at < stage->tiles.count; at++)
        if (!stage->tiles.items[at].is_table)
            fetch_tile(builder, out, &stage->tiles.items[at], staging.arrays[at], NULL, NULL);
    add_effect(builder, out, IR_COMMIT_COPIES, 0, NULL);
    await_chunk(builder, out, 0);
    builder->stage = stage;
    builder->tiles = staging.arrays;
    build_body(builder, out, mask);
    builder->stage = NULL;
}
