/* Builds the flow of tests, and notes what each way out of one implies. */
#include "analysis/nest/flow/builder.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

static const struct condition *intern(struct builder *builder, struct condition wanted)
{
    VEC_EACH (known, builder->conditions)
        if ((*known)->op == wanted.op && (*known)->version == wanted.version &&
            same_expr((*known)->left, wanted.left) && same_expr((*known)->right, wanted.right))
            return *known;
    VEC_PUSH(builder->arena, builder->conditions,
             arena_copy(builder->arena, &wanted, sizeof wanted));
    return VEC_LAST(builder->conditions);
}

void fork_on(struct builder *builder, struct condition condition, struct estimate value,
             struct event *ways[2])
{
    bool negated = condition.op == OP_NE || condition.op == OP_LE || condition.op == OP_GE;
    if (negated)
        condition.op = op_negated(condition.op);
    condition.version = value.version;
    condition.is_invariant = value.variation == INVARIANT;
    struct guard guard = {intern(builder, condition), builder->context.guards};
    for (int truth = 0; truth < 2; truth++) {
        ways[truth] = add_event(builder, EVENT_BRANCH);
        ways[truth]->condition = guard.condition;
        ways[truth]->truth = truth != negated;
        if (builder->at)
            VEC_PUSH(builder->arena, builder->at->next, ways[truth]);
    }
    builder->context.guards = arena_copy(builder->arena, &guard, sizeof guard);
    builder->context.control = most_varied(builder->context.control, value.variation);
    builder->context.is_optional = true;
}

/* `k == 0` holds in the first pass of `for (k = 0; ...)`, so it fails only after a repeat. */
static void order_by_first_pass(const struct builder *builder, struct condition test,
                                struct event *ways[2])
{
    for (const struct jump_scope *scope = builder->scope; scope; scope = scope->outer) {
        const struct counted_loop *loop = scope->counted;
        int64_t first;
        if (!loop || named_variable(test.left) != loop->index)
            continue;
        if (test.right ? same_expr(test.right, loop->first)
                       : const_int(loop->first, &first) && first == 0) {
            bool holds = test.op == OP_EQ || test.op == OP_LE || test.op == OP_GE;
            ways[!holds]->after = scope->repeat;
        }
    }
}

static void trace_comparison(struct builder *builder, const struct expr *test, struct event *yes,
                             struct event *no)
{
    struct condition condition = {.left = test};
    if (test->kind == EXPR_BINARY && op_is_comparison(test->binary.op))
        condition = (struct condition){
            .op = test->binary.op, .left = test->binary.left, .right = test->binary.right};
    struct event *ways[2];
    fork_on(builder, condition, trace_expr(builder, test), ways);
    order_by_first_pass(builder, condition, ways);
    VEC_PUSH(builder->arena, ways[0]->next, no);
    VEC_PUSH(builder->arena, ways[1]->next, yes);
    builder->at = NULL;
}

void trace_test(struct builder *builder, const struct expr *test, struct event *yes,
                struct event *no)
{
    bool truth = true;
    if (!test || const_truth(test, &truth)) {
        jump_to(builder, truth ? yes : no);
    } else if (test->kind == EXPR_UNARY && test->unary.op == OP_NOT) {
        trace_test(builder, test->unary.operand, no, yes);
    } else if (test->kind == EXPR_BINARY &&
               (test->binary.op == OP_AND || test->binary.op == OP_OR)) {
        struct event *undecided = add_event(builder, EVENT_JOIN);
        bool is_and = test->binary.op == OP_AND;
        trace_test(builder, test->binary.left, is_and ? undecided : yes, is_and ? no : undecided);
        builder->at = undecided;
        trace_test(builder, test->binary.right, yes, no);
    } else {
        trace_comparison(builder, test, yes, no);
    }
}

/* The levels whose index has one value wherever the test holds. */
static uint64_t pinned_levels(struct builder *builder, const struct expr *test)
{
    if (!builder->nest || test->kind != EXPR_BINARY)
        return 0;
    const struct expr *sides[2] = {test->binary.left, test->binary.right};
    if (test->binary.op == OP_AND)
        return pinned_levels(builder, sides[0]) | pinned_levels(builder, sides[1]);
    if (test->binary.op != OP_EQ || expr_has_side_effects(test))
        return 0;
    for (int level = 0; level < builder->nest->levels.count && level < MASK_BITS; level++)
        for (int side = 0; side < 2; side++)
            if (named_variable(sides[side]) == builder->nest->levels.items[level].index &&
                trace_expr(builder, sides[!side]).variation == INVARIANT)
                return (uint64_t)1 << level;
    return 0;
}

void trace_if(struct builder *builder, const struct stmt *stmt)
{
    struct event *then = add_event(builder, EVENT_JOIN), *end = add_event(builder, EVENT_JOIN);
    struct event *otherwise = add_event(builder, EVENT_JOIN);
    uint64_t outer = builder->context.pinned, pins = pinned_levels(builder, stmt->branch.condition);
    trace_test(builder, stmt->branch.condition, then, otherwise);
    builder->at = then;
    builder->context.pinned = outer | pins;
    trace_stmt(builder, stmt->branch.then);
    jump_to(builder, end);
    builder->at = otherwise;
    builder->context.pinned = outer;
    trace_stmt(builder, stmt->branch.otherwise);
    flow_to(builder, end);
}
