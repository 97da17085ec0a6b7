/* Spreading (kernel/plan/lanes.h): each lane takes every n-th pass of an inner loop into partial
 * results of its own, and the lanes then join them.
 * Leaves: exchanges and barriers outside every test, so that lanes past the grid's end join in. */
#include "analysis/range.h"
#include "kernel/passes/builder.h"

static void join_lanes(struct builder *builder, ir_block *out, enum ir_op op,
                       const struct ir_expr *part)
{
    struct arena *arena = builder->arena;
    const struct lanes *lanes = &builder->plan.lanes;
    if (lanes->are_neighbours && lanes->count <= WARP_THREADS) {
        for (int distance = lanes->count / 2; distance; distance /= 2) {
            struct ir_var *other = ir_new_var(
                arena, IR_LOCAL, arena_format(arena, "lane_%d_away", distance), part->type);
            ir_add(arena, out,
                   (struct ir_stmt){.kind = IR_EXCHANGE,
                                    .var = other,
                                    .value = part,
                                    .step = number(builder, distance)});
            ir_assign(arena, out, part, joined(arena, op, part, ir_use(arena, other)));
        }
        return;
    }
    if (!builder->lane_room)
        builder->lane_room =
            new_shared(builder, "lane_results", &ir_u64, plan_threads(&builder->plan));
    const int gap = lanes->are_neighbours ? 1 : builder->plan.axes[X].threads;
    join_in_shared(builder, out, op, part, builder->lane_room,
                   (struct team){builder->lane, number(builder, lanes->count), gap, lanes->count});
}

/* The loop, in the form's terms, over this lane's passes. */
static ir_block share_of(struct builder *builder, const struct ir_stmt *loop)
{
    struct arena *arena = builder->arena;
    const struct accesses *accesses = builder->form->accesses;
    const struct ir_type *type = ir_integer_type(loop->var->type->size, true);
    const struct ir_expr *trips = trip_count(accesses, loop);
    struct range range;
    if (type->size == 4 && expr_range(accesses, trips, &range))
        plan_assume(&builder->plan,
                    apply_int(builder, range.high, IR_LE, INT32_MAX - MAX_BLOCK_THREADS));
    if (!builder->kernel->inner_count && is_invariant(trips))
        builder->kernel->inner_count = trips;

    ir_block share = {0};
    const struct ir_expr *first =
        named(builder, &share, arena_format(arena, "%s_first", loop->var->name), loop->value);
    if (loop->compare == IR_LT && ir_is_int(loop->step, 1) && loop->var->type->is_signed)
        trips = apply(builder, loop->limit, IR_SUB, first);
    trips = named(builder, &share, arena_format(arena, "%s_count", loop->var->name),
                  ir_cast(arena, type, trips));
    struct ir_stmt *passes = ir_for(arena, &share, arena_format(arena, "%s_at", loop->var->name),
                                    ir_cast(arena, type, builder->lane), trips,
                                    ir_int(arena, type, builder->plan.lanes.count));
    const struct ir_expr *index =
        index_after(arena, first, ir_use(arena, passes->var), signed_step(accesses, loop));
    ir_add(arena, &passes->body,
           (struct ir_stmt){.kind = IR_DECLARE, .var = loop->var, .value = index});
    ir_append(arena, &passes->body, &loop->body);
    if (builder->plan.lanes.count >= WARP_THREADS && !ir_has_stmt(&loop->body, IR_FOR))
        passes->unroll = 8;
    return share;
}

static void build_spread_loop(struct builder *builder, ir_block *out,
                              const struct spread_loop *spread, struct mask mask)
{
    struct arena *arena = builder->arena;
    ir_comment(arena, out, "%d lanes share the loop over %s.", builder->plan.lanes.count,
               spread->loop->var->name);
    VEC_EACH (accumulator, spread->accumulators) {
        const struct ir_var *var = accumulator->var;
        bind_in_thread(builder, var,
                       ir_define(arena, out, arena_format(arena, "%s_part", var->name),
                                 identity_of(arena, accumulator->op, var->type)));
    }
    const ir_block share = share_of(builder, spread->loop);
    build_run(builder, out, &share, &(ir_block){0}, mask);
    VEC_EACH (accumulator, spread->accumulators) {
        const struct ir_expr *part = table_get(&builder->bindings, accumulator->var);
        bind_in_thread(builder, accumulator->var, NULL);
        join_lanes(builder, out, accumulator->op, part);
        const struct ir_expr *total = in_thread(builder, ir_use(arena, accumulator->var));
        ir_assign(arena, out, total, joined(arena, accumulator->op, total, part));
    }
}

void build_spread(struct builder *builder, ir_block *out, struct mask mask)
{
    const ir_block *body = builder->form->grid.body;
    const struct lanes *lanes = &builder->plan.lanes;
    const struct mask leader = {apply_int(builder, builder->lane, IR_EQ, 0), body};
    const struct spread_loop *next = lanes->loops.items, *const end = next + lanes->loops.count;
    for (int first = 0, at = 0; first < body->count; first = at) {
        if (next < end && body->items[at] == next->loop) {
            build_spread_loop(builder, out, next++, mask);
            at++;
            continue;
        }
        while (at < body->count && lanes->all_lanes_run[at] == lanes->all_lanes_run[first] &&
               !(next < end && body->items[at] == next->loop))
            at++;
        const ir_block run = ir_slice(body, first, at), later = ir_slice(body, at, body->count);
        build_run(builder, out, &run, &later, lanes->all_lanes_run[first] ? mask : leader);
    }
}
