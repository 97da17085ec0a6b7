#include "rt/stream/stream.h"

#include <stdio.h>

#include "rt/data/capacity.h"
#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/part.h"
#include "rt/launch/workspace.h"
#include "rt/process/threads.h"
#include "rt/stream/pipeline.h"

enum { ATTEMPTS = 4 }; /* Each asks for half the memory of the one before. */

struct attempt {
    struct mc_run run;
    struct mc_job *job;
    struct mc_record **record;
    long budget;
    struct mc_need least; /* Of the plans that needed more. */
};

static bool first_piece_fills_device(const struct mc_plan *plan, int kernel)
{
    struct mc_job *piece = mc_piece_at(plan, 0, true);
    struct mc_shape shape = *plan->shape;
    shape.levels = mc_levels_of(piece->launch, kernel);
    bool fills = mc_fills_device(&shape, &piece->device->limits);
    mc_free_part(piece);
    return fills;
}

/* Returns false if the kernel has no plan, and otherwise sets what came of running it. */
static bool try_kernel(struct attempt *attempt, int kernel, bool overlaps, enum mc_status *status)
{
    const struct mc_job *job = attempt->job;
    struct mc_run run = attempt->run;
    if (!mc_try_kernel(&run, kernel))
        return false;
    struct mc_bundle bundles[job->launch->array_count + 1];
    struct mc_room rooms[job->launch->array_count + 1];
    struct mc_job *whole = mc_regrid(job, kernel);
    /* The parts of a shared loop keep apart by the launch's spans, not by a kernel's own. */
    bool has_other_writers =
        mc_other_threads_run() || (mc_shared_writes && job->launch->choices[kernel].accesses);
    mc_find_bundles(whole, run.arrays_overlap, has_other_writers, bundles);
    struct mc_plan plan = {.whole = whole,
                           .bundles = bundles,
                           .shape = &run.shape,
                           .is_plain = kernel == job->launch->loop->kernel_count - 1,
                           .overlaps = overlaps,
                           .workspace = mc_workspace_bytes(&run),
                           .rooms = rooms};
    bool has_plan = mc_find_plan(&plan, attempt->budget, job->device->limits.units);
    if (!has_plan)
        attempt->least = mc_lesser_need(attempt->least, plan.need);
    has_plan = has_plan && (plan.is_plain || first_piece_fills_device(&plan, kernel));
    if (has_plan)
        *status = mc_run_plan(&plan, run, kernel, attempt->job, attempt->record);
    mc_free_part(whole);
    return has_plan;
}

/* The best kernel whose copies can overlap it; else the best that fits at all. */
static bool try_kernels(struct attempt *attempt, enum mc_status *status)
{
    for (int overlaps = 1; overlaps >= 0; overlaps--)
        for (int k = 0; k < attempt->job->launch->loop->kernel_count; k++)
            if (try_kernel(attempt, k, overlaps, status))
                return true;
    return false;
}

static bool refuse(struct mc_job *job, struct mc_need least, long capacity)
{
    const char *limit = capacity == mc_memory_cap() ? "MC_DEVICE_MEM allows" : "the device has";
    char cause[128] = "";
    if (least.culprit >= 0)
        snprintf(cause, sizeof cause, ", since each piece may touch all of '%s'",
                 job->launch->arrays[least.culprit].name);
    if (least.bytes == MC_FAR)
        return mc_refuse(job, "its data does not fit the device, whose driver refuses the memory");
    return mc_refuse(job,
                     "its data does not fit the device and cannot be cut small enough%s: it needs "
                     "%ld bytes at once, and %s %ld%s",
                     cause, least.bytes, limit, capacity,
                     least.bytes <= capacity ? ", of which its driver refuses part" : "");
}

bool mc_stream_job(struct mc_run run, struct mc_job *job, struct mc_record **record)
{
    mc_release_workspace(job->device);
    mc_forget_idle_tables();
    long capacity = mc_measure_capacity(job->device);
    struct attempt attempt = {run, job, record, capacity, {MC_FAR, -1}};
    /* A driver may refuse what it seems to have: one large buffer, or memory that others take. */
    enum mc_status status = MC_MISSING;
    for (int left = ATTEMPTS; left > 0 && status == MC_MISSING; left--, attempt.budget /= 2)
        if (!try_kernels(&attempt, &status))
            break;
    return status == MC_MISSING ? refuse(job, attempt.least, capacity) : status == MC_OK;
}
