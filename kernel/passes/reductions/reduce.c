#include "kernel/passes/reductions/reduce.h"

#include "kernel/passes/frame.h"
#include "kernel/passes/reductions/join.h"
#include "kernel/passes/reductions/section.h"
#include "kernel/plan/reductions.h"
#include "rt/mc_rt.h"

/* What the main kernel leaves for the combine kernel. */
struct partials {
    const struct ir_expr *scratch;
    bool for_block;
};

static void start_partial(struct builder *builder, ir_block *out, const struct ir_var *var,
                          const struct ir_expr *value)
{
    bind_in_thread(builder, var, ir_define(builder->arena, out, var->name, value));
}

void begin_reductions(struct builder *builder, ir_block *out)
{
    struct arena *arena = builder->arena;
    const struct ir_loop *loop = builder->form->loop;
    /* More blocks than fit at once even out the units' speeds, but each must set up its copies. */
    enum { WAVES = 4 };
    int waves = builder->plan.reductions.by_block ? WAVES : 1;
    for (int at = 0; at < loop->reductions.count; at++) {
        const struct ir_reduction *reduction = &loop->reductions.items[at];
        if (reduction->partial) {
            start_partial(builder, out, reduction->partial,
                          reduction->start
                              ? reduction->start
                              : identity_of(arena, reduction->op, reduction->partial->type));
            continue;
        }
        if (!builder->sections)
            builder->sections = NEW_ARRAY(arena, struct section, loop->reductions.count);
        builder->sections[at] = (struct section){.reduction = reduction,
                                                 .method = builder->plan.reductions.sections[at]};
        begin_section(builder, out, &builder->sections[at]);
        waves = builder->sections[at].method == SECTION_ATOMIC ? waves : 1;
    }
    VEC_EACH (latest, builder->form->latest) {
        start_partial(builder, out, latest->stamp, ir_int(arena, &ir_i64, -1));
        start_partial(builder, out, latest->value,
                      ir_cast(arena, latest->value->type, number(builder, 0)));
    }
    if (builder->kernel->strides && !builder->plan.blocks_per_unit)
        builder->kernel->blocks_per_unit =
            waves * (FULL_UNIT_THREADS / plan_threads(&builder->plan));
}

static void join_block(struct builder *builder, ir_block *out, enum ir_op op,
                       const struct ir_expr *value, const struct ir_expr *room)
{
    join_in_shared(builder, out, op, value, room,
                   (struct team){builder->thread, builder->threads, 1, (int)room->type->length});
}

/* Stores the thread's value if `when`, in its block's place or in its own. */
static struct partials store_partial(struct builder *builder, ir_block *out, const char *name,
                                     const struct ir_expr *value, const struct ir_expr *when)
{
    struct arena *arena = builder->arena;
    const struct ir_type *type = ir_stored_type(value->type);
    const bool for_block = builder->plan.reductions.by_block;
    const struct ir_expr *blocks, *place = block_number(builder, &blocks);
    const struct partials partials = {new_scratch(builder, arena_format(arena, "%s_parts", name),
                                                  type, number(builder, 1), for_block),
                                      for_block};
    if (for_block)
        out = only_if(builder, out, when);
    else
        place = apply(builder, apply(builder, place, IR_MUL, builder->threads), IR_ADD,
                      builder->thread);
    ir_assign(arena, out, ir_index(arena, partials.scratch, place), ir_cast(arena, type, value));
    return partials;
}

/* The combine kernel is built beside the main one, with a builder of its own. */
struct combiner {
    struct builder builder;
    const struct ir_expr *room; /* Null if one thread does all. */
    ir_block *out;
};

/* Starts the combine kernel, on the first call. */
static struct combiner *combiner_of(const struct builder *main, struct combiner *combiner)
{
    struct arena *arena = main->arena;
    if (combiner->out)
        return combiner;
    struct kernel *kernel = main->kernel->combine = NEW(arena, struct kernel);
    kernel->name = arena_format(arena, "%s_combine", main->kernel->name);
    kernel->summary = "Joins the partial results, in a fixed order, with the first values.";
    kernel->blocks = ir_new_var(arena, IR_VALUE, "blocks", &ir_i32);
    kernel->threads = ir_new_var(arena, IR_VALUE, "block_threads", &ir_i32);
    kernel->combine_blocks = ir_int(arena, &ir_i64, 1);
    *combiner = (struct combiner){.builder = {.arena = arena, .form = main->form, .kernel = kernel},
                                  .out = &kernel->body};
    struct builder *builder = &combiner->builder;
    builder->thread = ir_define(arena, combiner->out, "thread", ir_grid(arena, IR_THREAD_ID, X));
    builder->threads = ir_grid(arena, IR_BLOCK_SIZE, X);
    if (main->plan.reductions.combine_by_block) {
        combiner->room =
            new_shared(builder, "results", widest_partial(main->form, true), MC_COMBINE_THREADS);
    } else {
        combiner->out =
            only_if(builder, combiner->out, apply_int(builder, builder->thread, IR_EQ, 0));
        builder->threads = number(builder, 1);
    }
    return combiner;
}

static struct ir_stmt *over_partials(struct builder *builder, ir_block *out,
                                     struct partials partials)
{
    const struct ir_expr *count = ir_use(builder->arena, builder->kernel->blocks);
    if (!partials.for_block)
        count = apply(builder, count, IR_MUL, ir_use(builder->arena, builder->kernel->threads));
    return ir_for(builder->arena, out, "part", builder->thread, count, builder->threads);
}

/* A block for each of `length` elements. */
static struct ir_stmt *over_elements(struct combiner *combiner, const struct ir_expr *length)
{
    struct builder *builder = &combiner->builder;
    builder->kernel->combine_blocks =
        apply(builder, builder->kernel->combine_blocks, IR_MAX, length);
    return ir_for(builder->arena, combiner->out, "element",
                  as_long(builder, ir_grid(builder->arena, IR_BLOCK_ID, X)), length,
                  as_long(builder, ir_grid(builder->arena, IR_GRID_SIZE, X)));
}

static void combine_reduction(struct combiner *combiner, const struct ir_reduction *reduction,
                              struct partials partials)
{
    struct builder *builder = &combiner->builder;
    struct arena *arena = builder->arena;
    struct ir_stmt *elements =
        over_elements(combiner, reduction->partial ? ir_int(arena, &ir_i64, 1) : reduction->length);
    ir_block *out = &elements->body;
    const struct ir_expr *element =
        reduction->partial ? ir_int(arena, &ir_i64, 0) : ir_use(arena, elements->var);
    const struct ir_expr *total =
        ir_define(arena, out, "total", identity_of(arena, reduction->op, reduction->type));
    struct ir_stmt *parts = over_partials(builder, out, partials);
    const struct ir_expr *at = apply(builder, apply(builder, element, IR_MUL, parts->limit), IR_ADD,
                                     ir_use(arena, parts->var));
    ir_assign(arena, &parts->body, total,
              joined(arena, reduction->op, total, ir_index(arena, partials.scratch, at)));
    if (combiner->room) {
        join_block(builder, out, reduction->op, total, combiner->room);
        out = only_if(builder, out, apply_int(builder, builder->thread, IR_EQ, 0));
    }
    if (reduction->start_means_unset)
        out = only_if(builder, out, apply(builder, total, IR_LT, reduction->start));
    const struct ir_expr *result = reduced_element(builder, reduction, element);
    ir_assign(arena, out, result, joined(arena, reduction->op, result, total));
}

/* Finds the highest stamp, and stores the value that goes with it. */
static void combine_latest(struct combiner *combiner, const struct latest *latest,
                           struct partials stamps, struct partials values)
{
    struct builder *builder = &combiner->builder;
    struct arena *arena = builder->arena;
    ir_block *out = &over_elements(combiner, ir_int(arena, &ir_i64, 1))->body;
    const struct ir_expr *last = ir_define(arena, out, "last", ir_int(arena, &ir_i64, 0));
    struct ir_stmt *parts = over_partials(builder, out, stamps);
    ir_assign(
        arena, &parts->body, last,
        apply(builder, last, IR_MAX, ir_index(arena, stamps.scratch, ir_use(arena, parts->var))));
    if (combiner->room)
        join_block(builder, out, IR_MAX, last, combiner->room);
    parts = over_partials(builder, out, stamps);
    const struct ir_expr *part = ir_use(arena, parts->var);
    ir_assign(arena,
              only_if(builder, &parts->body,
                      apply(builder, ir_index(arena, stamps.scratch, part), IR_EQ, last)),
              whole_array(arena, latest->array, latest->value->type),
              ir_index(arena, values.scratch, part));
}

static void end_latest(struct builder *builder, ir_block *out, const struct latest *latest,
                       const struct ir_expr *room, struct combiner *combiner)
{
    struct arena *arena = builder->arena;
    const struct ir_expr *own = table_get(&builder->bindings, latest->stamp),
                         *last = ir_define(arena, out, "last", own);
    if (room)
        join_block(builder, out, IR_MAX, last, room);
    const struct ir_expr *is_last =
        apply(builder, apply(builder, own, IR_EQ, last), IR_AND, apply_int(builder, own, IR_GE, 0));
    const struct partials stamps = store_partial(builder, out, latest->stamp->name, last,
                                                 apply_int(builder, builder->thread, IR_EQ, 0));
    const struct partials values = store_partial(
        builder, out, latest->value->name, table_get(&builder->bindings, latest->value), is_last);
    combine_latest(combiner_of(builder, combiner), latest, stamps, values);
}

void end_reductions(struct builder *builder, ir_block *out)
{
    const struct form *form = builder->form;
    const int threads = plan_threads(&builder->plan);
    const struct ir_type *widest = widest_partial(form, false);
    const struct ir_expr *room = widest && builder->plan.reductions.by_block
                                     ? new_shared(builder, "results", widest, threads)
                                     : NULL;
    struct combiner combiner = {0};
    for (int at = 0; at < form->loop->reductions.count; at++) {
        const struct ir_reduction *reduction = &form->loop->reductions.items[at];
        if (!reduction->partial) {
            const struct section *section = &builder->sections[at];
            const struct partials partials = {end_section(builder, out, section),
                                              section->method != SECTION_PER_THREAD};
            if (partials.scratch)
                combine_reduction(combiner_of(builder, &combiner), reduction, partials);
            continue;
        }
        const struct ir_expr *partial = table_get(&builder->bindings, reduction->partial);
        ir_comment(builder->arena, out, "Leave the %s's part of %s for the combine kernel.",
                   room ? "block" : "thread", reduction->partial->name);
        if (room)
            join_block(builder, out, reduction->op, partial, room);
        const struct partials partials =
            store_partial(builder, out, reduction->partial->name, partial,
                          apply_int(builder, builder->thread, IR_EQ, 0));
        combine_reduction(combiner_of(builder, &combiner), reduction, partials);
    }
    VEC_EACH (latest, form->latest)
        end_latest(builder, out, latest, room, &combiner);
}
