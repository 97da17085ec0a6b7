#include "rt/tune/choice.h"

#include <string.h>

#include "rt/launch/shape.h"
#include "rt/session/session.h"

struct mc_tuning_trial mc_tuning_trial;

static long iterations; /* Of the whole launch, which is what was tuned. */

static bool is_for(const struct mc_tuning *tuning, const struct mc_device *device)
{
    return !tuning->model || (strcmp(tuning->backend, device->ops->name) == 0 &&
                              strcmp(tuning->model, device->model.name) == 0);
}

bool mc_is_eligible(const struct mc_device *device, const struct mc_loop *loop, int kernel)
{
    if (mc_tuning_trial.kernel)
        return mc_tuning_trial.kernel == &loop->kernels[kernel] || kernel == loop->kernel_count - 1;
    if (!(loop->kernels[kernel].flags & MC_KERNEL_TUNED))
        return true;
    for (int t = 0; t < loop->tuning_count; t++) {
        const struct mc_tuning *tuning = &loop->tunings[t];
        if (tuning->kernel == kernel && iterations >= tuning->fewest &&
            iterations <= tuning->most && is_for(tuning, device))
            return true;
    }
    return false;
}

void mc_consult_tunings(const struct mc_launch *launch)
{
    static bool has_warned;
    const struct mc_loop *loop = launch->loop;
    iterations = mc_iteration_count(launch->levels, launch->level_count);
    if (has_warned || !loop->tunings[0].model)
        return;
    MC_EACH_DEVICE (device)
        for (int t = 0; t < loop->tuning_count; t++)
            if (is_for(&loop->tunings[t], device))
                return;
    has_warned = true;
    mc_warn("this loop was tuned for another device, %s (%s), so it gets the default plan on %s",
            loop->tunings[0].model, loop->tunings[0].backend,
            mc_has_accelerator() ? mc_devices[0].model.name : "CPU threads");
}
