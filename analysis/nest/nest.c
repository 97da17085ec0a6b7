/* Finds each nest of annotated loops, and runs the checks of check.h on it. */
#include "analysis/nest/check.h"

#include "analysis/nest/flow/paths.h"
#include "analysis/nest/syntax.h"

const struct nest_variable *nest_variable(const struct nest *nest, const struct symbol *symbol)
{
    VEC_EACH (variable, nest->variables)
        if (variable->symbol == symbol)
            return variable;
    return NULL;
}

static bool writes_to_stderr(const struct expr *call)
{
    VEC_EACH (argument, call->call.arguments) {
        const struct symbol *variable = named_variable(*argument);
        if (variable && is_one_of(variable->name, "stderr"))
            return true;
    }
    return false;
}

/* Whether the result of the call, or what it prints, depends on the calls before it. */
static bool depends_on_order(const struct expr *call)
{
    return is_one_of(library_callee(call),
                     "printf fprintf vprintf vfprintf dprintf puts fputs putchar putc fputc fwrite "
                     "write scanf fscanf getchar getc fgetc fgets getline fread read fseek lseek "
                     "rand srand random srandom drand48 lrand48 mrand48 srand48 strtok "
                     "localtime gmtime") &&
           !writes_to_stderr(call);
}

static const struct expr *ordered_call(const struct flow *flow)
{
    VEC_EACH (call, flow->library_calls)
        if (depends_on_order((*call)->expr) && reaches_exit(flow, *call))
            return (*call)->expr;
    return NULL;
}

/* Another standard's program must print what it prints on one thread, in that order. */
static void check_foreign_body(struct checker *checker)
{
    const struct expr *call = ordered_call(checker->flow);
    if (call)
        run_serially(checker, call->loc,
                     arena_format(checker->arena, "a call to '%s', whose order matters",
                                  library_callee(call)));
    if (checker->flow->malformed_atomic)
        run_serially(checker, checker->flow->malformed_atomic->loc,
                     "an atomic statement that is not one access to one scalar");
}

/* A thread's copy of a variable is a local, which neither a callee nor another file can name. */
static bool needs_one_thread(const struct checker *checker)
{
    if (ordered_call(checker->flow))
        return true;
    VEC_EACH (variable, checker->nest->variables) {
        const struct symbol *symbol = variable->symbol;
        bool is_copied = variable->role >= ROLE_INDEX;
        bool is_seen_elsewhere = variable->named_by_callee ||
                                 (symbol->linkage != LINKAGE_NONE && checker->flow->calls_unknown);
        if (symbol->storage == STORAGE_THREAD ||
            (is_copied &&
             (is_seen_elsewhere ||
              (symbol->declaration && stmt_contains(checker->nest->body, symbol->declaration)))))
            return true;
    }
    return checker->nest->serial_reason;
}

static symbol_list section_pointers(const struct checker *checker, symbol_list pointers,
                                    const struct directive *directive)
{
    VEC_EACH (reduction, directive->reductions)
        if (reduction->item.length && reduction->item.symbol->type->kind == TYPE_POINTER)
            VEC_PUSH(checker->arena, pointers, reduction->item.symbol);
    return pointers;
}

/* Some of the questions about a loop's variables take time in proportion to its whole text. */
static bool is_short_enough(struct unit *unit, const struct directive *directive)
{
    enum { MOST_TOKENS = 100000 };
    const struct token_range tokens = directive->body->tokens;
    if (tokens.last - tokens.first <= MOST_TOKENS)
        return true;
    diag_error(unit->diag, directive->loc, "this loop is over %d tokens long", MOST_TOKENS);
    diag_note(unit->diag, directive->loc,
              "split it into several loops, and move tables of constants out of it");
    return false;
}

struct nest *analyse_nest(struct unit *unit, struct nest_cache *cache,
                          const struct directive *directive)
{
    struct nest *nest = NEW(unit->arena, struct nest);
    *nest = (struct nest){.directive = directive, .function = directive->function};
    struct checker checker = {
        .unit = unit, .arena = unit->arena, .diag = unit->diag, .nest = nest, .cache = cache};
    int errors = unit->diag->error_count;
    checker.scratch = arena_new();
    if (!is_short_enough(unit, directive) || !find_levels(&checker)) {
        arena_free(checker.scratch);
        return NULL;
    }

    symbol_list pointers = {0};
    VEC_EACH (merged, checker.merged)
        pointers = section_pointers(&checker, pointers, *merged);
    checker.flow = iteration_flow(unit->arena, nest, pointers);
    check_jumps(&checker);
    if (has_foreign_pragma(&checker))
        check_foreign_body(&checker);
    assign_roles(&checker);
    nest->needs_one_thread = needs_one_thread(&checker);
    arena_free(checker.scratch);

    /* Each of the next annotated loops down is a nest to check; it checks those inside it. */
    VEC_EACH (deeper, checker.deeper)
        if (unit->diag->error_count == errors && !stmt_contains(nest->body, (*deeper)->outer->stmt))
            analyse_nest(unit, cache, *deeper);
    return unit->diag->error_count == errors ? nest : NULL;
}
