#include "analysis/nest/liveness.h"

#include "analysis/nest/flow/paths.h"
#include "analysis/nest/scratch.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"

/* ---- What all the nests of a unit share */

struct function_facts {
    const struct flow *flow;
    bool has_hidden_jumps; /* Control may go where the flow does not show. */
    struct table exits;    /* From the STMT_DIRECTIVE of each outermost loop to where it ends. */
};

struct variable_facts {
    struct table is_scratch_in; /* From the directives asked about so far to a bool. */
    /* For a static: the functions that name it, and whether one may read what a loop left. */
    symbol_list users;
    bool scalar_may_be_read;
};

void nest_cache_clear(struct nest_cache *cache)
{
    if (cache->arena)
        arena_free(cache->arena);
    *cache = (struct nest_cache){0};
}

static struct arena *arena_of(struct nest_cache *cache)
{
    if (!cache->arena)
        cache->arena = arena_new();
    return cache->arena;
}

static bool may_jump_anywhere(const struct stmt *stmt)
{
    return stmt->kind == STMT_COMPUTED_GOTO || stmt->kind == STMT_ASM;
}

static const struct function_facts *function_facts(struct checker *checker,
                                                   const struct symbol *function)
{
    struct function_facts *facts = table_get(&checker->cache->functions, function);
    if (facts)
        return facts;
    struct arena *arena = arena_of(checker->cache);
    facts = NEW(arena, struct function_facts);
    facts->flow = function_flow(arena, function);
    facts->has_hidden_jumps = stmt_holds(function->body, may_jump_anywhere);
    VEC_EACH (call, facts->flow->library_calls)
        facts->has_hidden_jumps |= is_setjmp((*call)->expr);
    VEC_EACH (exit, facts->flow->loop_exits)
        table_put(arena, &facts->exits, (*exit)->nest->stmt, *exit);
    table_put(arena, &checker->cache->functions, function, facts);
    return facts;
}

static event_list events_in(struct checker *checker, const struct symbol *function,
                            const struct symbol *symbol)
{
    return events_of(function_facts(checker, function)->flow, symbol, false);
}

/* Anything but a write may read the variable, and only a write of all of it hides its value. */
static struct path_query query_of(struct arena *arena, const struct flow *flow, event_list events)
{
    struct path_query query = {.flow = flow};
    VEC_EACH (event, events)
        if ((*event)->kind != EVENT_WRITE)
            VEC_PUSH(arena, query.reads, *event);
        else if ((*event)->is_whole)
            VEC_PUSH(arena, query.writes, *event);
    return query;
}

/* Whether the function may read a scalar that it has not set itself since it began, or since a loop
 * of its own or a call that may hold one. */
static bool may_inherit(struct checker *checker, const struct symbol *function,
                        const struct symbol *symbol)
{
    const struct function_facts *facts = function_facts(checker, function);
    const struct path_query query =
        query_of(checker->scratch, facts->flow, events_in(checker, function, symbol));
    if (facts->has_hidden_jumps || exposed_read(&query, facts->flow->events.items[0]))
        return true;
    VEC_EACH (exit, facts->flow->loop_exits)
        if (exposed_read(&query, *exit))
            return true;
    return calls_own_function(function->body);
}

static struct variable_facts *variable_facts(struct checker *checker, const struct symbol *symbol)
{
    struct variable_facts *facts = table_get(&checker->cache->variables, symbol);
    if (facts)
        return facts;
    struct arena *arena = arena_of(checker->cache);
    facts = NEW(arena, struct variable_facts);
    table_put(arena, &checker->cache->variables, symbol, facts);
    if (symbol->storage == STORAGE_AUTOMATIC)
        return facts;
    VEC_EACH (function, checker->unit->functions)
        if (stmt_names((*function)->body, symbol))
            VEC_PUSH(arena, facts->users, *function);
    VEC_EACH (function, facts->users)
        if (type_is_scalar(symbol->type) && !facts->scalar_may_be_read)
            facts->scalar_may_be_read = may_inherit(checker, *function, symbol);
    return facts;
}

static bool looks_like_scratch(struct arena *arena, const struct directive *loop,
                               const struct symbol *symbol)
{
    struct nest nest = {.directive = loop, .function = loop->function};
    struct counted_loop level;
    if (!read_loop_header(loop->body, &level, NULL))
        return false;
    VEC_PUSH(arena, nest.levels, level);
    nest.body = loop->body->loop.body;
    const struct flow *flow = iteration_flow(arena, &nest, (symbol_list){0});
    return is_scratch(flow, events_of(flow, symbol, false));
}

/* ---- What depends on the nest */

/* Whether that annotated loop reads only what it has itself put in the variable. */
static bool is_working_space(struct checker *checker, const struct directive *loop,
                             const struct symbol *symbol)
{
    if (clause_lists(loop->firstprivates, symbol))
        return false;
    if (loop->stmt == checker->nest->directive->stmt || clause_lists(loop->privates, symbol) ||
        clause_lists(loop->lastprivates, symbol))
        return true;
    struct table *known = &variable_facts(checker, symbol)->is_scratch_in;
    bool *verdict = table_get(known, loop);
    if (!verdict) {
        verdict = NEW(checker->cache->arena, bool);
        *verdict = looks_like_scratch(checker->scratch, loop, symbol);
        table_put(checker->cache->arena, known, loop, verdict);
    }
    return *verdict;
}

/* The variable's events in a function, but for those of loops that use it as working space. */
static event_list other_uses(struct checker *checker, const struct symbol *function,
                             const struct symbol *symbol)
{
    event_list all = events_in(checker, function, symbol), uses = {0};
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
            VEC_PUSH(checker->scratch, uses, *event);
    }
    return uses;
}

bool is_out_of_reach(const struct checker *checker, const struct symbol *symbol)
{
    return symbol->owner && (symbol->owner != checker->nest->function ||
                             stmt_contains(checker->nest->body, symbol->declaration));
}

static bool static_is_read(struct checker *checker, const struct symbol *symbol)
{
    if (is_out_of_reach(checker, symbol))
        return false;
    if (symbol->linkage == LINKAGE_EXTERNAL || symbol->is_address_taken)
        return true;
    const struct variable_facts *facts = variable_facts(checker, symbol);
    if (type_is_scalar(symbol->type))
        return facts->scalar_may_be_read;
    VEC_EACH (function, facts->users)
        if (first_event(other_uses(checker, *function, symbol), EVENT_READ))
            return true;
    return false;
}

bool is_live_after(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->storage != STORAGE_AUTOMATIC)
        return static_is_read(checker, symbol);
    const struct function_facts *facts = function_facts(checker, checker->nest->function);
    const struct event *exit = table_get(&facts->exits, checker->nest->directive->stmt);
    if (!exit || symbol->cleanup || facts->has_hidden_jumps)
        return true;

    event_list uses = other_uses(checker, checker->nest->function, symbol);
    VEC_EACH (event, uses)
        if ((*event)->kind == EVENT_ADDRESS && !(*event)->nest)
            return true;
    const struct path_query query = query_of(checker->scratch, facts->flow, uses);
    return exposed_read(&query, exit);
}

bool may_hold_value(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->initializer || symbol->is_parameter)
        return true;
    if (symbol->storage != STORAGE_AUTOMATIC)
        return !is_out_of_reach(checker, symbol);
    return other_uses(checker, checker->nest->function, symbol).count > 0;
}

bool starts_undefined(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->initializer || symbol->is_parameter || symbol->storage != STORAGE_AUTOMATIC)
        return false;
    event_list events = events_in(checker, checker->nest->function, symbol);
    VEC_EACH (event, events)
        if (!(*event)->nest && (*event)->kind != EVENT_READ)
            return false;
    return true;
}
