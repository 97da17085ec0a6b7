#include "analysis/host/manner.h"

enum { LONGEST_ACCESSOR = 400 }; /* In tokens. */

static bool is_through_argument(const struct symbol *function, const struct touch *touch)
{
    VEC_EACH (parameter, function->parameters)
        if (base_equal(touch->base, (struct base){.text = (*parameter)->name}))
            return true;
    return false;
}

struct manner find_manner(const struct host_program *program, const struct host_function *function)
{
    if (function->reach & REACH_LAUNCH)
        return (struct manner){.may_launch = true};
    struct effects effects = body_effects(program, function->symbol);
    struct manner manner = {
        .stored = effects.stored | (effects.stored_in_statics & HOLDS_POINTERS),
        .stores_statics = effects.stored_in_statics != 0,
    };
    if (function->guards_itself)
        return manner;
    manner.touches_data = effects.touches.count > 0 || effects.everything != USE_NONE;
    manner.needs_entry = effects.reach != 0;
    if (manner.needs_entry)
        return manner;
    manner.use = effects.everything;
    manner.reaches_further = effects.everything != USE_NONE;
    VEC_EACH (touch, effects.touches) {
        manner.reaches_further |= !is_through_argument(function->symbol, touch);
        if (manner.use != USE_WRITE)
            manner.use = touch->use == USE_READ ? USE_READ : USE_WRITE;
    }
    return manner;
}

bool is_accessor(const struct host_program *program, const struct symbol *function)
{
    if (function->body->tokens.last - function->body->tokens.first > LONGEST_ACCESSOR)
        return false;
    struct effects effects = body_effects(program, function);
    VEC_EACH (touch, effects.touches)
        if (!affine_is_fixed(&touch->offset) || touch->size.text || touch->base.rows)
            return false;
    return effects.touches.count > 0 && effects.everything == USE_NONE && !effects.reach;
}
