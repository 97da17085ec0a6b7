#include "codegen/host/guards/quiet_loops.h"

#include "codegen/host/guards/hoisted.h"
#include "codegen/host/guards/quiet_tests.h"

/* ---- The copies */

struct copy {
    struct call_editor editor;
    const struct stmt *stmt; /* What is copied: one of these two. */
    const struct expr *expr;
    bool drops_start;   /* Of a `for`. */
    const char *ending; /* Or null: a statement that follows each trip. */
};

static void edit_copy(struct rewrite *rewrite, void *context)
{
    struct copy *copy = context;
    const struct stmt *stmt = copy->stmt;
    edit_calls_in_expr(&copy->editor, copy->expr);
    edit_calls_in_stmt(&copy->editor, stmt);
    if (copy->drops_start)
        rewrite_replace(rewrite, stmt->loop.init->tokens, ";");
    if (copy->ending)
        rewrite_wrap(rewrite, stmt->loop.body->tokens, "{\n", copy->ending);
}

static const char *copy_text(const struct quiet_loop *loop, enum caution caution, struct copy copy)
{
    copy.editor =
        (struct call_editor){.twins = loop->twins, .caller = loop->function, .caution = caution};
    VEC_EACH (call, loop->effects.calls)
        if (is_sure_call(loop, call))
            table_put(loop->arena, &copy.editor.settled, call->call, call);
    /* A helper that calls itself may reach one call in both ways. */
    VEC_EACH (call, loop->effects.calls)
        if (!is_sure_call(loop, call))
            table_put(loop->arena, &copy.editor.settled, call->call, NULL);
    return rewrite_copy(loop->twins->unguarded, copy.stmt ? copy.stmt->tokens : copy.expr->tokens,
                        edit_copy, &copy);
}

/* What leads from the end of a wary trip to the bare loop. */
static const char *handover(const struct quiet_loop *loop)
{
    const struct stmt *stmt = loop->stmt;
    const struct expr *next = stmt->kind == STMT_DO ? stmt->loop.condition : stmt->loop.step;
    struct text out = {.arena = loop->arena};
    text_line(&out, "\nif (mc_take_note(mc_left) && %s) {", no_callee_is(loop, "MC_NEEDS_ENTRY"));
    if (next)
        text_line(&out, stmt->kind == STMT_DO ? "mc_is_bare = !!(%s);" : "%s;",
                  copy_text(loop, WARY, (struct copy){.expr = next}));
    text_print(&out, "%sbreak;\n}\n}", stmt->kind == STMT_DO ? "" : "mc_is_bare = 1;\n");
    return text_string(&out);
}

/* Unknown code that may never be called is not prepared for. The loop starts with a guard on each
 * such call, and goes on without once the first has emptied the device. */
static const char *wary_then_bare(const struct quiet_loop *loop)
{
    const struct stmt *stmt = loop->stmt, *start = stmt->kind == STMT_FOR ? stmt->loop.init : NULL;
    struct text out = {.arena = loop->arena};
    text_line(&out, "int mc_left[1] = {0}, mc_is_bare = %s;",
              text_join(loop->arena, loop->bare_tests, " &&\n    "));
    if (start)
        text_line(&out, "%s", copy_text(loop, WARY, (struct copy){.stmt = start}));
    struct copy rest = {.stmt = stmt, .drops_start = start, .ending = handover(loop)};
    text_line(&out, "if (!mc_is_bare) {\n%s\n}", copy_text(loop, WARY, rest));
    rest.ending = NULL;
    text_print(&out, "if (mc_is_bare) {\n%s\n}", copy_text(loop, BARE, rest));
    return text_string(&out);
}

/* ---- The alternative */

static const char *alternative(const struct quiet_loop *loop, const char *copy)
{
    return arena_format(
        loop->arena, "if (%s) {\n%s%s%s} else ", text_join(loop->arena, loop->tests, " &&\n    "),
        join_calls(loop->arena, guard_calls(loop->arena, &loop->effects, false), ";\n"), copy,
        *copy ? "\n" : "");
}

const char *unguarded_copy(struct twins *twins, const struct host_function *function,
                           const struct stmt *stmt)
{
    struct quiet_loop loop = {.twins = twins, .stmt = stmt, .is_copied = true};
    if (!stmt_is_loop(stmt) || !rewrite_can_copy(twins->unguarded, stmt->tokens) ||
        !analyse_quiet_loop(&loop, function) || loop.is_unique)
        return NULL;
    bool is_sparse = loop.effects.calls.count == 0 && loop.effects.trips.is_known &&
                     !loop.effects.has_uncounted_loop;
    if (!is_sparse && !(stmt_reach(twins->program, stmt) & REACH_LAUNCH))
        return NULL;
    if (loop.bare_tests.count == 0)
        return alternative(&loop, copy_text(&loop, BARE, (struct copy){.stmt = stmt}));
    return loop.has_late_helper ? NULL : alternative(&loop, wary_then_bare(&loop));
}

const char *quiet_guards(struct twins *twins, const struct host_function *function,
                         const struct stmt *stmt)
{
    struct quiet_loop loop = {.twins = twins, .stmt = stmt};
    return analyse_quiet_loop(&loop, function) ? alternative(&loop, "") : NULL;
}
