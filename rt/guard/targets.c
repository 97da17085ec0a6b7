/* Calls through pointers: finds what mesicc knows of the function (rt/mc_calls.h). */
#include "rt/support/base.h"

extern const struct mc_target __start_mc_targets[] __attribute__((weak, visibility("hidden")));
extern const struct mc_target __stop_mc_targets[] __attribute__((weak, visibility("hidden")));

/* Null for unknown code. */
static const struct mc_target *target_at(mc_function function)
{
    for (const struct mc_target *each = __start_mc_targets; each != __stop_mc_targets; each++)
        if (each->function == function && each->manner)
            return each;
    return NULL;
}

int mc_find_manner(mc_function function)
{
    if (function) {
        const struct mc_target *target = target_at(function);
        return target ? *target->manner : MC_IS_UNKNOWN;
    }
    int worst = MC_IS_UNKNOWN;
    for (const struct mc_target *each = __start_mc_targets; each != __stop_mc_targets; each++)
        worst |= each->manner ? *each->manner : 0;
    return worst;
}

mc_function mc_find_entry(mc_function function, int forbidden)
{
    const struct mc_target *target = target_at(function);
    if (target && !(*target->manner & forbidden))
        return target->entry;
    if (forbidden)
        mc_unknown_code();
    else
        mc_hand_over();
    return function;
}
