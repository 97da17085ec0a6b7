/* Builds the flow of loops. A counted loop with constant bounds is known to run, and its index has
 * a known range, which is what shows that it fills an array. */
#include "analysis/nest/flow/builder.h"

#include "parser/constant.h"
#include "parser/walk.h"

/* The values of the index, if the header is all constants and the loop runs. */
static struct value_range index_range(const struct counted_loop *loop, struct value_range first,
                                      struct value_range limit, int depth)
{
    int64_t step;
    if (!first.is_known || !limit.is_known || first.low != first.high || limit.low != limit.high ||
        !type_is_integer(loop->index->type) || !constant_step(loop, &step) || step == INT64_MIN ||
        depth >= MASK_BITS)
        return (struct value_range){0};
    int64_t reach = (step > 0 ? limit.low - first.low : first.low - limit.low) -
                    (loop->compare == OP_LT || loop->compare == OP_GT);
    if (reach < 0)
        return (struct value_range){0};
    int64_t steps = reach / (step > 0 ? step : -step), last = first.low + steps * step;
    return (struct value_range){true, step > 0 ? first.low : last, step > 0 ? last : first.low,
                                steps + 1, (uint64_t)1 << depth};
}

/* Makes the first test of a counted loop, and says what its index is inside. */
static void enter_counted(struct builder *builder, const struct counted_loop *loop,
                          struct estimate first, struct event *top, struct event *skip)
{
    struct estimate limit = trace_expr(builder, loop->limit), index = first;
    enum variation step = loop->step ? trace_expr(builder, loop->step).variation : INVARIANT;
    enum variation end = most_varied(limit.variation, step);
    index.variation = most_varied(first.variation, end <= UNIFORM ? UNIFORM : UNSETTLED);
    index.range = index_range(loop, first.range, limit.range, builder->context.loop_depth);
    set_estimate(builder, loop->index, index);
    if (!index.range.is_known) {
        struct event *ways[2];
        fork_on(builder,
                (struct condition){.op = loop->compare, .left = loop->first, .right = loop->limit},
                either(builder->arena, first, limit), ways);
        builder->context.control = most_varied(builder->context.control, step);
        VEC_PUSH(builder->arena, ways[0]->next, skip);
        builder->at = ways[1];
    }
    flow_to(builder, top);
}

void trace_loop(struct builder *builder, const struct stmt *stmt)
{
    struct counted_loop counted;
    bool is_counted = find_counted_loop(stmt, &counted) && !expr_has_side_effects(counted.first);
    struct estimate first = is_counted ? trace_expr(builder, counted.first) : (struct estimate){0};
    trace_stmt(builder, stmt->loop.init);
    if (!builder->context.loop)
        builder->context.loop = stmt;

    struct jump_scope scope;
    open_jump_scope(builder, &scope, stmt);
    struct event *top = add_event(builder, EVENT_JOIN), *skip = add_event(builder, EVENT_JOIN);
    scope.repeat = add_event(builder, EVENT_JOIN);
    skip->skips = true;
    VEC_PUSH(builder->arena, skip->next, scope.on_break);
    VEC_PUSH(builder->arena, scope.repeat->next, top);
    if (is_counted)
        enter_counted(builder, &counted, first, top, skip);
    else
        trace_test(builder, stmt->kind == STMT_DO ? NULL : stmt->loop.condition, top, skip);

    scope.counted = is_counted ? &counted : NULL;
    builder->at = top;
    builder->context.loop_depth++;
    trace_stmt(builder, stmt->loop.body);
    flow_to(builder, scope.on_continue);
    scope.counted = NULL;
    if (stmt->loop.step)
        trace_expr(builder, stmt->loop.step);
    if (is_counted) {
        trace_expr(builder, stmt->loop.condition);
        VEC_PUSH(builder->arena, builder->at->next, scope.repeat);
    } else {
        trace_test(builder, stmt->loop.condition, scope.repeat, scope.on_break);
        bool repeats = true;
        if (!stmt->loop.condition || !const_truth(stmt->loop.condition, &repeats) || repeats)
            note_jump(builder, &scope, true);
    }
    close_jump_scope(builder, &scope);
}
