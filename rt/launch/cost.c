/* Whether to move is the problem of renting or buying. Each run on the host loses a little time;
 * when the losses add up to the price of the move, the loop moves. However often it turns out to
 * run, that costs at most twice what foresight would have. */
#include "rt/launch/cost.h"

#include <omp.h>

#include "rt/data/mirror.h"
#include "rt/launch/shape.h"
#include "rt/session/early_start.h"
#include "rt/session/session.h"

/* In seconds. */
static const double HOST_OPERATION = 0.25e-9, TEAM_START = 3e-6;
static const double DEVICE_OPERATION = 1e-12, DEVICE_THREAD_OPERATION = 2e-9, LAUNCH = 4e-6;
static const double COPY = 10e-6, COPIED_BYTE = 50e-12, DEVICE_START = 0.1;
static const double LONGEST_TINY = 10e-6, LONGEST_SMALL = 1e-3; /* On one thread. */

/* A small loop gains little from more threads than these. */
enum { USEFUL_THREADS = 4 };

static double operations_of(const struct mc_launch *launch)
{
    return launch->operations * (double)mc_iteration_count(launch->levels, launch->level_count);
}

static double serial_seconds(const struct mc_launch *launch)
{
    return operations_of(launch) * HOST_OPERATION;
}

static double kernel_seconds(const struct mc_launch *launch)
{
    return operations_of(launch) * DEVICE_OPERATION + launch->operations * DEVICE_THREAD_OPERATION;
}

bool mc_is_brief_on_device(const struct mc_launch *launch)
{
    return launch->operations > 0 && kernel_seconds(launch) < 2 * LAUNCH;
}

bool mc_is_small(const struct mc_launch *launch)
{
    if (launch->loop->placement == MC_ON_GPU || mc_device_is_requested())
        return false;
    if (launch->declined)
        return true;
    if (launch->operations > 0)
        return serial_seconds(launch) < LONGEST_SMALL;
    return launch->level_count > 0 && mc_iteration_count(launch->levels, launch->level_count) == 0;
}

bool mc_is_tiny(const struct mc_launch *launch)
{
    return serial_seconds(launch) < LONGEST_TINY;
}

/* What one run would gain on a device that had its arrays. */
static double gain_of(const struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    double host = serial_seconds(launch), device = LAUNCH + kernel_seconds(launch);
    if (!mc_is_tiny(launch))
        host = TEAM_START + host / (double)mc_min(omp_get_max_threads(), USEFUL_THREADS);
    for (int a = 0; a < launch->array_count; a++)
        device += mc_array_is(job, a, MC_ARRAY_VARIABLE) ? 2 * COPY : 0;
    return host - device;
}

/* Whether running on the host would fetch its data, or spoil a large copy. Where it is not known
 * what the loop touches, any data on a device may be its own. */
static bool has_data_on_device(const struct mc_job *job)
{
    if (!mc_is_job_known(job))
        return mc_device_has_copy;
    for (int a = 0; a < job->launch->array_count; a++) {
        const struct mc_region *region = &job->regions[a];
        bool writes_much = (double)mc_length(region->written) * COPIED_BYTE > COPY;
        MC_EACH_MIRROR (mirror, region->span)
            if (mirror->is_newer || (mirror->has_copy && writes_much))
                return true;
    }
    return false;
}

static bool is_resident(struct mc_span span)
{
    const struct mc_mirror *mirror = mc_first_mirror(span);
    return mirror && mc_is_empty(mc_ranges_first_out(&mirror->on_device, span));
}

static double copy_seconds(struct mc_span span)
{
    return mc_is_empty(span) ? 0 : COPY + (double)mc_length(span) * COPIED_BYTE;
}

/* Of sending what a device lacks, and one day fetching what the loop writes. */
static double price_of_move(const struct mc_job *job)
{
    if (!mc_is_job_known(job))
        return LONGEST_SMALL;
    double price = 0;
    for (int a = 0; a < job->launch->array_count; a++) {
        const struct mc_region *region = &job->regions[a];
        if (mc_array_is(job, a, MC_ARRAY_VARIABLE | MC_ARRAY_WATCHED))
            continue;
        price += copy_seconds(region->written);
        price += is_resident(region->span) ? 0 : copy_seconds(region->span);
    }
    return price;
}

bool mc_pays_for_device(const struct mc_job *job, double *lost)
{
    static double lost_by_all;
    if (has_data_on_device(job))
        return true;
    double gain = gain_of(job);
    if (gain <= 0)
        return false;
    *lost += gain;
    lost_by_all += gain;
    if (!mc_has_accelerator() && lost_by_all < DEVICE_START) {
        if (lost_by_all > DEVICE_START / 4)
            mc_begin_early_start();
        return false;
    }
    if (*lost < price_of_move(job))
        return false;
    *lost = 0;
    return true;
}
