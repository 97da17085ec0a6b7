#include "analysis/openmp/teams.h"

#include "analysis/host/program.h"
#include "analysis/nest/atomic.h"
#include "analysis/nest/counted.h"
#include "analysis/nest/syntax.h"
#include "analysis/openmp/sharing.h"
#include "analysis/openmp/team_size.h"
#include "analysis/openmp/thread_memory.h"
#include "parser/constant.h"
#include "parser/walk.h"
#include "support/text.h"

#include <string.h>

/* A `simd` loop of no more iterations than this is meant for one core's vectors. */
enum { VECTOR_ITERATIONS = 32 };

struct chooser {
    const struct unit *unit;
    struct teams teams;
    struct table functions; /* Symbol to team_function. */
};

/* One walk, which adds to `use`. */
struct survey {
    const struct chooser *chooser;
    struct team_use *use;
    struct team_choice *choice; /* Null in a function's summary. */
    const struct stmt *stmt;
    bool is_repeated; /* Every thread of the team runs this code. */
};

struct team_need team_need_of(const struct team_use *use)
{
    return use->need.what ? use->need : use->if_repeated;
}

static void note_need(struct team_need *need, const char *what, struct loc loc)
{
    if (!need->what && what)
        *need = (struct team_need){what, loc};
}

static void note_repeated(const struct survey *survey, struct team_need need)
{
    if (survey->is_repeated)
        note_need(&survey->use->if_repeated, need.what, need.loc);
}

/* A loop may follow this pointer. */
static void survey_pointer(const struct survey *survey, const struct expr *pointer)
{
    const struct team_choice *choice = survey->choice;
    const struct symbol *variable = thread_memory_at(choice ? choice->directive : NULL, pointer);
    if (variable && !type_is_scalar(variable->type) && (choice || survey->use->has_orphans))
        note_repeated(survey, (struct team_need){arena_format(survey->chooser->unit->arena,
                                                              "a pointer to one thread's own '%s'",
                                                              variable->name),
                                                 pointer->loc});
}

/* ---- Calls */

static void add_external(const struct survey *survey, struct symbol *function)
{
    VEC_EACH (known, survey->use->external)
        if (*known == function)
            return;
    VEC_PUSH(survey->chooser->unit->arena, survey->use->external, function);
}

static void add_callee(const struct survey *survey, const struct team_use *callee)
{
    struct team_use *use = survey->use;
    if (callee == use)
        return;
    note_need(&use->need, callee->need.what, callee->need.loc);
    note_repeated(survey, callee->if_repeated);
    use->has_loop |= callee->has_loop;
    use->has_orphans |= callee->has_orphans;
    VEC_EACH (function, callee->external)
        add_external(survey, *function);
}

static bool asks_about_team(const char *name)
{
    return is_one_of(name, "omp_get_thread_num omp_get_team_num omp_get_num_teams omp_in_parallel "
                           "omp_get_level omp_get_active_level omp_get_team_size "
                           "omp_get_ancestor_thread_num omp_get_place_num omp_set_lock "
                           "omp_test_lock omp_set_nest_lock omp_test_nest_lock pthread_self "
                           "pthread_barrier_wait pthread_cond_wait sched_setaffinity");
}

static bool is_external(const struct symbol *function)
{
    return !function->in_system_header && !function->is_builtin &&
           !starts_with(function->name, "omp_");
}

static void survey_team_size(const struct survey *survey, struct expr *call)
{
    const struct unit *unit = survey->chooser->unit;
    struct team_choice *choice = survey->choice;
    enum size_use use =
        find_size_use(unit, choice ? choice->directive->stmt : NULL, survey->stmt, call);
    if (use == SIZE_COMPUTED_WITH)
        note_need(&survey->use->need, "a use of the team's size", call->loc);
    else if (use == SIZE_HANDED_ON && choice)
        VEC_PUSH(unit->arena, choice->size_calls, call);
}

static void survey_call(const struct survey *survey, struct expr *call)
{
    const struct chooser *chooser = survey->chooser;
    struct symbol *callee = expr_called_function(call);
    const struct team_function *defined = callee ? table_get(&chooser->functions, callee) : NULL;
    if (may_allocate(call))
        note_repeated(survey, (struct team_need){"memory that each thread allocates", call->loc});
    if (defined ? defined->use.has_orphans : !callee || is_external(callee))
        VEC_EACH (argument, call->call.arguments)
            survey_pointer(survey, *argument);
    if (!callee) {
        survey->use->has_orphans = survey->use->has_loop = true;
        VEC_EACH (function, chooser->teams.functions)
            if (function->symbol->is_address_taken)
                add_callee(survey, &function->use);
    } else if (defined) {
        add_callee(survey, &defined->use);
    } else if (asks_about_team(callee->name)) {
        note_need(&survey->use->need,
                  arena_format(chooser->unit->arena, "a call of %s", callee->name), call->loc);
    } else if (strcmp(callee->name, "omp_get_num_threads") == 0) {
        survey_team_size(survey, call);
    } else if (is_external(callee)) {
        survey->use->has_orphans = survey->use->has_loop = true;
        add_external(survey, callee);
    }
}

static bool survey_expr(struct expr *expr, void *context)
{
    const struct survey *survey = context;
    if (expr->kind == EXPR_CALL)
        survey_call(survey, expr);
    if (expr->kind == EXPR_ASSIGN)
        survey_pointer(survey, expr->assign.value);
    if (survey->choice && counts_threads(survey->choice->directive, expr))
        note_repeated(survey, (struct team_need){"a count of its threads", expr->loc});
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
        expr->symbol->storage == STORAGE_THREAD)
        note_need(&survey->use->need,
                  arena_format(survey->chooser->unit->arena, "the per-thread variable '%s'",
                               expr->symbol->name),
                  expr->loc);
    return true;
}

/* ---- Constructs */

static const char *obstacle_of(struct arena *arena, const struct directive *directive)
{
    const struct omp_construct *construct = directive->openmp;
    struct atomic atomic;
    struct counted_loop loop;
    if (construct->obstacle)
        return construct->obstacle;
    if (construct->parts == OMP_ATOMIC && !read_atomic(arena, directive, &atomic))
        return "an atomic statement of an unknown form";
    if (construct->team_size && strcmp(construct->team_size, "1") == 0)
        return "num_threads(1)";
    if (construct->linears.count > 0 && construct->parts & OMP_ANY_LOOP &&
        (directive->collapse > 1 || directive->body->kind != STMT_FOR ||
         !find_counted_loop(directive->body, &loop) || expr_has_side_effects(loop.first)))
        return "a linear clause on a loop that is not one plain count";
    return NULL;
}

static void survey_construct(struct survey *survey, const struct directive *directive)
{
    unsigned parts = directive->openmp->parts;
    struct team_use *use = survey->use;
    note_need(&use->need, obstacle_of(survey->chooser->unit->arena, directive), directive->loc);
    use->has_loop |= (parts & OMP_ANY_LOOP) != 0;
    use->has_orphans |=
        !survey->choice && parts & (OMP_SHARES_LOOP | OMP_SECTIONS | OMP_ONE_THREAD | OMP_BARRIER);
    if (parts & OMP_STARTS_TEAM)
        survey->is_repeated = true;
    if (parts & (OMP_SHARES_LOOP | OMP_SECTIONS | OMP_ONE_THREAD))
        survey->is_repeated = false;
    if (parts & OMP_ATOMIC)
        note_repeated(survey, (struct team_need){"an atomic statement that every thread runs",
                                                 directive->loc});
}

static void survey_initializers(const struct survey *survey, const struct stmt *declaration)
{
    VEC_EACH (symbol, declaration->declared)
        if ((*symbol)->initializer)
            VEC_EACH (item, (*symbol)->initializer->items)
                survey_pointer(survey, item->value);
}

static bool survey_stmt(struct stmt *stmt, void *context)
{
    struct survey inner = *(struct survey *)context;
    const struct directive *directive = stmt->construct;
    inner.stmt = stmt;
    if (directive && directive->openmp) {
        /* A called function's own team asks nothing of its caller's. */
        if (!inner.choice && directive->openmp->parts & (OMP_STARTS_TEAM | OMP_TARGET)) {
            inner.use->has_loop = true;
            return false;
        }
        survey_construct(&inner, directive);
    }
    inner.use->has_loop |= stmt->kind == STMT_DIRECTIVE;
    if (stmt->kind == STMT_DECLARATION)
        survey_initializers(&inner, stmt);
    walk_stmt_children(&(struct visitor){survey_expr, survey_stmt, &inner}, stmt);
    return false;
}

/* ---- Functions */

/* A summary only gains facts, so this count tells whether another round has changed it. */
static int count_facts(const struct team_use *use)
{
    return (use->need.what != NULL) + (use->if_repeated.what != NULL) + use->has_loop +
           use->has_orphans + use->external.count;
}

static void summarise_functions(struct chooser *chooser)
{
    struct arena *arena = chooser->unit->arena;
    VEC_EACH (symbol, chooser->unit->functions)
        VEC_PUSH(arena, chooser->teams.functions, (struct team_function){.symbol = *symbol});
    VEC_EACH (function, chooser->teams.functions)
        table_put(arena, &chooser->functions, function->symbol, function);
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (function, chooser->teams.functions) {
            int before = count_facts(&function->use);
            struct survey survey = {chooser, &function->use, .is_repeated = true};
            survey_stmt(function->symbol->body, &survey);
            grew |= count_facts(&function->use) > before;
        }
    }
}

static bool mark_loop_callee(struct expr *expr, void *context)
{
    const struct chooser *chooser = context;
    struct team_function *function =
        expr->kind == EXPR_NAME ? table_get(&chooser->functions, expr->symbol) : NULL;
    if (function && !function->runs_in_loop) {
        function->runs_in_loop = true;
        walk_stmt(&(struct visitor){.expr = mark_loop_callee, .context = context},
                  function->symbol->body);
    }
    return true;
}

static void mark_loop_callees(struct chooser *chooser)
{
    const struct visitor visitor = {.expr = mark_loop_callee, .context = chooser};
    VEC_EACH (directive, chooser->unit->constructs)
        if ((*directive)->openmp && (*directive)->openmp->parts & OMP_ANY_LOOP)
            walk_stmt(&visitor, (*directive)->stmt);
    VEC_EACH (directive, chooser->unit->parallel_loops)
        walk_stmt(&visitor, (*directive)->stmt);
}

/* ---- Choosing */

/* Whether one thread does all the work: there is then nothing to gain from the others. */
static bool is_for_one_thread(const struct stmt *stmt)
{
    if (stmt->construct && stmt->construct->openmp)
        return stmt->construct->openmp->parts & (OMP_ONE_THREAD | OMP_BARRIER);
    if (stmt->kind != STMT_BLOCK)
        return stmt->kind == STMT_EMPTY;
    VEC_EACH (inner, stmt->block)
        if (!is_for_one_thread(*inner))
            return false;
    return true;
}

static bool is_vector_sized(const struct stmt *stmt)
{
    struct counted_loop loop;
    int64_t first, limit, span;
    return stmt->kind == STMT_FOR && read_loop_header(stmt, &loop, NULL) &&
           const_int(loop.first, &first) && const_int(loop.limit, &limit) &&
           !__builtin_sub_overflow(limit, first, &span) && -VECTOR_ITERATIONS <= span &&
           span <= VECTOR_ITERATIONS;
}

static bool find_static_variable(struct stmt *stmt, void *context)
{
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            if ((*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->storage == STORAGE_STATIC &&
                (*symbol)->linkage == LINKAGE_NONE &&
                !(type_innermost_element((*symbol)->type)->qualifiers & QUALIFIER_CONST))
                note_need(context, "a static variable, which two versions would not share",
                          stmt->loc);
    return true;
}

static enum fate in_both_versions(struct team_choice *choice)
{
    walk_stmt(&(struct visitor){.stmt = find_static_variable, .context = &choice->use.need},
              choice->directive->stmt);
    return choice->use.need.what ? FATE_KEPT : FATE_BOTH;
}

static enum fate choose_for_team(struct team_choice *choice)
{
    const struct directive *directive = choice->directive;
    const struct omp_construct *construct = directive->openmp;
    struct team_use *use = &choice->use;
    use->need = team_need_of(use);
    if (!use->has_loop && construct->parts & OMP_STARTS_TEAM &&
        !(construct->parts & OMP_ONE_THREAD) && !is_for_one_thread(directive->body))
        note_need(&use->need, "no loop to launch", directive->loc);
    if (use->need.what)
        return FATE_KEPT;
    return use->has_orphans || construct->orders_tasks ? in_both_versions(choice) : FATE_TAKEN;
}

/* A loop in a function that a team calls. */
static enum fate choose_for_orphan(struct team_choice *choice, const struct team_function *function)
{
    const struct directive *directive = choice->directive;
    bool is_shared = directive->openmp->parts & (OMP_FOR | OMP_DISTRIBUTE);
    if (is_shared && !choice->use.need.what)
        choice->use.need = team_need_of(&function->use);
    if (choice->use.need.what)
        return FATE_KEPT;
    if (!is_shared && (function->runs_in_loop || directive->outer ||
                       (directive->collapse == 1 && is_vector_sized(directive->body))))
        return FATE_PLAIN;
    choice->use.external.count = 0; /* Whoever starts the team asks about those. */
    return in_both_versions(choice);
}

static enum fate choose(const struct chooser *chooser, struct team_choice *choice)
{
    const struct directive *directive = choice->directive;
    const struct omp_construct *construct = directive->openmp;
    if (construct->parts == OMP_DATA)
        return construct->orders_tasks ? FATE_KEPT : FATE_TAKEN;
    if (!directive->function || directive->kind == DIRECTIVE_ALONE)
        return FATE_KEPT;
    if (construct->parts == OMP_ATOMIC)
        return obstacle_of(chooser->unit->arena, directive) ? FATE_KEPT : FATE_TAKEN;
    survey_stmt(directive->stmt, &(struct survey){chooser, &choice->use, .choice = choice});
    if (construct->parts & (OMP_STARTS_TEAM | OMP_TARGET))
        return choose_for_team(choice);
    if (construct->parts & OMP_ANY_LOOP)
        return choose_for_orphan(choice, table_get(&chooser->functions, directive->function));
    if (construct->parts == OMP_HINT)
        return choice->use.need.what ? FATE_KEPT : FATE_PLAIN;
    /* The rest work as they are, with a team or without, but may hold loops to launch. */
    return choice->use.has_loop && !choice->use.need.what ? in_both_versions(choice) : FATE_KEPT;
}

struct teams choose_teams(const struct unit *unit)
{
    struct chooser chooser = {.unit = unit};
    summarise_functions(&chooser);
    mark_loop_callees(&chooser);
    VEC_EACH (directive, unit->constructs) {
        if (!(*directive)->openmp || enclosing_construct(*directive))
            continue;
        struct team_choice choice = {.directive = *directive};
        choice.fate = choose(&chooser, &choice);
        VEC_PUSH(unit->arena, chooser.teams.choices, choice);
    }
    return chooser.teams;
}
