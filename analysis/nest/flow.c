/* Builds the flow of statements: loops, jumps and calls. */
#include "analysis/nest/flow_builder.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* Past this many events, a function that has been followed once is not followed again. */
enum { EVENT_BUDGET = 200000 };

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

/* ---- Jumps */

static void open_scope(struct builder *builder, struct scope *scope, const struct stmt *stmt)
{
    *scope = (struct scope){.stmt = stmt, .outer = builder->scope};
    scope->on_break = add_event(builder, EVENT_JOIN);
    scope->on_continue = add_event(builder, EVENT_JOIN);
    scope->first_event = builder->flow->events.count;
    builder->scope = scope;
}

/* Whatever a jump may have skipped depends on what the jump depends on. */
static void close_scope(struct builder *builder, struct scope *scope)
{
    const event_list *events = &builder->flow->events;
    for (int i = scope->first_affected; i > 0 && i < events->count; i++) {
        events->items[i]->control = most_varied(events->items[i]->control, scope->jumps);
        events->items[i]->is_optional = true;
    }
    builder->scope = scope->outer;
    flow_to(builder, scope->on_break);
}

static void note_jump(struct builder *builder, struct scope *scope, bool affects_earlier)
{
    int first = affects_earlier ? scope->first_event : builder->flow->events.count;
    if (!scope->first_affected || first < scope->first_affected)
        scope->first_affected = first;
    scope->jumps = most_varied(scope->jumps, builder->context.control);
}

static struct event *label_event(struct builder *builder, const struct stmt *label)
{
    struct event *event = table_get(&builder->frame->labels, label);
    if (!event) {
        event = add_event(builder, EVENT_JOIN);
        table_put(builder->arena, &builder->frame->labels, label, event);
    }
    return event;
}

static void trace_jump(struct builder *builder, const struct stmt *stmt)
{
    struct scope *whole = &builder->frame->scope;
    if (stmt->kind == STMT_GOTO) {
        builder->context.control = VARYING;
        note_jump(builder, whole, true);
        jump_to(builder, label_event(builder, stmt->jump.target));
        return;
    }
    const struct stmt *target = stmt->kind == STMT_RETURN ? NULL : stmt->jump.target;
    struct scope *scope = builder->scope;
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

static void trace_switch(struct builder *builder, const struct stmt *stmt)
{
    struct estimate value = trace_expr(builder, stmt->choice.value);
    builder->context.control = most_varied(builder->context.control, value.variation);
    builder->context.is_optional = true;
    struct scope scope;
    open_scope(builder, &scope, stmt);
    scope.dispatch = add_event(builder, EVENT_JOIN);
    flow_to(builder, scope.dispatch);
    if (!is_exhaustive(stmt)) {
        flow_to(builder, add_event(builder, EVENT_JOIN));
        builder->at->skips = true;
        flow_to(builder, scope.on_break);
    }
    builder->at = NULL;
    trace_stmt(builder, stmt->choice.body);
    close_scope(builder, &scope);
}

static void trace_case(struct builder *builder, const struct stmt *stmt)
{
    const struct scope *scope = builder->scope;
    while (scope && !scope->dispatch)
        scope = scope->outer;
    flow_to(builder, add_event(builder, EVENT_JOIN));
    if (scope)
        VEC_PUSH(builder->arena, scope->dispatch->next, builder->at);
    trace_stmt(builder, stmt->option.body);
}

/* ---- Loops */

/* The values of the index, if the header is all constants and the loop runs. */
static struct range index_range(const struct counted_loop *loop, struct range first,
                                struct range limit, int depth)
{
    int64_t step;
    if (!first.is_known || !limit.is_known || first.low != first.high || limit.low != limit.high ||
        !type_is_integer(loop->index->type) || !constant_step(loop, &step) || step == INT64_MIN ||
        depth >= 64)
        return (struct range){0};
    int64_t reach = (step > 0 ? limit.low - first.low : first.low - limit.low) -
                    (loop->compare == OP_LT || loop->compare == OP_GT);
    if (reach < 0)
        return (struct range){0};
    int64_t steps = reach / (step > 0 ? step : -step), last = first.low + steps * step;
    return (struct range){true, step > 0 ? first.low : last, step > 0 ? last : first.low, steps + 1,
                          (uint64_t)1 << depth};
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
                either(builder, first, limit), ways);
        builder->context.control = most_varied(builder->context.control, step);
        VEC_PUSH(builder->arena, ways[0]->next, skip);
        builder->at = ways[1];
    }
    flow_to(builder, top);
}

static void trace_loop(struct builder *builder, const struct stmt *stmt)
{
    struct counted_loop counted;
    bool is_counted = find_counted_loop(stmt, &counted) && !expr_has_side_effects(counted.first);
    struct estimate first = is_counted ? trace_expr(builder, counted.first) : (struct estimate){0};
    trace_stmt(builder, stmt->loop.init);
    if (!builder->context.loop)
        builder->context.loop = stmt;

    struct scope scope;
    open_scope(builder, &scope, stmt);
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
    close_scope(builder, &scope);
}

/* ---- Statements */

static void trace_lengths(struct builder *builder, const struct type *type)
{
    for (; type && !type->alias; type = type->base)
        if (type->length_expr)
            trace_expr(builder, type->length_expr);
}

static void trace_declaration(struct builder *builder, const struct stmt *stmt)
{
    VEC_EACH (declared, stmt->declared) {
        const struct symbol *symbol = *declared;
        trace_lengths(builder, symbol->type);
        if (symbol->kind == SYMBOL_VARIABLE && symbol->storage == STORAGE_AUTOMATIC)
            bind_estimate(builder, symbol,
                          trace_initializer(builder, symbol->initializer, symbol->type),
                          stmt->parent);
    }
}

static bool trace_clause_expr(struct expr *expr, void *builder)
{
    trace_expr(builder, expr);
    return false;
}

static bool stay_outside(struct stmt *stmt, void *builder)
{
    (void)stmt, (void)builder;
    return false;
}

static void trace_directive(struct builder *builder, const struct stmt *stmt)
{
    const struct directive *directive = stmt->directive;
    struct atomic atomic;
    if (directive->kind == DIRECTIVE_ATOMIC && read_atomic(builder->arena, directive, &atomic))
        builder->context.atomic_target = atomic.target;
    else if (directive->kind == DIRECTIVE_ATOMIC)
        builder->flow->malformed_atomic = directive;
    bool starts_nest =
        directive->kind == DIRECTIVE_PARALLEL_FOR && !builder->nest && !builder->context.nest;
    if (starts_nest) {
        builder->context.nest = directive;
        walk_stmt_children(&(struct visitor){trace_clause_expr, stay_outside, builder}, stmt);
    }
    trace_stmt(builder, directive->body);
    if (starts_nest) {
        flow_to(builder, add_event(builder, EVENT_JOIN));
        VEC_PUSH(builder->arena, builder->flow->loop_exits, builder->at);
    }
}

static void trace_return(struct builder *builder, const struct stmt *stmt)
{
    if (stmt->expr) {
        struct estimate value = trace_expr(builder, stmt->expr);
        builder->frame->result = either(builder, builder->frame->result, value);
    }
    trace_jump(builder, stmt);
}

void trace_stmt(struct builder *builder, const struct stmt *stmt)
{
    if (!stmt)
        return;
    struct context outer = builder->context;
    builder->context.stmt = stmt;
    switch (stmt->kind) {
    case STMT_EMPTY:
        break;
    case STMT_EXPR:
        trace_expr(builder, stmt->expr);
        break;
    case STMT_DECLARATION:
        trace_declaration(builder, stmt);
        break;
    case STMT_BLOCK:
        VEC_EACH (item, stmt->block)
            trace_stmt(builder, *item);
        break;
    case STMT_IF:
        trace_if(builder, stmt);
        break;
    case STMT_SWITCH:
        trace_switch(builder, stmt);
        break;
    case STMT_CASE:
        trace_case(builder, stmt);
        break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        trace_loop(builder, stmt);
        break;
    case STMT_LABEL:
        flow_to(builder, label_event(builder, stmt));
        trace_stmt(builder, stmt->label.body);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
        trace_jump(builder, stmt);
        break;
    case STMT_RETURN:
        trace_return(builder, stmt);
        break;
    case STMT_COMPUTED_GOTO:
    case STMT_ASM:
        walk_stmt_children(&(struct visitor){trace_clause_expr, stay_outside, builder}, stmt);
        break;
    case STMT_DIRECTIVE:
        trace_directive(builder, stmt);
        break;
    }
    builder->context = outer;
}

bool trace_callee(struct builder *builder, const struct symbol *function,
                  const struct estimate *arguments, int count, struct estimate *result)
{
    if (!builder->nest || !function || !function->body ||
        (builder->flow->events.count > EVENT_BUDGET && table_get(&builder->followed, function)))
        return false;
    for (const struct frame *frame = builder->frame; frame; frame = frame->caller)
        if (frame->function == function)
            return false;
    table_put(builder->arena, &builder->followed, function, function);

    struct frame frame = {.function = function, .caller = builder->frame};
    builder->frame = &frame;
    for (int i = 0; i < function->parameters.count && i < count; i++)
        bind_estimate(builder, function->parameters.items[i], arguments[i], function->body);
    open_scope(builder, &frame.scope, function->body);
    trace_stmt(builder, function->body);
    close_scope(builder, &frame.scope);
    builder->frame = frame.caller;
    *result = frame.result;
    return true;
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

static const struct flow *build(struct builder *builder, const struct symbol *function,
                                const struct stmt *body)
{
    struct frame frame = {.function = function};
    builder->flow = NEW(builder->arena, struct flow);
    builder->flow->arena = builder->arena;
    builder->frame = &frame;
    builder->at = add_event(builder, EVENT_JOIN);
    open_scope(builder, &frame.scope, body);
    builder->context.stmt = body;
    if (builder->nest)
        trace_headers(builder);
    trace_stmt(builder, body);
    close_scope(builder, &frame.scope);
    builder->flow->exit = builder->at;
    builder->frame = NULL;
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
    event_list events = {0};
    VEC_EACH (event, flow->events)
        if ((*event)->symbol == symbol && (*event)->is_pointee == pointee)
            VEC_PUSH(flow->arena, events, *event);
    return events;
}

const struct event *first_event(event_list events, enum event_kind kind)
{
    VEC_EACH (event, events)
        if ((*event)->kind == kind)
            return *event;
    return NULL;
}
