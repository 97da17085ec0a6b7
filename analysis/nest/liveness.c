/* What the code around a nest does with a variable that the nest makes private. Saying "live"
 * where in doubt costs a copy, and never a result. */
#include "analysis/nest/check.h"

#include "analysis/nest/paths.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"

static const struct flow *flow_of(struct checker *checker, const struct symbol *function)
{
    if (function != checker->nest->function)
        return function_flow(checker->scratch, function);
    if (!checker->function_flow)
        checker->function_flow = function_flow(checker->scratch, function);
    return checker->function_flow;
}

/* Whether that annotated loop reads only what it has itself put in the variable. */
static bool is_working_space(struct checker *checker, const struct directive *loop,
                             const struct symbol *symbol)
{
    if (clause_lists(loop->firstprivates, symbol))
        return false;
    if (loop->stmt == checker->nest->directive->stmt || clause_lists(loop->privates, symbol) ||
        clause_lists(loop->lastprivates, symbol))
        return true;
    struct nest nest = {.directive = loop, .function = loop->function};
    struct counted_loop level;
    if (!read_loop_header(loop->body, &level, NULL))
        return false;
    VEC_PUSH(checker->arena, nest.levels, level);
    nest.body = loop->body->loop.body;
    const struct flow *flow = iteration_flow(checker->arena, &nest, (symbol_list){0});
    return is_scratch(flow, events_of(flow, symbol, false));
}

/* The variable's events in a function, but for those of loops that use it as working space. */
static event_list other_uses(struct checker *checker, const struct flow *flow,
                             const struct symbol *symbol)
{
    event_list all = events_of(flow, symbol, false), uses = {0};
    if (type_is_scalar(symbol->type) && !symbol->is_address_taken)
        return all;
    const struct directive *loop = NULL;
    bool is_skipped = false;
    VEC_EACH (event, all) {
        if ((*event)->nest != loop) {
            loop = (*event)->nest;
            is_skipped = loop && is_working_space(checker, loop, symbol);
        }
        if (!is_skipped)
            VEC_PUSH(checker->arena, uses, *event);
    }
    return uses;
}

static bool spot_computed_goto(struct stmt *stmt, void *context)
{
    *(bool *)context |= stmt->kind == STMT_COMPUTED_GOTO || stmt->kind == STMT_ASM;
    return true;
}

/* Whether control may go where the flow does not show. */
static bool has_hidden_jumps(const struct flow *flow, const struct symbol *function)
{
    bool found = false;
    VEC_EACH (call, flow->library_calls)
        found |= is_setjmp((*call)->expr);
    walk_stmt(&(struct visitor){.stmt = spot_computed_goto, .context = &found}, function->body);
    return found;
}

static bool is_out_of_reach(const struct checker *checker, const struct symbol *symbol)
{
    return symbol->owner && (symbol->owner != checker->nest->function ||
                             stmt_contains(checker->nest->body, symbol->declaration));
}

/* Whether the function may read a scalar that it has not set itself since it began, or since a loop
 * of its own or a call that may hold one. */
static bool may_inherit(struct checker *checker, const struct symbol *function,
                        const struct symbol *symbol)
{
    const struct flow *flow = flow_of(checker, function);
    struct path_query query = {.flow = flow};
    event_list events = events_of(flow, symbol, false);
    VEC_EACH (event, events)
        if ((*event)->kind != EVENT_WRITE)
            VEC_PUSH(checker->arena, query.reads, *event);
        else if ((*event)->is_whole)
            VEC_PUSH(checker->arena, query.writes, *event);
    if (has_hidden_jumps(flow, function) || exposed_read(&query, flow->events.items[0]))
        return true;
    VEC_EACH (exit, flow->loop_exits)
        if (exposed_read(&query, *exit))
            return true;
    return calls_own_function(function->body);
}

static bool static_is_read(struct checker *checker, const struct symbol *symbol)
{
    if (is_out_of_reach(checker, symbol))
        return false;
    if (symbol->linkage == LINKAGE_EXTERNAL || symbol->is_address_taken)
        return true;
    VEC_EACH (function, checker->unit->functions)
        if (stmt_names((*function)->body, symbol) &&
            (type_is_scalar(symbol->type)
                 ? may_inherit(checker, *function, symbol)
                 : first_event(other_uses(checker, flow_of(checker, *function), symbol),
                               EVENT_READ) != NULL))
            return true;
    return false;
}

bool is_live_after(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->storage != STORAGE_AUTOMATIC)
        return static_is_read(checker, symbol);
    const struct flow *flow = flow_of(checker, checker->nest->function);
    if (symbol->cleanup || has_hidden_jumps(flow, checker->nest->function))
        return true;

    struct path_query query = {.flow = flow};
    event_list uses = other_uses(checker, flow, symbol);
    VEC_EACH (event, uses) {
        if ((*event)->kind == EVENT_ADDRESS && !(*event)->nest)
            return true;
        if ((*event)->kind != EVENT_WRITE)
            VEC_PUSH(checker->arena, query.reads, *event);
        else if ((*event)->is_whole)
            VEC_PUSH(checker->arena, query.writes, *event);
    }
    VEC_EACH (exit, flow->loop_exits)
        if ((*exit)->nest->stmt == checker->nest->directive->stmt)
            return exposed_read(&query, *exit);
    return true;
}

bool may_hold_value(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->initializer || symbol->is_parameter)
        return true;
    if (symbol->storage != STORAGE_AUTOMATIC)
        return !is_out_of_reach(checker, symbol);
    return other_uses(checker, flow_of(checker, checker->nest->function), symbol).count > 0;
}

bool starts_undefined(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->initializer || symbol->is_parameter || symbol->storage != STORAGE_AUTOMATIC)
        return false;
    event_list events = events_of(flow_of(checker, checker->nest->function), symbol, false);
    VEC_EACH (event, events)
        if (!(*event)->nest && (*event)->kind != EVENT_READ)
            return false;
    return true;
}
