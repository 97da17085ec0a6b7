#include "rt/queues/launches.h"

#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/cost.h"
#include "rt/launch/shape.h"
#include "rt/profile/profile.h"
#include "rt/session/session.h"

enum { THREADS_TO_FILL_UNIT = 256 };

static void add_use(struct mc_task *task, struct mc_history *of, struct mc_span span, bool writes)
{
    if (!mc_is_empty(span))
        task->uses[task->use_count++] = (struct mc_task_use){of, span, writes};
}

void mc_task_uses_all(struct mc_task *task, struct mc_buffer *buffer, bool writes)
{
    if (buffer)
        add_use(task, &buffer->history, (struct mc_span){0, buffer->bytes}, writes);
}

static void add_array(struct mc_task *task, const struct mc_region *region)
{
    if (region->table) {
        mc_task_uses_all(task, region->table->pool, !mc_is_empty(region->written));
        mc_task_uses_all(task, region->table->links, false);
    } else if (region->mirror) {
        struct mc_history *history = &region->mirror->buffer->history;
        long shift = mc_device_offset(region->mirror, 0);
        if (!mc_same_span(region->span, region->written))
            add_use(task, history, mc_shift(region->span, shift), false);
        add_use(task, history, mc_shift(region->written, shift), true);
    }
}

/* Kernels that compete for the cores would each be charged for the other's time. So while they are
 * being timed, the cores count as a buffer, which a launch writes if it could fill them. */
static void add_cores(struct mc_task *task, const struct mc_launch *launch)
{
    static struct mc_history cores[MC_MAX_DEVICES];
    double threads = (double)mc_iteration_count(launch->levels, launch->level_count);
    bool may_fill = threads >= (double)task->device->limits.units * THREADS_TO_FILL_UNIT;
    /* The iterations of an inner loop may be spread over threads too. */
    for (int k = 0; k < launch->loop->kernel_count; k++)
        may_fill |= launch->loop->kernels[k].lanes > 1;
    add_use(task, &cores[mc_device_number(task->device)], (struct mc_span){0, 1}, may_fill);
}

struct mc_task mc_task_of_job(const struct mc_job *job, struct mc_task_use *uses)
{
    const struct mc_launch *launch = job->launch;
    struct mc_task task = {
        job->device, MC_TASK_COMPUTE, !mc_is_brief_on_device(launch), uses, 0, 0};
    for (int a = 0; a < launch->array_count; a++)
        add_array(&task, &job->regions[a]);
    if (mc_is_profiling())
        add_cores(&task, launch);
    return task;
}
