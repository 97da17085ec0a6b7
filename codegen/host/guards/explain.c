#include "codegen/host/guards/explain.h"

#include "parser/walk.h"

#include <string.h>

/* Returns whether the line is new. */
static bool say(struct movement *movement, struct loc loc, const char *format, ...)
    PRINTF_LIKE(3, 4);

static bool say(struct movement *movement, struct loc loc, const char *format, ...)
{
    struct arena *arena = movement->out->arena;
    va_list values;
    va_start(values, format);
    const char *words = arena_vformat(arena, format, values);
    va_end(values);
    const char *line = arena_format(arena, "%s:%d: %s", loc.file->name, loc.line, words);
    if (table_get_text(&movement->said, line, strlen(line)))
        return false;
    table_put_text(arena, &movement->said, line, strlen(line), line);
    text_line(movement->out, "%s", line);
    return true;
}

/* The loop that launches, and runs the current statement at every step; or null. */
static const struct stmt *time_loop(const struct movement *movement)
{
    const struct stmt *around = movement->stmt ? movement->stmt->parent : NULL;
    for (; around && around->kind != STMT_IF; around = around->parent)
        if (stmt_is_loop(around) && stmt_reach(movement->program, around) & REACH_LAUNCH)
            return around;
    return NULL;
}

static void advise_in_time_loop(struct movement *movement, const char *remedy)
{
    const struct stmt *loop = time_loop(movement);
    if (loop)
        text_line(movement->out,
                  "    advice: that is at every step of the loop of line %d.\n    %s",
                  loop->loc.line, remedy);
}

static void explain_use(struct movement *movement, struct loc loc, enum use use, const char *what)
{
    if (use == USE_READ)
        say(movement, loc, "the host reads %s, which comes home if a loop wrote it", what);
    else
        say(movement, loc, "the host writes %s, which is uploaded again when a loop needs it",
            what);
}

/* A member such as `grid->n` is guarded too, but a loop seldom writes one. */
static bool is_worth_a_line(const struct expr *cause)
{
    if (cause->kind != EXPR_MEMBER)
        return true;
    while (cause->kind == EXPR_MEMBER)
        cause = cause->member.base;
    return cause->kind == EXPR_INDEX;
}

static void explain_cause(struct movement *movement, struct loc loc, enum use use,
                          const char *extent, const struct expr *cause)
{
    const char *text = expr_text(movement->program->unit, cause);
    if (is_worth_a_line(cause))
        explain_use(movement, loc, use, arena_format(movement->out->arena, "%s'%s'", extent, text));
}

void explain_access(struct movement *movement, const struct expr *lvalue, enum use use)
{
    explain_cause(movement, lvalue->loc, use, "", lvalue);
}

void explain_effects(struct movement *movement, struct loc loc, const struct effects *effects)
{
    const struct expr *cause = effects->everything_cause;
    const size_t said_before = movement->out->length;
    if (cause)
        say(movement, loc, "everything comes home%s, since '%s' on line %d may be anywhere",
            effects->everything == USE_WRITE ? " and is uploaded again" : "",
            expr_text(movement->program->unit, cause), cause->loc.line);
    else if (effects->reach & REACH_THREADS)
        say(movement, loc, "everything comes home, since another thread may be waiting for it");
    VEC_EACH (touch, effects->touches)
        if (touch->use > effects->everything)
            explain_cause(movement, loc, touch->use,
                          touch->offset.is_known ? "the range of " : "the whole array of ",
                          touch->cause);
    if (movement->out->length > said_before && movement->stmt && stmt_is_loop(movement->stmt) &&
        !(effects->reach & REACH_UNKNOWN))
        advise_in_time_loop(movement, "If this loop can be a parallel loop too, its data stays on "
                                      "the device.");
    if (effects->reach & REACH_CLOCK)
        say(movement, loc, "the host waits for the device, to read a clock");
}

void explain_loan(struct movement *movement, const struct expr *pointer)
{
    say(movement, pointer->loc,
        "the C library keeps the pointer '%s', whose array is copied at every launch",
        expr_text(movement->program->unit, pointer));
}

void explain_call(struct movement *movement, const struct expr *call)
{
    struct callee callee = find_callee(movement->program, call);
    const char *name = expr_text(movement->program->unit, call->call.callee);
    if (is_mc_h_function(movement->program, callee.symbol))
        return;
    if (callee.kind == CALLEE_EXTERNAL) {
        if (say(movement, call->loc, "everything comes home before '%s', unless mesicc compiled it",
                name))
            advise_in_time_loop(movement, "If its file ends in .c, rename that to .mc; if it is a "
                                          "library's, call it less often.");
    } else if (callee.mpi && mpi_has_buffers(callee.mpi)) {
        say(movement, call->loc, "only the bytes of its buffers move for '%s'", name);
    } else if (callee.kind == CALLEE_POINTER) {
        say(movement, call->loc,
            "everything comes home before '%s', unless it points to a function that mesicc "
            "compiled%s",
            name,
            callee_reach(movement->program, call) & REACH_LAUNCH ? ""
                                                                 : " and that launches nothing");
    } else if (callee.kind == CALLEE_UNKNOWN) {
        if (say(movement, call->loc, "everything comes home before '%s', which may touch anything",
                name))
            advise_in_time_loop(movement, "Call it less often, or after the loop.");
    } else if (callee.function && !callee.function->guards_itself &&
               (callee.function->reach & REACH_UNKNOWN)) {
        if (say(movement, call->loc, "everything comes home before '%s', which runs unknown code",
                name))
            explain_unknown_calls(movement, callee.symbol->body);
    }
}

static bool explain_if_call(struct expr *expr, void *context)
{
    if (expr->kind == EXPR_CALL)
        explain_call(context, expr);
    return true;
}

void explain_unknown_calls(struct movement *movement, const struct stmt *stmt)
{
    walk_stmt(&(struct visitor){.expr = explain_if_call, .context = movement}, stmt);
}

void explain_return(struct movement *movement, const struct symbol *function)
{
    say(movement, function->loc,
        "everything comes home when '%s' returns to code that mesicc did not compile",
        function->name);
}
