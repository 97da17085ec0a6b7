#include "analysis/host/manner.h"

enum { LONGEST_ACCESSOR = 400 }; /* In tokens. */

static bool is_through_argument(const struct symbol *function, const struct touch *touch)
{
    VEC_EACH (parameter, function->parameters)
        if (base_equal(touch->base, (struct base){.text = (*parameter)->name}))
            return touch->use != USE_KEEP;
    return false;
}

static bool touches_only_arguments(const struct symbol *function, const struct effects *effects)
{
    VEC_EACH (touch, effects->touches)
        if (!is_through_argument(function, touch))
            return false;
    return !effects->reach && effects->everything == USE_NONE;
}

struct manner find_manner(const struct host_program *program, const struct host_function *function)
{
    if (function->reach & REACH_LAUNCH)
        return (struct manner){.may_launch = true};
    struct effects effects = body_effects(program, function->symbol);
    struct manner manner = {.stored = effects.stored, .stores_statics = effects.stores_statics};
    if (function->guards_itself)
        return manner;
    manner.touches_data = effects.touches.count > 0 || effects.everything != USE_NONE;
    manner.needs_entry = !touches_only_arguments(function->symbol, &effects);
    VEC_EACH (touch, effects.touches)
        if (!manner.needs_entry && manner.arguments != USE_WRITE)
            manner.arguments = touch->use == USE_READ ? USE_READ : USE_WRITE;
    return manner;
}

bool is_accessor(const struct host_program *program, const struct symbol *function)
{
    if (function->body->tokens.last - function->body->tokens.first > LONGEST_ACCESSOR)
        return false;
    struct effects effects = body_effects(program, function);
    VEC_EACH (touch, effects.touches)
        if (!affine_is_fixed(&touch->offset) || touch->size.text)
            return false;
    return effects.touches.count > 0 && touches_only_arguments(function, &effects);
}
