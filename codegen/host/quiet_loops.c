#include "codegen/host/quiet_loops.h"

#include "analysis/host/escape.h"
#include "codegen/host/guard_calls.h"
#include "parser/walk.h"

#include <string.h>

enum { LONGEST_COPY = 600 }; /* In tokens. In a longer loop the guards are lost among the rest. */

struct quiet_loop {
    struct arena *arena;
    const struct host_program *program;
    const struct symbol *function;
    const struct stmt *stmt;
    bool is_copied;

    unsigned own_reach; /* Without its outside calls. */
    bool is_unique;     /* It holds something of which there cannot be two, like a label. */
    bool has_jumps;     /* So no call is sure to be made. */
    struct effects effects;
    string_list tests;
};

/* ---- Whether it suits */

static bool survey_expr(struct expr *expr, void *context)
{
    struct quiet_loop *loop = context;
    const struct expr *target = changed_lvalue(expr);
    if (target)
        loop->own_reach |= store_reach(target);
    if (expr->kind != EXPR_CALL)
        return true;
    enum callee_kind kind = find_callee(loop->program, expr).kind;
    if (kind != CALLEE_EXTERNAL && kind != CALLEE_POINTER)
        loop->own_reach |= callee_reach(loop->program, expr);
    return true;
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
    loop->has_jumps |= stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
                       stmt->kind == STMT_RETURN || stmt->kind == STMT_GOTO;
    return true;
}

static bool is_sure(const struct quiet_loop *loop, const struct outside_call *call)
{
    return call->trips.is_known && !loop->has_jumps;
}

/* ---- The tests */

static void add_test(struct quiet_loop *loop, const char *test)
{
    VEC_EACH (known, loop->tests)
        if (strcmp(*known, test) == 0)
            return;
    VEC_PUSH(loop->arena, loop->tests, test);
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

static const char *trips_text(const struct quiet_loop *loop, const struct outside_call *call)
{
    return is_sure(loop, call) ? amount_text(loop->arena, call->trips.start) : "0";
}

static bool may_be_on_device(const struct quiet_loop *loop, const struct symbol *variable)
{
    bool is_new = variable->storage == STORAGE_AUTOMATIC && variable->owner == loop->function &&
                  variable->token > loop->stmt->tokens.first;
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

static const char *preparation(const struct quiet_loop *loop, const struct outside_call *call)
{
    return arena_format(loop->arena, "MC_PREPARE(%s, %s%s)", manner_text(loop, call),
                        trips_text(loop, call), pointers_text(loop, call));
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
    add_test(loop, arena_format(loop->arena, "MC_AFFORDS(%s, %s, %s)",
                                use == USE_READ ? "MC_HOST_READS" : "MC_HOST_WRITES", pointer,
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
        if (!loop->is_copied || is_sure(loop, call))
            add_test(loop, preparation(loop, call));
}

/* ---- The copy */

/* A call that may never be made is not prepared for, so it keeps its guard. */
static void guard_unsure_calls(struct rewrite *rewrite, const void *context)
{
    const struct quiet_loop *loop = context;
    struct table done = {0};
    VEC_EACH (call, loop->effects.calls) {
        if (is_sure(loop, call) || table_get(&done, call->call))
            continue;
        table_put(loop->arena, &done, call->call, call);
        const struct symbol *named = expr_called_function(call->call);
        struct token_range callee = call->call->call.callee->tokens;
        if (named)
            rewrite_replace(rewrite, callee, arena_format(loop->arena, "MC_CALL(%s)", named->name));
        else
            rewrite_wrap(rewrite, callee, "MC_CALL_QUIET(", ")");
    }
}

/* ---- The alternative */

/* Returns whether guards in front can cover the loop, given quiet callees. */
static bool analyse(struct quiet_loop *loop, const struct host_function *function)
{
    const struct stmt *stmt = loop->stmt;
    if (!is_loop_statement(stmt) || is_jumped_into(function, stmt->tokens))
        return false;
    loop->arena = loop->program->unit->arena;
    loop->function = function->symbol;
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

static const char *alternative(const struct quiet_loop *loop, const char *copy)
{
    struct text out = {.arena = loop->arena};
    for (int i = 0; i < loop->tests.count; i++)
        text_print(&out, "%s%s", i > 0 ? " &&\n    " : "if (", loop->tests.items[i]);
    text_print(&out, ") {\n%s%s%s} else ",
               join_calls(loop->arena, guard_calls(loop->arena, &loop->effects, false), ";\n"),
               copy, *copy ? "\n" : "");
    return text_string(&out);
}

const char *unguarded_copy(struct rewrite *rewrite, const struct host_program *program,
                           const struct host_function *function, const struct stmt *stmt)
{
    struct quiet_loop loop = {.program = program, .stmt = stmt, .is_copied = true};
    if (stmt->tokens.last - stmt->tokens.first > LONGEST_COPY || !analyse(&loop, function) ||
        loop.is_unique)
        return NULL;
    bool is_sparse = loop.effects.calls.count == 0 && loop.effects.trips.is_known &&
                     !loop.effects.has_uncounted_loop;
    if (!is_sparse && !(stmt_reach(program, stmt) & REACH_LAUNCH))
        return NULL;
    const char *copy = rewrite_copy(rewrite, stmt->tokens, guard_unsure_calls, &loop);
    return copy ? alternative(&loop, copy) : NULL;
}

const char *quiet_guards(const struct host_program *program, const struct host_function *function,
                         const struct stmt *stmt)
{
    struct quiet_loop loop = {.program = program, .stmt = stmt};
    return analyse(&loop, function) ? alternative(&loop, "") : NULL;
}
