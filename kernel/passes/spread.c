#include "kernel/passes/spread.h"

#include "analysis/range.h"
#include "ir/rewrite.h"
#include "kernel/passes/coarsen.h"
#include "kernel/passes/copy.h"
#include "kernel/passes/frame.h"
#include "kernel/passes/reductions/join.h"
#include "kernel/passes/widen.h"

/* From one stream, in one round. */
enum { MOST_LOADS_AHEAD = 8 };

/* Gives every lane the join of all lanes' parts. */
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

/* One lane's passes through a loop, built in the form's terms. */
struct share {
    struct builder *builder;
    const struct spread_loop *spread;
    const struct ir_expr *first; /* Of the loop's index. */
    stream_list streams;
    const struct ir_expr **held, *member; /* Each stream's registers, and which pass is running. */
};

static const struct ir_expr *index_at(const struct share *share, const struct ir_expr *pass)
{
    const struct builder *builder = share->builder;
    return index_after(builder->arena, share->first, pass,
                       signed_step(builder->form->accesses, share->spread->loop));
}

static const struct ir_expr *read_held(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    const struct share *share = rewrite->context;
    if (expr->kind == IR_ADDRESS) /* Of memory, never of a register. */
        return expr;
    for (int at = 0; share->member && at < share->streams.count; at++)
        if (ir_equal(share->streams.items[at].access->place, expr))
            return ir_index(rewrite->arena, share->held[at], share->member);
    VEC_EACH (access, share->builder->form->accesses->list) /* section.c must still know it. */
        if (access->place == expr && array_is_reduced(share->builder->form->loop, access->array))
            return expr;
    return NULL;
}

static void run_pass(struct share *share, ir_block *out, const struct ir_expr *pass)
{
    const struct ir_stmt *loop = share->spread->loop;
    struct ir_rewrite rewrite = {
        .arena = share->builder->arena, .expr = read_held, .keeps_vars = true, .context = share};
    ir_add(rewrite.arena, out,
           (struct ir_stmt){.kind = IR_DECLARE, .var = loop->var, .value = index_at(share, pass)});
    ir_rewrite_block(&rewrite, &loop->body, out);
}

static const struct ir_expr *load_stream(const struct share *share, ir_block *out,
                                         const struct stream *stream, const struct ir_expr *pass,
                                         int runs, int run)
{
    struct builder *builder = share->builder;
    struct arena *arena = builder->arena;
    const struct ir_expr *place = see_through(builder->form->accesses, stream->access->place),
                         *each;
    const char *name = stream->access->array->var->name;
    const struct ir_expr *held = ir_declare(arena, out, arena_format(arena, "%s_run", name),
                                            ir_array_of(arena, place->type, (int64_t)runs * run));
    const struct ir_expr *start =
        point_into(builder, out, arena_format(arena, "%s_start", name),
                   ir_substitute(arena, place, share->spread->loop->var, index_at(share, pass)),
                   stream->access->array->var);
    out = repeat(builder, out, "run", runs, &each);
    const struct ir_expr *passes = apply_int(builder, as_long(builder, each), IR_MUL,
                                             (int64_t)builder->plan.lanes.count * run);
    const struct ir_expr *from =
        ir_index(arena, start, apply(builder, passes, IR_MUL, stream->stride));
    const struct ir_expr *to = ir_index(arena, held, apply_int(builder, each, IR_MUL, run));
    ir_assign(arena, out, run > 1 ? as_wide(arena, to, run) : to,
              run > 1 ? as_wide(arena, from, run) : from);
    plan_assume(&builder->plan, run > 1 ? stream->aligned : stream->is_linear);
    return held;
}

/* Whole rounds, in each of which a lane first loads for several passes. Returns the passes done. */
static const struct ir_expr *run_rounds(struct share *share, ir_block *out,
                                        const struct ir_expr *trips)
{
    struct builder *builder = share->builder;
    struct arena *arena = builder->arena;
    const int lanes = builder->plan.lanes.count;
    const int run = builder->plan.widens ? stream_run(&share->streams) : 1;
    /* Wide reads and many streams both take registers, so each halves what is loaded ahead. */
    const int runs = MOST_LOADS_AHEAD / (run > 1 ? 2 : 1) / (share->streams.count > 2 ? 2 : 1);
    const int64_t round = (int64_t)lanes * run * runs;
    const struct ir_expr *done = named(
        builder, out, "in_rounds",
        apply_int(builder, apply_int(builder, apply_int(builder, trips, IR_MAX, 0), IR_DIV, round),
                  IR_MUL, round));
    struct ir_stmt *rounds =
        ir_for(arena, out, arena_format(arena, "%s_at", share->spread->loop->var->name),
               apply_int(builder, ir_cast(arena, trips->type, builder->lane), IR_MUL, run), done,
               ir_int(arena, trips->type, round));
    const struct ir_expr *pass = ir_use(arena, rounds->var);
    rounds->unroll = 1;
    share->held = NEW_ARRAY(arena, const struct ir_expr *, share->streams.count);
    for (int at = 0; at < share->streams.count; at++)
        share->held[at] =
            load_stream(share, &rounds->body, &share->streams.items[at], pass, runs, run);
    ir_block *each = repeat(builder, &rounds->body, "pass", (int64_t)runs * run, &share->member);
    const struct ir_expr *offset =
        apply(builder,
              apply_int(builder, apply_int(builder, share->member, IR_DIV, run), IR_MUL,
                        (int64_t)lanes * run),
              IR_ADD, apply_int(builder, share->member, IR_MOD, run));
    run_pass(share, each, apply(builder, pass, IR_ADD, offset));
    share->member = NULL;
    return done;
}

static ir_block share_of(struct builder *builder, const struct spread_loop *spread)
{
    struct arena *arena = builder->arena;
    const struct ir_stmt *loop = spread->loop;
    const struct ir_type *type = ir_integer_type(loop->var->type->size, true);
    const struct ir_expr *trips = trip_count(builder->form->accesses, loop);
    struct range range;
    if (type->size == 4 && expr_range(builder->form->accesses, trips, &range))
        plan_assume(&builder->plan,
                    apply_int(builder, range.high, IR_LE, INT32_MAX - MAX_BLOCK_THREADS));
    if (!builder->kernel->inner_count && is_invariant(trips))
        builder->kernel->inner_count = trips;

    ir_block out = {0};
    struct share share = {
        .builder = builder,
        .spread = spread,
        .first =
            named(builder, &out, arena_format(arena, "%s_first", loop->var->name), loop->value),
        .streams = find_streams(builder->form, loop),
    };
    if (loop->compare == IR_LT && ir_is_int(loop->step, 1) && loop->var->type->is_signed)
        trips = apply(builder, loop->limit, IR_SUB, share.first);
    trips = named(builder, &out, arena_format(arena, "%s_count", loop->var->name),
                  ir_cast(arena, type, trips));
    const struct ir_expr *pass = ir_cast(arena, type, builder->lane);
    if (builder->plan.lanes.count >= WARP_THREADS && share.streams.count)
        pass = apply(builder, run_rounds(&share, &out, trips), IR_ADD, pass);
    struct ir_stmt *rest = ir_for(arena, &out, arena_format(arena, "%s_at", loop->var->name), pass,
                                  trips, ir_int(arena, type, builder->plan.lanes.count));
    run_pass(&share, &rest->body, ir_use(arena, rest->var));
    return out;
}

static void build_spread_loop(struct builder *builder, ir_block *out,
                              const struct spread_loop *spread, struct mask mask)
{
    struct arena *arena = builder->arena;
    ir_comment(arena, out, "%d lanes share the loop over %s.", builder->plan.lanes.count,
               spread->loop->var->name);
    VEC_EACH (accumulator, spread->accumulators) {
        struct ir_var *var = accumulator->var;
        const struct ir_expr *start = starts_from_value(accumulator)
                                          ? in_thread(builder, ir_use(arena, var))
                                          : identity_of(arena, accumulator->op, var->type);
        bind_in_thread(builder, var,
                       ir_define(arena, out, arena_format(arena, "%s_part", var->name), start));
    }
    const ir_block share = share_of(builder, spread);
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
