#include "rt/dispatch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "rt/mirror.h"
#include "rt/queues/launches.h"
#include "rt/residency.h"
#include "rt/session.h"
#include "rt/shape.h"
#include "rt/table.h"
#include "rt/trace.h"

enum { COMBINE_BLOCKS_PER_UNIT = 16, ALIGNMENT = 16 };

struct mc_loaded_kernel {
    enum { UNTRIED, READY, UNAVAILABLE } state;
    struct mc_function main, combine;
};

/* The numbers that a slice's arguments point to. */
struct level_values {
    long wide_first;
    int narrow_first, count;
};

/* All of a device's launches use the same, so those that need it run in order. */
struct workspace {
    struct mc_buffer *scratches[MC_MAX_SCRATCH], *failure;
    struct mc_buffer *nothing; /* Stands for an array that is not null, but is not touched. */
};

struct run {
    const struct mc_job *job;
    struct mc_device *device;
    struct workspace *workspace;
    const struct mc_loaded_kernel *loaded;
    struct mc_shape shape;
    struct mc_record *record;
    struct mc_argument *arguments;
    int argument_count, queue;
};

static struct workspace workspaces[MC_MAX_DEVICES];

/* ---- The kernel */

static bool load(struct mc_device *device, const struct mc_loop *loop, int index,
                 struct mc_loaded_kernel *loaded)
{
    if (loaded->state != UNTRIED)
        return loaded->state == READY;
    void *program = mc_program_of(device, loop->module);
    const struct mc_kernel *kernel = &loop->kernels[index], combine = {.name = kernel->combine};
    bool is_ready =
        MC_DEVICE_DO(device, find, program, kernel, &loaded->main) &&
        (!combine.name || MC_DEVICE_DO(device, find, program, &combine, &loaded->combine));
    loaded->state = is_ready ? READY : UNAVAILABLE;
    return is_ready;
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

static bool choose_kernel(struct run *run, bool arrays_overlap, struct mc_functions *functions)
{
    const struct mc_launch *launch = run->job->launch;
    const struct mc_loop *loop = launch->loop;
    if (!functions->kernels)
        functions->kernels = mc_allocate(loop->kernel_count * sizeof *functions->kernels);
    for (int k = 0; k < loop->kernel_count; k++) {
        struct mc_loaded_kernel *loaded = &functions->kernels[k];
        bool suits = launch->choices[k].suits && tables_are_home(&launch->choices[k]) &&
                     !(arrays_overlap && loop->kernels[k].flags & MC_KERNEL_DISJOINT);
        run->loaded = loaded;
        if (suits && load(run->device, loop, k, loaded) &&
            mc_shape_kernel(&run->shape, launch, k, &run->device->limits, loaded->main.max_threads))
            return true;
    }
    return false;
}

static bool reserve(const struct run *run, struct mc_buffer **buffer, long bytes)
{
    if (*buffer && (*buffer)->bytes >= bytes)
        return true;
    mc_buffer_release(*buffer);
    *buffer = mc_make_room(run->device, bytes);
    return *buffer;
}

/* The first slice is the largest. */
static bool reserve_scratch(const struct run *run, const long *slice_counts)
{
    const struct mc_shape *shape = &run->shape;
    long grid[3];
    if (shape->choice->scratch_count > 0)
        mc_slice_grid(shape, &run->device->limits, slice_counts, grid);
    for (int i = 0; i < shape->choice->scratch_count; i++)
        if (!reserve(run, &run->workspace->scratches[i],
                     mc_scratch_bytes(&shape->choice->scratch[i], mc_volume(grid),
                                      mc_volume(shape->block))))
            return false;
    for (int a = 0; a < run->job->launch->array_count; a++) {
        const struct mc_region *region = &run->job->regions[a];
        bool is_untouched = region->table ? !region->table->pool : mc_is_empty(region->span);
        if (is_untouched && !reserve(run, &run->workspace->nothing, ALIGNMENT))
            return false;
    }
    return !run->job->launch->loop->asserts ||
           reserve(run, &run->workspace->failure, sizeof(struct mc_failure));
}

/* ---- Its arguments, in the order that rt/mc_rt.h gives */

static void add_value(struct run *run, const void *bytes, long size)
{
    run->arguments[run->argument_count++] = (struct mc_argument){MC_ARGUMENT_VALUE, bytes, size};
}

static void add_buffer(struct run *run, const struct mc_buffer *buffer)
{
    run->arguments[run->argument_count++] =
        (struct mc_argument){MC_ARGUMENT_BUFFER, buffer->memory, 0};
}

static void add_pointer(struct run *run, const struct mc_buffer *buffer, long offset)
{
    run->arguments[run->argument_count++] =
        (struct mc_argument){MC_ARGUMENT_POINTER, buffer ? buffer->memory : NULL, offset};
}

static void add_array(struct run *run, const struct mc_region *region)
{
    const struct mc_table *table = region->table;
    if (table) {
        add_pointer(run, table->pool ? table->pool : run->workspace->nothing, table->pool_offset);
        add_pointer(run, table->links, table->links_offset);
    } else if (region->mirror) {
        add_pointer(run, region->mirror->buffer, mc_device_offset(region->mirror, region->pointer));
    } else {
        add_pointer(run, region->pointer ? run->workspace->nothing : NULL,
                    region->pointer & (ALIGNMENT - 1));
    }
}

static void add_arguments(struct run *run, struct level_values *levels, struct mc_span *bounds)
{
    const struct mc_launch *launch = run->job->launch;
    const struct mc_shape *shape = &run->shape;
    for (int l = 0; l < shape->level_count; l++) {
        if (shape->levels[l].index_size == sizeof(int))
            add_value(run, &levels[l].narrow_first, sizeof(int));
        else
            add_value(run, &levels[l].wide_first, sizeof(long));
        add_value(run, &levels[l].count, sizeof(int));
    }
    for (int a = 0; a < launch->array_count; a++)
        if (!mc_array_is(run->job, a, MC_ARRAY_WATCHED))
            add_array(run, &run->job->regions[a]);
    for (int v = 0; v < launch->value_count; v++)
        add_value(run, launch->values[v].bytes, (long)launch->values[v].size);
    for (int i = 0; i < shape->choice->scratch_count; i++)
        add_buffer(run, run->workspace->scratches[i]);
    for (unsigned long rest = shape->kernel->bounded_arrays; rest; rest &= rest - 1) {
        int a = __builtin_ctzl(rest);
        const struct mc_region *region = &run->job->regions[a];
        bounds[a] = region->mirror
                        ? mc_shift(mc_clip(region->mirror->window, region->span), -region->pointer)
                        : (struct mc_span){0};
        add_value(run, &bounds[a].low, sizeof(long));
        add_value(run, &bounds[a].high, sizeof(long));
    }
    for (int t = 0; t < shape->choice->table_count; t++)
        add_value(run, shape->choice->tables[t].bytes, (long)shape->choice->tables[t].size);
    if (launch->loop->asserts)
        add_buffer(run, run->workspace->failure);
}

static bool arguments_fit(const struct run *run)
{
    long bytes = run->shape.kernel->combine ? 2 * sizeof(int) : 0;
    for (int i = 0; i < run->argument_count; i++) {
        const struct mc_argument *argument = &run->arguments[i];
        long size = argument->kind == MC_ARGUMENT_VALUE     ? argument->size
                    : argument->kind == MC_ARGUMENT_POINTER ? run->device->limits.pointer_bytes
                                                            : (long)sizeof(void *);
        long alignment = mc_max(mc_min(size & -size, sizeof(long)), 1);
        bytes = ((bytes + alignment - 1) & -alignment) + size;
    }
    return bytes <= run->device->limits.parameter_bytes;
}

/* ---- Its slices */

static void combine(const struct run *run, const struct mc_call *slice)
{
    const struct mc_function *function = &run->loaded->combine;
    const struct mc_limits *limits = &run->device->limits;
    const int ran[2] = {(int)mc_volume(slice->grid), (int)mc_volume(slice->block)};
    for (int i = 0; i < 2; i++)
        run->arguments[run->argument_count + i] =
            (struct mc_argument){MC_ARGUMENT_VALUE, &ran[i], sizeof(int)};
    long blocks =
        mc_min(run->shape.choice->combine_blocks, COMBINE_BLOCKS_PER_UNIT * limits->units);
    long threads = mc_min(MC_COMBINE_THREADS, mc_min(function->max_threads, limits->block[0]));
    MC_DEVICE_DO(run->device, launch,
                 &(struct mc_call){.function = function,
                                   .grid = {mc_max(blocks, 1), 1, 1},
                                   .block = {threads, 1, 1},
                                   .arguments = run->arguments,
                                   .argument_count = run->argument_count + 2,
                                   .queue = run->queue,
                                   .timer = mc_timer_for(run->device, run->record)});
}

static void run_slice(const struct run *run, const long *counts)
{
    const long *block = run->shape.block;
    struct mc_call call = {.function = &run->loaded->main,
                           .block = {block[0], block[1], block[2]},
                           .arguments = run->arguments,
                           .argument_count = run->argument_count,
                           .queue = run->queue,
                           .timer = mc_timer_for(run->device, run->record)};
    mc_slice_grid(&run->shape, &run->device->limits, counts, call.grid);
    MC_DEVICE_DO(run->device, launch, &call);
    if (run->shape.kernel->combine)
        combine(run, &call);
    for (int axis = 0; run->record && axis < 3; axis++) {
        run->record->grid[axis] = call.grid[axis];
        run->record->block[axis] = call.block[axis];
    }
}

/* In the order of their iterations, so that the last slice holds the last. */
static void run_slices(const struct run *run, const long *most, struct level_values *values,
                       long *counts, int level)
{
    if (level == run->shape.level_count) {
        run_slice(run, counts);
        return;
    }
    const struct mc_level *loop = &run->shape.levels[level];
    for (long done = 0; done < loop->count; done += counts[level]) {
        unsigned long first = (unsigned long)loop->first + (unsigned long)loop->step * done;
        counts[level] = mc_min(most[level], loop->count - done);
        values[level] = (struct level_values){(long)first, (int)first, (int)counts[level]};
        run_slices(run, most, values, counts, level + 1);
    }
}

static void run_as_task(struct run *run, const long *most, struct level_values *values,
                        long *counts)
{
    const struct mc_launch *launch = run->job->launch;
    struct mc_task_use uses[MC_USES_OF_LAUNCH(launch)];
    struct mc_task task = mc_task_of_job(run->job, uses);
    for (int i = 0; i < run->shape.choice->scratch_count; i++)
        mc_task_uses_all(&task, run->workspace->scratches[i], true);
    if (launch->loop->asserts)
        mc_task_uses_all(&task, run->workspace->failure, true);
    run->queue = mc_begin_task(&task);
    struct mc_interval *interval =
        mc_kernel_interval(run->device, run->queue, launch->loop, run->shape.kernel);
    mc_check(run->device, mc_start_interval(interval));
    run_slices(run, most, values, counts, 0);
    mc_check(run->device, mc_stop_interval(interval));
    mc_keep_interval(interval);
    mc_end_task(&task);
}

static void transfer_failure(const struct run *run, enum mc_direction direction,
                             struct mc_failure *report)
{
    mc_transfer(direction, (struct mc_piece){run->workspace->failure, .bytes = sizeof *report,
                                             .host = (char *)report});
}

static void before_printing(const struct run *run)
{
    fflush(stdout);
    if (run->job->launch->loop->asserts)
        transfer_failure(run, MC_TO_DEVICE, &(struct mc_failure){0});
}

static void after_printing(const struct run *run)
{
    struct mc_failure report = {0};
    MC_DEVICE_DO(run->device, wait);
    fflush(stdout);
    if (run->job->launch->loop->asserts)
        transfer_failure(run, MC_TO_HOST, &report);
    if (report.failed) {
        fprintf(stderr, "%s: %.*s\n", program_invocation_short_name, (int)sizeof report.message,
                report.message);
        abort();
    }
}

static bool run_placed(struct mc_job *job, struct run chosen, struct mc_record **record)
{
    struct run *run = &chosen;
    const struct mc_launch *launch = job->launch;
    const struct mc_loop *loop = launch->loop;
    int level_count = run->shape.level_count;
    long most[level_count], counts[level_count];
    mc_slice_counts(&run->shape, &run->device->limits, most);
    if (!reserve_scratch(run, most))
        return mc_refuse(job, "its data and scratch space do not fit the device's memory");

    struct level_values values[level_count];
    struct mc_span bounds[launch->array_count + 1];
    struct mc_argument arguments[2 * level_count + 4 * launch->array_count + launch->value_count +
                                 run->shape.choice->table_count + MC_MAX_SCRATCH + 3];
    run->arguments = arguments;
    add_arguments(run, values, bounds);
    if (!arguments_fit(run))
        return mc_refuse(job, "its kernel's parameters pass the device's limit of %ld bytes",
                         run->device->limits.parameter_bytes);

    run->record = mc_count_launch(record, loop, mc_name_of(run->device), NULL);
    if (run->record)
        run->record->kernel = run->shape.kernel;
    mc_send_job(job);
    if (loop->prints || loop->asserts)
        before_printing(run);
    run_as_task(run, most, values, counts);
    mc_running_loop = loop;
    if (loop->prints || loop->asserts)
        after_printing(run);
    mc_finish_job(job);
    return true;
}

bool mc_dispatch(struct mc_job *job, bool arrays_overlap, struct mc_functions *functions,
                 struct mc_record **record)
{
    struct run run = {
        .job = job, .device = job->device, .workspace = &workspaces[mc_device_number(job->device)]};
    if (!choose_kernel(&run, arrays_overlap, functions))
        return mc_refuse(job, "the device can run none of its kernels");
    if (!mc_place_job(job))
        return false;
    if (run_placed(job, run, record))
        return true;
    mc_drop_visitors();
    return false;
}
