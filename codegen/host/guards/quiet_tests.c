#include "codegen/host/guards/quiet_tests.h"

#include "analysis/host/escape.h"
#include "codegen/host/guards/hoisted.h"
#include "parser/walk.h"

#include <string.h>

/* ---- Whether it suits */

static bool survey_expr(struct expr *expr, void *context);
static bool survey_stmt(struct stmt *stmt, void *context);

static void survey_helper(struct quiet_loop *loop, const struct host_function *helper)
{
    const struct symbol *caller = loop->surveyed;
    loop->has_late_helper |=
        (helper->reach & REACH_UNKNOWN) && !is_defined_before(helper->symbol, caller);
    if (table_get(&loop->helpers, helper))
        return;
    table_put(loop->arena, &loop->helpers, helper, helper);
    const bool was_unique = loop->is_unique;
    loop->own_reach |= lengths_reach(loop->program, helper);
    loop->surveyed = helper->symbol;
    walk_stmt(&(struct visitor){survey_expr, survey_stmt, loop}, helper->symbol->body);
    loop->surveyed = caller;
    loop->is_unique = was_unique;
}

static bool survey_expr(struct expr *expr, void *context)
{
    struct quiet_loop *loop = context;
    const struct expr *target = changed_lvalue(expr);
    if (target)
        loop->own_reach |= store_reach(target);
    if (expr->kind != EXPR_CALL)
        return true;
    const struct callee callee = find_callee(loop->program, expr);
    if (loop->is_copied && callee.function &&
        has_twin(loop->twins, callee.function, loop->surveyed))
        survey_helper(loop, callee.function);
    else if (callee.kind != CALLEE_EXTERNAL && callee.kind != CALLEE_POINTER)
        loop->own_reach |= callee_reach(loop->program, expr);
    return true;
}

static bool skips_code(const struct stmt *stmt)
{
    if (stmt->kind == STMT_RETURN)
        return stmt->parent->parent || VEC_LAST(stmt->parent->block) != stmt;
    return stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_GOTO;
}

static bool survey_stmt(struct stmt *stmt, void *context)
{
    struct quiet_loop *loop = context;
    if (stmt->kind == STMT_DIRECTIVE || stmt->kind == STMT_ASM || declares_cleanup(stmt))
        loop->own_reach |= REACH_UNKNOWN;
    loop->is_unique |= stmt->kind == STMT_LABEL;
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (declared, stmt->declared)
            loop->is_unique |= (*declared)->storage != STORAGE_AUTOMATIC;
    loop->has_jumps |= skips_code(stmt);
    return true;
}

bool is_sure_call(const struct quiet_loop *loop, const struct outside_call *call)
{
    return call->is_sure && !loop->has_jumps;
}

/* ---- The tests */

static void add_test(struct quiet_loop *loop, const char *test)
{
    list_add_once(loop->arena, &loop->tests, test);
}

static const char *manner_text(const struct quiet_loop *loop, const struct outside_call *call)
{
    const struct symbol *named = expr_called_function(call->call);
    if (named)
        return arena_format(loop->arena, "MC_MANNER_OF(%s)", named->name);
    const struct base *target = &call->callee.bases[0];
    bool is_fixed = call->callee.base_count == 1 && affine_is_fixed(&call->callee.number) &&
                    target->text && !target->rows;
    return arena_format(loop->arena, "mc_find_manner((mc_function)%s)",
                        is_fixed ? target->text : "0");
}

const char *no_callee_is(const struct quiet_loop *loop, const char *manners)
{
    string_list each = {0};
    VEC_EACH (call, loop->effects.calls)
        list_add_once(loop->arena, &each, manner_text(loop, call));
    return arena_format(loop->arena, "!((%s) & %s)", text_join(loop->arena, each, " | "), manners);
}

static const char *trips_text(const struct quiet_loop *loop, const struct outside_call *call)
{
    if (!loop->is_copied && !is_sure_call(loop, call))
        return "0";
    return call->trips.is_known ? amount_text(loop->arena, call->trips.start) : "MC_UNCOUNTED";
}

static bool may_be_on_device(const struct quiet_loop *loop, const struct symbol *variable)
{
    bool is_new = variable->storage == STORAGE_AUTOMATIC &&
                  (variable->owner != loop->function || variable->token > loop->stmt->tokens.first);
    return !is_new && variable_needs_guard(loop->program, variable);
}

/* The pointers that the call is given, each after a comma. */
static const char *pointers_text(const struct quiet_loop *loop, const struct outside_call *call)
{
    struct text list = {.arena = loop->arena};
    for (int i = 0; i < call->call->call.arguments.count; i++) {
        const struct value *argument = &call->arguments[i];
        if (call->call->call.arguments.items[i]->type->kind != TYPE_POINTER)
            continue;
        if (!argument->has_bases)
            return ", MC_ANY_POINTER";
        for (int b = 0; b < argument->base_count; b++) {
            struct base base = argument->bases[b];
            if (base.variable && !may_be_on_device(loop, base.variable))
                continue;
            if (base.rows || !base.text)
                return ", MC_ANY_POINTER";
            text_print(&list, ", (long)%s", base.text);
        }
    }
    return text_string(&list);
}

/* Each argument after a comma, 0 for all but pointers; null if a pointer differs between calls. */
static const char *fixed_pointers_text(const struct quiet_loop *loop,
                                       const struct outside_call *call)
{
    struct text list = {.arena = loop->arena};
    for (int i = 0; i < call->call->call.arguments.count; i++) {
        const struct value *argument = &call->arguments[i];
        const struct base base = argument->bases[0];
        if (call->call->call.arguments.items[i]->type->kind != TYPE_POINTER)
            text_print(&list, ", 0");
        else if (argument->base_count == 1 && affine_is_fixed(&argument->number) && base.text &&
                 !base.rows)
            text_print(&list, ", (long)MC_AT(%s, %s)", base.text,
                       amount_text(loop->arena, argument->number.start));
        else
            return NULL;
    }
    return text_string(&list);
}

static const char *preparation(const struct quiet_loop *loop, const struct outside_call *call)
{
    struct arena *arena = loop->arena;
    const struct symbol *named = expr_called_function(call->call);
    const char *manner = manner_text(loop, call), *trips = trips_text(loop, call);
    const char *text =
        arena_format(arena, "MC_PREPARE(%s, %s%s)", manner, trips, pointers_text(loop, call));
    const char *fixed = named ? fixed_pointers_text(loop, call) : NULL;
    if (fixed && !(loop->effects.stored & HOLDS_POINTERS))
        text = arena_format(arena, "(%s ||\n     (%s && MC_PREPARE_BY(%s, %s%s)))", text,
                            no_callee_is(loop, "MC_STORES_POINTERS"), named->name, trips, fixed);
    if (!is_sure_call(loop, call))
        text = arena_format(arena, "MC_IS_KNOWN_OR_FREE(%s) && %s", manner, text);
    return call->condition ? arena_format(arena, "(!(%s) || (%s))", call->condition, text) : text;
}

/* All that is evaluated in front of the loop, given these effects. */
static const char *formulas(const struct quiet_loop *loop, const struct effects *effects)
{
    string_list parts = guard_calls(loop->arena, effects, false);
    VEC_EACH (call, effects->calls)
        VEC_PUSH(loop->arena, parts, preparation(loop, call));
    return join_calls(loop->arena, parts, ";");
}

/* The stores that no callee may make, since some formula relies on there being none. */
static const char *forbidden_stores(const struct quiet_loop *loop)
{
    const char *plain = formulas(loop, &loop->effects);
    struct text flags = {.arena = loop->arena};
    for (unsigned holds = HOLDS_INTEGERS; holds <= HOLDS_POINTERS; holds++) {
        struct effects disturbed =
            own_effects(loop->program, loop->function, loop->stmt, loop->own_reach, holds);
        if (strcmp(plain, formulas(loop, &disturbed)) != 0)
            text_print(&flags, " | MC_STORES_%s",
                       holds == HOLDS_INTEGERS ? "INTEGERS" : "POINTERS");
    }
    return text_string(&flags);
}

static void add_cost_test(struct quiet_loop *loop, enum use use, const char *pointer)
{
    const struct affine *trips = &loop->effects.trips;
    add_test(loop, cost_test(loop->arena, use, pointer,
                             trips->is_known ? amount_text(loop->arena, trips->start) : "0"));
}

/* Guards in place would move only what is touched. Vaguer ones must not move far more. */
static void add_cost_tests(struct quiet_loop *loop)
{
    if (loop->effects.everything != USE_NONE)
        add_cost_test(loop, loop->effects.everything, "MC_ANY_POINTER");
    /* A loop that is not counted is taken to walk its arrays. */
    if (!loop->effects.trips.is_known || loop->effects.has_uncounted_loop)
        return;
    VEC_EACH (touch, loop->effects.touches)
        if (!touch->offset.is_known && !touch->base.rows &&
            (touch->may_stray || touch->base.variable))
            add_cost_test(loop, touch->use, touch->base.text);
}

/* Those that move nothing come first. */
static void find_tests(struct quiet_loop *loop)
{
    const char *stores = loop->effects.calls.count > 0 ? forbidden_stores(loop) : "";
    VEC_EACH (call, loop->effects.calls) {
        bool may_share_statics = *stores && !expr_called_function(call->call);
        add_test(loop,
                 arena_format(loop->arena, "!(%s & (MC_MAY_LAUNCH%s%s))", manner_text(loop, call),
                              stores, may_share_statics ? " | MC_STORES_STATICS" : ""));
    }
    if (loop->is_copied)
        add_cost_tests(loop);
    VEC_EACH (call, loop->effects.calls)
        list_add_once(loop->arena,
                      !loop->is_copied || is_sure_call(loop, call) ? &loop->tests
                                                                   : &loop->bare_tests,
                      preparation(loop, call));
}

bool analyse_quiet_loop(struct quiet_loop *loop, const struct host_function *function)
{
    const struct stmt *stmt = loop->stmt;
    if (!stmt_is_loop(stmt) || is_jumped_into(function, stmt->tokens))
        return false;
    loop->program = loop->twins->program;
    loop->arena = loop->program->unit->arena;
    loop->function = loop->surveyed = function->symbol;
    walk_stmt(&(struct visitor){survey_expr, survey_stmt, loop}, stmt);
    if (loop->own_reach & REACH_ANYWHERE)
        return false;
    loop->effects = own_effects(loop->program, loop->function, stmt, loop->own_reach, 0);
    /* Then the interpreter stopped, and may not have seen every call. */
    if (loop->effects.everything == USE_WRITE)
        return false;
    find_tests(loop);
    return loop->tests.count > 0;
}
