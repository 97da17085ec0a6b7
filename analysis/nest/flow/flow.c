/* Makes and links the events of a flow, and runs the one pass that builds it. */
#include "analysis/nest/flow/builder.h"

struct event *add_event(struct builder *builder, enum event_kind kind)
{
    const struct context *context = &builder->context;
    int levels = builder->nest ? builder->nest->levels.count : 0;
    struct event *event = NEW(builder->arena, struct event);
    *event = (struct event){.kind = kind,
                            .number = builder->flow->events.count,
                            .stmt = context->stmt,
                            .loop = context->loop,
                            .nest = context->nest,
                            .guards = context->guards,
                            .control = context->control,
                            .is_optional = context->is_optional,
                            .is_pinned = __builtin_popcountll(context->pinned) == levels,
                            .is_in_callee = builder->frame->caller != NULL};
    VEC_PUSH(builder->arena, builder->flow->events, event);
    return event;
}

void flow_to(struct builder *builder, struct event *event)
{
    if (builder->at)
        VEC_PUSH(builder->arena, builder->at->next, event);
    builder->at = event;
}

void jump_to(struct builder *builder, struct event *event)
{
    flow_to(builder, event);
    builder->at = NULL;
}

/* The serial program evaluates all of these again and again, but for the outermost start. */
static void trace_headers(struct builder *builder)
{
    VEC_EACH (level, builder->nest->levels) {
        if (level != builder->nest->levels.items)
            trace_expr(builder, level->first);
        trace_expr(builder, level->limit);
        if (level->step)
            trace_expr(builder, level->step);
    }
}

static void index_by_variable(struct flow *flow)
{
    VEC_EACH (event, flow->events) {
        if (!(*event)->symbol)
            continue;
        struct table *table = (*event)->is_pointee ? &flow->by_pointer : &flow->by_variable;
        event_list *events = table_get(table, (*event)->symbol);
        if (!events) {
            events = NEW(flow->arena, event_list);
            table_put(flow->arena, table, (*event)->symbol, events);
        }
        VEC_PUSH(flow->arena, *events, *event);
    }
}

static const struct flow *build(struct builder *builder, const struct symbol *function,
                                const struct stmt *body)
{
    struct frame frame = {.function = function};
    builder->flow = NEW(builder->arena, struct flow);
    builder->flow->arena = builder->arena;
    builder->frame = &frame;
    builder->at = add_event(builder, EVENT_JOIN);
    open_jump_scope(builder, &frame.scope, body);
    builder->context.stmt = body;
    if (builder->nest)
        trace_headers(builder);
    trace_stmt(builder, body);
    close_jump_scope(builder, &frame.scope);
    builder->flow->exit = builder->at;
    builder->frame = NULL;
    index_by_variable(builder->flow);
    return builder->flow;
}

const struct flow *iteration_flow(struct arena *arena, const struct nest *nest,
                                  symbol_list pointers)
{
    struct builder builder = {.arena = arena, .nest = nest};
    VEC_EACH (level, nest->levels)
        set_estimate(&builder, level->index, (struct estimate){.variation = VARYING});
    VEC_EACH (pointer, pointers) {
        struct estimate value = {0};
        VEC_PUSH(arena, value.targets, (struct target){*pointer, true});
        set_estimate(&builder, *pointer, value);
    }
    return build(&builder, nest->function, nest->body);
}

const struct flow *function_flow(struct arena *arena, const struct symbol *function)
{
    struct builder builder = {.arena = arena};
    return build(&builder, function, function->body);
}

event_list events_of(const struct flow *flow, const struct symbol *symbol, bool pointee)
{
    const event_list *events = table_get(pointee ? &flow->by_pointer : &flow->by_variable, symbol);
    return events ? *events : (event_list){0};
}

const struct event *first_event(event_list events, enum event_kind kind)
{
    VEC_EACH (event, events)
        if ((*event)->kind == kind)
            return *event;
    return NULL;
}
