#include "codegen/host/guards/lengths.h"

#include "codegen/host/guards/hoisted.h"

static string_list length_guards(const struct host_program *program,
                                 const struct host_function *function, const struct expr *length)
{
    struct arena *arena = program->unit->arena;
    struct effects effects = length_effects(program, function->symbol, length);
    /* The guards of boxes and of rows hold compound literals, which must be constant here. */
    VEC_EACH (touch, effects.touches)
        if (touch->base.rows || (touch->offset.is_known && touch->offset.term_count > 0))
            effects.everything = USE_WRITE;
    string_list calls = guard_calls(arena, &effects, false);
    /* What the function's caller has said does not hold for a callee here. */
    if (effects.reach & REACH_LAUNCH)
        VEC_PUSH(arena, calls, "MC_CALLER_IS_KNOWN = 0");
    return calls;
}

bool has_plain_lengths(const struct host_program *program, const struct host_function *function)
{
    VEC_EACH (length, function->lengths)
        if (expr_has_side_effects(*length) || length_guards(program, function, *length).count > 0)
            return false;
    return true;
}

void guard_lengths(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function, const char *condition)
{
    struct arena *arena = program->unit->arena;
    VEC_EACH (length, function->lengths) {
        const string_list calls = length_guards(program, function, *length);
        if (calls.count == 0)
            continue;
        const char *guards = text_join(arena, calls, ", ");
        if (condition)
            guards = arena_format(arena, "%s ? (void)(%s) : (void)0", condition, guards);
        rewrite_wrap(rewrite, (*length)->tokens, arena_format(arena, "(%s, ", guards), ")");
    }
}
