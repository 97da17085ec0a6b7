#include "rt/launch/dispatch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "rt/check/check.h"
#include "rt/data/capacity.h"
#include "rt/data/mirror.h"
#include "rt/data/residency.h"
#include "rt/launch/arguments.h"
#include "rt/launch/workspace.h"
#include "rt/profile/trace.h"
#include "rt/queues/launches.h"
#include "rt/session/session.h"
#include "rt/stream/stream.h"
#include "rt/tune/choice.h"

/* A combine kernel strides over its grid, so it needs only enough blocks to fill the device. */
enum { COMBINE_BLOCKS_PER_UNIT = 16 };

struct mc_loaded_kernel {
    bool was_tried;
    const char *obstacle; /* Or null. Why the device cannot run it. */
    struct mc_function main, combine;
    struct mc_last_shape last_shape;
    bool arguments_fit; /* That has been checked. */
};

/* ---- The kernel */

static bool load(struct mc_device *device, const struct mc_loop *loop, int index,
                 struct mc_loaded_kernel *loaded)
{
    if (loaded->was_tried)
        return !loaded->obstacle;
    loaded->was_tried = true;
    const struct mc_kernel *kernel = &loop->kernels[index], combine = {.name = kernel->combine};
    struct mc_program program = kernel == mc_tuning_trial.kernel && mc_tuning_trial.program
                                    ? (struct mc_program){.handle = mc_tuning_trial.program}
                                    : mc_program_of(device, loop->module);
    if (program.obstacle)
        loaded->obstacle = program.obstacle;
    else if (!MC_DEVICE_DO(device, find, program.handle, kernel, &loaded->main) ||
             (combine.name &&
              !MC_DEVICE_DO(device, find, program.handle, &combine, &loaded->combine)))
        loaded->obstacle = mc_take_error(device);
    return !loaded->obstacle;
}

static bool tables_are_home(const struct mc_choice *choice)
{
    for (int t = 0; t < choice->table_count; t++) {
        long low = mc_address(choice->tables[t].bytes);
        struct mc_span span = {low, low + (long)choice->tables[t].size};
        MC_EACH_MIRROR (mirror, span)
            if (mirror->is_newer)
                return false;
    }
    return true;
}

bool mc_try_kernel(struct mc_run *run, int index)
{
    struct mc_device *device = run->job->device;
    const struct mc_launch *launch = run->job->launch;
    const struct mc_loop *loop = launch->loop;
    struct mc_functions *functions = run->functions;
    if (!functions->kernels)
        functions->kernels = mc_allocate(loop->kernel_count * sizeof *functions->kernels);
    run->loaded = &functions->kernels[index];
    return mc_is_eligible(device, loop, index) && launch->choices[index].suits &&
           tables_are_home(&launch->choices[index]) &&
           !(run->arrays_overlap && loop->kernels[index].flags & MC_KERNEL_DISJOINT) &&
           (run->job->is_in_place || !(loop->kernels[index].flags & MC_KERNEL_IN_PLACE)) &&
           load(device, loop, index, run->loaded) &&
           mc_reshape_kernel(&run->loaded->last_shape, &run->shape, launch, index, &device->limits,
                             run->loaded->main.max_threads);
}

/* ---- Its slices */

static void combine(const struct mc_run *run, const struct mc_arguments *list,
                    const struct mc_call *slice)
{
    const struct mc_function *function = &run->loaded->combine;
    const struct mc_limits *limits = &run->job->device->limits;
    const int ran[2] = {(int)mc_volume(slice->grid), (int)mc_volume(slice->block)};
    for (int i = 0; i < 2; i++)
        list->items[list->count + i] =
            (struct mc_argument){MC_ARGUMENT_VALUE, &ran[i], sizeof(int)};
    long blocks =
        mc_min(run->shape.choice->combine_blocks, COMBINE_BLOCKS_PER_UNIT * limits->units);
    long threads = mc_min(MC_COMBINE_THREADS, mc_min(function->max_threads, limits->block[0]));
    MC_DEVICE_DO(run->job->device, launch,
                 &(struct mc_call){.function = function,
                                   .grid = {mc_max(blocks, 1), 1, 1},
                                   .block = {threads, 1, 1},
                                   .arguments = list->items,
                                   .argument_count = list->count + 2,
                                   .timer = mc_timer_for(run->job->device, run->record),
                                   .queue = run->queue});
}

static void run_slice(const struct mc_run *run, const struct mc_arguments *list, const long *counts)
{
    const long *block = run->shape.block;
    struct mc_call call = {.function = &run->loaded->main,
                           .block = {block[0], block[1], block[2]},
                           .arguments = list->items,
                           .argument_count = list->count,
                           .timer = mc_timer_for(run->job->device, run->record),
                           .queue = run->queue};
    mc_slice_grid(&run->shape, &run->job->device->limits, counts, call.grid);
    MC_DEVICE_DO(run->job->device, launch, &call);
    if (mc_is_checking)
        mc_note_team(mc_volume(call.grid) * mc_volume(block) / mc_max(run->shape.kernel->lanes, 1));
    if (run->shape.kernel->combine)
        combine(run, list, &call);
    for (int axis = 0; run->record && axis < 3; axis++) {
        run->record->grid[axis] = call.grid[axis];
        run->record->block[axis] = call.block[axis];
    }
}

/* In the order of their iterations, so that the last slice holds the last. */
static void run_slices(const struct mc_run *run, const struct mc_arguments *list, const long *most,
                       long *counts, int level)
{
    if (level == run->shape.level_count) {
        run_slice(run, list, counts);
        return;
    }
    const struct mc_level *loop = &run->shape.levels[level];
    for (long done = 0; done < loop->count; done += counts[level]) {
        unsigned long first = (unsigned long)loop->first + (unsigned long)loop->step * done;
        counts[level] = mc_min(most[level], loop->count - done);
        list->levels[level] = (struct mc_level_values){(long)first, (int)first, (int)counts[level]};
        run_slices(run, list, most, counts, level + 1);
    }
}

void mc_start_slices(const struct mc_run *run)
{
    int level_count = run->shape.level_count;
    long most[level_count], counts[level_count];
    struct mc_level_values levels[level_count];
    struct mc_span bounds[run->job->launch->array_count + 1];
    struct mc_argument items[mc_most_arguments(run)];
    struct mc_arguments list = {items, 0, levels, bounds};
    mc_add_arguments(&list, run);
    mc_slice_counts(&run->shape, &run->job->device->limits, most);
    struct mc_device *device = run->job->device;
    struct mc_interval *interval =
        mc_kernel_interval(device, run->queue, run->job->launch->loop, run->shape.kernel);
    mc_tuning_trial.arrays_overlap = run->arrays_overlap;
    mc_tuning_trial.has_run |= run->shape.kernel == mc_tuning_trial.kernel;
    mc_require(device, mc_start_interval(interval));
    run_slices(run, &list, most, counts, 0);
    mc_require(device, mc_stop_interval(interval));
    mc_keep_interval(interval);
}

static void run_as_task(struct mc_run *run)
{
    const struct mc_launch *launch = run->job->launch;
    struct mc_task_use uses[MC_USES_OF_LAUNCH(launch)];
    struct mc_task task = mc_task_of_job(run->job, uses);
    for (int i = 0; i < run->shape.choice->scratch_count; i++)
        mc_task_uses_all(&task, mc_workspace_of(run)->scratches[i], true);
    if (launch->loop->asserts)
        mc_task_uses_all(&task, mc_workspace_of(run)->failure, true);
    run->queue = mc_begin_task(&task);
    mc_start_slices(run);
    mc_end_task(&task);
}

/* ---- Printing and assertions */

static void transfer_failure(const struct mc_run *run, enum mc_direction direction,
                             struct mc_failure *report)
{
    mc_transfer_now(direction, (struct mc_piece){mc_workspace_of(run)->failure,
                                                 .bytes = sizeof *report, .host = (char *)report});
}

static void before_printing(const struct mc_run *run)
{
    fflush(stdout);
    if (run->job->launch->loop->asserts)
        transfer_failure(run, MC_TO_DEVICE, &(struct mc_failure){0});
}

static void after_printing(const struct mc_run *run)
{
    struct mc_failure report = {0};
    MC_DEVICE_DO(run->job->device, wait);
    fflush(stdout);
    if (run->job->launch->loop->asserts)
        transfer_failure(run, MC_TO_HOST, &report);
    if (report.failed) {
        fprintf(stderr, "%s: %.*s\n", program_invocation_short_name, (int)sizeof report.message,
                report.message);
        abort();
    }
}

/* ---- The run */

enum mc_status mc_begin_run(struct mc_run *run, struct mc_job *job, struct mc_record **record)
{
    const struct mc_loop *loop = job->launch->loop;
    const struct mc_job *whole = run->job;
    run->job = job;
    if (!mc_reserve_workspace(run) || !mc_place_job(job)) {
        mc_drop_temporaries();
        return MC_MISSING;
    }
    if (!(run->loaded->arguments_fit = run->loaded->arguments_fit || mc_arguments_fit(run))) {
        mc_drop_temporaries();
        mc_refuse(job, "its kernel's parameters pass the device's limit of %ld bytes",
                  job->device->limits.parameter_bytes);
        return MC_FAILED;
    }
    run->record = mc_count_launch(record, loop, mc_name_of(job->device), NULL);
    if (run->record)
        run->record->kernel = run->shape.kernel;
    mc_count_job(run->record, whole);
    mc_send_job(job);
    if (loop->prints || loop->asserts)
        before_printing(run);
    mc_running_loop = loop;
    return MC_OK;
}

void mc_end_run(const struct mc_run *run)
{
    const struct mc_loop *loop = run->job->launch->loop;
    if (loop->prints || loop->asserts)
        after_printing(run);
    mc_finish_job(run->job);
}

/* Trying to place such a job would evict everything for nothing. */
static bool may_be_too_large(const struct mc_job *job)
{
    long bytes = 0;
    for (int a = 0; a < job->launch->array_count; a++)
        if (!job->regions[a].table)
            bytes = mc_min(bytes + mc_length(job->regions[a].span), MC_FAR);
    return bytes > mc_device_capacity(job->device);
}

bool mc_dispatch_job(struct mc_job *job, bool arrays_overlap, struct mc_functions *functions,
                     struct mc_record **record)
{
    struct mc_run run = {.job = job, .arrays_overlap = arrays_overlap, .functions = functions};
    for (int k = 0; !mc_try_kernel(&run, k); k++)
        if (k == job->launch->loop->kernel_count - 1)
            return mc_refuse(job, "the device can run none of its kernels: %s",
                             run.loaded->obstacle ? run.loaded->obstacle : "none suits the launch");
    enum mc_status status = may_be_too_large(job) ? MC_MISSING : mc_begin_run(&run, job, record);
    if (status == MC_MISSING)
        return mc_stream_job(run, job, record);
    if (status == MC_OK) {
        run_as_task(&run);
        mc_end_run(&run);
    }
    return status == MC_OK;
}
