/* Builds the flow of jumps and switches, and the scopes that jumps may leave. */
#include "analysis/nest/flow/builder.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"

void open_jump_scope(struct builder *builder, struct jump_scope *scope, const struct stmt *stmt)
{
    *scope = (struct jump_scope){.stmt = stmt, .outer = builder->scope};
    scope->on_break = add_event(builder, EVENT_JOIN);
    scope->on_continue = add_event(builder, EVENT_JOIN);
    scope->first_event = builder->flow->events.count;
    builder->scope = scope;
}

/* Whatever a jump may have skipped depends on what the jump depends on. */
void close_jump_scope(struct builder *builder, struct jump_scope *scope)
{
    const event_list *events = &builder->flow->events;
    for (int i = scope->first_affected; i > 0 && i < events->count; i++) {
        events->items[i]->control = most_varied(events->items[i]->control, scope->jumps);
        events->items[i]->is_optional = true;
    }
    builder->scope = scope->outer;
    flow_to(builder, scope->on_break);
}

void note_jump(struct builder *builder, struct jump_scope *scope, bool affects_earlier)
{
    int first = affects_earlier ? scope->first_event : builder->flow->events.count;
    if (!scope->first_affected || first < scope->first_affected)
        scope->first_affected = first;
    scope->jumps = most_varied(scope->jumps, builder->context.control);
}

struct event *label_event(struct builder *builder, const struct stmt *label)
{
    struct event *event = table_get(&builder->frame->labels, label);
    if (!event) {
        event = add_event(builder, EVENT_JOIN);
        table_put(builder->arena, &builder->frame->labels, label, event);
    }
    return event;
}

void trace_jump(struct builder *builder, const struct stmt *stmt)
{
    struct jump_scope *whole = &builder->frame->scope;
    if (stmt->kind == STMT_GOTO) {
        builder->context.control = VARYING;
        note_jump(builder, whole, true);
        jump_to(builder, label_event(builder, stmt->jump.target));
        return;
    }
    const struct stmt *target = stmt->kind == STMT_RETURN ? NULL : stmt->jump.target;
    struct jump_scope *scope = builder->scope;
    for (; scope != whole && scope->stmt != target; scope = scope->outer)
        note_jump(builder, scope, true);
    note_jump(builder, scope, stmt->kind == STMT_BREAK);
    jump_to(builder,
            stmt->kind == STMT_CONTINUE && scope != whole ? scope->on_continue : scope->on_break);
}

/* Whether some case always matches: there is a default, or one for each value of x % c or x & c. */
static bool is_exhaustive(const struct stmt *stmt)
{
    const struct expr *value = without_conversions(stmt->choice.value);
    int64_t values = 0;
    if (value->kind == EXPR_BINARY && const_int(value->binary.right, &values) && values < INT32_MAX)
        values = value->binary.op == OP_MOD       ? values
                 : value->binary.op == OP_BIT_AND ? values + 1
                                                  : 0;
    int64_t covered = 0;
    VEC_EACH (option, stmt->choice.cases) {
        if ((*option)->option.is_default)
            return true;
        if ((*option)->option.low >= 0 && (*option)->option.high < values)
            covered += (*option)->option.high - (*option)->option.low + 1;
    }
    return values > 0 && covered == values;
}

void trace_switch(struct builder *builder, const struct stmt *stmt)
{
    struct estimate value = trace_expr(builder, stmt->choice.value);
    builder->context.control = most_varied(builder->context.control, value.variation);
    builder->context.is_optional = true;
    struct jump_scope scope;
    open_jump_scope(builder, &scope, stmt);
    scope.dispatch = add_event(builder, EVENT_JOIN);
    flow_to(builder, scope.dispatch);
    if (!is_exhaustive(stmt)) {
        flow_to(builder, add_event(builder, EVENT_JOIN));
        builder->at->skips = true;
        flow_to(builder, scope.on_break);
    }
    builder->at = NULL;
    trace_stmt(builder, stmt->choice.body);
    close_jump_scope(builder, &scope);
}

void trace_case(struct builder *builder, const struct stmt *stmt)
{
    const struct jump_scope *scope = builder->scope;
    while (scope && !scope->dispatch)
        scope = scope->outer;
    flow_to(builder, add_event(builder, EVENT_JOIN));
    if (scope)
        VEC_PUSH(builder->arena, scope->dispatch->next, builder->at);
    trace_stmt(builder, stmt->option.body);
}
