#include "codegen/host/movement.h"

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

static void explain_use(struct movement *movement, struct loc loc, enum use use, const char *what)
{
    if (use == USE_READ)
        say(movement, loc, "the host reads %s, which comes home if a loop wrote it", what);
    else if (use == USE_KEEP)
        say(movement, loc, "the C library keeps a pointer into %s, so it is copied at every launch",
            what);
    else
        say(movement, loc, "the host writes %s, which is uploaded again when a loop needs it",
            what);
}

void explain_access(struct movement *movement, const struct expr *lvalue, enum use use)
{
    const char *text = expr_text(movement->program->unit, lvalue);
    explain_use(movement, lvalue->loc, use, arena_format(movement->out->arena, "'%s'", text));
}

void explain_effects(struct movement *movement, struct loc loc, const struct effects *effects)
{
    struct arena *arena = movement->out->arena;
    if (effects->everything_loc.file)
        say(movement, loc,
            "everything comes home%s, since the pointer on line %d may point anywhere",
            effects->everything == USE_WRITE ? " and is uploaded again" : "",
            effects->everything_loc.line);
    else if (effects->reach & REACH_THREADS)
        say(movement, loc, "everything comes home, since another thread may be waiting for it");
    VEC_EACH (touch, effects->touches) {
        if (touch->use <= effects->everything)
            continue;
        const char *name = touch->base.variable ? touch->base.variable->name : touch->base.text;
        bool is_generated = strncasecmp(name, "mc_", strlen("mc_")) == 0;
        explain_use(movement, loc, touch->use,
                    arena_format(arena, "%s of %s", touch->offset.is_known ? "part" : "all",
                                 is_generated ? "an array" : arena_format(arena, "'%s'", name)));
    }
    if (effects->reach & REACH_CLOCK)
        say(movement, loc, "the host waits for the device, to read a clock");
}

void explain_call(struct movement *movement, const struct expr *call)
{
    struct callee callee = find_callee(movement->program, call);
    const char *name = expr_text(movement->program->unit, call->call.callee);
    if (callee.kind == CALLEE_EXTERNAL) {
        say(movement, call->loc, "everything comes home before '%s', unless mesicc compiled it",
            name);
    } else if (callee.kind == CALLEE_UNKNOWN) {
        say(movement, call->loc, "everything comes home before '%s', which may touch anything",
            name);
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
        "everything comes home when '%s' returns through a pointer or to code that mesicc did not "
        "compile",
        function->name);
}
