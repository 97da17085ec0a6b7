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
    /* Its events, but for those of annotated loops that use it as working space. */
    event_list uses;
    struct table is_use;   /* The same, as a set. */
    bool is_pointed_to;    /* Code outside annotated loops takes its address. */
    bool may_be_inherited; /* A static scalar: some function may read what a loop left in it. */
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

/* Whether the function may read a scalar that it has not set itself since it began, or since a loop
 * of its own or a call that may hold one. */
static bool may_inherit(struct checker *checker, const struct symbol *function,
                        const struct symbol *symbol)
{
    const struct function_facts *facts = function_facts(checker, function);
    struct path_query query = {.flow = facts->flow};
    event_list events = events_in(checker, function, symbol);
    VEC_EACH (event, events)
        if ((*event)->kind != EVENT_WRITE)
            VEC_PUSH(checker->scratch, query.reads, *event);
        else if ((*event)->is_whole)
            VEC_PUSH(checker->scratch, query.writes, *event);
    if (facts->has_hidden_jumps || exposed_read(&query, facts->flow->events.items[0]))
        return true;
    VEC_EACH (exit, facts->flow->loop_exits)
        if (exposed_read(&query, *exit))
            return true;
    return calls_own_function(function->body);
}

/* A plain scalar needs no such notion: the flow shows exactly which write a read sees. */
static bool may_be_working_space(const struct directive *loop, const struct symbol *symbol)
{
    return loop && (!type_is_scalar(symbol->type) || symbol->is_address_taken) &&
           !clause_lists(loop->firstprivates, symbol);
}

/* Whether the annotated loop reads only what it has itself put in the variable. */
static bool is_working_space(struct arena *arena, const struct directive *loop,
                             const struct symbol *symbol)
{
    if (!may_be_working_space(loop, symbol))
        return false;
    if (clause_lists(loop->privates, symbol) || clause_lists(loop->lastprivates, symbol))
        return true;
    struct nest nest = {.directive = loop, .function = loop->function};
    struct counted_loop level;
    if (!read_loop_header(loop->body, &level, NULL))
        return false;
    VEC_PUSH(arena, nest.levels, level);
    nest.body = loop->body->loop.body;
    const struct flow *flow = iteration_flow(arena, &nest, (symbol_list){0});
    return is_scratch(flow, events_of(flow, symbol, false));
}

static void add_uses(struct checker *checker, struct variable_facts *facts,
                     const struct symbol *function, const struct symbol *symbol)
{
    event_list events = events_in(checker, function, symbol);
    const struct directive *loop = NULL;
    bool is_skipped = false;
    VEC_EACH (event, events) {
        if ((*event)->nest != loop) {
            loop = (*event)->nest;
            is_skipped = is_working_space(checker->scratch, loop, symbol);
        }
        if (is_skipped)
            continue;
        VEC_PUSH(checker->cache->arena, facts->uses, *event);
        table_put(checker->cache->arena, &facts->is_use, *event, *event);
        facts->is_pointed_to |= (*event)->kind == EVENT_ADDRESS && !loop;
    }
}

static const struct variable_facts *variable_facts(struct checker *checker,
                                                   const struct symbol *symbol)
{
    struct variable_facts *facts = table_get(&checker->cache->variables, symbol);
    if (facts)
        return facts;
    facts = NEW(arena_of(checker->cache), struct variable_facts);
    table_put(checker->cache->arena, &checker->cache->variables, symbol, facts);
    if (symbol->storage == STORAGE_AUTOMATIC) {
        add_uses(checker, facts, checker->nest->function, symbol);
        return facts;
    }
    VEC_EACH (function, checker->unit->functions) {
        if (facts->may_be_inherited || !stmt_names((*function)->body, symbol))
            continue;
        if (type_is_scalar(symbol->type))
            facts->may_be_inherited = may_inherit(checker, *function, symbol);
        else
            add_uses(checker, facts, *function, symbol);
    }
    return facts;
}

/* ---- What depends on the nest */

/* The nest itself is about to make the variable its working space, whatever it looks like. */
static bool is_own_use(const struct checker *checker, const struct event *use)
{
    return may_be_working_space(use->nest, use->symbol) &&
           use->nest->stmt == checker->nest->directive->stmt;
}

/* Like exposed_read, but it takes time in proportion to the events that it passes, and not to the
 * whole function. */
static bool is_read_after(struct checker *checker, const struct variable_facts *facts,
                          struct event *start)
{
    struct table seen = {0};
    event_list pending = {0};
    VEC_PUSH(checker->scratch, pending, start);
    while (pending.count > 0) {
        const struct event *event = pending.items[--pending.count];
        if (table_get(&seen, event))
            continue;
        table_put(checker->scratch, &seen, event, event);
        const bool is_use = table_get(&facts->is_use, event) && !is_own_use(checker, event);
        if (is_use && event->kind != EVENT_WRITE)
            return true;
        if (!(is_use && event->is_whole))
            VEC_EACH (next, event->next)
                VEC_PUSH(checker->scratch, pending, *next);
    }
    return false;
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
    VEC_EACH (use, facts->uses)
        if ((*use)->kind == EVENT_READ && !is_own_use(checker, *use))
            return true;
    return facts->may_be_inherited;
}

bool is_live_after(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->storage != STORAGE_AUTOMATIC)
        return static_is_read(checker, symbol);
    const struct function_facts *function = function_facts(checker, checker->nest->function);
    struct event *exit = table_get(&function->exits, checker->nest->directive->stmt);
    if (!exit || symbol->cleanup || function->has_hidden_jumps)
        return true;
    const struct variable_facts *facts = variable_facts(checker, symbol);
    return facts->is_pointed_to || (facts->uses.count > 0 && is_read_after(checker, facts, exit));
}

bool may_hold_value(struct checker *checker, const struct symbol *symbol)
{
    if (symbol->initializer || symbol->is_parameter)
        return true;
    if (symbol->storage != STORAGE_AUTOMATIC)
        return !is_out_of_reach(checker, symbol);
    const struct variable_facts *facts = variable_facts(checker, symbol);
    VEC_EACH (use, facts->uses)
        if (!is_own_use(checker, *use))
            return true;
    return false;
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
