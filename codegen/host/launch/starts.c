/* Partial results can be joined only where a reduction starts from a value that its updates treat
 * like any other. `found = -1` before `if (c) found = 1` is no such value, nor is a NaN before
 * `if (x > best) best = x`. The launch looks, and runs such a loop serially. */
#include "codegen/host/cpu_loop/bounds.h"
#include "codegen/host/launch/site.h"

/* The macro of rt/mc_rt.h that tells an odd start, or null if there is none. */
static const char *odd_start_test(const struct nest_variable *variable)
{
    if (variable->op == REDUCE_MIN || variable->op == REDUCE_MAX)
        return type_is_floating(variable->element) ? "MC_IS_NAN" : NULL;
    return variable->is_logical && variable->element->kind != TYPE_BOOL ? "MC_IS_NO_TRUTH" : NULL;
}

static const char *odd_start(const struct site *site, const struct nest_variable *variable,
                             const char *test)
{
    struct arena *arena = site->arena;
    const char *name = variable->symbol->name;
    const char *element = plain_type_text(arena, variable->element, "");
    if (type_is_arithmetic(variable->symbol->type))
        return arena_format(arena, "%s(%s)", test, name);
    if (!variable->length)
        return arena_format(arena, "MC_ANY(%s, %s, &%s, (long)sizeof %s)", test, element, name,
                            name);
    return arena_format(arena, "MC_ANY(%s, %s, &%s[%s], (long)(%s) * (long)sizeof *%s)", test,
                        element, name,
                        variable->lower ? expr_text(site->unit, variable->lower) : "0",
                        expr_text(site->unit, variable->length), name);
}

/* One unsigned comparison, which the host compiler cannot find always true or false. */
static const char *is_outside_range(const struct site *site, const struct nest_variable *variable)
{
    const unsigned long below_zero = (unsigned long)-variable->least;
    return arena_format(site->arena, "(unsigned long)%s + %luUL > %luUL", variable->symbol->name,
                        below_zero, below_zero + (unsigned long)variable->greatest);
}

void describe_starts(struct site *site)
{
    struct text choice = {.arena = site->arena};
    VEC_EACH (variable, site->compiled->nest->variables) {
        const char *test = variable->role == ROLE_REDUCTION ? odd_start_test(variable) : NULL;
        if (test)
            text_print(&choice, "%s ? \"'%s' starts as %s\" : ", odd_start(site, variable, test),
                       variable->symbol->name, variable->is_logical ? "neither 0 nor 1" : "NaN");
        if (variable->is_narrowed)
            text_print(&choice,
                       "%s ? \"'%s' starts as a value that its update converts to another\" : ",
                       is_outside_range(site, variable), variable->symbol->name);
    }
    if (choice.length > 0)
        add_field(&site->launch, "odd_start",
                  arena_format(site->arena, NEST_COUNT " <= 0 ? 0 : %s0", text_string(&choice)));
}
